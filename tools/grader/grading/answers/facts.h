// Reads the facts in a cell. A fact is understood where it has the shape of one that the analysis
// itself writes: `x = 5` has the shape of `y = 2`, and is right or wrong. `x = NAC` has not, and
// may be the right thing in a notation that Ite does not know.
#pragma once

#include "base/table.h"
#include "cfg/analysis/analysis.h"

// The words of one function, and the shapes of the facts in each column of its table.
typedef struct {
    const AnalysisTable *table;
    const Table *blocks;
    Table variables;
    Table *shapes;
} Vocabulary;

Vocabulary *vocabulary_new(Arena *arena, const Sharing *sharing, const AnalysisTable *table,
                           const Table *blocks);

// What an index in a cell of this column stands for.
const char *fact_name(Arena *arena, const Column *column, uint32_t item);

// One spelling for all ways to space a fact, and for `k = 2`, `k: 2` and `k -> 2`.
const char *fact_key(Arena *arena, const char *fact);

// Adds the keys of the cell's facts. Gives NULL, or the part that is not understood.
const char *facts_read(Arena *arena, const Vocabulary *vocabulary, uint32_t column,
                       const char *cell, Names *facts);
