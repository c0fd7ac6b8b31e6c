// The search goes through the program's steps in order, and chooses a node for each. A state is a
// partial placement, and a move extends it by one step. Two states that have used the same nodes
// and wait for the same edges can be completed in the same ways, so only one is kept. That makes a
// row of symmetric diamonds take linear time.
//
// The exact search keeps the states without a fault, and reports when it had no room for one. The
// tolerant search is a beam search: it keeps a few states for each number of faults.
#pragma once

#include "tools/compare/match/guide.h"

// The costs of a move. A hint, such as a node with too few successors, costs half, because the
// mistake behind it is usually met again from the other end of the edge.
enum { HINT = 1, FAULT = 2 };

typedef struct {
    uint32_t faults;
    uint32_t oddities; // unlikely choices, which are no faults and only break ties
    uint64_t future;   // a hash of the used nodes and the open edges
    uint32_t current;  // the node that got the last step, or NO_INDEX
    uint64_t owed;     // a bit for each claim of that node that no step has matched yet
    bool is_mislabelled, is_overfull;
    uint8_t draws, omits; // a bit for each kind of step that may be absent: the last choice made
} Score;

typedef struct {
    Score score;
    StepPlacement placement;
    bool *is_used;
} State;

// One way to decide the step.
typedef struct {
    Score score;
    uint32_t parent, number;
    uint32_t node, after;
    bool adds_faults;
} Move;

// What is known about a node and the current step, whatever the state.
typedef struct {
    uint32_t step;      // plus 1
    uint64_t met, owed; // a bit for each claim that the step matches, and that some step must match
    bool is_mentioned;
} Memo;

typedef struct {
    Arena *arena;
    const Guide *guide;
    const Model *model;
    const Drawing *drawing;
    Search search;
    Walker walker;

    uint32_t step;
    Memo *memos;
    Indexes pool, long_shots; // nodes to try when no arrow leads to the step, or a wrong one does
    bool has_pool, has_long_shots;

    const State *state; // that is being extended
    uint32_t parent;
    Routes arrivals, departures;
    uint32_t absent_arrivals; // such as from an entry that has no node
    uint32_t *offers, offer;  // by node: equal to `offer` once this state has tried it
    VECTOR(Move) moves;

    Routes onward;
    uint32_t *explained, explanation; // by node: a route leads there from the node in question
} Beam;

// moves.c: adds every way in which `state` can place the step.
void beam_add_moves(Beam *beam);

// spare_arrows.c: whether the move leaves an arrow that can no longer stand for any route.
bool leaves_spare_arrow(Beam *beam, uint32_t node, uint32_t after);

// scores.c
uint32_t beam_owner(const Beam *beam, uint32_t step);
const Memo *beam_memo(Beam *beam, uint32_t node);

// The faults that a node's numbers of neighbours show, if it starts with the step.
uint32_t beam_degree_faults(const Beam *beam, uint32_t node);
bool beam_hop_fits(const Beam *beam, const Hop *hop, const Route *route);

// The score after the step is put in a node, or in none. `inside` is the route by which it
// continues the node, or NULL if it starts it.
Score score_of_holding(Beam *beam, uint32_t node, const Route *inside);
Score score_of_leaving_out(Beam *beam);
