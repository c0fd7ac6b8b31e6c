#include "tools/stepper/model/containers.h"

#include "tools/stepper/model/variables.h"
#include "vm/inspect.h"

// Every stop looks at every term, which in a huge expression would take quadratic time.
enum { MOST_TERMS = 200 };

Found found_as(Text text, Value value)
{
    return (Found){text, value.tag == TAG_LIST || value.tag == TAG_MAP ? value_serial(value) : 0};
}

static bool find_among(const Value *values, uint32_t count, uint32_t container, Value *found)
{
    for (uint32_t i = 0; i < count; i++) {
        *found = values[i];
        if (found_as((Text){0}, *found).container == container)
            return true;
    }
    return false;
}

// The variable that `x`, `x := e` or `seq(..., x)` leaves its value in; or NULL.
static const Term *variable_behind(const Term *term)
{
    while (term->kind == TERM_SEQ || term->kind == TERM_ASSIGNMENT) {
        bool stores_in_variable =
            term->kind == TERM_ASSIGNMENT && term->operands[0]->kind == TERM_VARIABLE;
        term = term->operands[stores_in_variable ? 0 : term->operand_count - 1];
    }
    return term->kind == TERM_VARIABLE ? term : NULL;
}

// A waiting operand is still in its variable, or else on the operand stack or in a temporary.
static bool find_container(const Follower *follower, const Term *term, uint32_t container,
                           Value *found)
{
    const FrameView *frame = &follower->frame;
    const Term *variable = variable_behind(term);
    if (variable) {
        Value held = value_at_address(follower->vm, frame,
                                      follower->given.debuggee->addresses[variable->id]);
        if (find_among(&held, 1, container, found))
            return true;
    }
    if (find_among(frame->stack, frame->stack_depth, container, found))
        return true;
    for (uint32_t i = 0; i < frame->code->slots.count; i++) {
        if (frame->code->slots.items[i].kind == SLOT_TEMPORARY &&
            find_among(&frame->slots[i], 1, container, found))
            return true;
    }
    return false;
}

void update_waiting_containers(Follower *follower, Evaluation *evaluation)
{
    const Term *root = evaluation->root;
    for (uint32_t i = 0; root->size <= MOST_TERMS && i < root->size; i++) {
        const Term *term = follower->given.debuggee->terms.list.items[root->id + i];
        uint32_t container = evaluation_waiting_container(evaluation, term);
        Value value;
        if (container && find_container(follower, term, container, &value))
            evaluation_update(evaluation, term,
                              step_describe(&follower->step, follower->vm, value));
    }
}
