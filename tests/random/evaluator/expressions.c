// Expressions: an operation evaluates all its operands, in the chosen order, and then acts.
#include <string.h>

#include "tests/random/evaluator/world.h"

static uint32_t operand_at_turn(const World *world, const AstNode *node, uint32_t count,
                                uint32_t turn)
{
    const Order *order = world->options.order;
    for (uint32_t i = order->choices.count; i-- > 0;)
        if (position_compare(order->choices.items[i].at, node->at) == 0)
            return order->choices.items[i].operands.items[turn];
    return order->right_to_left ? count - 1 - turn : turn;
}

// The values of `first`, unless that is NULL, and of the others.
static Data operands_of(World *world, Activation *call, const AstNode *node, const AstNode *first,
                        AstNodes others)
{
    uint32_t skipped = first != NULL, count = skipped + others.count;
    Data values = {ARENA_ARRAY(world->arena, Datum, count), count, count};
    for (uint32_t turn = 0; turn < count; turn++) {
        uint32_t i = operand_at_turn(world, node, count, turn);
        values.items[i] =
            evaluate_expression(world, call, i < skipped ? first : others.items[i - skipped]);
    }
    world->at = node->at;
    return values;
}

static const Datum *both_sides(World *world, Activation *call, const AstNode *node)
{
    AstNode *right = node->binary.right;
    return operands_of(world, call, node, node->binary.left, (AstNodes){&right, 1, 1}).items;
}

static Binding *look_up(World *world, const Activation *call, const char *name)
{
    if (strchr(name, '.'))
        return find_static(world, name);
    Binding *local = binding_find(call->environment, name);
    return local ? local : binding_find(world->statics, name);
}

static Location locate(World *world, Activation *call, const AstNode *node)
{
    switch (node->kind) {
    case AST_NAME:
        return (Location){IN_VARIABLE, .variable = &look_up(world, call, node->name.text)->value};
    case AST_FIELD:
        return (Location){IN_FIELD, .holder = evaluate_expression(world, call, node->field.object),
                          .field = node->field.name.text};
    case AST_DEREFERENCE:
        return (Location){BEHIND_REF,
                          .holder = evaluate_expression(world, call, node->unary.operand)};
    default: break;
    }
    const Datum *sides = both_sides(world, call, node);
    return (Location){IN_ELEMENT, .holder = sides[0], .key = sides[1]};
}

static Datum read_place(World *world, Activation *call, const AstNode *node, Location *location)
{
    *location = locate(world, call, node);
    world->at = node->at;
    return location_read(world, location);
}

static Datum assign(World *world, Activation *call, const AstNode *node)
{
    const AstAssign *assignment = &node->assign;
    Location location = {0};
    Datum old = NOTHING, value = NOTHING;
    for (uint32_t turn = 0; turn < 2; turn++) {
        if (operand_at_turn(world, node, 2, turn) == 1)
            value = evaluate_expression(world, call, assignment->value);
        else if (assignment->op == OPERATOR_NONE)
            location = locate(world, call, assignment->place);
        else
            old = read_place(world, call, assignment->place, &location);
    }
    world->at = node->at;
    if (assignment->op != OPERATOR_NONE)
        value = compute_binary(world, assignment->op, old, value);
    world->at = assignment->place->at;
    location_store(world, &location, value);
    return value;
}

// The pool is the last operand. Only its type matters where nothing is freed.
static Datum instantiate_in_pool(World *world, Activation *call, const AstNode *node)
{
    AstNodes written = {0};
    for (uint32_t i = 0; i < node->call.arguments.count; i++)
        VECTOR_PUSH(world->arena, &written, node->call.arguments.items[i]);
    VECTOR_PUSH(world->arena, &written, node->call.pool);
    Data operands = operands_of(world, call, node, NULL, written);
    REQUIRE(world, VECTOR_POP(&operands).sort == A_POOL);
    return instantiate(world, node->call.name.text, operands);
}

