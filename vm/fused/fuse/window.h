// The fuser looks at the code through a window: some instructions that only push, the action that
// uses what they pushed, and what becomes of its result. Control enters a window only at its start.
//
//   load_global n; load i; add; store x     =>     s0 := global n; x := s0 + i
//
// Only the last superinstruction of a window has an effect that matters. Those before it write
// above the top of the stack, so the plain code can always start the window again.
#pragma once

#include "vm/fused/fuse/superinstructions.h"

typedef struct {
    Arena *arena;
    const Bytecode *bytecode;
    const Code *code;
    const uint32_t *depths;
    bool *is_target;
    FusedCode fused;
    uint32_t steps;
} Fuser;

// A value on the stack, as far as the window has got.
typedef struct {
    FramePosition stack_position; // where the plain code has put it
    uint32_t pusher;              // the instruction that does so; NO_INDEX if it was there before
} StackValue;

enum { MOST_PUSHES = 8 };

typedef struct {
    Fuser *fuser;
    uint32_t start, end;
    uint32_t action;
    StackValue values[MOST_PUSHES + 1]; // the top of the stack, bottom first
    uint32_t count;
    bool is_swapped; // the first two values have changed places
} Window;

// Takes in the instructions from `start` on that only push.
Window window_open(Fuser *fuser, uint32_t start);

// The instruction at the window's end; NULL if a jump leads there.
const Instruction *window_peek(const Window *window);

// The action's operands are numbered from 0, the first pushed.
StackValue window_operand(const Window *window, uint32_t index);

// The constant that a value is, or NULL.
const Constant *window_constant(const Window *window, StackValue value);

// Where the value can be read; if that is not in the frame, it is first brought to its stack
// position.
FramePosition window_address(Window *window, StackValue value);

// The superinstruction that would bring a value to its stack position.
Superinstruction window_fetch(const Window *window, StackValue value);

// Brings all pushed values to their stack positions, but for the action's first `addressed`
// operands.
void window_spill(Window *window, uint32_t addressed);

// Takes in a `store` or `pop` of the action's result, and gives where that result goes. With
// `within_step`, only one that starts no step: the action may not get there.
FramePosition window_result(Window *window, bool within_step);

// The position of the action's first operand.
FramePosition window_base(const Window *window);

// Where a slot or a global is in the frame. False for a global outside the top level.
bool variable_position(const Fuser *fuser, const Instruction *instruction, FramePosition *position);

Superinstruction window_super(const Window *window, SuperKind kind);

// Adds a superinstruction that takes no step, and the window's last one, which takes them all.
void fuser_add(Fuser *fuser, Superinstruction super);
void window_finish(Window *window, Superinstruction super);

// Ends the window before its action, with all values where the plain code has them.
void window_finish_pushes(Window *window);

// Each fuses the action at the window's end, and finishes the window. A branch that `is_inverted`
// jumps where the plain code falls through, and is followed by a jump to the plain target.
void fuse_arithmetic(Window *window);
void fuse_comparison(Window *window, bool is_inverted);
void fuse_branch(Window *window, bool is_inverted);
void fuse_jump_to(Fuser *fuser, uint32_t target);

void find_spills(Fuser *fuser);

static inline bool is_conditional_jump(const Instruction *instruction)
{
    return instruction->opcode == BC_JUMP_IF_TRUE || instruction->opcode == BC_JUMP_IF_FALSE;
}
