// Runs a program under every choice of operand order, one choice for each operation in the source,
// and groups the runs by what they printed and how they ended.
#pragma once

#include "cfg/order.h"
#include "vm/vm.h"

enum { DEFAULT_ORDER_BUDGET = 2000 };

typedef struct {
    const Ast *ast;
    const Order *held;     // its choices are not varied; or NULL
    const AstNode *within; // only the operations of this expression are varied; or NULL
    const RunOptions *options;
    Host input;              // read at most once; every run gets the same input
    uint64_t budget;         // of runs; a long one that a limit ends counts as many
    bool tells_errors_apart; // run-time errors with another place or message are other outcomes
} OrderSearch;

// Two operands of one operation whose order can matter.
typedef struct {
    const AstNode *operation;
    uint32_t first, second; // as evaluated in the run that showed it; from 0
    const char *resource;   // what they share: "`a`", "the output"
    const char *cause;      // a sentence
} Conflict;

typedef VECTOR(Conflict) Conflicts;

typedef struct {
    Text output;
    RunEnd end;
    const Diagnostic *error; // NULL for RUN_FINISHED
    Order order;             // brings it about; none of its choices is needless
    Names order_values;      // the same, as values of `--order`
    Conflicts causes;        // the conflicts that those choices turn round
} OrderOutcome;

typedef struct {
    bool is_complete; // false if the budget ended first
    bool never_ends;  // every run was ended by a limit
    bool holds_some;  // operations were left out of the search, by `held`
    uint64_t runs;
    VECTOR(OrderOutcome) outcomes; // that of left to right first
    Conflicts conflicts;           // of all runs
} Exploration;

Exploration explore_orders(Arena *arena, const OrderSearch *search);

// Whether the search tries other orders for this operation.
bool order_search_varies(const OrderSearch *search, const AstNode *operation);
