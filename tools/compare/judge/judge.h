// The matcher has placed the model's steps in the drawing's nodes. The judge checks that placement:
// each required step is in a node, each node is one block, its label tells the truth, and its edges
// are the routes that leave its last step. What follows from a mistake, such as the edges of a
// missing block, is no second mistake.
#pragma once

#include "tools/compare/match/match.h"

typedef struct {
    Arena *arena;
    const Model *model;
    const Drawing *drawing;
    StepPlacement placement;
    Part part;
    Walker walker;

    Indexes *steps;    // by node, in the order of their indexes
    Indexes nodes;     // that hold steps of the part
    bool *is_passed;   // by node: it holds nothing, and an edge leads through it
    bool *is_overfull; // by node: it must be split
    bool *is_drawn;    // by function
    uint32_t *gaps;    // by step: for a missing one, its mistake plus 1
    Judgement judgement;
} Judge;

void judge_blocks(Judge *judge);
void judge_edges(Judge *judge);
void judge_labels(Judge *judge);

// Whether a node should hold the step, and none does.
bool step_is_missing(const Judge *judge, uint32_t index);

// wording.c

// `about` is the step whose line the message gives, or NO_INDEX. The mistake is valid until the
// next one is added.
GraphMistake *add_mistake(Judge *judge, const char *kind, uint32_t about, const char *format, ...)
    PRINTF_LIKE(4);
// Says what was not understood, and how to write it. The message must give no answer away.
void add_doubt(Judge *judge, const char *format, ...) PRINTF_LIKE(2);

void name_nodes(Judge *judge, GraphMistake *mistake, uint32_t first, uint32_t second);

const char *node_name(const Judge *judge, uint32_t index);

// Its source text, in backquotes.
const char *step_text(const Judge *judge, uint32_t index);

// The rule by which control takes the route, and the step that it is about.
const char *route_rule(const Judge *judge, const Route *route);
uint32_t route_cause(const Judge *judge, const Route *route);
