// Runs Graphviz's `dot` as a child process, with a time limit.
#pragma once

#include "base/graphviz.h"

// The Graphviz function of the command line.
GraphvizResult graphviz_run(Arena *arena, Text dot, const char *engine, const char *format);
