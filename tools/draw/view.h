// A view is a graph as a reader sees it: clusters of nodes that hold lines of text, and edges
// between them. Every control-flow picture is made in three steps: build a view, from a CFG, an
// ICFG or by hand; mark and annotate it; write it as dot, text or JSON.
//
//   View *view = view_of_cfg(arena, cfg, function);
//   view_add_note(view, view_find_node(view, function, block, 0), NOTE_TOP, "in: a, b");
//   view_write_dot(out, view);
//
// In SVG a node's <g> has the id `svg_id` and the class `block`, and an edge's has `svg_id`-eN for
// the node's Nth edge and the classes `flow`, its kind, from-ID and to-ID. Operation 3 of block 2
// of function 1 is the <g> with the id a_f1-b2-o3, in the CFG and the ICFG alike.
#pragma once

#include <stdio.h>

#include "base/table.h"
#include "cfg/icfg/icfg.h"

// For nodes, edges and lines.
enum {
    MARK_UNREACHABLE = 1 << 0,
    MARK_ENTRY = 1 << 1,
    MARK_BACK = 1 << 2,        // an edge that closes a cycle
    MARK_NEVER_RAN = 1 << 3,   // by --counts
    MARK_CHOSEN = 1 << 4,      // highlighted: on the path, or what the picture is about
    MARK_NEW = 1 << 5,         // what the last run added
    MARK_WRONG = 1 << 6,       // it should not be there
    MARK_MISSING = 1 << 7,     // it should be there, and is not
    MARK_JOINED = 1 << 8,      // an edge within one block of an overlay, and the node it leads to
    MARK_HIDDEN = 1 << 9,      // not shown, but a picture keeps its place free
    MARK_OMITTED = 1 << 10,    // left out altogether; for a node, with its edges
    MARK_RETREATING = 1 << 11, // with MARK_BACK, where the target does not dominate the source
    MARK_BLANK = 1 << 12,      // a line or the label of an edge, left for a student to write
};

#define VIEW_BLANK "________________________"

typedef struct {
    const char *text;
    Position at;                // its line is shown in the margin, unless it is 0
    bool is_remark;             // no operation: a label or jump between two of them, say
    const char *note;           // beside the line, or NULL
    const Operation *operation; // or NULL
    uint32_t absorbed; // of a statement: how many operations it stands for, before its last
    unsigned marks;
    uint64_t count;
} ViewLine;

typedef struct {
    uint32_t to;
    uint32_t at; // the operation it arrives at; 0 in a view without a `cfg`
    Link link;
    EdgeKind kind;     // of a LINK_LOCAL
    Constant value;    // of an EDGE_CASE
    const char *note;  // under its label: the source's jumps, say; or NULL
    const Edge *local; // the CFG's edge that it stands for, or NULL
    unsigned marks;
    uint64_t count, earlier_count; // in all runs, and in all but the last
} ViewEdge;

typedef enum { NOTE_TOP, NOTE_BOTTOM, NOTE_PLACE_COUNT } NotePlace;

typedef struct {
    const char *id;     // unique in its cluster: B2
    const char *svg_id; // unique in the view: f1-b2, or f1-b2-p3 for a part that starts at 3
    const char *title;  // after the id: the source's labels; or NULL
    const char *role;   // "entry" or "exit", say; or NULL
    const char *group;  // neighbours in the list with the same group share a frame; or NULL
    const char *cut;    // why a block of instructions starts here; or NULL
    uint32_t cluster;
    bool is_root; // control comes here without an edge: the top level, or a finalizer
    // What it shows: operations of a block or, where `block` is NO_INDEX, instructions.
    uint32_t block, first, length;
    VECTOR(ViewLine) lines;
    VECTOR(ViewEdge) edges;
    Names notes[NOTE_PLACE_COUNT]; // beside the node
    Names merged;                  // the ids of the nodes that view_merge_joined() added to it
    unsigned marks;
    uint64_t count, earlier_count; // in all runs, and in all but the last
} ViewNode;

typedef struct {
    const char *name;  // or NULL for nodes without a frame
    const char *title; // fib(n)
    uint32_t function; // or NO_INDEX
    uint32_t first_node, node_count;
    Names parameters;
} ViewCluster;

typedef struct {
    const char *input;  // its name, or NULL
    const char *ending; // or NULL if it finished
    Indexes sequence;   // the first nodes that it entered
    uint64_t length;    // of the whole sequence
    bool took_path;
} ViewRun;

// Of what is reachable.
typedef struct {
    uint32_t nodes, nodes_run, edges, edges_run;
} Coverage;

typedef enum { VIEW_CFG, VIEW_ICFG, VIEW_CALLS } ViewKind;

