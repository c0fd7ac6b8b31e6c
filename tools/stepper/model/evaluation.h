// One evaluation of one tree of terms: which terms have a value so far.
//
// The VM takes a step only for an operation, and `a + f()` reads `a` in the addition if `f` cannot
// change it. The language says that `a` is read first. So before each step the evaluation catches
// up: it goes through the terms whose turn came earlier and that need no step, and pauses at each
// variable and place. No step has run since their turn, so it sees the values that they had then.
#pragma once

#include "tools/stepper/model/terms.h"

typedef enum {
    TERM_WAITING,
    TERM_HAS_VALUE,
    TERM_IS_PLACE, // it has been found
    TERM_SKIPPED,  // by `ite`, `&&` or `||`
} TermState;

// A value as it is shown. A list or map may look different later, so it has its serial number too.
typedef struct {
    Text text;
    uint32_t container; // or 0
} Found;

typedef struct {
    TermState state;
    bool is_entered;
    uint32_t next_turn;
    uint32_t value_start, value_length; // in `values`
    uint32_t container;
} Progress;

// A zeroed evaluation has no tree.
typedef struct {
    const Term *root;
    Progress *progress; // for each term of the tree
    // A term is finished once it has a value, is found as a place, or is skipped. They are listed
    // in that order, without the constants. One whose list or map has changed is listed again.
    const Term **finished;
    uint32_t finished_count, finished_capacity, capacity;
    Buffer values;
} Evaluation;

// What an evaluation needs of the run.
typedef struct {
    void *context;
    void (*pause_at_place)(void *context, const Term *term);
    Found (*pause_and_read)(void *context, const Term *variable);
    void (*note_skipped)(void *context, const Term *term);
} EvaluationGuide;

// `root` may be NULL.
void evaluation_begin(Evaluation *evaluation, const Term *root);
void evaluation_free(Evaluation *evaluation);

// Catches up to where `term` starts; to where it acts; to where it ends.
void evaluation_enter(Evaluation *evaluation, const Term *term, const EvaluationGuide *guide);
void evaluation_prepare(Evaluation *evaluation, const Term *term, const EvaluationGuide *guide);
void evaluation_complete(Evaluation *evaluation, const Term *term, const EvaluationGuide *guide);

void evaluation_set_value(Evaluation *evaluation, const Term *term, Found value);

// The serial number of the list or map that is the term's value and still waits to be used; or 0.
uint32_t evaluation_waiting_container(const Evaluation *evaluation, const Term *term);
// That container now looks like this.
void evaluation_update(Evaluation *evaluation, const Term *term, Text text);

// The run has branched on the value of `term`.
void evaluation_decide(Evaluation *evaluation, const Term *term, bool truth,
                       const EvaluationGuide *guide);

TermState evaluation_state(const Evaluation *evaluation, const Term *term);
Text evaluation_value(const Evaluation *evaluation, const Term *term);

// The expression on one line, with the values found so far put in: `2 + (b := a)`.
void evaluation_write(Buffer *buffer, const Evaluation *evaluation, const Sources *sources);

// Source text on one line, cut short with an ellipsis past `limit` bytes.
void source_write_on_one_line(Buffer *buffer, Text text, size_t limit);
