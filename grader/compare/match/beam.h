// A beam search. It decides the steps one after another, and keeps the best few states at each
// number of faults. Two states that have used the same nodes and leave the same edges open have the
// same future, and count as one: that is what makes a row of symmetric diamonds cheap.
#pragma once

#include "grader/compare/match/guide.h"

// In faults. A hint is a sign of a mistake that may be counted again later.
enum { HINT = 1, FAULT = 2 };

typedef struct {
    uint32_t faults;
    uint32_t doubts;  // steps that no label mentions, and changes of habit; they only break ties
    uint64_t future;  // a hash of the used nodes and the open edges
    uint32_t current; // the node that got the last step, or NO_INDEX
    uint64_t owed;    // a bit for each of its claims that no step has met
    bool is_mislabelled, is_overfull;
    uint8_t draws, omits; // a bit for each kind of step that may be absent: the last choice made
} Score;

typedef struct {
    Score score;
    Placement placement;
    bool *is_used;
} State;

// One way to decide the step.
typedef struct {
    Score score;
    uint32_t parent, number;
    uint32_t node, after;
    bool adds_faults;
} Move;

// What is known about a node and the step at hand, whatever the state.
typedef struct {
    uint32_t step; // plus 1
    uint64_t met, owed;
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
    Indexes pool, long_shots; // nodes to try where no edge shows the way, or besides those
    bool has_pool, has_long_shots;

    const State *state; // that is being extended
    uint32_t parent;
    Routes arrivals, departures;
    uint32_t absent_arrivals; // such as from an entry that has no node
    uint32_t *offers, offer;  // so that a node is tried once
    VECTOR(Move) moves;

    Routes onward;
    uint32_t *explained, explanation; // by node: a route leads there from the node in question
} Beam;

// moves.c: adds the moves from `state`.
void beam_add_moves(Beam *beam);

// spare_arrows.c: whether the move leaves an arrow for which no route can come any more.
bool leaves_spare_arrow(Beam *beam, uint32_t node, uint32_t after);

// scores.c
uint64_t mix(uint64_t a, uint64_t b);
uint32_t beam_owner(const Beam *beam, uint32_t step);
const Memo *beam_memo(Beam *beam, uint32_t node);

// The faults that a node's numbers of neighbours show, if it starts with the step.
uint32_t beam_degree_faults(const Beam *beam, uint32_t node);
bool beam_hop_fits(const Beam *beam, const Hop *hop, const Route *route);

// The step goes to a node, along `inside` unless that is NULL; or it goes to none.
Score score_of_holding(Beam *beam, uint32_t node, const Route *inside);
Score score_of_leaving_out(Beam *beam);
