// Reads the labels of nodes and edges, and holds them against the model. Only the forms in
// docs/compare.md are read. Any other text is prose, or leaves the drawing unread.
#pragma once

#include "tools/compare/drawing/drawing.h"

// ---- row.c: one row of a node's label -----------------------------------------------------------

typedef enum { ROW_READ, ROW_PROSE, ROW_UNCLEAR, ROW_INVENTED } RowKind;

typedef struct {
    RowKind kind;
    Claims claims;
    bool is_bare;    // one word or number, which may just be a name for the node
    uint32_t number; // if it is bare and a number; else NO_INDEX
    bool has_code;   // of a step that every drawing has
    bool has_title;  // such as `loop body`
    bool says_entry, says_exit;
    bool says_nothing; // `endif`, `else`, or a line that holds no code
    Text target;       // of its `goto`, if that is the name of a node
    unsigned ways_to_target;
} NodeRow;

NodeRow row_read(const Drawing *drawing, const Node *node, const char *text);

// `t1 := i + 1` and `i := t1` as one row, `i := (i + 1)`. NULL unless the first gives a temporary
// its value and the second uses it. `is_copy` tells whether the second does no more than that.
const char *rows_joined(const Drawing *drawing, const char *first, const char *second,
                        bool *is_copy);

// ---- nodes.c: all the nodes' labels together ----------------------------------------------------

void read_node_labels(Drawing *drawing);

// ---- branches.c: the labels of edges ------------------------------------------------------------

// Adds an arrow for each branch that the label names, as in `T/F` or `case 1, 2`.
void add_labelled_arrow(Drawing *drawing, Arrow whole);
void read_label_pairs(Drawing *drawing);
unsigned ways_of_label(Words words);
bool names_a_branch(Words words);

// Whether `T` on the edges of a test in this node means its own condition or the opposite.
Polarity polarity_of(const Drawing *drawing, uint32_t node, uint32_t test);

// Whether the route is a branch, and the arrow has a label that we do not know for one.
bool is_unknown_branch(const Drawing *drawing, const Arrow *arrow, const Route *route);

// A label that says nothing about the route fits it.
bool label_fits(const Drawing *drawing, const Arrow *arrow, const Route *route);

// ---- check.c: whether a node's label tells the truth about the steps in it ----------------------

typedef enum {
    LABEL_TRUE,
    LABEL_INCOMPLETE, // it shows only part of a statement, which leaves the drawing unread
    LABEL_UNLISTED,   // it lacks a statement, under `--lines`
    LABEL_INVENTED,
    LABEL_MISPLACED,
    LABEL_DOUBLED,
    LABEL_OUT_OF_ORDER,
} LabelFault;

typedef struct {
    LabelFault fault;
    uint32_t step; // that shows the fault
    const Claim *claim, *earlier;
} LabelCheck;

// The arrays are never cleared: an entry counts if it equals `stamp`, which each check raises.
typedef struct {
    Arena *arena;
    const Drawing *drawing;
    uint32_t stamp;
    uint32_t *held, *touched, *claimed;  // by key
    uint32_t *visited, *quoted, *listed; // by step
    uint32_t *in_line;                   // by step: no join or branch parts it from the node
    Indexes waiting;
} LabelChecker;

LabelChecker label_checker_for(Arena *arena, const Drawing *drawing);
LabelCheck check_label(LabelChecker *checker, uint32_t node, const Indexes *steps);

// How the step is named by the claim, or NULL.
const StepMention *claim_names(const Claim *claim, const ModelStep *step);

// The position of the first step that a minimal block cannot hold any more, or NO_INDEX.
uint32_t minimal_overflow(const Drawing *drawing, uint32_t node, const Indexes *steps);
