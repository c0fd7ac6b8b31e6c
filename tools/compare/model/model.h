// A program has many correct drawings. The model stands for all of them: it is the program's graph
// with a step for each operation, and an optional step for each thing that some books draw and
// others do not. A drawing is correct if its nodes are chains of steps that hold every required
// step, and its edges are the routes between them.
//
//   entry? → i := 0 → i < n → found → break? → return i → end? → exit?
#pragma once

#include "cfg/icfg/icfg.h"
#include "tools/compare/compare.h"
#include "tools/compare/labels/words.h"

typedef enum {
    STEP_OPERATION,
    STEP_JUMP,          // a written `goto`, `break` or `continue`
    STEP_LABEL,         // of a `goto`
    STEP_CONSTANT_TEST, // of `while true`
    STEP_ENTRY,
    STEP_END,  // an exit node for one `return`
    STEP_EXIT, // the one for them all
} StepKind;

// What an edge's label may say, as a set of bits.
#define WAY(kind) (1U << (kind))
#define WAY_OF_LINK(link) (1U << (EDGE_KIND_COUNT + (link)))
#define WAYS_OF_IF (WAY(EDGE_TRUE) | WAY(EDGE_FALSE))
#define WAYS_OF_FOR (WAY(EDGE_ITEM) | WAY(EDGE_DONE))
#define WAYS_OF_SWITCH (WAY(EDGE_CASE) | WAY(EDGE_DEFAULT))
#define WAYS_OF_TESTS (WAYS_OF_IF | WAYS_OF_FOR | WAYS_OF_SWITCH)
#define WAYS_OF_LINKS (WAY_OF_LINK(LINK_COUNT) - WAY_OF_LINK(0))

typedef struct {
    uint32_t from, to;
    unsigned ways;
    const char *name;  // `true`, `case 3`, `call`; NULL where control just goes on
    const char *value; // of a case, by words_as_value()
    bool is_optional;
    bool is_never_taken; // the other way out of a constant test
    bool is_straight;    // it may lie inside a block
} Arc;

// How a piece of code relates to the condition of a test.
typedef enum { POLARITY_UNKNOWN, POLARITY_SAME, POLARITY_FLIPPED } Polarity;

// A key is a source line or a piece of code, by which a label can name steps.
typedef struct {
    uint32_t key;
    uint32_t last_step; // of that piece, which tells it from the same code elsewhere
    Polarity polarity;
    bool is_fragment; // it leaves out part of the step, as `s + i` does of `s := s + i`
} StepMention;

typedef struct {
    StepKind kind;
    uint32_t function;
    uint32_t statement;         // the same number for the operations of one statement
    const Operation *operation; // or NULL
    Range range;
    Range statement_range; // or unknown
    bool is_optional;
    bool is_dead;
    bool invites_cut; // a maximal block may start here, though none has to
    bool is_negated;  // a test that stands anywhere under `!`
    bool is_inverted; // the source says `!x`, which lowering made a test of `x` with swapped edges
    Indexes out, in;  // arcs
    VECTOR(StepMention) mentions;
} ModelStep;

typedef struct {
    const char *name;
    uint32_t entry, end; // its steps
    uint32_t block_count;
    bool is_excluded;  // by `--function`
    bool is_omissible; // a drawing may do without it
} ModelFunction;

// How much freedom the other graph has.
typedef enum { FORM_DRAWN, FORM_COMPUTED, FORM_SHAPE } Form;

typedef struct {
    Arena *arena;
    CompareOptions options;
    Form form;
    const Sources *sources;
    const Cfg *cfg;
    VECTOR(ModelFunction) functions;
    VECTOR(ModelStep) steps;
    VECTOR(Arc) arcs;
    VECTOR(Indexes) keys; // the steps that each names
    Table key_indexes;    // by the line or the hash of the code
    Table loose_hashes;   // of all code
    Table names;          // every word of the program
    Table values;         // of its cases
    bool has_negated_test;
    uint32_t line_count;
} Model;

// `function` is that of `--function`, or NO_INDEX.
Model *model_build(Arena *arena, Reference reference, const CompareOptions *options, Form form,
                   uint32_t function);

uint32_t model_key(const Model *model, uint64_t hash); // or NO_INDEX; a line is its own hash

bool step_is_needed(const ModelStep *step);
bool step_may_be_absent(const Model *model, const ModelStep *step); // though it is not optional
bool step_is_border(const ModelStep *step);
bool step_does(const ModelStep *step, OperationKind kind);

// ---- Routes -------------------------------------------------------------------------------------
// A route is what one arrow of a drawing stands for: an arc, extended through the optional steps
// that no node holds. If `break` has no node, the route from the test before it leads straight to
// the code after the loop.

typedef struct {
    uint32_t from, to;
    const Arc *first, *last;
    unsigned ways;
    uint32_t jump; // the first written one on the way, or NO_INDEX
    bool is_optional, is_straight;
    bool must_not_cut; // a node that ends here would be no maximal block
} Route;

typedef VECTOR(Route) Routes;

Route route_of(const Model *model, uint32_t arc);
Route route_joined(Route first, Route second);

// The arc on which the step's block goes on, or NO_INDEX.
uint32_t straight_arc(const Model *model, uint32_t step);

typedef struct {
    Arena *arena;
    const Model *model;
    const uint32_t *owners; // by step: its node, or NO_INDEX if none holds it
    uint32_t *visits, visit;
    uint32_t loops; // how often the last walk came back to a step that it had passed
    Routes waiting;
} Walker;

Walker walker_for(Arena *arena, const Model *model, const uint32_t *owners);

// Both replace the contents of `routes`.
void routes_from(Walker *walker, uint32_t step, Routes *routes);
void routes_into(Walker *walker, uint32_t step, Routes *routes);

// ---- The rest serves model_build() --------------------------------------------------------------

// marked.c: the program lowered afresh, with an operation for each jump, label and constant test.
Cfg *lower_marked(Arena *arena, Reference reference, bool whole_conditions, bool with_marks);
StepKind kind_of_marked(const Operation *operation);

// links.c. `first_steps` is by function and block.
void model_add_links(Model *model, Cfg *cfg, uint32_t *const *first_steps, uint32_t function);
void model_add_arc(Model *model, Arc arc);

// phrases.c
void model_add_keys(Model *model, const Ast *ast, const Cfg *cfg);
