// A fork is an operation of the source whose operands could go in another order, and a branch is
// one of those operands. Forks nest as expressions do. Every operation of the CFG stands in some
// innermost branch, or in none, and that is how the effects of a step are traced to an operand.
#pragma once

#include "cfg/cfg.h"
#include "cfg/order.h"

typedef struct Fork Fork;

typedef struct Branch {
    Fork *fork;
    uint32_t operand, turn;
    // Variables that the CFG reads only when the fork acts, though they are this branch's value.
    VECTOR(Operand) late_reads;
} Branch;

struct Fork {
    const AstNode *node;
    Branch *outer;    // or NULL
    uint32_t depth;   // 1 without `outer`
    Branch *branches; // in the order of evaluation
    uint32_t branch_count;
    Branch *shortcut; // further out, so that a search outwards takes logarithmic time; or NULL
};

// One function's, in the order of the source.
typedef VECTOR(Branch *) Branches;

// Whether an operation has two operands that do more than give a constant.
bool is_fork(const AstNode *node);

// Whether evaluating it can neither fail nor change anything.
bool is_harmless(const AstNode *operand);

Branches find_branches(Arena *arena, const Ast *ast, const Order *order, const Function *function,
                       uint32_t function_index);

// NULL where no branch holds the range.
Branch *innermost_branch(const Branches *branches, Range range);
