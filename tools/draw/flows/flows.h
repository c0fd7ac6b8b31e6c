// Lays observed control flow over a view of the program's graph. A run counts each node, line and
// edge as control passes it. It never asks the graph where to go, so it also tests the graph: a
// transfer that has no edge is added as one, with MARK_WRONG.
#pragma once

#include "tools/draw/view.h"
#include "vm/vm.h"

enum { LONGEST_PATH = 256, LONGEST_SEQUENCE = 1000 };

// The blocks recovered from bytecode. With NO_INDEX for `function` it shows the whole program.
View *view_of_bytecode(Arena *arena, const Bytecode *bytecode, uint32_t function);

// Runs the program once, adds to the view's counts, and adds a ViewRun that says whether the run
// took `view->path`. The view is of this bytecode, or of the CFG that it was generated from.
RunEnd flows_run(View *view, const Bytecode *bytecode, const RunOptions *options, Host host,
                 Diagnostics *diagnostics);

// Runs the program over its CFG and over its ICFG. Gives NULL if they have an edge for every
// transfer, and else describes the first that they lack.
const char *flows_check(Arena *arena, const Cfg *cfg, const Bytecode *bytecode,
                        const RunOptions *options, Text input);
