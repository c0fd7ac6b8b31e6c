// An expression becomes three-address code: operations that do not nest. The hard part is to
// keep the order of reads and stores, so operands come first here, then the expressions that are
// made of them, and last the places that can be assigned to.
#include "cfg/lower/lowering.h"

// ---- Operands -----------------------------------------------------------------------------------
//
// Reading a variable is an operation: with `a` at 1, `a + (a := 5)` is 6. Yet `a + b` should stay
// one line. So a variable is named in the operation that uses it, and copied at the point of the
// read only where a later operand could store to it:
//
//   t1 := a
//   a := 5
//   t2 := t1 + a
//
// We learn that by counting. An operand that waits leaves a gap in its block and remembers how
// often its variable could have changed so far. If the count has grown when the last sibling is
// lowered, the copy fills the gap.

void note_effects(Lowering *lowering, const Operation *operation)
{
    const Symbol *stored = operand_symbol(lowering, operation->result);
    if (stored)
        lowering->symbols[stored->index].stores++;
    lowering->calls += operation_may_run_code(operation);
    lowering->stores_through_refs += operation->kind == OP_SET_REF;
}

// A closure may resume the generator that owns a variable. The top level never goes on during a
// call, so its own stores to a global do not count.
static bool call_could_change(const Lowering *lowering, const Symbol *symbol)
{
    bool owner_may_run = symbol->owner != lowering->source && symbol->owner->is_generator;
    return symbol->is_address_taken || symbol->is_assigned_outside ||
           (symbol->is_assigned && owner_may_run);
}

static uint64_t changes_so_far(const Lowering *lowering, const Symbol *symbol)
{
    return lowering->symbols[symbol->index].stores +
           (call_could_change(lowering, symbol) ? lowering->calls : 0) +
           (symbol->is_address_taken ? lowering->stores_through_refs : 0);
}

// A finalizer may run between any two steps.
bool finalizer_could_change(const Lowering *lowering, Operand operand)
{
    const Symbol *symbol = operand_symbol(lowering, operand);
    return lowering->has_finalizer && symbol && call_could_change(lowering, symbol);
}

Waiting start_waiting(Lowering *lowering, Operand operand)
{
    Waiting waiting = {.operand = operand, .block = lowering->block, .scope = lowering->scope};
    const Symbol *symbol = operand_symbol(lowering, operand);
    if (symbol) {
        Block *block = &lowering->function->blocks.items[lowering->block];
        waiting.position = block->operations.count;
        waiting.changes = changes_so_far(lowering, symbol);
        VECTOR_PUSH(&lowering->scratch, &block->operations, NULL);
    }
    return waiting;
}

Operand stop_waiting(Lowering *lowering, Waiting waiting)
{
    const Symbol *symbol = operand_symbol(lowering, waiting.operand);
    if (!symbol || changes_so_far(lowering, symbol) == waiting.changes)
        return waiting.operand;
    Operation *copy = new_copy(lowering, waiting.operand);
    copy->scope = waiting.scope;
    copy->result = new_temporary(lowering, waiting.operand.range);
    lowering->function->blocks.items[waiting.block].operations.items[waiting.position] = copy;
    return copy->result;
}

// Evaluates the operands in the chosen order, and fills `operands` in the written one.
void lower_operands(Lowering *lowering, const AstNode *node, Operand *operands)
{
    uint32_t count = ordered_operand_count(node);
    Waiting *waiting = ARENA_ARRAY(&lowering->scratch, Waiting, count);
    for (uint32_t turn = 0; turn < count; turn++) {
        uint32_t index = order_operand_at_turn(lowering->order, lowering->ast, node, turn);
        Operand value = lower_value(lowering, ordered_operand(node, index));
        waiting[index] = start_waiting(lowering, value);
    }
    for (uint32_t i = 0; i < count; i++)
        operands[i] = stop_waiting(lowering, waiting[i]);
}

// ---- Expressions --------------------------------------------------------------------------------
//
// Flattens an expression: its operands first, then one operation that sends its result to the
// destination.

static Operand name_operand(const Lowering *lowering, const AstNode *node)
{
    const Symbol *symbol = node->name.symbol;
    if (symbol->kind == SYMBOL_VARIABLE)
        return variable_operand(lowering, symbol, node->range);
    if (symbol->kind == SYMBOL_DONE)
        return constant_operand((Constant){.kind = CONSTANT_DONE}, node->range);
    OperandKind kind = symbol->kind == SYMBOL_FUNCTION ? OPERAND_FUNCTION : OPERAND_BUILTIN;
    return (Operand){.kind = kind, .range = node->range, .index = symbol->index};
}

