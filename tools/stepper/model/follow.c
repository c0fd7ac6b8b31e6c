// Observes the VM. For each of the VM's frames it keeps a FollowedFrame, which holds how far that
// frame's expression has got. A step is complete, and is reported, when the next one starts.
#include "tools/stepper/model/follower.h"
#include "vm/inspect.h"

static void inspect_innermost_frame(Follower *follower)
{
    follower->frame = vm_frame(follower->vm, vm_frame_count(follower->vm) - 1);
}

static void report_step(Follower *follower)
{
    const Listener *listener = &follower->given.listener;
    if (listener->step && follower->step.number > 0 && !follower->is_halted)
        follower->is_halted = !listener->step(listener->context, &follower->step);
}

static void start_step(Follower *follower)
{
    const FrameView *frame = &follower->frame;
    const StepPlan *plan = debuggee_plan(follower->given.debuggee, frame->function, frame->offset);
    report_step(follower);
    stop_before_step(follower, plan);

    Step *step = &follower->step;
    uint64_t number = step->number + 1;
    step_reset(step);
    step->number = VECTOR_LAST(&follower->active).step = number;
    step->plan = plan;
    step->depth = follower->active.count - 1;
    step->starts_finalizer = follower->finalizer_starts;
    follower->finalizer_starts = false;
    for (uint32_t i = 0; i < follower->skipped_ahead.count; i++)
        VECTOR_PUSH(&step->arena, &step->skipped, follower->skipped_ahead.items[i]);
    follower->skipped_ahead.count = 0;
}

static bool stores_to_variable(Opcode opcode)
{
    return opcode == BC_STORE || opcode == BC_NEW_BOX || opcode == BC_STORE_BOX ||
           opcode == BC_STORE_CAPTURE || opcode == BC_STORE_GLOBAL;
}

static bool on_instruction(void *context, const Vm *vm)
{
    Follower *follower = context;
    const Listener *listener = &follower->given.listener;
    FollowedFrame *activation = &VECTOR_LAST(&follower->active);
    inspect_innermost_frame(follower);
    const Instruction *instruction = frame_instruction(&follower->frame);
    bool has_result = activation->awaits_result;

    after_instruction(follower, activation, &follower->frame);
    if (instruction->starts_step)
        start_step(follower);
    else if (has_result && stores_to_variable(instruction->opcode))
        stop_before_store(follower);
    if (listener->instruction && !follower->is_halted)
        follower->is_halted = !listener->instruction(listener->context, vm, activation->call);
    before_instruction(follower);
    return !follower->is_halted;
}

// A frame that is left between two instructions, by a finalizer or a limit, has finished the first.
static void catch_up_with_frame(Follower *follower, uint32_t depth)
{
    FollowedFrame *activation = &follower->active.items[depth];
    FrameView frame = vm_frame(follower->vm, depth);
    if (frame.offset != activation->offset)
        after_instruction(follower, activation, &frame);
}

// Where a generator's activation waits, as an index into `paused`; NO_INDEX before it has yielded.
static uint32_t *resting_place(Follower *follower)
{
    uint32_t serial = value_serial(follower->frame.generator);
    Text key = {(const char *)&serial, sizeof serial};
    return table_at(&follower->arena, &follower->paused_by_serial, key);
}

static void enter(Follower *follower, Transfer transfer)
{
    uint32_t index = transfer == TRANSFER_RESUME ? *resting_place(follower) : NO_INDEX;
    FollowedFrame activation = index == NO_INDEX ? (FollowedFrame){.call = follower->call_count++}
                                                 : follower->paused.items[index];
    VECTOR_PUSH(&follower->arena, &follower->active, activation);
}

