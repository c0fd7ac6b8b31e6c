// Lowering leaves no operation for a jump, a label or the test of `while true`, but a drawing may
// have a node for each. So we parse the program again, put a harmless expression at each such
// place, and lower that. The graph then comes from the one lowering that there is.
#include "ast/walk.h"
#include "driver/front_end.h"
#include "tools/compare/model/model.h"

typedef struct {
    Arena *arena;
    bool whole_conditions, with_marks;
} Marking;

static AstNode *new_node(Arena *arena, AstKind kind, Range range)
{
    AstNode *node = ARENA_NEW(arena, AstNode);
    *node = (AstNode){.kind = kind, .range = range, .outer_range = range, .at = range.start};
    return node;
}

// A unary operation without an operator, on the kind of step that it stands for.
static AstNode *new_mark(Arena *arena, StepKind kind, Range range)
{
    AstNode *mark = new_node(arena, AST_UNARY, range);
    mark->unary = (AstUnary){OPERATOR_NONE, new_node(arena, AST_CONSTANT, range)};
    mark->unary.operand->constant = (Constant){.kind = CONSTANT_INT, .integer = kind};
    return mark;
}

// Lowering sees through a literal, but not through a `seq` of one. The operand of such a test is
// the only one without a range.
static AstNode *new_constant_test(Arena *arena, bool value, Range range)
{
    AstNode *test = new_node(arena, AST_SEQ, range);
    AstNode *literal = new_node(arena, AST_CONSTANT, range);
    literal->constant = (Constant){.kind = CONSTANT_BOOL, .boolean = value};
    literal->outer_range = (Range){0};
    VECTOR_PUSH(arena, &test->seq.items, literal);
    return test;
}

StepKind kind_of_marked(const Operation *operation)
{
    if (operation->kind == OP_UNARY && operation->op == OPERATOR_NONE)
        return (StepKind)operation->operands[0].constant.integer;
    if (operation->kind == OP_IF && operation->operands[0].kind == OPERAND_CONSTANT &&
        !range_is_known(operation->operands[0].range))
        return STEP_CONSTANT_TEST;
    return STEP_OPERATION;
}

static void mark_condition(const Marking *marking, AstNode *node)
{
    while (node->kind == AST_UNARY && node->unary.op == OPERATOR_NOT)
        node = node->unary.operand;
    if (node->kind == AST_CONSTANT && node->constant.kind == CONSTANT_BOOL)
        *node = *new_constant_test(marking->arena, node->constant.boolean, node->range);
}

static void mark_statements(const Marking *marking, AstSeq *seq)
{
    Arena *arena = marking->arena;
    AstNodes marked = {0};
    for (uint32_t i = 0; i < seq->items.count; i++) {
        AstNode *item = seq->items.items[i];
        if (item->kind == AST_GOTO || item->kind == AST_BREAK || item->kind == AST_CONTINUE)
            VECTOR_PUSH(arena, &marked, new_mark(arena, STEP_JUMP, item->range));
        VECTOR_PUSH(arena, &marked, item);
        if (item->kind == AST_LABEL)
            VECTOR_PUSH(arena, &marked, new_mark(arena, STEP_LABEL, item->range));
    }
    seq->items = marked;
}

static void mark_node(const Marking *marking, AstNode *node)
{
    switch (node->kind) {
    case AST_SEQ: mark_statements(marking, &node->seq); break;
    case AST_ITE: mark_condition(marking, node->ite.condition); break;
    case AST_AND:
    case AST_OR:
        mark_condition(marking, node->binary.left);
        mark_condition(marking, node->binary.right);
        break;
    case AST_WHILE:
    case AST_DO_WHILE:
    case AST_FOR:
        if (node->loop.condition)
            mark_condition(marking, node->loop.condition);
        else
            node->loop.condition =
                new_constant_test(marking->arena, true, range_at(node->range.file, node->at));
        break;
    default: break;
    }
}

static void mark_tree(const Marking *marking, AstNode *node)
{
    for (AstWalk walk = ast_walk(node); ast_walk_next(&walk);)
        mark_tree(marking, walk.child);
    // Taken whole, `a && b` is an operation like `a + b`, again without an operator.
    if (marking->whole_conditions && (node->kind == AST_AND || node->kind == AST_OR))
        node->kind = AST_BINARY;
    if (marking->with_marks)
        mark_node(marking, node);
}

Cfg *lower_marked(Arena *arena, Reference reference, bool whole_conditions, bool with_marks)
{
    Indexes files = {0};
    for (uint32_t i = 0; i < reference.ast->files.count; i++)
        VECTOR_PUSH(arena, &files, reference.ast->files.items[i]->range.file);
    Diagnostics ignored = {.arena = arena, .sources = reference.ast->sources};
    Ast *ast = front_end(arena, files.items, files.count, &ignored);
    Marking marking = {arena, whole_conditions, with_marks};
    mark_tree(&marking, ast->functions.items[0]->body);
    return compile_tree(arena, ast, reference.order, STAGE_CFG).cfg;
}
