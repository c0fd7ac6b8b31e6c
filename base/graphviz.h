// Graphviz lays out our graphs, and reads those that students drew. A tool that needs it is handed
// a function, so the tool also works where there are no child processes, as in a browser.
#pragma once

#include "base/arena.h"
#include "base/text.h"

typedef enum {
    GRAPHVIZ_DONE,
    GRAPHVIZ_MISSING,
    GRAPHVIZ_TIMED_OUT,
    GRAPHVIZ_REFUSED,
} GraphvizEnd;

typedef struct {
    GraphvizEnd end;
    Text output;
    const char *problem; // unless done: a message for the user, such as what to install
} GraphvizResult;

// `engine` and `format` are the values of dot's -K and -T.
typedef GraphvizResult (*Graphviz)(Arena *arena, Text dot, const char *engine, const char *format);
