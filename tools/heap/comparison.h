// One program under every collector, with the same input and limits.
#pragma once

#include "tools/heap/experiment.h"

typedef enum {
    FIGURE_COLLECTIONS,
    FIGURE_WORK,
    FIGURE_LONGEST_PAUSE,
    FIGURE_PEAK_HEAP,
    FIGURE_FRAGMENTATION, // this and the next are taken at the end of the run
    FIGURE_UNFREED_BYTES,
    FIGURE_COUNT,
} Figure;

typedef struct {
    const char *collector;
    uint64_t figures[FIGURE_COUNT];
    uint64_t steps, allocated, freed, unfreed;
    Curve curve;
    Status status;
    const char *error;   // or NULL
    bool output_differs; // from that under the first collector
} Scorecard;

typedef VECTOR(Scorecard) Comparison;

// `setup` is an experiment that has not run. Its input is read once.
Comparison compare_collectors(const Experiment *setup);

uint64_t comparison_highest(const Comparison *comparison, Figure figure);

// Sentences about the runs that failed, or printed something else than the first.
Names comparison_remarks(Arena *arena, const Comparison *comparison);
