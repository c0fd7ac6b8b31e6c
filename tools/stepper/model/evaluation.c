// Constants and variables cost the VM no step, so it never reports them. This file works out when
// each has its turn, by the language's rules of evaluation order.
#include "tools/stepper/model/evaluation.h"

#include <stdlib.h>
#include <string.h>

void evaluation_begin(Evaluation *evaluation, const Term *root)
{
    evaluation->root = root;
    evaluation->finished_count = 0;
    buffer_clear(&evaluation->values);
    if (!root)
        return;
    if (root->size > evaluation->capacity) {
        evaluation->capacity = root->size;
        evaluation->progress = memory_resize(evaluation->progress, root->size, sizeof(Progress));
    }
    memset(evaluation->progress, 0, root->size * sizeof(Progress));
}

void evaluation_free(Evaluation *evaluation)
{
    free(evaluation->progress);
    free(evaluation->finished);
    buffer_free(&evaluation->values);
    *evaluation = (Evaluation){0};
}

static Progress *progress_of(const Evaluation *evaluation, const Term *term)
{
    return &evaluation->progress[term->id - evaluation->root->id];
}

TermState evaluation_state(const Evaluation *evaluation, const Term *term)
{
    return progress_of(evaluation, term)->state;
}

Text evaluation_value(const Evaluation *evaluation, const Term *term)
{
    const Progress *progress = progress_of(evaluation, term);
    return text_slice(buffer_text(&evaluation->values), progress->value_start,
                      progress->value_start + progress->value_length);
}

static void announce(Evaluation *evaluation, const Term *term)
{
    if (evaluation->finished_count == evaluation->finished_capacity) {
        evaluation->finished_capacity += evaluation->finished_capacity + evaluation->root->size;
        evaluation->finished =
            memory_resize(evaluation->finished, evaluation->finished_capacity, sizeof(Term *));
    }
    evaluation->finished[evaluation->finished_count++] = term;
}

// False if the term was finished before.
static bool finish_term(Evaluation *evaluation, const Term *term, TermState state)
{
    Progress *progress = progress_of(evaluation, term);
    if (progress->state != TERM_WAITING)
        return false;
    progress->state = state;
    if (term->kind != TERM_CONSTANT || state == TERM_SKIPPED)
        announce(evaluation, term);
    return true;
}

// A `seq` has the value of its last operand, and an `ite` that of the arm it chose.
static bool gives_value_to_parent(const Term *term)
{
    const Term *parent = term->parent;
    if (parent && parent->kind == TERM_SEQ)
        return term == parent->operands[parent->operand_count - 1];
    return parent && parent->kind == TERM_ITE && term != parent->operands[0];
}

void evaluation_set_value(Evaluation *evaluation, const Term *term, Found value)
{
    uint32_t start = (uint32_t)evaluation->values.length;
    buffer_add(&evaluation->values, value.text);
    for (; finish_term(evaluation, term, TERM_HAS_VALUE); term = term->parent) {
        Progress *progress = progress_of(evaluation, term);
        progress->value_start = start;
        progress->value_length = (uint32_t)value.text.length;
        progress->container = value.container;
        if (!gives_value_to_parent(term))
            return;
    }
}

uint32_t evaluation_waiting_container(const Evaluation *evaluation, const Term *term)
{
    // A place that has been found still shows its operands, until the place itself is used.
    const Term *user = term->parent;
    if (user && user->wanted != WANTED_VALUE)
        user = user->parent;
    bool waits = user && evaluation_state(evaluation, user) == TERM_WAITING;
    return waits ? progress_of(evaluation, term)->container : 0;
}

void evaluation_update(Evaluation *evaluation, const Term *term, Text text)
{
    if (text_equals(evaluation_value(evaluation, term), text))
        return;
    progress_of(evaluation, term)->value_start = (uint32_t)evaluation->values.length;
    progress_of(evaluation, term)->value_length = (uint32_t)text.length;
    buffer_add(&evaluation->values, text);
    announce(evaluation, term);
}

