// The HTML stepper: one file that holds recorded runs and the script that plays them.
#pragma once

#include <stdio.h>

#include "base/graphviz.h"
#include "tools/stepper/model/debuggee.h"
#include "vm/vm.h"

enum { MOST_PAGE_STEPS = 100000 };

typedef struct {
    const Debuggee *debuggee;
    const char *order; // in words, or NULL where the file has fixed it
} PageRun;

typedef struct {
    const char *title;
    const PageRun *runs; // one, or two to compare
    uint32_t run_count;
    const RunOptions *options;
    Host input; // read once, for all the runs
    Graphviz graphviz;
} PageRequest;

// Gives warnings about what the page lacks: the rest of a long run, or its graphs.
Names page_write(Arena *arena, FILE *out, const PageRequest *request);
