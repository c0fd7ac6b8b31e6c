// Blocks, declarations and jumps. After a jump, lowering goes on in a block that nothing leads to,
// which is how unreachable code stays in the graph.
#include "cfg/lower/lowering.h"

// A file-level variable exists from the start, so its `var` only assigns.
Destination declaration_of(const Lowering *lowering, const Symbol *symbol, Range place, Range store)
{
    return (Destination){.want = WANT_STORED,
                         .place = variable_operand(lowering, symbol, place),
                         .declares = !symbol->is_file_level,
                         .store_range = store};
}

static Operation *new_nil(Lowering *lowering, Range range)
{
    return new_copy(lowering, constant_operand((Constant){.kind = CONSTANT_NIL}, range));
}

static void lower_declarator(Lowering *lowering, const AstDeclarator *declarator)
{
    const AstName *name = &declarator->name;
    const AstNode *value = declarator->value;
    Range whole = value ? range_between(name->range, value->outer_range) : name->range;
    Destination variable = declaration_of(lowering, name->symbol, name->range, whole);
    if (value)
        lower_expression(lowering, value, variable);
    else
        append(lowering, new_nil(lowering, name->range), variable);
    lowering->scope = scope_of(lowering, name->symbol);
}

// A file-level function is a constant and needs no operation. A nested one is a variable that is
// in scope while its closure is made, since it may capture itself.
static void lower_function_declaration(Lowering *lowering, const AstNode *node)
{
    const AstName *name = &node->function->name;
    if (name->symbol->kind != SYMBOL_VARIABLE)
        return;
    lowering->scope = scope_of(lowering, name->symbol);
    append(lowering, new_closure(lowering, node),
           declaration_of(lowering, name->symbol, name->range, node->range));
}

static void lower_block(Lowering *lowering, const AstNodes *statements)
{
    uint32_t outer_scope = lowering->scope;
    for (uint32_t i = 0; i < statements->count; i++)
        lower_statement(lowering, statements->items[i]);
    lowering->scope = outer_scope;
}

static void lower_label(Lowering *lowering, const AstNode *node)
{
    fall_into(lowering, lowering->label_blocks[node->label.index]);
    Block *block = &lowering->function->blocks.items[lowering->block];
    block->range = node->range;
    block->labels = ARENA_NEW(lowering->arena, Label);
    *block->labels = (Label){.name = node->label.name.text, .range = node->range};
}

static void lower_jump(Lowering *lowering, const AstNode *node, JumpKind kind, uint32_t target)
{
    Jump *jump = ARENA_NEW(lowering->arena, Jump);
    *jump = (Jump){.kind = kind, .range = node->range};
    jump->label = kind == JUMP_GOTO ? node->jump.name.text : NULL;
    add_edge(lowering, EDGE_NEXT, target)->jumps = jump;
    start_block(lowering, reserve_block(lowering));
}

// Each variable whose scope the jump enters is new and nil, the outermost first.
static void lower_goto(Lowering *lowering, const AstNode *node)
{
    const uint32_t *parents = lowering->function->scope_parents.items;
    Indexes entered = {0};
    for (uint32_t scope = scope_of(lowering, node->jump.target->scope);
         !scope_encloses(lowering, scope, lowering->scope); scope = parents[scope])
        VECTOR_PUSH(&lowering->scratch, &entered, scope);

    while (entered.count > 0) {
        uint32_t scope = VECTOR_POP(&entered);
        Operation *nil = new_nil(lowering, node->range);
        nil->is_implicit = true;
        nil->scope = parents[scope];
        const Symbol *variable = lowering->scope_symbols.items[scope];
        append(lowering, nil, declaration_of(lowering, variable, node->range, node->range));
    }
    lower_jump(lowering, node, JUMP_GOTO, lowering->label_blocks[node->jump.target->index]);
}

static void lower_return_or_yield(Lowering *lowering, const AstNode *node, OperationKind kind)
{
    Operation *operation =
        new_operation(lowering, kind, node->range, node->at, node->value ? 1 : 0);
    if (node->value)
        operation->operands[0] = lower_value(lowering, node->value);
    append(lowering, operation, FOR_EFFECT);
    if (kind == OP_RETURN)
        start_block(lowering, reserve_block(lowering));
}

void lower_statement(Lowering *lowering, const AstNode *node)
{
    switch (node->kind) {
    case AST_VAR:
        for (uint32_t i = 0; i < node->declarators.count; i++)
            lower_declarator(lowering, &node->declarators.items[i]);
        break;
    case AST_FUNCTION: lower_function_declaration(lowering, node); break;
    case AST_SEQ: lower_block(lowering, &node->seq.items); break;
    case AST_WHILE:
    case AST_FOR: lower_while(lowering, node); break;
    case AST_DO_WHILE: lower_do_while(lowering, node); break;
    case AST_FOR_IN: lower_for_in(lowering, node); break;
    case AST_SWITCH: lower_switch(lowering, node); break;
    case AST_LABEL: lower_label(lowering, node); break;
    case AST_GOTO: lower_goto(lowering, node); break;
    case AST_BREAK: lower_jump(lowering, node, JUMP_BREAK, lowering->exits.on_break); break;
    case AST_CONTINUE:
        lower_jump(lowering, node, JUMP_CONTINUE, lowering->exits.on_continue);
        break;
    case AST_RETURN: lower_return_or_yield(lowering, node, OP_RETURN); break;
    case AST_YIELD: lower_return_or_yield(lowering, node, OP_YIELD); break;
    case AST_CLASS:
    case AST_INTERFACE:
    case AST_EMPTY: break;
    default: lower_expression(lowering, node, FOR_EFFECT);
    }
}
