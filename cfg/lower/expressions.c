// Flattens an expression: its operands first, then one operation that sends its result to the
// destination.
#include "cfg/lower/lowering.h"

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