// Start with `{.arena = arena}`.
typedef struct {
    Arena *arena;
    ViewKind kind;
    const Cfg *cfg; // or NULL
    VECTOR(ViewCluster) clusters;
    VECTOR(ViewNode) nodes;
    Names captions;         // sentences under the graph
    uint32_t caption_lines; // a picture keeps room for at least so many
    bool is_brief;          // nodes without their lines
    bool is_excerpt;        // of functions, by view_keep_around()
    bool has_summaries;
    bool shows_instructions;
    bool has_listing;      // a picture has the instructions beside the graph, and brief nodes
    unsigned hidden_marks; // a picture does not show them

    // What runs have shown: see tools/draw/flows/flows.h.
    VECTOR(ViewRun) runs;
    Coverage coverage;
    bool has_counts;
    bool is_overlay;

    Indexes path;      // nodes
    uint32_t path_gap; // the first of them that no edge leads to; 0 if there is none

    Table places; // for view_find_node()
} View;

// Building. With NO_INDEX for `function` they show the whole program.

View *view_of_cfg(Arena *arena, const Cfg *cfg, uint32_t function);

// `function` keeps what it can reach. A summary that control can take directly stays, as `next`.
View *view_of_icfg(Arena *arena, const Icfg *icfg, uint32_t function, bool with_summaries);
View *view_of_calls(Arena *arena, const Cfg *cfg, const FunctionTargets *targets,
                    uint32_t function);

// In a view of cfg_make_minimal(maximal), frames the nodes that merge into each maximal block.
void view_group_by_maximal(View *view, const Cfg *maximal);

// A node belongs to the last cluster; the call fills in `cluster` and, unless given, `svg_id`.
// Strings are not copied. Pointers to nodes are valid until the next one is added.
void view_add_cluster(View *view, const char *name, const char *title, uint32_t function);
void view_add_function(View *view, uint32_t function, const char *name, Names parameters,
                       bool is_generator);
uint32_t view_add_node(View *view, ViewNode node);
void view_add_line(View *view, uint32_t node, ViewLine line);
void view_add_edge(View *view, uint32_t from, ViewEdge edge);
void view_add_note(View *view, uint32_t node, NotePlace place, const char *text);

const char *view_role(bool is_entry, bool is_exit);

// Sets MARK_BACK by a depth-first search from each entry. The view_of functions have done so.
void view_mark_back_edges(View *view);

// Marking.

// Marks the nodes and edges of `view->path`, and sets `path_gap`.
void view_mark_path(View *view);

// Omits the nodes that are more than `radius` edges away, and names them beside their neighbours.
void view_keep_around(View *view, uint32_t centre, uint64_t radius);

// After runs: shows how often each node and edge ran.
void view_show_counts(View *view);

// After runs: hides what never ran, and may join the nodes that they give no reason to keep apart.
void view_show_overlay(View *view, bool joins);

// Makes one node of each chain of joined nodes. A picture does without, to keep them in place.
void view_merge_joined(View *view);

// Adds the captions that report on the runs, the counts and the path.
void view_add_reports(View *view);

// Shows the source's statements in place of their operations. The view is of a CFG or an ICFG,
// whose sources have their text.
void view_show_statements(View *view);

// For an exam: a picture no longer marks back edges, unreachable code or maximal blocks.
void view_hide_hints(View *view);
void view_blank_code(View *view);
void view_mark_edges(View *view, unsigned mark);

// Asking.

// The node that shows an operation, or with NO_INDEX for `block` an instruction; else NO_INDEX.
uint32_t view_find_node(const View *view, uint32_t function, uint32_t block, uint32_t index);

// The same for a function in a call graph.
uint32_t view_find_function(const View *view, uint32_t function);

// `fib:B2`, or just the id in a cluster without a name.
const char *view_node_name(const View *view, uint32_t node);
const char *view_edge_kind(const ViewEdge *edge);

// Whether it stays in one call: a local edge or a summary.
bool view_edge_is_own(const ViewEdge *edge);

// Just the id where no other cluster than that of `from` is meant.
const char *view_name_from(const View *view, uint32_t from, uint32_t node);

// `true`, `case 3`, `call`; nothing for `next`.
void view_edge_write_label(Buffer *buffer, const ViewEdge *edge);

// Neither hidden nor omitted.
bool view_shows_node(const View *view, uint32_t node);
bool view_shows_edge(const View *view, const ViewEdge *edge);
bool view_shows_cluster(const View *view, const ViewCluster *cluster);

// Whether no edge leads from one cluster to another.
bool view_has_separate_clusters(const View *view);

// Whether the edge has a count to show.
bool view_counts_edge(const View *view, const ViewEdge *edge);

// Writing.

void view_write_dot(FILE *out, const View *view);

// With invisible edges that set the functions in rows. A script would take those for edges of the
// CFG, so this goes only to Graphviz.
void view_write_dot_in_rows(FILE *out, const View *view);

// A graph of its own for each cluster, unless edges join them.
void view_write_dot_pages(FILE *out, const View *view);

void view_write_text(FILE *out, const View *view);

// Where the view shows whole functions of a CFG, this is the format that can be run.
void view_write_json(FILE *out, const View *view);
