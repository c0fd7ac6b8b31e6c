// An experiment runs a program under one collector and measures it. Afterwards the VM stands where
// the run ended or was stopped, so its heap can be looked at.
#pragma once

#include "tools/heap/journal.h"

enum { MOST_SAMPLES = 240 };

typedef struct {
    uint64_t low, high;
} SizeRange;

// The size of the heap over time. When the samples run out, neighbours merge.
typedef struct {
    uint64_t steps_per_sample;
    uint32_t count;
    SizeRange samples[MOST_SAMPLES];
} Curve;

// It must not move once it has run.
typedef struct {
    // Set these first.
    Arena *arena;
    const Bytecode *bytecode;
    RunOptions options;
    Host input;           // only its `read` is used
    uint64_t stop_before; // a step, or NO_LIMIT
    Journal *journal;     // or NULL
    void *context;
    bool (*print)(void *context, Text text); // gets the program's output, unless NULL

    Vm *vm;
    Observer observer;
    HeapListener listener;
    Catalogue catalogue; // its `count` is the number of objects allocated
    RunEnd end;          // RUN_STOPPED at `stop_before`
    bool was_stopped;
    uint64_t steps; // that ran
    uint64_t freed;
    uint64_t pool_joins; // an object joins its first pool, and one more at each move
    uint64_t work, work_aside, longest_pause; // a pause is the work between two instructions
    Curve curve;
} Experiment;

void experiment_run(Experiment *experiment, Diagnostics *diagnostics);
Snapshot experiment_snapshot(Experiment *experiment);
void experiment_free(Experiment *experiment);

uint64_t experiment_pool_moves(const Experiment *experiment);

// A run that was stopped on purpose is fine.
Status experiment_status(const Experiment *experiment);
