// The reports of `ite heap`: the log of a run, the heap at one moment, and a comparison.
#pragma once

#include <stdio.h>

#include "tools/heap/comparison.h"
#include "tools/heap/leaks.h"

// Past these sizes a report summarises, and says so, unless the reader has asked for everything.
enum {
    MOST_ENTRIES = 100, // of a log
    MOST_MENTIONS = 12, // of objects, in one line of it
    MOST_OBJECTS = 50,  // in a list or a graph
    MOST_PARTS = 12,    // of one object
    MOST_PIECES = 300,  // in a map
    MOST_REGIONS = 32,
};

// Both run the experiment, and write while it runs.
void log_write_text(FILE *out, Experiment *experiment, bool lists_all, Diagnostics *diagnostics);
void log_write_json(FILE *out, Experiment *experiment, bool lists_all, Diagnostics *diagnostics);

typedef struct {
    const Experiment *experiment;
    Snapshot snapshot;
    const Path *why; // or NULL
    bool by_site;    // as asked, whatever the size
    bool lists_all;
} HeapView;

void objects_write_text(FILE *out, const HeapView *view);
void objects_write_json(FILE *out, const HeapView *view);
void objects_write_dot(FILE *out, const HeapView *view);

void map_write_text(FILE *out, const HeapView *view);
void map_write_json(FILE *out, const HeapView *view);
void map_write_dot(FILE *out, const HeapView *view);

void comparison_write_text(FILE *out, Arena *arena, const Comparison *comparison);
void comparison_write_json(FILE *out, const Comparison *comparison);
void comparison_write_dot(FILE *out, Arena *arena, const Comparison *comparison);
