// Watches a step's instructions for its result, its store and the edge that it takes, and passes
// them on to the frame's evaluation.
#include "tools/stepper/model/containers.h"
#include "vm/inspect.h"

// A step that called something ends after later steps have started.
static StepResult *outcome_of(Follower *follower, const FollowedFrame *activation)
{
    Step *step = &follower->step;
    if (activation->step == step->number)
        return &step->outcome;
    step->completes = activation->step;
    return &step->completion;
}

static bool is_operation(const StepPlan *plan, OperationKind kind)
{
    return plan->operation && plan->operation->kind == kind;
}

// Nobody wrote the nils of a `goto` or of a last `}`, so no text gave them.
static bool gives_unwritten_nil(const StepPlan *plan)
{
    const Operation *operation = plan->operation;
    return operation && operation->is_implicit &&
           (operation->operand_count == 0 ||
            (operation->operands[0].kind == OPERAND_CONSTANT &&
             operation->operands[0].constant.kind == CONSTANT_NIL));
}

static void found_value(Follower *follower, FollowedFrame *activation, Value value)
{
    Step *step = &follower->step;
    const StepPlan *plan = activation->plan;
    StepResult *outcome = outcome_of(follower, activation);
    step_note_value(step, outcome, follower->vm, value);
    if (!gives_unwritten_nil(plan))
        note_result(follower, plan->site->range, outcome->value);
    if (is_operation(plan, OP_COPY) && step->operands.count > 0)
        step->operands.items[0].value = outcome->value;
    if (plan->term && plan->term->kind != TERM_ASSIGNMENT)
        evaluation_set_value(&activation->evaluation, plan->term, found_as(outcome->value, value));
}

static void take_edge(Follower *follower, FollowedFrame *activation, uint32_t index)
{
    if (!activation->plan->block)
        return;
    activation->edge = &activation->plan->block->edges.items[index];
    if (activation->step == follower->step.number)
        follower->step.edge = activation->edge;
}

static void branch(Follower *follower, FollowedFrame *activation, Value condition)
{
    if (condition.tag != TAG_BOOL)
        return; // the instruction is about to fail
    bool truth = condition.as.integer;
    found_value(follower, activation, condition);
    take_edge(follower, activation, truth ? 0 : 1);
    EvaluationGuide guide = follower_guide(follower);
    if (activation->plan->term)
        evaluation_decide(&activation->evaluation, activation->plan->term, truth, &guide);
}

// Where the VM arrives does not tell: two arms can lead to one block by different jumps.
static void choose_case(Follower *follower, FollowedFrame *activation, Value value)
{
    const Block *block = activation->plan->block;
    uint32_t index = 0;
    while (block && index + 1 < block->edges.count &&
           !value_matches_case(value, block->edges.items[index].value))
        index++;
    take_edge(follower, activation, index);
}

static void before_action(Follower *follower, FollowedFrame *activation)
{
    const FrameView *frame = &follower->frame;
    Opcode opcode = frame_instruction(frame)->opcode;
    if (activation->step == follower->step.number)
        step_note_operands(&follower->step, follower->given.debuggee, follower->vm, frame);
    activation->awaits_result = opcode_info(opcode)->pushes > 0;
    activation->stack_depth = frame->stack_depth;

    bool hands_over = opcode == BC_YIELD || (opcode == BC_RETURN && follower->active.count > 1);
    bool copies = is_operation(activation->plan, OP_COPY) && !activation->awaits_result;
    if (hands_over || opcode == BC_SWITCH || (copies && frame->stack_depth > 0))
        found_value(follower, activation, frame_peek(frame, 0));
}

void before_instruction(Follower *follower)
{
    FollowedFrame *activation = &VECTOR_LAST(&follower->active);
    const FrameView *frame = &follower->frame;
    Opcode opcode = frame_instruction(frame)->opcode;
    activation->offset = frame->offset;
    if (frame->offset == activation->plan->site->action)
        before_action(follower, activation);
    if (opcode == BC_JUMP_IF_TRUE || opcode == BC_JUMP_IF_FALSE)
        branch(follower, activation, frame_peek(frame, 0));
    if (opcode == BC_SWITCH)
        choose_case(follower, activation, frame_peek(frame, 0));

    // A phi stores after the step before it has ended, and is no part of that step.
    if (is_operation(debuggee_plan(follower->given.debuggee, frame->function, frame->offset),
                     OP_PHI)) {
        activation->place = (Text){0};
        return;
    }
    activation->place =
        step_place_stored(&follower->step, follower->given.debuggee, follower->vm, frame);
    if (!activation->place.bytes)
        return;
    step_note_value(&follower->step, &activation->stored, follower->vm, frame_peek(frame, 0));
    activation->stored_container = found_as((Text){0}, frame_peek(frame, 0)).container;
}

static void collect_result(Follower *follower, FollowedFrame *activation, const FrameView *frame)
{
    bool enumerates = frame->code->instructions.items[activation->offset].opcode == BC_NEXT;
    bool is_done = enumerates && frame->stack_depth == activation->stack_depth;
    found_value(follower, activation, is_done ? DONE_VALUE : frame_peek(frame, 0));
    if (enumerates)
        take_edge(follower, activation, is_done ? 1 : 0);
}

static void collect_store(Follower *follower, FollowedFrame *activation)
{
    StepResult *outcome = outcome_of(follower, activation);
    outcome->place = activation->place;
    outcome->value = activation->stored.value;
    outcome->type = activation->stored.type;
    const Term *store = activation->plan->store;
    if (!gives_unwritten_nil(activation->plan))
        note_result(follower, store ? store->range : activation->plan->site->range, outcome->value);
    if (store)
        evaluation_set_value(&activation->evaluation, store,
                             (Found){outcome->value, activation->stored_container});
}

void after_instruction(Follower *follower, FollowedFrame *activation, const FrameView *frame)
{
    if (activation->awaits_result)
        collect_result(follower, activation, frame);
    if (activation->place.bytes)
        collect_store(follower, activation);
    activation->awaits_result = false;
    activation->place = (Text){0};
}
