// The engine of the flow analysis knows nothing of Ite. A cell is a set of abstract values that
// only grows. Values spread along flows from cell to cell, and a rule that watches a cell hears of
// each of its values once, whereupon it may add values, flows and rules. A worklist passes on only
// what is new, and a flow carries all of that at once, as a bit vector.
#pragma once

#include "cfg/bitset.h"

typedef uint32_t Cell; // NO_INDEX is a cell that is always empty and swallows what it is given

typedef struct Rule Rule;

struct Rule {
    void (*apply)(const Rule *rule, uint32_t value);
    void *context;
    Cell cell; // for `apply` to use as it likes
};

typedef struct {
    Bitset values;
    Indexes passed_on; // the values that its successors and rules have been given
    Bitset fresh;      // the others; a cell is on the worklist while there are any
    Indexes successors;
    Bitset successor_set; // the same cells, so that no flow is added twice
    VECTOR(Rule) rules;
} CellState;

// Cells that wait to pass values on, first come first served.
typedef struct {
    Indexes cells;
    uint32_t served;
} CellQueue;

enum { QUEUE_COUNT = 8 };

// Start with `{.arena = arena, .budget = ...}`.
typedef struct {
    Arena *arena;
    uint64_t work, budget; // a value that goes along a flow counts as one
    VECTOR(CellState *) cells;
    CellQueue worklist[QUEUE_COUNT]; // from the cells with few successors to those with many
} Solver;

// The first of `count` new cells in a row.
Cell solver_new_cells(Solver *solver, uint32_t count);

void solver_add(Solver *solver, Cell cell, uint32_t value);
void solver_flow(Solver *solver, Cell from, Cell to);
void solver_watch(Solver *solver, Cell cell, Rule rule);

// Once the solver has run.
Indexes solver_values(const Solver *solver, Cell cell);

// Goes on until nothing changes. False if the budget ran out first.
bool solver_run(Solver *solver);
