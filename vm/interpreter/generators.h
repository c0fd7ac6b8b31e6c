// A generator is a frame saved in the heap. Resuming copies it onto the stack, where it runs like
// any call, and `yield` copies it back.
#pragma once

#include "vm/interpreter/frames.h"

// Binds the arguments and runs nothing.
bool new_generator(Vm *vm, const Routine *routine, Closure *closure, const Value *arguments,
                   Value *result);

// Its frame starts at `slots`. A finished generator delivers `done` at once.
bool resume_generator(Vm *vm, Generator *generator, Value *slots, FrameKind kind);
bool yield_value(Vm *vm, Value value);

// Fills in all of a new frame but its offset.
ALWAYS_INLINE void generator_restore(Vm *vm, Generator *generator, Frame *frame)
{
    heap_emptying(&vm->heap, &generator->header);
    values_copy(frame->slots, generator->saved, generator->saved_count);
    frame->closure.closure = generator->closure;
    frame->owner.generator = generator;
    generator->state = GENERATOR_RUNNING;
    generator->resume = NULL;
}

// `count` is how many values of the frame outlast the `yield` at `offset`.
ALWAYS_INLINE void generator_save(Vm *vm, const Frame *frame, uint32_t offset, uint32_t count,
                                  struct Op *resume)
{
    Generator *generator = frame->owner.generator;
    values_copy(generator->saved, frame->slots, count);
    generator->closure = frame->closure.closure;
    generator->saved_count = count;
    generator->offset = offset;
    generator->resume = resume;
    generator->state = GENERATOR_PAUSED;
    heap_filled(&vm->heap, &generator->header);
}
