#include "tools/orders/forks.h"

#include "ast/walk.h"

typedef struct {
    Arena *arena;
    const Ast *ast;
    const Order *order;
    Branches branches;
} Finder;

bool is_harmless(const AstNode *operand)
{
    return operand->kind == AST_CONSTANT || operand->kind == AST_NAME ||
           operand->kind == AST_LAMBDA;
}

static bool is_constant(const AstNode *operand)
{
    bool is_variable = operand->kind == AST_NAME && operand->name.symbol->kind == SYMBOL_VARIABLE;
    return is_harmless(operand) && !is_variable;
}

bool is_fork(const AstNode *node)
{
    // Finding a variable as a place does not even read it.
    if (node->kind == AST_ASSIGN && node->assign.op == OPERATOR_NONE &&
        node->assign.place->kind == AST_NAME)
        return false;
    uint32_t count = 0;
    for (uint32_t i = 0; i < ordered_operand_count(node); i++)
        count += !is_constant(ordered_operand(node, i));
    return count >= 2;
}

static uint32_t depth_of(const Branch *branch)
{
    return branch ? branch->fork->depth : 0;
}

// Two shortcuts of one length are joined into one (Myers, "An applicative random-access stack").
static Branch *shortcut_from(Branch *outer)
{
    Branch *first = outer ? outer->fork->shortcut : NULL;
    Branch *second = first ? first->fork->shortcut : NULL;
    return depth_of(outer) - depth_of(first) == depth_of(first) - depth_of(second) ? second : outer;
}

static void visit(Finder *finder, const AstNode *node, Branch *outer);

static void visit_fork(Finder *finder, const AstNode *node, Branch *outer)
{
    uint32_t count = ordered_operand_count(node);
    Fork *fork = ARENA_NEW(finder->arena, Fork);
    *fork = (Fork){node,
                   outer,
                   depth_of(outer) + 1,
                   ARENA_ARRAY(finder->arena, Branch, count),
                   count,
                   shortcut_from(outer)};
    Branch **by_operand = ARENA_ARRAY(finder->arena, Branch *, count);
    for (uint32_t turn = 0; turn < count; turn++) {
        uint32_t operand = order_operand_at_turn(finder->order, finder->ast, node, turn);
        fork->branches[turn] = (Branch){.fork = fork, .operand = operand, .turn = turn};
        by_operand[operand] = &fork->branches[turn];
    }
    for (uint32_t operand = 0; operand < count; operand++) {
        VECTOR_PUSH(finder->arena, &finder->branches, by_operand[operand]);
        visit(finder, ordered_operand(node, operand), by_operand[operand]);
    }
}

static void visit(Finder *finder, const AstNode *node, Branch *outer)
{
    if (node->kind == AST_LAMBDA || node->kind == AST_FUNCTION || node->kind == AST_CLASS)
        return;
    if (is_fork(node)) {
        visit_fork(finder, node, outer);
        return;
    }
    for (AstWalk walk = ast_walk(node); ast_walk_next(&walk);)
        visit(finder, walk.child, outer);
}

static Range branch_range(const Branch *branch)
{
    return ordered_operand(branch->fork->node, branch->operand)->outer_range;
}

static bool starts_after(Range a, Range b)
{
    return a.file != b.file ? a.file > b.file : position_compare(a.start, b.start) > 0;
}

// Of the branches that start no later than the range, the last lies in all that hold the range.
Branch *innermost_branch(const Branches *branches, Range range)
{
    uint32_t low = 0, high = branches->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (starts_after(branch_range(branches->items[middle]), range))
            high = middle;
        else
            low = middle + 1;
    }
    Branch *branch = low > 0 ? branches->items[low - 1] : NULL;
    while (branch && !range_contains(branch_range(branch), range)) {
        Branch *far = branch->fork->shortcut;
        branch = far && !range_contains(branch_range(far), range) ? far : branch->fork->outer;
    }
    return branch;
}

static void find_late_reads(Finder *finder, const Operation *operation)
{
    const Branch *own = innermost_branch(&finder->branches, operation->range);
    for (uint32_t i = 0; i < operation->operand_count; i++) {
        Operand operand = operation->operands[i];
        if (operand.kind != OPERAND_VARIABLE && operand.kind != OPERAND_GLOBAL)
            continue;
        for (Branch *branch = innermost_branch(&finder->branches, operand.range);
             branch && branch != own; branch = branch->fork->outer)
            VECTOR_PUSH(finder->arena, &branch->late_reads, operand);
    }
}

Branches find_branches(Arena *arena, const Ast *ast, const Order *order, const Function *function,
                       uint32_t function_index)
{
    Finder finder = {.arena = arena, .ast = ast, .order = order};
    visit(&finder, ast->functions.items[function_index]->body, NULL);
    for (uint32_t b = 0; b < function->blocks.count; b++) {
        const Block *block = &function->blocks.items[b];
        for (uint32_t i = 0; i < block->operations.count; i++)
            find_late_reads(&finder, block->operations.items[i]);
    }
    return finder.branches;
}
