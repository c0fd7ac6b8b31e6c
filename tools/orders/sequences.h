// One expression in every order: the sequences of operations that its tree can be flattened to.
#pragma once

#include "tools/orders/explore.h"

enum { MOST_SEQUENCES = 24 };

// A line of a sequence: an operation or, where it branches, `true -> B1` or `B1:`.
typedef struct {
    const char *text;
    uint32_t number; // the same in every sequence; 0 for a guarding copy, NO_INDEX for no operation
} Step;

typedef VECTOR(Step) Steps;

typedef struct {
    Names order_values;
    Names turns; // the same in words: "b := a before a := 2"; none for left to right
    Steps steps;
    const char *value; // the first time that it is evaluated; NULL if the run never gets that far
    uint32_t outcome;  // of the whole run; NO_INDEX for one that the budget left unexplored
} Sequence;

// A node of the expression's tree, in preorder.
typedef struct {
    const AstNode *node;
    uint32_t parent; // NO_INDEX for the root
    uint32_t depth;
    Step step; // that computes it, from left to right; without text for a constant or a name
} TreeNode;

typedef struct {
    const AstNode *expression;
    VECTOR(TreeNode) tree;
    VECTOR(Sequence) sequences; // no two alike
    bool has_all_sequences;
    Exploration exploration;
} ExpressionOrders;

// About the expression `search->within`.
ExpressionOrders explore_expression(Arena *arena, const OrderSearch *search);
