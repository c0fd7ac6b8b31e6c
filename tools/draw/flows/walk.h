// The two halves of an observed run: flows.c turns the VM's events into steps, and walk.c
// moves over the view as they say.
#pragma once

#include "tools/draw/flows/flows.h"

// Where an instruction is in the view.
typedef struct {
    uint32_t node;     // NO_INDEX outside the view
    uint32_t position; // among the node's operations or instructions
    ViewLine *line;    // or NULL
} Spot;

// Bit i says that the last nodes were the first i + 1 of the path (Baeza-Yates and Gonnet's
// shift-and).
typedef struct {
    uint64_t words[LONGEST_PATH / 64];
} Matches;

// The last step of a call.
typedef struct {
    const Spot *spot; // NULL before the first
    Matches matches;
} Trail;

// What has happened to a call since its last step.
typedef struct {
    Trail own;
    EdgeKind branch;    // which way that step went
    uint32_t constant;  // of an EDGE_CASE
    uint32_t loop_exit; // while it is a `next`, where the loop ends; else NO_INDEX
    Link arrival;       // how control came here; LINK_LOCAL if it never left
    Trail sender;       // and from where
    bool is_finalizer;
} Activation;

typedef struct {
    View *view;
    const Bytecode *bytecode;
    Arena *scratch;
    Spot **spots;       // by function and offset
    Table edges;        // from a transfer to its index among its node's edges
    Matches *positions; // for each node, where the path has it; NULL without a path
    ViewRun run;
} Walk;

void walk_start(Walk *walk);
void walk_step(Walk *walk, Activation *activation, const Spot *spot);
