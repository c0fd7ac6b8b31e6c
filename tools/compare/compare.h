// Holds a graph that someone else made against a program's own CFG or ICFG: a drawing in dot, a
// graph computed as JSON, or the CFG of a second program.
#pragma once

#include <stdio.h>

#include "ast/ast.h"
#include "base/graphviz.h"
#include "cfg/cfg.h"
#include "cfg/order.h"
#include "tools/common/options.h"
#include "tools/draw/view.h"

typedef enum { COMPARE_MAXIMAL, COMPARE_MINIMAL, COMPARE_ANY_BLOCKS } ComparedBlocks;

// The options of `ite compare`. Zeroed options are its defaults.
typedef struct {
    const char *function; // one that the reference has; or NULL
    bool icfg;
    ComparedBlocks blocks;
    bool whole_conditions;
    bool lines;
} CompareOptions;

// It ends in an option without a name.
extern const Option compare_option_table[];

// Gives NULL, or what is wrong with the value. A name that is not in the table is ignored.
const char *compare_options_set(Arena *arena, CompareOptions *options, const char *name,
                                const char *value);

// Reads words such as `--function`, `f`, `--blocks=any`. Gives NULL, or what is wrong with them.
const char *compare_options_parse(Arena *arena, Names words, CompareOptions *options);

// The program whose graph is the right one, in maximal blocks and with its source text.
typedef struct {
    const Ast *ast;
    const Cfg *cfg;
    const Order *order; // under which it was lowered; NULL for left to right
} Reference;

typedef enum {
    COMPARISON_RIGHT,
    COMPARISON_WRONG,
    COMPARISON_UNREAD,      // the verdict hangs on something that was not understood or decided
    COMPARISON_INVALID,     // the file is not dot or JSON at all
    COMPARISON_NO_GRAPHVIZ, // the machine's fault
} ComparisonEnd;

typedef struct {
    const char *kind;    // such as "missing-edge"; docs/compare.md lists them
    uint32_t line;       // of the source; or 0
    const char *message; // with the line and the rule
    uint32_t weight;     // how many blocks' worth of credit it costs
    Indexes nodes;       // of the other graph: those that the message names

    // For the picture, which blames the nodes of a mistake that has none of these:
    Indexes wrong_arrows;
    uint32_t missing_from, missing_to; // an edge, which leads to `missing_block` if there is one
    const char *missing_label, *missing_block;
    bool lacks_edge;
} GraphMistake;

typedef VECTOR(GraphMistake) GraphMistakes;

typedef struct Drawing Drawing;

typedef struct {
    ComparisonEnd end;
    // One for each mistake, or for each reason why there is no verdict. No last newline.
    Names messages;
    double credit;    // from 0 to 1, and 1 only for a right graph
    const char *note; // says which prose was not checked; or NULL

    // Once the graphs have been compared:
    GraphMistakes details;
    Names functions; // that were compared
    const Drawing *drawing;
} Comparison;

// `path` names the graph in messages, and its extension tells JSON (`.json`) from dot. JSON is an
// `ite-cfg` or `ite-icfg`; without `function`, all of its functions are compared. An empty graph
// earns nothing. Only dot needs `graphviz`.
Comparison compare_graph(Arena *arena, Reference reference, const char *path, Text graph,
                         const CompareOptions *options, Graphviz graphviz);

// Compares shapes alone, never lines or operations: those of `function`, or without it those of
// the top level and of every function that the reference has.
Comparison compare_shapes(Arena *arena, Reference reference, const Cfg *other,
                          const CompareOptions *options);

// The other graph of a comparison that is done, with its mistakes marked.
View *view_of_comparison(Arena *arena, const Comparison *comparison);

// A dot file without nodes, whose comments show forms that are read under these options.
void compare_write_sheet(FILE *out, const CompareOptions *options);

// A warning for the author of a task under which a plainly wrong drawing passes; or NULL.
const char *compare_task_warning(Arena *arena, Reference reference, const CompareOptions *options);