static void leave(Follower *follower, Transfer transfer)
{
    FollowedFrame activation = VECTOR_POP(&follower->active);
    evaluation_free(&activation.evaluation); // `yield` is a statement, so nothing waits for it
    if (transfer != TRANSFER_YIELD)
        return;
    uint32_t *index = resting_place(follower);
    if (*index == NO_INDEX) {
        *index = follower->paused.count;
        VECTOR_PUSH(&follower->arena, &follower->paused, activation);
    }
    follower->paused.items[*index] = activation;
}

static void note_transfer(Follower *follower, Transfer transfer)
{
    if (transfer == TRANSFER_FINALIZE) {
        catch_up_with_frame(follower, follower->active.count - 1);
        follower->finalizer_starts = true;
        return;
    }
    follower->step.transfers = true;
    follower->step.transfer = transfer;
    follower->step.callee = follower->frame.code;
}

static void on_transfer(void *context, const Vm *vm, Transfer transfer, Value value)
{
    (void)value;
    Follower *follower = context;
    const Listener *listener = &follower->given.listener;
    bool leaves = transfer == TRANSFER_RETURN || transfer == TRANSFER_YIELD;
    inspect_innermost_frame(follower);
    if (leaves && follower->active.count == 1) { // the last moment at which it has its variables
        report_step(follower);
        stop_at_end(follower, RUN_FINISHED, NULL);
        return;
    }
    note_transfer(follower, transfer);
    if (!leaves)
        enter(follower, transfer);
    if (listener->transfer && !follower->is_halted)
        listener->transfer(listener->context, vm, transfer, VECTOR_LAST(&follower->active).call);
    if (leaves)
        leave(follower, transfer);
}

static bool on_write(void *context, const Vm *vm, Text text)
{
    (void)vm;
    Follower *follower = context;
    const Listener *listener = &follower->given.listener;
    buffer_add(&follower->step.output, text);
    return !listener->output || listener->output(listener->context, text);
}

static Text on_read(void *context, const Vm *vm)
{
    const Host *input = &((Follower *)context)->given.input;
    return input->read(input->context, vm);
}

static bool ended_within_step(const Follower *follower, RunEnd end)
{
    const FollowedFrame *activation = &VECTOR_LAST(&follower->active);
    if (!frame_instruction(&follower->frame)->starts_step)
        return true;
    bool used_all_steps =
        end == RUN_STEP_LIMIT && follower->step.number == follower->given.options->max_steps;
    return activation->plan && follower->frame.offset == activation->offset && !used_all_steps;
}

static void end_with_error(Follower *follower, RunEnd end, const Diagnostic *error)
{
    inspect_innermost_frame(follower);
    if (ended_within_step(follower, end))
        follower->step.error = error->message;
    else
        catch_up_with_frame(follower, follower->active.count - 1);
    report_step(follower);
    stop_at_end(follower, end, error);
}

RunEnd follow_run(const Following *following, Diagnostics *diagnostics)
{
    Follower follower = {.given = *following, .step.longest_value = following->longest_value};
    follower.visits = ARENA_ARRAY(&follower.arena, Visit, following->debuggee->plans.count);
    enter(&follower, TRANSFER_CALL);

    Observer observer = {
        .context = &follower, .instruction = on_instruction, .transfer = on_transfer};
    Host host = {.context = &follower, .write = on_write, .read = on_read};
    Vm *vm = vm_new(following->debuggee->bytecode, following->options, host, &observer);
    follower.vm = vm;
    HeapListener heap = {following->listener.context, following->listener.heap};
    if (heap.event)
        vm_listen_to_heap(vm, &heap);
    RunEnd end = vm_run(vm, diagnostics);
    if (end != RUN_FINISHED && end != RUN_STOPPED && vm_frame_count(vm) > 0)
        end_with_error(&follower, end, VECTOR_LAST(&diagnostics->list));

    vm_free(vm);
    while (follower.active.count > 0)
        leave(&follower, TRANSFER_RETURN);
    step_free(&follower.step);
    buffer_free(&follower.result);
    arena_free(&follower.arena);
    return end;
}
