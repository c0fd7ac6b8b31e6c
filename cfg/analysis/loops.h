// A back edge leads to a block that dominates its source. That block is the header of a natural
// loop, which holds all that reach one of its back edges without passing the header. Two such
// loops are disjoint or nested.
//
// A cycle that is left when the back edges are taken away has no header: it is irreducible.
#pragma once

#include "cfg/analysis/dominators.h"

typedef struct {
    uint32_t header;
    uint32_t parent; // the header of the loop around it, or NO_INDEX
    uint32_t depth;  // 1 for an outermost loop
    Indexes latches; // the sources of its back edges, ascending
} Loop;

typedef struct {
    Indexes blocks, entries; // ascending; an entry has an edge from outside
} IrreducibleRegion;

typedef struct Loops Loops;

struct Loops {
    Indexes headers;     // ascending
    Loop **by_header;    // for each block; NULL where it is no header
    uint32_t *innermost; // for each block, the header of its loop, or NO_INDEX
    Indexes *bodies;     // for each header, its loop's blocks with those of inner loops, ascending
    VECTOR(IrreducibleRegion) irreducible;
};

Loops *find_loops(Arena *arena, const DominatorTree *dominators);
