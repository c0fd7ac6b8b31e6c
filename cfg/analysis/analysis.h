// Every analysis, seen from outside: a table with a row for each reachable block. The text, the
// JSON, the pictures and the grader all read this one form.
//
//   Analyzer analyzer = {.arena = &arena, .cfg = cfg};
//   AnalysisTable *table = analyze(&analyzer, analysis_find("live"), function, false);
#pragma once

#include "cfg/cfg.h"

typedef enum {
    CELL_NAME,   // one name, or none: null in JSON and `-` in text
    CELL_SET,    // any number of names: an array in JSON and `{a, b}` in text
    CELL_NUMBER, // one number, which the cell holds in place of an index
} CellKind;

typedef struct {
    const char *title; // in text and in JSON: "idom", "frontier", "in", ...
    CellKind kind;
    const char *const *names; // what the indexes in the cells stand for
    const Indexes *cells;     // one for each block of the function
} Column;

typedef struct Analysis Analysis;
typedef struct Dataflow Dataflow;
typedef struct DataflowProblem DataflowProblem;
typedef struct DominatorTree DominatorTree;
typedef struct FunctionTypes FunctionTypes;
typedef struct Loops Loops;
typedef struct PointsTo PointsTo;
typedef struct Sharing Sharing;

typedef struct {
    const Analysis *analysis;
    const Function *function;
    uint32_t function_index;
    Indexes rows, unreachable; // blocks
    VECTOR(Column) columns;

    // What the columns were made from; NULL where the analysis has no such thing.
    const DominatorTree *tree;
    const Loops *loops;
    Dataflow *flow;
    const char *const *fact_names;
} AnalysisTable;

// Start with `{.arena = &arena, .cfg = cfg}`.
typedef struct {
    Arena *arena;
    const Cfg *cfg;
    // Each is found once for the whole program, when it is first needed.
    Sharing *sharing;
    PointsTo *points_to;
    const Cfg *ssa;
    const FunctionTypes *types, *ssa_types;
} Analyzer;

struct Analysis {
    const char *name;  // the WHAT of `ite analyze`
    const char *title; // "Live variables"
    // Adds the columns; NULL where they are the `in` and `out` of the problem.
    void (*tabulate)(Analyzer *analyzer, AnalysisTable *table);
    const DataflowProblem *problem; // NULL where there are no rounds to show
};

// NULL where there is none, or past the last.
const Analysis *analysis_find(const char *name);
const Analysis *analysis_at(size_t index);

// `with_rounds` keeps each round of the solver in the table's `flow`.
AnalysisTable *analyze(Analyzer *analyzer, const Analysis *analysis, uint32_t function,
                       bool with_rounds);

// Sets the table's `flow`, with the context for the problem's functions, and its `fact_names`.
void analysis_solve(Analyzer *analyzer, AnalysisTable *table, const DataflowProblem *problem,
                    void *context, bool with_rounds);

// A column of sets of the facts of the table's `flow`.
Column fact_column(const AnalysisTable *table, const char *title, const Indexes *cells);

void set_write(Buffer *buffer, const char *const *names, const Indexes *set);

// As the text format shows it: `B0`, `-`, `{a, b}` or `2`.
void cell_write(Buffer *buffer, const Column *column, uint32_t block);
