// Finds the expressions among the statements, and makes a tree of terms of each.
#include "tools/stepper/model/terms.h"

#include "ast/walk.h"

typedef struct {
    Arena *arena;
    const Ast *ast;
    const Order *order;
    uint32_t function;
    Terms terms;
} Builder;

static Text range_key(const Range *range)
{
    return (Text){(const char *)range, sizeof *range};
}

Term *terms_find(const Terms *terms, Range range)
{
    uint32_t id = table_get(&terms->by_range, range_key(&range));
    return id == NO_INDEX ? NULL : terms->list.items[id];
}

static TermKind kind_of(const AstNode *node)
{
    switch (node->kind) {
    case AST_CONSTANT: return TERM_CONSTANT;
    case AST_NAME:
        return node->name.symbol->kind == SYMBOL_VARIABLE ? TERM_VARIABLE : TERM_CONSTANT;
    case AST_ASSIGN: return TERM_ASSIGNMENT;
    case AST_UNARY: return node->unary.op == OPERATOR_NOT ? TERM_NOT : TERM_OPERATION;
    case AST_AND: return TERM_AND;
    case AST_OR: return TERM_OR;
    case AST_ITE: return TERM_ITE;
    case AST_SEQ: return TERM_SEQ;
    default: return TERM_OPERATION;
    }
}

static const char *constant_label(Arena *arena, Constant constant)
{
    Buffer label = {0};
    constant_write(&label, constant);
    return buffer_finish(&label, arena).bytes;
}

static const char *label_of(Arena *arena, const AstNode *node)
{
    switch (node->kind) {
    case AST_CONSTANT: return constant_label(arena, node->constant);
    case AST_NAME: return node->name.text;
    case AST_LIST: return "[…]";
    case AST_LAMBDA: return "func";
    case AST_UNARY: return operator_spelling(node->unary.op);
    case AST_DEREFERENCE: return "*";
    case AST_REFERENCE: return "&";
    case AST_BINARY: return operator_spelling(node->binary.op);
    case AST_AND: return "&&";
    case AST_OR: return "||";
    case AST_FIELD: return arena_format(arena, ".%s", node->field.name.text);
    case AST_ASSIGN: return ast_assign_spelling(&node->assign);
    case AST_METHOD_CALL:
        return arena_format(arena, "%s.%s()", node->call.type ? node->call.type->text : "",
                            node->call.name.text);
    case AST_SUPER_CALL: return arena_format(arena, "super.%s()", node->call.name.text);
    case AST_NEW:
        return arena_format(arena, "new %s%s", node->call.name.text, node->call.pool ? " in" : "");
    default: return ast_kind_name(node->kind);
    }
}

static Term *new_term(Builder *builder, Term model, uint32_t operand_count)
{
    Term *term = ARENA_NEW(builder->arena, Term);
    *term = model;
    term->id = builder->terms.list.count;
    term->function = builder->function;
    term->size = 1;
    term->root = term->parent ? term->parent->root : term;
    term->operands = term->turns = ARENA_ARRAY(builder->arena, Term *, operand_count);
    VECTOR_PUSH(builder->arena, &builder->terms.list, term);
    *table_at(builder->arena, &builder->terms.by_range, range_key(&term->range)) = term->id;
    *table_at(builder->arena, &builder->terms.by_range, range_key(&term->outer_range)) = term->id;
    return term;
}

static Term *add_expression(Builder *builder, const AstNode *node, const Term *parent);

static void add_operand(Builder *builder, Term *term, const AstNode *node)
{
    Term *operand = add_expression(builder, node, term);
    term->operands[term->operand_count++] = operand;
    term->size += operand->size;
}

static void add_ordered_operands(Builder *builder, Term *term, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        add_operand(builder, term, ordered_operand(term->node, i));
    term->turns = ARENA_ARRAY(builder->arena, Term *, count);
    for (uint32_t turn = 0; turn < count; turn++)
        term->turns[turn] =
            term->operands[order_operand_at_turn(builder->order, builder->ast, term->node, turn)];
}

