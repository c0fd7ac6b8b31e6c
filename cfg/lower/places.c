// A place is a variable, `a[i]`, `o.field` or `*r`. Finding one evaluates its parts, once; it can
// then be read, stored to or referred to, each by an operation of its own.
#include "cfg/lower/lowering.h"

typedef enum { ACCESS_GET, ACCESS_SET, ACCESS_REF } Access;

typedef struct {
    const AstNode *node;
    uint32_t part_count; // none for a variable
    Operand parts[2];
} Place;

static Place find_place(Lowering *lowering, const AstNode *node)
{
    Place place = {.node = node, .part_count = node->kind == AST_NAME ? 0 : 1};
    if (node->kind == AST_INDEX) {
        place.part_count = 2;
        lower_operands(lowering, node, place.parts);
    } else if (node->kind == AST_FIELD) {
        place.parts[0] = lower_value(lowering, node->field.object);
    } else if (node->kind == AST_DEREFERENCE) {
        place.parts[0] = lower_value(lowering, node->unary.operand);
    }
    return place;
}

// `whole` is the expression that the access completes.
static Operation *new_access(Lowering *lowering, const Place *place, Access access, Range whole)
{
    static const OperationKind kinds[][3] = {
        [AST_INDEX] = {OP_GET_INDEX, OP_SET_INDEX, OP_REF_INDEX},
        [AST_FIELD] = {OP_GET_FIELD, OP_SET_FIELD, OP_REF_FIELD},
        [AST_DEREFERENCE] = {OP_GET_REF, OP_SET_REF, OP_REF_REF},
    };
    const AstNode *node = place->node;
    Operation *operation = new_operation(lowering, kinds[node->kind][access], whole, node->at,
                                         place->part_count + (access == ACCESS_SET));
    operation->name = node->kind == AST_FIELD ? node->field.name.text : NULL;
    for (uint32_t i = 0; i < place->part_count; i++)
        operation->operands[i] = place->parts[i];
    return operation;
}

static Operand variable_of(const Lowering *lowering, const AstNode *name)
{
    return variable_operand(lowering, name->name.symbol, name->outer_range);
}

static Operand read_place(Lowering *lowering, const Place *place, Destination destination)
{
    if (place->part_count == 0)
        return deliver(lowering, variable_of(lowering, place->node), destination);
    return append(lowering, new_access(lowering, place, ACCESS_GET, place->node->range),
                  destination);
}

Operand lower_read(Lowering *lowering, const AstNode *place, Destination destination)
{
    Place found = find_place(lowering, place);
    return read_place(lowering, &found, destination);
}

Operand lower_reference(Lowering *lowering, const AstNode *node, Destination destination)
{
    Place place = find_place(lowering, node->unary.operand);
    if (place.part_count > 0)
        return append(lowering, new_access(lowering, &place, ACCESS_REF, node->range), destination);
    Operation *reference = new_operation(lowering, OP_REF_VARIABLE, node->range, node->at, 1);
    reference->operands[0] = variable_of(lowering, place.node);
    return append(lowering, reference, destination);
}

typedef struct {
    Place place;
    Operand old_value; // of `place += value`
    Operand value;
} Sides;

// An assignment has two operands: the place, for `+=` together with its read, and the value.
static void lower_sides(Lowering *lowering, const AstNode *node, Sides *sides)
{
    bool value_first = order_operand_at_turn(lowering->order, lowering->ast, node, 0) == 1;
    Waiting value = {0}, old_value = {0}, parts[2] = {0};
    if (value_first)
        value = start_waiting(lowering, lower_value(lowering, node->assign.value));

    Place *place = &sides->place;
    *place = find_place(lowering, node->assign.place);
    for (uint32_t i = 0; i < place->part_count; i++)
        parts[i] = start_waiting(lowering, place->parts[i]);
    if (node->assign.op != OPERATOR_NONE)
        old_value = start_waiting(lowering, read_place(lowering, place, AS_OPERAND));

    sides->value =
        value_first ? stop_waiting(lowering, value) : lower_value(lowering, node->assign.value);
    for (uint32_t i = 0; i < place->part_count; i++)
        place->parts[i] = stop_waiting(lowering, parts[i]);
    sides->old_value = stop_waiting(lowering, old_value);
    sides->old_value.range = place->node->outer_range;
}

// The value that is stored: the right side, or for `+=` the sum.
static Operand stored_value(Lowering *lowering, const AstNode *node, const Sides *sides,
                            Destination destination)
{
    if (node->assign.op == OPERATOR_NONE)
        return deliver(lowering, sides->value, destination);
    Operation *sum = new_operation(lowering, OP_BINARY, node->range, node->at, 2);
    sum->op = node->assign.op;
    sum->operands[0] = sides->old_value;
    sum->operands[1] = sides->value;
    return append(lowering, sum, destination);
}

// The value of an assignment is read back from the variable, as a textbook would, unless a
// finalizer could change that in between.
static Operand kept_value(Lowering *lowering, Operand value, bool is_wanted)
{
    if (!is_wanted || !finalizer_could_change(lowering, value))
        return value;
    return append(lowering, new_copy(lowering, value), AS_OPERAND);
}

static Operand assign_variable(Lowering *lowering, const AstNode *node, bool is_wanted)
{
    Operand variable = variable_of(lowering, node->assign.place);
    Destination store = {.want = WANT_STORED, .place = variable, .store_range = node->range};
    bool needs_temporary = is_wanted && finalizer_could_change(lowering, variable);
    Destination first = needs_temporary ? AS_OPERAND : store;

    Operand value;
    if (node->assign.op == OPERATOR_NONE) {
        value = lower_expression(lowering, node->assign.value, first);
    } else {
        Sides sides;
        lower_sides(lowering, node, &sides);
        value = stored_value(lowering, node, &sides, first);
    }
    if (!needs_temporary)
        return variable;
    value = kept_value(lowering, value, true);
    deliver(lowering, value, store);
    return value;
}

static Operand assign_other_place(Lowering *lowering, const AstNode *node, bool is_wanted)
{
    Sides sides;
    lower_sides(lowering, node, &sides);
    Operand value =
        kept_value(lowering, stored_value(lowering, node, &sides, AS_OPERAND), is_wanted);
    Operation *store = new_access(lowering, &sides.place, ACCESS_SET, node->range);
    store->operands[sides.place.part_count] = value;
    store->store_range = node->range;
    append(lowering, store, FOR_EFFECT);
    return value;
}

Operand lower_assignment(Lowering *lowering, const AstNode *node, Destination destination)
{
    bool is_wanted = destination.want != WANT_NOTHING;
    Operand value = node->assign.place->kind == AST_NAME
                        ? assign_variable(lowering, node, is_wanted)
                        : assign_other_place(lowering, node, is_wanted);
    value.range = node->range;
    return deliver(lowering, value, destination);
}
