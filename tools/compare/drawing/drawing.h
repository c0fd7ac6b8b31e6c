// The graph that is to be marked, whether it came as dot, as JSON or as another program's CFG. A
// node's label has been read into claims: the lines and the code that it says the node holds.
#pragma once

#include "tools/compare/model/model.h"
#include "tools/draw/view.h"

typedef struct {
    uint32_t key;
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

    bool has_own_label; // else dot shows its name
    bool is_ours;       // Ite drew it, so each row is a line number and an operation
    bool is_blank;
    bool is_caption;  // its shape is that of a note
    bool is_exit;     // it says so
    bool is_hollow;   // it may stand for nothing, as a join does
    bool is_block;    // it cannot be an entry or exit node
    bool is_implied;  // an entry node that we add where the format fixes the entry
    bool may_be_join; // it is hollow only if its prose means "join"
    bool follows_hollow;

    Indexes out;                      // edges
    Indexes successors, predecessors; // each once
} Node;

typedef struct {
    uint32_t from, to;
    const char *label; // or NULL
    unsigned ways;     // every reading of the label
    const char *value; // with WAY(EDGE_CASE)
    bool is_exact;     // a kind from JSON, which cannot be a mere remark
    bool has_guard;    // it quotes code, which may be the condition that holds on it
    uint32_t guard;    // the key of that code
} Arrow;

// The strict reading takes a label to mean what the manual says. The lenient one gives it the
// benefit of the doubt: numbers may be names, prose may mark a join, an edge's label may be a
// remark, and `T` may mean the opposite.
typedef enum { READING_STRICT, READING_LENIENT } Reading;

struct Drawing {
    Arena *arena;
    const Model *model;
    VECTOR(Node) nodes;
    VECTOR(Arrow) arrows;
    Table claim_indexes; // by node and key
    const char *problem; // why it could not be read, or NULL
    bool lacks_graphviz;

    Reading reading;
    bool is_ambiguous; // the two readings may differ
    const char *doubt; // a message, if they differ on what the nodes' numbers are; else NULL
};

// Each fills a drawing that has only its arena and model, or sets `problem`.
void drawing_read_dot(Drawing *drawing, Text dot, Graphviz graphviz);
void drawing_read_json(Drawing *drawing, Text json);
void drawing_read_view(Drawing *drawing, const View *view);

// A copy in which the labels have been read, and the neighbours filled in.
const Drawing *drawing_interpret(const Drawing *given, Reading reading);

// Whether its label, such as `done` or `i < n`, makes sense only after some tests, or after none.
bool arrow_has_special_label(const Arrow *arrow);

// The index of the node's claim to a key, or NO_INDEX.
uint32_t drawing_find_claim(const Drawing *drawing, uint32_t node, uint32_t key);

// The rest serves the readers.

uint32_t drawing_add_node(Drawing *drawing, Node node);
void drawing_add_arrow(Drawing *drawing, Arrow arrow);

// Gives a function an entry node that leads to `first`.
void drawing_imply_entry(Drawing *drawing, uint32_t first);

// Adds an arrow for each branch that the label names, as in `T/F` or `case 1, 2`.
void drawing_add_labelled(Drawing *drawing, uint32_t from, uint32_t to, const char *label);
bool names_a_branch(Words words);

void drawing_read_labels(Drawing *drawing);
void drawing_read_truth_digits(Drawing *drawing);
