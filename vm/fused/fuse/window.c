#include "vm/fused/fuse/window.h"

static const Instruction *instruction_at(const Window *window, uint32_t offset)
{
    return &window->fuser->code->instructions.items[offset];
}

static FramePosition stack_top(const Fuser *fuser, uint32_t offset)
{
    return (FramePosition)(fuser->code->slots.count + fuser->depths[offset]);
}

const Instruction *window_peek(const Window *window)
{
    bool is_entered = window->end != window->start && window->fuser->is_target[window->end];
    return is_entered ? NULL : instruction_at(window, window->end);
}

// Whether running it twice is as good as once.
static bool only_pushes(const Fuser *fuser, const Instruction *instruction)
{
    if (instruction->opcode == BC_TAKE)
        return fuser->fused.spills[instruction->a].count > 0;
    const OpcodeInfo *info = opcode_info(instruction->opcode);
    return info->pops == 0 && info->pushes == 1 && info->b == ARG_NONE && info->a != ARG_COUNT &&
           info->a != ARG_CLOSURE;
}

// A `swap` is taken in where it slides one pushed value under the one that was on top.
Window window_open(Fuser *fuser, uint32_t start)
{
    Window window = {.fuser = fuser, .start = start, .end = start};
    for (const Instruction *next; window.count < MOST_PUSHES && (next = window_peek(&window));) {
        if (only_pushes(fuser, next)) {
            window.values[window.count++] = (StackValue){stack_top(fuser, window.end), window.end};
        } else if (next->opcode == BC_SWAP && window.count == 1) {
            window.values[window.count++] = (StackValue){stack_top(fuser, start) - 1, NO_INDEX};
            window.is_swapped = true;
        } else if (next->opcode != BC_NOP || window.end - start > MOST_PUSHES) {
            break;
        }
        window.end++;
    }
    window.action = window.end;
    return window;
}

static uint32_t operand_count(const Window *window)
{
    return instruction_pops(window->fuser->bytecode, instruction_at(window, window->action));
}

FramePosition window_base(const Window *window)
{
    return stack_top(window->fuser, window->action) - (FramePosition)operand_count(window);
}

StackValue window_operand(const Window *window, uint32_t index)
{
    uint32_t from_top = operand_count(window) - index;
    if (from_top <= window->count)
        return window->values[window->count - from_top];
    return (StackValue){window_base(window) + (FramePosition)index, NO_INDEX};
}

const Constant *window_constant(const Window *window, StackValue value)
{
    if (value.pusher == NO_INDEX || instruction_at(window, value.pusher)->opcode != BC_CONST)
        return NULL;
    return &window->fuser->bytecode->constants.items[instruction_at(window, value.pusher)->a];
}

bool variable_position(const Fuser *fuser, const Instruction *instruction, FramePosition *position)
{
    bool is_global = opcode_info(instruction->opcode)->a == ARG_GLOBAL;
    *position = (FramePosition)instruction->a -
                (is_global ? (FramePosition)fuser->bytecode->globals.count : 0);
    return !is_global || fuser->code->kind == CODE_TOP;
}

Superinstruction window_super(const Window *window, SuperKind kind)
{
    return (Superinstruction){.kind = kind,
                              .start = window->start,
                              .action = window->action,
                              .constant = NO_INDEX,
                              .target = NO_INDEX};
}

Superinstruction window_fetch(const Window *window, StackValue value)
{
    Superinstruction fetch = window_super(window, SUPER_MOVE);
    fetch.result = fetch.a = value.stack_position;
    if (value.pusher == NO_INDEX)
        return fetch;
    const Instruction *pusher = instruction_at(window, value.pusher);
    bool is_in_frame = variable_position(window->fuser, pusher, &fetch.a);
    fetch.action = value.pusher;
    switch (pusher->opcode) {
    case BC_LOAD:
    case BC_TAKE: break;
    case BC_LOAD_GLOBAL: fetch.kind = is_in_frame ? SUPER_MOVE : SUPER_GET_GLOBAL; break;
    case BC_LOAD_BOX: fetch.kind = SUPER_GET_BOX; break;
    case BC_REF_BOX: fetch.kind = SUPER_REF_BOX; break;
    case BC_LOAD_CAPTURE: fetch.kind = SUPER_GET_CAPTURE; break;
    case BC_REF_CAPTURE: fetch.kind = SUPER_REF_CAPTURE; break;
    default: fetch.kind = SUPER_CONSTANT, fetch.constant = value.pusher; break;
    }
    return fetch;
}

void fuser_add(Fuser *fuser, Superinstruction super)
{
    super.steps_before = super.steps_after = fuser->steps;
    VECTOR_PUSH(fuser->arena, &fuser->fused.list, super);
}

FramePosition window_address(Window *window, StackValue value)
{
    Superinstruction fetch = window_fetch(window, value);
    if (fetch.kind == SUPER_MOVE)
        return fetch.a;
    fuser_add(window->fuser, fetch);
    return value.stack_position;
}

static void spill_values(Window *window, uint32_t from, uint32_t to)
{
    for (uint32_t i = from; i < to; i++)
        if (window->values[i].pusher != NO_INDEX)
            fuser_add(window->fuser, window_fetch(window, window->values[i]));
}

void window_spill(Window *window, uint32_t addressed)
{
    uint32_t operands = operand_count(window), rest = operands - addressed;
    spill_values(window, 0, window->count > operands ? window->count - operands : 0);
    spill_values(window, window->count > rest ? window->count - rest : 0, window->count);
}

FramePosition window_result(Window *window, bool within_step)
{
    const Instruction *next = window_peek(window);
    FramePosition position = 0;
    if (!next || (within_step && next->starts_step))
        return window_base(window);
    bool is_stored = (next->opcode == BC_STORE || next->opcode == BC_STORE_GLOBAL) &&
                     variable_position(window->fuser, next, &position);
    window->end += is_stored || next->opcode == BC_POP;
    return is_stored ? position : window_base(window);
}

void window_finish(Window *window, Superinstruction super)
{
    Fuser *fuser = window->fuser;
    fuser_add(fuser, super);
    for (uint32_t offset = window->start; offset < window->end; offset++)
        fuser->steps += instruction_at(window, offset)->starts_step;
    VECTOR_LAST(&fuser->fused.list).steps_after = fuser->steps;
}

void window_finish_pushes(Window *window)
{
    if (window->count == 0) {
        Superinstruction nothing = window_super(window, SUPER_JUMP);
        nothing.target = window->end;
        window_finish(window, nothing);
    } else if (!window->is_swapped) {
        spill_values(window, 0, window->count - 1);
        window_finish(window, window_fetch(window, window->values[window->count - 1]));
    } else {
        spill_values(window, 2, window->count);
        Superinstruction both = window_super(window, SUPER_MOVE_TWO);
        both.a = window_address(window, window->values[0]);
        both.result = both.b = window->values[1].stack_position;
        both.c = both.b + 1;
        window_finish(window, both);
    }
}
