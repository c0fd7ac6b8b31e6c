// Makes the stops: before a step come the jumps on the way to it, then the reads and places whose
// turn is earlier, and then the step's own stop.
#include <assert.h>

#include "cfg/notation.h"
#include "tools/stepper/model/containers.h"
#include "tools/stepper/model/variables.h"

enum { LONGEST_ACTION = 60 };

void note_result(Follower *follower, Range range, Text value)
{
    buffer_clear(&follower->result);
    buffer_add(&follower->result, value);
    follower->result_range = range;
}

static void track_line(Follower *follower, FollowedFrame *activation, Stop *stop)
{
    stop->enters_function = !activation->has_stopped;
    stop->enters_line = stop->enters_function || stop->range.start.line != activation->line;
    activation->has_stopped = true;
    activation->line = stop->range.start.line;
    if (stop->enters_line)
        activation->line_since = follower->step.number;
}

static void add_evaluation(FollowedFrame *activation, Stop *stop)
{
    stop->evaluation = &activation->evaluation;
    stop->starts_evaluation = activation->reported == NO_INDEX;
    stop->first_new_term = stop->starts_evaluation ? 0 : activation->reported;
    activation->reported = activation->evaluation.finished_count;
}

static void make_stop(Follower *follower, Stop stop)
{
    const Listener *listener = &follower->given.listener;
    if (!listener->stop || follower->is_halted)
        return;
    FollowedFrame *activation = &VECTOR_LAST(&follower->active);
    stop.index = follower->stop_count++;
    stop.step = follower->step.number + 1;
    stop.plan = stop.plan ? stop.plan : activation->plan;
    stop.vm = follower->vm;
    stop.frame = stop.frame.code ? stop.frame : follower->frame;
    stop.depth = follower->active.count - 1;
    stop.call = activation->call;
    stop.edge = follower->arrival;
    follower->arrival = NULL;
    if (follower->result.length > 0) {
        stop.result = buffer_text(&follower->result);
        stop.result_range = follower->result_range;
    }
    track_line(follower, activation, &stop);
    if (stop.term && stop.kind != STOP_END)
        update_waiting_containers(follower, &activation->evaluation);
    if (stop.term)
        add_evaluation(activation, &stop);
    follower->is_halted = !listener->stop(listener->context, &stop);
    buffer_clear(&follower->result);
}

static void pause_at_place(void *context, const Term *term)
{
    make_stop(context, (Stop){.kind = STOP_PLACE, .range = term->range, .term = term});
}

static Found pause_and_read(void *context, const Term *variable)
{
    Follower *follower = context;
    make_stop(follower, (Stop){.kind = STOP_READ, .range = variable->range, .term = variable});
    Value value = value_at_address(follower->vm, &follower->frame,
                                   follower->given.debuggee->addresses[variable->id]);
    Text text = step_describe(&follower->step, follower->vm, value);
    note_result(follower, variable->range, text);
    return found_as(text, value);
}

static void note_skipped(void *context, const Term *term)
{
    Follower *follower = context;
    if (follower->is_catching_up)
        VECTOR_PUSH(&follower->arena, &follower->skipped_ahead, term);
    else
        VECTOR_PUSH(&follower->step.arena, &follower->step.skipped, term);
}

EvaluationGuide follower_guide(Follower *follower)
{
    return (EvaluationGuide){follower, pause_at_place, pause_and_read, note_skipped};
}

// The VM has jumped already. The frame is shown as it was at its last instruction, so that at a
// `break` the loop's variables are still in scope.
static void stop_at_jumps(Follower *follower, const StepPlan *plan, const Jump *jumps)
{
    FrameView frame = follower->frame;
    frame.offset = VECTOR_LAST(&follower->active).offset;
    for (const Jump *jump = jumps; jump; jump = jump->next)
        make_stop(follower, (Stop){.kind = STOP_JUMP,
                                   .range = jump->range,
                                   .plan = plan,
                                   .jump = jump,
                                   .frame = frame});
}

// The frame has come to the start of a block, along an edge unless it has only just been called.
static void enter_block(Follower *follower, const StepPlan *plan)
{
    const FollowedFrame *activation = &VECTOR_LAST(&follower->active);
    const Jump *jumps = follower->given.debuggee->cfg->functions.items[plan->function]->entry_jumps;
    if (activation->plan) {
        follower->arrival =
            activation->edge ? activation->edge : &activation->plan->block->edges.items[0];
        jumps = follower->arrival->jumps;
    }
    stop_at_jumps(follower, plan, jumps);
}

// A loop that stays on one line comes to that line again in each round.
static void note_visit(Follower *follower, FollowedFrame *activation, const StepPlan *plan)
{
    Visit *visit = &follower->visits[plan->id];
    if (visit->call == activation->call && visit->step > activation->line_since)
        activation->line = NO_INDEX;
    *visit = (Visit){.step = follower->step.number + 1, .call = activation->call};
}

