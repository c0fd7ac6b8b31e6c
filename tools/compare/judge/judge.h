// The judge lists the mistakes of one placement: each required step must be in a node, each node
// must be one block with a true label, and its arrows must be the routes that leave it. What
// follows from a mistake, such as the edges of a missing block, is no second mistake.
#pragma once

#include "tools/compare/labels/labels.h"

// As a step's owner, while a search has not yet come to it.
#define UNDECIDED (NO_INDEX - 1)

// By step.
typedef struct {
    uint32_t *owners; // its node, or NO_INDEX
    uint32_t *afters; // the step that it follows within that node; NO_INDEX for a node's first
} StepPlacement;

StepPlacement placement_new(Arena *arena, const Model *model);

typedef struct {
    GraphMistakes mistakes;
    uint32_t weight;   // of them all
    uint32_t excuses;  // extra nodes, and edges that were let off with a missing or extra block
    Indexes functions; // that were judged, and not left out
    Names doubts;      // what was not understood, and how to write it; they give no answer away
    const char *note;  // about prose that was not checked; or NULL
} Judgement;

Judgement judge(Arena *arena, const Drawing *drawing, StepPlacement placement);

// The text without control characters, which a label could use to forge a line of the report.
const char *made_visible(Arena *arena, const char *text);

// ---- The rest serves judge() --------------------------------------------------------------------

typedef struct {
    Arena *arena;
    const Model *model;
    const Drawing *drawing;
    StepPlacement placement;
    Walker walker;
    Routes routes;

    Indexes *steps;  // by node
    uint32_t *sizes; // by node: how many those are
    Indexes nodes;   // that hold steps
    bool *is_passed; // by node: it holds nothing, and an edge leads through it
    bool *is_drawn;  // by function
    uint32_t *gaps;  // by step: for a missing one, its mistake plus 1
    Judgement judgement;
} Judge;

void judge_nodes(Judge *judge);
void judge_edges(Judge *judge);

// Whether a node should hold the step, and none does.
bool step_is_missing(const Judge *judge, uint32_t index);

// wording.c

// `about` is the step whose line the message gives, or NO_INDEX. The mistake is valid until the
// next one is added.
GraphMistake *add_mistake(Judge *judge, const char *kind, uint32_t about, const char *format, ...)
    PRINTF_LIKE(4);
void add_doubt(Judge *judge, const char *format, ...) PRINTF_LIKE(2);

void name_nodes(Judge *judge, GraphMistake *mistake, uint32_t first, uint32_t second);
const char *node_name(const Judge *judge, uint32_t index);

// Its source text, in backquotes.
const char *step_text(const Judge *judge, uint32_t index);

// The rule by which control takes the route, and the step that it is about.
const char *route_rule(const Judge *judge, const Route *route);
uint32_t route_cause(const Judge *judge, const Route *route);
