// The graph that is to be marked, whether it came as dot, as JSON or as another program's CFG. A
// node's label has been read into claims: the lines and the code that it says the node holds.
#pragma once

#include "tools/compare/model/model.h"

typedef struct {
    uint32_t keys[2]; // they differ only for code such as `x = 0`, which may store or compare
    const char *text; // for messages
    bool is_code;
    bool is_in_range; // a line of `5-9`, which may well span a jump or a whole function
} Claim;

typedef VECTOR(Claim) Claims;

// A function that the program does not have.
#define UNKNOWN_FUNCTION (NO_INDEX - 1)

typedef struct {
    const char *name;
    uint32_t function; // NO_INDEX unless the graph says which
    Names rows;        // of its label
    Claims claims;
    // The first row of each kind that makes no claim, or NULL:
    const char *prose;    // words, which are not checked
    const char *unclear;  // perhaps code, but in a notation that is not read
    const char *invented; // plainly code over the program's names, which the program lacks
    uint32_t code_rows;   // how many rows hold code that is required
    Position test_at;     // in JSON, where its test stands

    bool has_own_label;     // else dot shows its name
    bool is_ours;           // Ite drew it, so each row is a line number and an operation
    bool is_caption;        // its shape is that of a note
    bool is_in_frame;       // of a cluster that names no function
    bool is_entry, is_exit; // it says so
    bool is_hollow;         // it may stand for nothing, as a join does
    bool is_aside;          // it may be no part of the graph, as a title or a key is
    bool is_block;          // it cannot be an entry or exit node
    bool is_implied;        // an entry node that we add where the format fixes the entry
    bool has_open_polarity; // `T` on its edges may mean the opposite of the source's condition

    Indexes out;                      // edges
    Indexes successors, predecessors; // each once
} Node;

typedef struct {
    uint32_t from, to;
    const char *label; // or NULL
    unsigned ways;     // every reading of the label
    const char *value; // with WAY(EDGE_CASE)
    bool is_exact;     // a kind from JSON, which cannot be a mere remark
    uint32_t guard;    // the key of the label as code, which may be the condition that holds here
    uint64_t look;     // a hash of its colour and style
    unsigned hinted_ways; // which branch this is by text in a node, such as `goto B3`; or 0
} Arrow;

// The strict reading takes each label at face value. The lenient one gives the benefit of the
// doubt: numbers may be names, prose may mark a join, and `T` may mean the opposite.
typedef enum { READING_STRICT, READING_LENIENT } Reading;

struct Drawing {
    Arena *arena;
    const Model *model;
    VECTOR(Node) nodes;
    VECTOR(Arrow) arrows;
    const char *problem;   // why it could not be read at all, or NULL
    const char *confusion; // why we cannot tell which nodes and edges are meant, or NULL
    bool lacks_graphviz;

    Reading reading;
    Names doubts;       // a message for each kind of label that the two readings differ on
    uint32_t end_count; // of the nodes that may be an exit
};

// Each fills a drawing that has only its arena and model, or sets `problem`.
void drawing_read_dot(Drawing *drawing, Text dot, Graphviz graphviz);
void drawing_read_json(Drawing *drawing, Text json);
void drawing_read_view(Drawing *drawing, const View *view);

// A copy in which the labels have been read, and the neighbours filled in.
const Drawing *drawing_interpret(const Drawing *given, Reading reading);

// Whether the node may be the first of a node's steps, as far as its kind and function go.
bool node_may_start(const Drawing *drawing, uint32_t node, uint32_t step);

// Whether a node that holds no step does no harm. `sizes` is nonzero for the nodes that hold one.
bool node_is_ignored(const Drawing *drawing, uint32_t node, const uint32_t *sizes);

// The rest serves the readers.

uint32_t drawing_add_node(Drawing *drawing, Node node);
void drawing_add_arrow(Drawing *drawing, Arrow arrow);

// Gives a function an entry node that leads to `first`.
void drawing_imply_entry(Drawing *drawing, uint32_t first);