static Operation *with_operands(Lowering *lowering, OperationKind kind, const AstNode *node)
{
    Operation *operation =
        new_operation(lowering, kind, node->range, node->at, ordered_operand_count(node));
    lower_operands(lowering, node, operation->operands);
    return operation;
}

static Operation *new_unary(Lowering *lowering, const AstNode *node)
{
    Operation *unary = new_operation(lowering, OP_UNARY, node->range, node->at, 1);
    unary->op = node->unary.op;
    unary->operands[0] = lower_value(lowering, node->unary.operand);
    return unary;
}

static Operation *new_binary(Lowering *lowering, const AstNode *node)
{
    Operation *binary = with_operands(lowering, OP_BINARY, node);
    binary->op = node->binary.op;
    return binary;
}

static Operation *new_method_call(Lowering *lowering, const AstNode *node)
{
    Operation *call = with_operands(lowering, OP_CALL_METHOD, node);
    call->name = node->call.name.text;
    call->is_typed = node->call.type != NULL;
    call->target = call->is_typed ? node->call.type->symbol->index : 0;
    return call;
}

// `this` cannot change, so it takes no turn among the arguments.
static Operation *new_super_call(Lowering *lowering, const AstNode *node)
{
    Operation *call = new_operation(lowering, OP_CALL_SUPER, node->range, node->at,
                                    1 + node->call.arguments.count);
    call->name = node->call.name.text;
    call->operands[0] = name_operand(lowering, node->call.callee);
    lower_operands(lowering, node, call->operands + 1);
    return call;
}

static Operation *new_instance(Lowering *lowering, const AstNode *node)
{
    Operation *creation = with_operands(lowering, OP_NEW, node);
    creation->target = node->call.name.symbol->index;
    creation->has_pool = node->call.pool != NULL;
    return creation;
}

Operation *new_closure(Lowering *lowering, const AstNode *node)
{
    const Symbols *captures = &node->function->captures;
    Operation *closure =
        new_operation(lowering, OP_CLOSURE, node->range, node->at, captures->count);
    closure->target = node->function->index;
    for (uint32_t i = 0; i < captures->count; i++)
        closure->operands[i] = variable_operand(lowering, captures->items[i], node->range);
    return closure;
}

static Operand lower_seq(Lowering *lowering, const AstNodes *items, Destination destination)
{
    for (uint32_t i = 0; i + 1 < items->count; i++)
        lower_expression(lowering, items->items[i], FOR_EFFECT);
    return lower_expression(lowering, VECTOR_LAST(items), destination);
}

// The expressions that end in exactly one operation of their own.
static Operation *last_operation_of(Lowering *lowering, const AstNode *node)
{
    switch (node->kind) {
    case AST_LIST: return with_operands(lowering, OP_LIST, node);
    case AST_LAMBDA: return new_closure(lowering, node);
    case AST_UNARY: return new_unary(lowering, node);
    case AST_CALL: return with_operands(lowering, OP_CALL, node);
    case AST_METHOD_CALL: return new_method_call(lowering, node);
    case AST_SUPER_CALL: return new_super_call(lowering, node);
    case AST_NEW: return new_instance(lowering, node);
    default: return new_binary(lowering, node);
    }
}

// The result means something only for AS_OPERAND.
Operand lower_expression(Lowering *lowering, const AstNode *node, Destination destination)
{
    switch (node->kind) {
    case AST_CONSTANT:
        return deliver(lowering, constant_operand(node->constant, node->range), destination);
    case AST_NAME: return deliver(lowering, name_operand(lowering, node), destination);
    case AST_INDEX:
    case AST_FIELD:
    case AST_DEREFERENCE: return lower_read(lowering, node, destination);
    case AST_REFERENCE: return lower_reference(lowering, node, destination);
    case AST_ASSIGN: return lower_assignment(lowering, node, destination);
    case AST_AND:
    case AST_OR: return lower_short_circuit(lowering, node, destination);
    case AST_ITE: return lower_ite(lowering, node, destination);
    case AST_SEQ: return lower_seq(lowering, &node->seq.items, destination);
    default: return append(lowering, last_operation_of(lowering, node), destination);
    }
}

Operand lower_value(Lowering *lowering, const AstNode *node)
{
    Operand value = lower_expression(lowering, node, AS_OPERAND);
    value.range = node->outer_range;
    return value;
}

// ---- Places and assignments ---------------------------------------------------------------------
//
// A place is a variable, `a[i]`, `o.field` or `*r`. Finding one evaluates its parts, once; it can
// then be read, stored to or referred to, each by an operation of its own.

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
