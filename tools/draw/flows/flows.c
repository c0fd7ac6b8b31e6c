// The observer of a run. It keeps an Activation beside each of the VM's frames, and notes there
// which way a test went and who sent control, until the frame's next step.
#include "tools/draw/flows/walk.h"
#include "vm/inspect.h"
#include "vm/observer.h"

typedef struct {
    Walk walk;
    VECTOR(Activation) frames;
    VECTOR(Trail) paused;
    Table generators; // from a serial number to its index in `paused`
} Watch;

static void note_case(const Bytecode *bytecode, Activation *activation, const SwitchTable *table,
                      Value value)
{
    activation->branch = EDGE_DEFAULT;
    for (uint32_t i = 0; i < table->cases.count; i++) {
        if (value_matches_case(value, bytecode->constants.items[table->cases.items[i].constant])) {
            activation->branch = EDGE_CASE;
            activation->constant = table->cases.items[i].constant;
            return;
        }
    }
}

// Several edges of a test can lead to one block, so only the tested value tells which was taken.
static void note_branch(const Bytecode *bytecode, Activation *activation, const FrameView *frame)
{
    const Instruction *instruction = &frame->code->instructions.items[frame->offset];
    switch (instruction->opcode) {
    case BC_JUMP_IF_TRUE:
    case BC_JUMP_IF_FALSE:
        activation->branch =
            frame->stack[frame->stack_depth - 1].as.integer ? EDGE_TRUE : EDGE_FALSE;
        break;
    case BC_SWITCH:
        note_case(bytecode, activation, &frame->code->tables.items[instruction->a],
                  frame->stack[frame->stack_depth - 1]);
        break;
    case BC_NEXT: activation->loop_exit = instruction->b; break;
    default: break;
    }
}

static bool on_instruction(void *context, const Vm *vm)
{
    Watch *watch = context;
    Walk *walk = &watch->walk;
    Activation *activation = &VECTOR_LAST(&watch->frames);
    FrameView frame = vm_frame(vm, vm_frame_count(vm) - 1);
    if (activation->loop_exit != NO_INDEX)
        activation->branch = frame.offset == activation->loop_exit ? EDGE_DONE : EDGE_ITEM;
    activation->loop_exit = NO_INDEX;
    if (walk->view->shows_instructions || frame.code->instructions.items[frame.offset].starts_step)
        walk_step(walk, activation, &walk->spots[frame.function][frame.offset]);
    note_branch(walk->bytecode, activation, &frame);
    return true;
}

// Where the generator of the innermost frame keeps its trail while it is paused.
static Trail *paused_trail(Watch *watch, const Vm *vm)
{
    uint32_t serial = vm_frame(vm, vm_frame_count(vm) - 1).generator.as.object->serial;
    uint32_t *index = table_at(watch->walk.scratch, &watch->generators,
                               (Text){(const char *)&serial, sizeof serial});
    if (*index == NO_INDEX) {
        *index = watch->paused.count;
        VECTOR_PUSH(watch->walk.scratch, &watch->paused, (Trail){0});
    }
    return &watch->paused.items[*index];
}

static void enter(Watch *watch, Activation entered)
{
    entered.loop_exit = NO_INDEX;
    if (entered.arrival != LINK_LOCAL)
        entered.sender = VECTOR_LAST(&watch->frames).own;
    VECTOR_PUSH(watch->walk.scratch, &watch->frames, entered);
}

// A finalizer comes from nowhere, and the call that it held up goes on as if nothing had happened.
static void leave(Watch *watch, Link link)
{
    Activation left = VECTOR_POP(&watch->frames);
    if (watch->frames.count == 0 || left.is_finalizer)
        return;
    VECTOR_LAST(&watch->frames).arrival = link;
    VECTOR_LAST(&watch->frames).sender = left.own;
}

static void on_transfer(void *context, const Vm *vm, Transfer transfer, Value value)
{
    (void)value;
    Watch *watch = context;
    switch (transfer) {
    case TRANSFER_CALL: enter(watch, (Activation){.arrival = LINK_CALL}); break;
    case TRANSFER_RESUME:
        enter(watch, (Activation){.own = *paused_trail(watch, vm), .arrival = LINK_RESUME});
        break;
    case TRANSFER_FINALIZE: enter(watch, (Activation){.is_finalizer = true}); break;
    case TRANSFER_RETURN: leave(watch, LINK_RETURN); break;
    case TRANSFER_YIELD:
        *paused_trail(watch, vm) = VECTOR_LAST(&watch->frames).own;
        leave(watch, LINK_YIELD);
        break;
    }
}

static const char *describe_end(RunEnd end)
{
    switch (end) {
    case RUN_FINISHED: break;
    case RUN_FAILED: return "an error";
    case RUN_STEP_LIMIT: return "the step limit";
    case RUN_DEPTH_LIMIT: return "the depth limit";
    case RUN_HEAP_LIMIT: return "the heap limit";
    case RUN_OUTPUT_LIMIT: return "the output limit";
    case RUN_STOPPED: return "a failed write";
    }
    return NULL;
}

RunEnd flows_run(View *view, const Bytecode *bytecode, const RunOptions *options, Host host,
                 Diagnostics *diagnostics)
{
    Arena scratch = {0};
    Watch watch = {.walk = {.view = view, .bytecode = bytecode, .scratch = &scratch}};
    walk_start(&watch.walk);
    enter(&watch, (Activation){0});

    Observer observer = {.context = &watch, .instruction = on_instruction, .transfer = on_transfer};
    Vm *vm = vm_new(bytecode, options, host, &observer);
    RunEnd end = vm_run(vm, diagnostics);
    vm_free(vm);

    watch.walk.run.ending = describe_end(end);
    VECTOR_PUSH(view->arena, &view->runs, watch.walk.run);
    arena_free(&scratch);
    return end;
}
