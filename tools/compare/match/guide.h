// What the search works out once for a drawing: the order in which to place the steps, how many
// neighbours the node of each step can have, and tables for finding nodes quickly.
#pragma once

#include "tools/compare/match/match.h"
#include "tools/compare/match/surroundings.h"

// A way from one node to another: an arrow, perhaps followed by empty nodes such as joins.
typedef struct {
    uint32_t to;
    const Arrow *arrow;
    uint32_t twin; // the node's next hop to the same place, or NO_INDEX
} Hop;

typedef VECTOR(Hop) Hops;

// Limits on the predecessors and successors of a node that starts or ends with a step.
typedef struct {
    uint32_t fewest_in, most_in, fewest_out, most_out;
    bool ends_node;
    bool heads_loop; // a later step leads here
} Bounds;

struct Guide {
    const Model *model;
    const Drawing *drawing;
    Surroundings *surroundings;
    Indexes order;  // a step after one that leads to it; each part keeps its own range
    Bounds *bounds; // by step
    Hops *hops;     // by node
    Table first_hops;
    Indexes *claimers;   // by key: the nodes whose labels list it
    Indexes sources;     // the nodes that only their own descendants lead to
    Indexes roots_first; // every node: first the sources, those that reach most before the others
    uint32_t end_count;  // of nodes that may be an exit
};

// The index among the hops of `from`, or NO_INDEX.
uint32_t guide_first_hop(const Guide *guide, uint32_t from, uint32_t to);