// A function expression's body is no operand, and neither is the `this` of a `super` call.
static uint32_t fixed_operand_count(const AstNode *node)
{
    if (node->kind == AST_LAMBDA || node->kind == AST_SUPER_CALL)
        return 0;
    uint32_t count = 0;
    for (AstWalk walk = ast_walk(node); ast_walk_next(&walk);)
        count++;
    return count;
}

static Term *add_expression(Builder *builder, const AstNode *node, const Term *parent)
{
    uint32_t ordered = ordered_operand_count(node);
    uint32_t count = ordered ? ordered : fixed_operand_count(node);
    Term *term = new_term(builder,
                          (Term){.kind = kind_of(node),
                                 .label = label_of(builder->arena, node),
                                 .node = node,
                                 .range = node->range,
                                 .outer_range = node->outer_range,
                                 .parent = parent},
                          count);
    if (ordered)
        add_ordered_operands(builder, term, ordered);
    for (AstWalk walk = ast_walk(node); term->operand_count < count && ast_walk_next(&walk);)
        add_operand(builder, term, walk.child);

    if (node->kind == AST_REFERENCE)
        term->operands[0]->wanted = WANTED_PLACE;
    if (node->kind == AST_ASSIGN)
        term->operands[0]->wanted = node->assign.op == OPERATOR_NONE ? WANTED_PLACE : WANTED_BOTH;
    return term;
}

// A statement that acts on one value, such as `return e`, is the root of that value's tree.
static void add_head(Builder *builder, TermKind kind, const char *label, Range start,
                     const AstNode *value)
{
    if (!value)
        return;
    Range range = range_between(start, value->outer_range);
    Term head = {.kind = kind, .label = label, .range = range, .outer_range = range};
    add_operand(builder, new_term(builder, head, 1), value);
}

static void add_declarations(Builder *builder, const AstDeclarators *declarators)
{
    for (uint32_t i = 0; i < declarators->count; i++) {
        const AstDeclarator *declarator = &declarators->items[i];
        const char *label = arena_format(builder->arena, "var %s :=", declarator->name.text);
        add_head(builder, TERM_ASSIGNMENT, label, declarator->name.range, declarator->value);
    }
}

static bool holds_statements(const AstNode *node)
{
    switch (node->kind) {
    case AST_SEQ: return node->seq.is_block;
    case AST_ITE: return node->ite.is_statement;
    case AST_WHILE:
    case AST_DO_WHILE:
    case AST_FOR:
    case AST_FOR_IN: return true;
    default: return false;
    }
}

static void add_statement(Builder *builder, const AstNode *node)
{
    if (holds_statements(node)) {
        for (AstWalk walk = ast_walk(node); ast_walk_next(&walk);)
            add_statement(builder, walk.child);
    } else if (node->kind == AST_SWITCH) {
        add_head(builder, TERM_OPERATION, "switch", node->range, node->switch_statement.value);
        for (uint32_t i = 0; i < node->switch_statement.arms.count; i++)
            add_statement(builder, node->switch_statement.arms.items[i].body);
    } else if (node->kind == AST_RETURN || node->kind == AST_YIELD) {
        add_head(builder, TERM_OPERATION, ast_kind_name(node->kind), node->range, node->value);
    } else if (node->kind == AST_VAR) {
        add_declarations(builder, &node->declarators);
    } else if (node->kind <= AST_ITE) { // the kinds of expression come first
        add_expression(builder, node, NULL);
    }
}

Terms terms_build(Arena *arena, const Ast *ast, const Order *order)
{
    Builder builder = {.arena = arena, .ast = ast, .order = order};
    for (uint32_t i = 0; i < ast->static_variables.count; i++)
        add_statement(&builder, ast->static_variables.items[i]);
    for (; builder.function < ast->functions.count; builder.function++)
        add_statement(&builder, ast->functions.items[builder.function]->body);
    return builder.terms;
}
