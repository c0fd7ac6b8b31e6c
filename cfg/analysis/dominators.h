// A dominates B if every path from the start to B passes A. The dominators of a block form a
// chain, so one tree holds them all: a block's parent is its immediate dominator.
#pragma once

#include "cfg/analysis/dataflow.h"

typedef struct DominatorTree DominatorTree;

struct DominatorTree {
    Direction direction;
    Digraph graph;     // its start is the root
    uint32_t *parents; // NO_INDEX for the root and for an unreachable block
    Indexes *children; // ascending
    Indexes preorder;  // without the root
    // Each node's place in preorder, counting the root, and the number of nodes below it.
    uint32_t *places, *descendant_counts;
};

// FORWARD gives the dominators, BACKWARD_WITH_ENDLESS_LOOPS the post-dominators.
DominatorTree *dominator_tree(Arena *arena, const Function *function, Direction direction);
// The start must reach every node that has an edge.
DominatorTree *dominator_tree_of_graph(Arena *arena, Digraph graph);

// Of two reachable blocks, in constant time. A block dominates itself.
bool dominates(const DominatorTree *tree, uint32_t a, uint32_t b);

// For each block A, ascending, the blocks where its dominance ends: those with a predecessor that
// A dominates, and that A does not strictly dominate.
Indexes *dominance_frontiers(Arena *arena, const DominatorTree *tree);

// The same relations as whole sets, round by round, the way they are found by hand.
extern const DataflowProblem dominator_sets, postdominator_sets;
