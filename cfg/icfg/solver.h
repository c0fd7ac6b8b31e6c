// The engine of the flow analysis knows nothing of Ite. A cell is a set of abstract values that
// only grows. Values spread along flows from cell to cell, and a rule that watches a cell hears of
// each of its values once, whereupon it may add values, flows and rules. A worklist passes on only
// what is new, so the time follows the number of pairs of a value and a flow.
#pragma once

#include <stdbool.h>

#include "base/vector.h"

typedef uint32_t Cell; // NO_INDEX is a cell that is always empty and swallows what it is given

typedef struct Rule Rule;

struct Rule {
    void (*apply)(const Rule *rule, uint32_t value);
    void *context;
    Cell cell; // for `apply` to use as it likes
};

typedef struct {
    Indexes values;
    uint32_t passed_on; // so many of them; a cell is on the worklist while there are more
    Indexes successors;
    VECTOR(Rule) rules;
} CellState;

typedef struct {
    uint64_t *slots;
    size_t count, capacity;
} PairSet;

// False if the pair was there already.
bool pair_set_add(Arena *arena, PairSet *set, uint32_t first, uint32_t second);

// Start with `{.arena = arena, .budget = ...}`.
typedef struct {
    Arena *arena;
    uint64_t work, budget;
    VECTOR(CellState *) cells;
    PairSet facts, flows;
    Indexes worklist;
} Solver;

// The first of `count` new cells in a row.
Cell solver_new_cells(Solver *solver, uint32_t count);

void solver_add(Solver *solver, Cell cell, uint32_t value);
void solver_flow(Solver *solver, Cell from, Cell to);
void solver_watch(Solver *solver, Cell cell, Rule rule);
Indexes solver_values(const Solver *solver, Cell cell);

// Goes on until nothing changes. False if the budget ran out first.
bool solver_run(Solver *solver);