static void skip(Evaluation *evaluation, const Term *term, const EvaluationGuide *guide)
{
    if (finish_term(evaluation, term, TERM_SKIPPED))
        guide->note_skipped(guide->context, term);
}

// Whether the truth of `term` decides that of its parent.
static bool decides_parent(Evaluation *evaluation, const Term *term, bool truth,
                           const EvaluationGuide *guide)
{
    const Term *parent = term->parent;
    switch (parent->kind) {
    case TERM_NOT: return !parent->has_operation;
    case TERM_SEQ: return gives_value_to_parent(term);
    case TERM_ITE:
        if (term == parent->operands[0])
            skip(evaluation, parent->operands[truth ? 2 : 1], guide);
        return false;
    case TERM_AND:
    case TERM_OR:
        if (term == parent->operands[1])
            return true;
        if (truth == (parent->kind == TERM_AND))
            return false;
        skip(evaluation, parent->operands[1], guide);
        return true;
    default: return false;
    }
}

void evaluation_decide(Evaluation *evaluation, const Term *term, bool truth,
                       const EvaluationGuide *guide)
{
    while (term->parent && decides_parent(evaluation, term, truth, guide)) {
        term = term->parent;
        truth = term->kind == TERM_NOT ? !truth : truth;
        evaluation_set_value(evaluation, term, (Found){.text = text_of(truth ? "true" : "false")});
    }
}

static void pass(Evaluation *evaluation, const Term *term, const EvaluationGuide *guide);

// Up to the turn of `last`, or all of them where that is NULL.
static void pass_operands(Evaluation *evaluation, const Term *term, const Term *last,
                          const EvaluationGuide *guide)
{
    Progress *progress = progress_of(evaluation, term);
    while (progress->next_turn < term->operand_count && term->turns[progress->next_turn] != last)
        pass(evaluation, term->turns[progress->next_turn++], guide);
}

static void pass_constant(Evaluation *evaluation, const Term *term, const EvaluationGuide *guide)
{
    const AstNode *node = term->node;
    evaluation_set_value(evaluation, term, (Found){.text = text_of(term->label)});
    if (node->kind == AST_CONSTANT && node->constant.kind == CONSTANT_BOOL)
        evaluation_decide(evaluation, term, node->constant.boolean, guide);
}

// Evaluates what is left of a term whose steps, if it has any, have all run.
static void pass(Evaluation *evaluation, const Term *term, const EvaluationGuide *guide)
{
    if (evaluation_state(evaluation, term) != TERM_WAITING)
        return;
    progress_of(evaluation, term)->is_entered = true;
    pass_operands(evaluation, term, NULL, guide);
    if (term->wanted == WANTED_PLACE) {
        guide->pause_at_place(guide->context, term);
        finish_term(evaluation, term, TERM_IS_PLACE);
    } else if (term->kind == TERM_VARIABLE) {
        evaluation_set_value(evaluation, term, guide->pause_and_read(guide->context, term));
    } else if (term->kind == TERM_CONSTANT) {
        pass_constant(evaluation, term, guide);
    }
}

void evaluation_enter(Evaluation *evaluation, const Term *term, const EvaluationGuide *guide)
{
    Progress *progress = progress_of(evaluation, term);
    if (progress->is_entered || !term->parent)
        return;
    progress->is_entered = true;
    evaluation_enter(evaluation, term->parent, guide);
    pass_operands(evaluation, term->parent, term, guide);
}

void evaluation_prepare(Evaluation *evaluation, const Term *term, const EvaluationGuide *guide)
{
    evaluation_enter(evaluation, term, guide);
    pass_operands(evaluation, term, NULL, guide);
    if (term->wanted == WANTED_BOTH)
        guide->pause_at_place(guide->context, term);
}

void evaluation_complete(Evaluation *evaluation, const Term *term, const EvaluationGuide *guide)
{
    evaluation_enter(evaluation, term, guide);
    pass(evaluation, term, guide);
}
