// A function's reachable blocks as a bare directed graph, forwards or backwards. An algorithm
// written for one direction then serves for both: post-dominators are dominators, backwards.
//
// The nodes are the block indexes and one more, the start, where paths begin. Forwards it leads to
// the entry; backwards it is the function's exit. An unreachable block has no edges, so it can
// change no result.
#pragma once

#include "cfg/cfg.h"

typedef enum {
    FORWARD,
    BACKWARD, // the exit follows each return
    // The exit also follows the first block, in reverse postorder, of each loop that cannot be
    // left, as if `while true` had a test. So every block has a path to the exit.
    BACKWARD_WITH_ENDLESS_LOOPS,
} Direction;

typedef struct {
    uint32_t start; // the number of blocks
    Indexes *successors, *predecessors;
    Indexes order; // the reachable blocks: reverse postorder forwards, postorder backwards
} Digraph;

Digraph digraph_of(Arena *arena, const Function *function, Direction direction);

// For a graph of anything else: `count` nodes and the start, without edges and without `order`.
Digraph digraph_new(Arena *arena, uint32_t count);
void digraph_add_edge(Arena *arena, Digraph *graph, uint32_t from, uint32_t to);

// The strongly connected components of a forward graph: for each reachable block, the first block
// in `order` that it both reaches and is reached from.
uint32_t *digraph_components(Arena *arena, const Digraph *graph);

// For each block of a forward graph, whether a path leads from it back to itself.
bool *digraph_cycles(Arena *arena, const Digraph *graph, const uint32_t *components);

// The id of each block, and "exit" for the start.
const char **block_names(Arena *arena, const Function *function);

// Room for one index for each node, all NO_INDEX.
uint32_t *digraph_new_map(Arena *arena, const Digraph *graph);
