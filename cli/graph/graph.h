// What `ite cfg` and `ite icfg` share: all but the choice of the graph.
#pragma once

#include "cli/load.h"
#include "tools/draw/view.h"

// clang-format off
#define STATEMENTS_OPTION \
    {.name = "statements", .help = "blocks show the source's statements in place of operations"}

#define GRAPH_OPTIONS \
    {.name = "blocks", .value = "maximal|minimal", \
     .help = "minimal blocks hold one operation each, and show what they merge into"}, \
    {.name = "ssa", .help = "in SSA form: each store has a variable of its own"}, \
    {.name = "counts", .help = "run the program, and show how often each block and edge ran"}, \
    {.name = "path", .value = "BLOCKS", \
     .help = "mark a path such as B0,B2,B1, and say whether the graph allows it and which runs " \
             "take it"}, \
    {.name = "around", .value = "BLOCK", .help = "only the blocks near BLOCK, such as B7 or f:B7"}, \
    {.name = "radius", .value = "N", .help = "how many edges --around goes (default 2)"}, \
    {.name = "brief", .help = "blocks without their operations"}, \
    STATEMENTS_OPTION, \
    {.name = "blank", .value = "code|labels|edges", .is_repeatable = true, \
     .help = "leave this for a student to fill in, in the style print"}
// clang-format on

typedef View *ViewMaker(Invocation *invocation, const Cfg *cfg, uint32_t function);

// Loads the file as a CFG with the chosen kind of blocks, and shows the view of it.
Status show_graph(Invocation *invocation, ViewMaker *make_view);

// Runs, marks and writes a view as the options say. Only a view of a CFG can do without `bytecode`.
Status show_view(Invocation *invocation, View *view, const Bytecode *bytecode);

// Shows statements in the view, if `--statements` asks for them.
Status choose_code(Invocation *invocation, View *view);

// Whether the options ask for more than the graph as it is.
bool graph_is_reworked(const Invocation *invocation);

// The nodes that an option's value names, such as `B0,B2` or `f:B1,g:B0`.
Status find_named_nodes(Invocation *invocation, const View *view, const char *option,
                        Indexes *nodes);
