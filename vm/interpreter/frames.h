// Entering and leaving frames. A call of the program is no call in C: it pushes a Frame, and the
// same loop goes on with the callee's first instruction.
#pragma once

#include "vm/failure.h"

// Makes the stacks, with the globals and the frame of the top level.
void frames_start(Vm *vm);

// Checks the depth limit, reserves `extra` bytes of heap, and grows the stacks so that the routine
// fits with its slots at `*slots`. Growing moves the stack, and `*slots` with it.
bool make_frame_room(Vm *vm, const Routine *routine, Value **slots, uint64_t extra);

// Stacks that a deep recursion has left large count against the heap limit, so they shrink again.
void shrink_stacks(Vm *vm);

// There is room. The caller fills in the slots, and then announces the frame.
Frame *push_frame(Vm *vm, const Routine *routine, Value *slots, FrameKind kind);

// Goes on with the innermost frame's instruction, whose operand stack is then as the verifier knew.
ALWAYS_INLINE void settle_top(Vm *vm)
{
    vm->top = frame_operands(vm->frame) + vm->frame->routine->depths[vm->frame->offset];
}

// Tells the observer and the collector, if they listen.
void announce(Vm *vm, Transfer transfer, Value value);

// The instruction that the innermost frame waits in has its result.
bool deliver_result(Vm *vm, FrameKind kind, Value result);

bool return_from_frame(Vm *vm, Value result);

// The slots after the parameters start as nil.
ALWAYS_INLINE void clear_locals(const Routine *routine, Value *slots)
{
    for (uint32_t i = routine->parameter_count; i < routine->slot_count; i++)
        slots[i].tag = TAG_NIL;
}