static void choose_evaluation(FollowedFrame *activation, const StepPlan *plan)
{
    const Term *root = plan->term ? plan->term->root : NULL;
    if (root == activation->evaluation.root && plan != activation->first_plan)
        return;
    evaluation_begin(&activation->evaluation, root);
    activation->first_plan = plan;
    activation->reported = NO_INDEX;
}

// Gives the term that the step is about.
static const Term *catch_up(Follower *follower, Evaluation *evaluation, const StepPlan *plan)
{
    assert(plan->operation); // only an operation has a term
    EvaluationGuide guide = follower_guide(follower);
    // The step itself reads the variable, or yields the literal arm of an `ite`.
    bool is_leaf = plan->term->kind == TERM_VARIABLE || plan->term->kind == TERM_CONSTANT;
    if (plan->operation->kind == OP_COPY && !plan->store && is_leaf)
        evaluation_enter(evaluation, plan->term, &guide);
    else if (plan->computes)
        evaluation_prepare(evaluation, plan->term, &guide);
    else
        evaluation_complete(evaluation, plan->term, &guide);
    if (plan->computes || !plan->store)
        return plan->term;
    evaluation_prepare(evaluation, plan->store, &guide);
    return plan->store;
}

static Range range_of_step(const StepPlan *plan)
{
    const Operation *operation = plan->operation;
    bool only_stores =
        operation && operation->kind == OP_COPY && range_is_known(operation->store_range);
    return only_stores ? operation->store_range : plan->site->range;
}

void stop_before_step(Follower *follower, const StepPlan *plan)
{
    FollowedFrame *activation = &VECTOR_LAST(&follower->active);
    if (plan->block && plan->site->operation <= block_phi_count(plan->block))
        enter_block(follower, plan);
    if (plan->operation)
        stop_at_jumps(follower, plan, plan->operation->jumps);
    activation->plan = plan;
    activation->edge = NULL;
    note_visit(follower, activation, plan);
    choose_evaluation(activation, plan);

    follower->is_catching_up = true;
    const Term *term = plan->term ? catch_up(follower, &activation->evaluation, plan) : NULL;
    follower->is_catching_up = false;
    Range range = term ? term->range : range_of_step(plan);
    make_stop(follower, (Stop){.kind = STOP_STEP, .range = range, .term = term});
}

void stop_before_store(Follower *follower)
{
    FollowedFrame *activation = &VECTOR_LAST(&follower->active);
    const StepPlan *plan = activation->plan;
    if (!plan->computes || !plan->store || plan->store == plan->term)
        return;
    EvaluationGuide guide = follower_guide(follower);
    evaluation_prepare(&activation->evaluation, plan->store, &guide);
    make_stop(follower,
              (Stop){.kind = STOP_STORE, .range = plan->store->range, .term = plan->store});
}

void stop_at_end(Follower *follower, RunEnd end, const Diagnostic *error)
{
    const FrameView *frame = &follower->frame;
    const StepPlan *plan = debuggee_plan(follower->given.debuggee, frame->function, frame->offset);
    bool failed_in_step = follower->step.error && plan == VECTOR_LAST(&follower->active).plan;
    make_stop(follower, (Stop){.kind = STOP_END,
                               .range = plan->site->range,
                               .plan = plan,
                               .term = failed_in_step ? plan->term : NULL,
                               .end = end,
                               .error = error});
}

static void write_stored_name(Buffer *buffer, const Debuggee *debuggee, const StepPlan *plan)
{
    const Function *function = debuggee->cfg->functions.items[plan->function];
    buffer_add_string(buffer, "store in ");
    operand_write(buffer, debuggee->cfg, function, plan->operation->result);
}

void stop_write_action(Buffer *buffer, const Debuggee *debuggee, const Stop *stop)
{
    switch (stop->kind) {
    case STOP_STEP: buffer_add_string(buffer, stop->plan->text); break;
    case STOP_READ:
        buffer_format(buffer, stop->term->wanted == WANTED_BOTH ? "find and read %s" : "read %s",
                      stop->term->label);
        break;
    case STOP_PLACE:
        buffer_add_string(buffer, "find the place ");
        source_write_on_one_line(buffer, range_text(debuggee->bytecode->sources, stop->range),
                                 LONGEST_ACTION);
        break;
    case STOP_STORE: write_stored_name(buffer, debuggee, stop->plan); break;
    case STOP_JUMP: jump_write(buffer, stop->jump); break;
    case STOP_END:
        buffer_add_visible(
            buffer, text_of(stop->error ? stop->error->message : "the program has finished"));
        break;
    }
}