static Datum call_something(World *world, Activation *call, const AstNode *node)
{
    const AstCall *written = &node->call;
    if (node->kind == AST_NEW && written->pool)
        return instantiate_in_pool(world, call, node);
    const AstNode *callee = node->kind == AST_SUPER_CALL ? NULL : written->callee;
    Data operands = operands_of(world, call, node, callee, written->arguments);
    if (node->kind == AST_NEW)
        return instantiate(world, written->name.text, operands);
    if (node->kind == AST_SUPER_CALL)
        return apply_super(world, call, written->name.text, operands);
    if (node->kind == AST_METHOD_CALL && written->type)
        REQUIRE(world, datum_has_type(world, operands.items[0], written->type->text));
    Data arguments = {operands.items + 1, operands.count - 1, operands.count - 1};
    return node->kind == AST_CALL
               ? apply_function(world, operands.items[0], arguments)
               : apply_method(world, operands.items[0], written->name.text, arguments);
}

Datum constant_datum(Constant constant)
{
    switch (constant.kind) {
    case CONSTANT_BOOL: return BOOL_DATUM(constant.boolean);
    case CONSTANT_INT: return INT_DATUM(constant.integer);
    case CONSTANT_FLOAT: return FLOAT_DATUM(constant.real);
    case CONSTANT_STRING: return (Datum){A_STRING, .text = constant.string};
    default: return NOTHING;
    }
}

Datum evaluate_function(World *world, const Activation *call, const AstFunction *code)
{
    Callable *function = ARENA_NEW(world->arena, Callable);
    *function = (Callable){code, call->environment, call->function.home};
    return (Datum){A_FUNCTION, .function = function};
}

bool evaluate_condition(World *world, Activation *call, const AstNode *node)
{
    Datum value = evaluate_expression(world, call, node);
    world->at = (Position){0};
    REQUIRE(world, value.sort == A_BOOL);
    return value.truth;
}

static Datum evaluate_operation(World *world, Activation *call, const AstNode *node)
{
    Location location;
    switch (node->kind) {
    case AST_LIST: {
        Data elements = operands_of(world, call, node, NULL, node->elements);
        return list_datum(world, elements.items, elements.count);
    }
    case AST_UNARY: {
        Datum operand = evaluate_expression(world, call, node->unary.operand);
        world->at = node->unary.op == OPERATOR_NOT ? (Position){0} : node->at;
        return compute_unary(world, node->unary.op, operand);
    }
    case AST_BINARY: {
        const Datum *sides = both_sides(world, call, node);
        return compute_binary(world, node->binary.op, sides[0], sides[1]);
    }
    case AST_REFERENCE:
        location = locate(world, call, node->unary.operand);
        world->at = node->unary.operand->at;
        return location_reference(world, &location);
    case AST_DEREFERENCE:
    case AST_INDEX:
    case AST_FIELD: return read_place(world, call, node, &location);
    case AST_ASSIGN: return assign(world, call, node);
    default: return call_something(world, call, node);
    }
}

Datum evaluate_expression(World *world, Activation *call, const AstNode *node)
{
    world_spend(world, 1);
    switch (node->kind) {
    case AST_CONSTANT: return constant_datum(node->constant);
    case AST_NAME: {
        const Binding *binding = look_up(world, call, node->name.text);
        return binding ? binding->value : (Datum){A_BUILTIN, .text = text_of(node->name.text)};
    }
    case AST_LAMBDA: return evaluate_function(world, call, node->function);
    case AST_AND:
    case AST_OR: {
        bool left = evaluate_condition(world, call, node->binary.left);
        bool decides = left == (node->kind == AST_OR);
        return BOOL_DATUM(decides ? left : evaluate_condition(world, call, node->binary.right));
    }
    case AST_SEQ: {
        Datum last = NOTHING;
        for (uint32_t i = 0; i < node->seq.items.count; i++)
            last = evaluate_expression(world, call, node->seq.items.items[i]);
        return last;
    }
    case AST_ITE: {
        bool truth = evaluate_condition(world, call, node->ite.condition);
        return evaluate_expression(world, call, truth ? node->ite.then : node->ite.otherwise);
    }
    default: return evaluate_operation(world, call, node);
    }
}
