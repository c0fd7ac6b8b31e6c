// What the loop calls to do the instructions that enter and leave frames. The tiers share it.
#pragma once

#include "vm/data/collections.h"
#include "vm/failure.h"

// Runs until the run has ended.
void run_plain(Vm *vm);

// ---- Frames ----
//
// Entering and leaving frames. A call of the program is no call in C: it pushes a Frame, and the
// same loop goes on with the callee's first instruction.

// Makes the stacks, with the globals and the frame of the top level.
void frames_start(Vm *vm);

// Checks the depth limit, reserves `extra` bytes of heap, and grows the stacks so that the routine
// fits with its slots at `*slots`. Growing moves the stack, and `*slots` with it.
bool make_frame_room(Vm *vm, const Routine *routine, Value **slots, uint64_t extra);

// Stacks that a deep recursion has left large count against the heap limit, so they shrink again.
void shrink_stacks(Vm *vm);

// Call make_frame_room() first. The caller fills in the slots, and then announces the frame.
Frame *push_frame(Vm *vm, const Routine *routine, Value *slots, FrameKind kind);

// Sets `top` to the depth that the operand stack always has before the innermost frame's
// instruction.
ALWAYS_INLINE void reset_top(Vm *vm)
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

// ---- Collections and finalizers ----
//
// Where the interpreter meets the collector: between instructions it makes room, and between steps
// it starts the finalizers that collections have queued.

// After an instruction gave false. True if there is room now, so that it can be tried again.
bool make_room_to_retry(Vm *vm);

// A gc() inside a finalizer lets the finalizers that it queues start at once. When those have
// started, this makes all others wait again until the running one returns.
void raise_floor_if_served(Vm *vm);

// gc()
bool collect_on_request(Vm *vm);

ALWAYS_INLINE bool finalizer_is_due(const Vm *vm)
{
    return vm->heap.finalizing.count > vm->finalizer_floor;
}

bool start_finalizer(Vm *vm);

// Charges the run for what the collector has done since the last charge.
bool charge_for_collecting(Vm *vm);

// ---- Calls ----
//
// The instructions that call. Each has its `count` arguments on top of the stack, and below them
// the function or the receiver, if it takes one. Each either enters a frame or, for a built-in and
// a generator, delivers the result at once.

bool call_value(Vm *vm, uint32_t count);
bool call_builtin(Vm *vm, Builtin builtin, uint32_t count, FrameKind kind);
bool call_function(Vm *vm, const Routine *routine, uint32_t count);
bool call_super(Vm *vm, uint32_t name, uint32_t count);
bool call_new(Vm *vm, const Layout *layout, uint32_t count);
bool call_new_in_pool(Vm *vm, const Layout *layout, uint32_t count);
bool call_typed(Vm *vm, MethodSlot wanted, uint32_t count);
// NULL unless the class has the type.
const Routine *find_typed_method(Vm *vm, const Layout *actual, MethodSlot wanted);

// The receiver and its arguments may also stand above the top, as they do for `for ... in`.
bool call_method(Vm *vm, Value *receiver, uint32_t name, uint32_t count, FrameKind kind);
bool call_routine_on(Vm *vm, const Routine *method, Value *receiver, uint32_t count,
                     FrameKind kind);

// What `super.name` means in `routine`; NULL where there is no such method.
const Routine *find_super_method(Vm *vm, const Routine *routine, const Layout *actual,
                                 uint32_t name);

// The heap that a call takes for the parameters that closures or refs can reach.
ALWAYS_INLINE uint64_t boxes_room(const Routine *routine)
{
    return routine->boxed_parameter_count * sizeof(Box);
}

// The caller has reserved boxes_room().
bool box_parameters(Vm *vm, const Routine *routine, Value *parameters);

bool make_closure(Vm *vm, const Routine *routine, const Value *boxes, Value *result);

ALWAYS_INLINE Instance *new_instance(Vm *vm, const Layout *layout)
{
    Instance *instance =
        allocate_wide(vm, TAG_INSTANCE, layout->instance_size, layout->creation_work);
    if (!instance)
        return NULL;
    instance->layout = layout;
    for (uint32_t i = 0; i < layout->field_count; i++)
        instance->fields[i].tag = TAG_NIL;
    if (UNLIKELY(layout->finalize))
        heap_track_finalizable(&vm->heap, instance);
    return instance;
}

// ---- Generators ----
//
// A generator is a frame saved in the heap. Resuming copies it onto the stack, where it runs like
// any call, and `yield` copies it back.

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
                                  TierAddress resume)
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

// ---- Enumerating ----
//
// `for ... in`. A loop has two slots: its source, and for a list, a string or a range the index of
// the next item. Every other source keeps its position itself.

// The instructions `iterate` and `next`.
bool iterate(Vm *vm, Value source);
bool next_item(Vm *vm, Value *loop);

// Ends the `iterate` that the innermost frame is in, also after an `iter` method has returned.
bool start_loop(Vm *vm, Value source);

uint64_t sequence_length(Value sequence);
bool iterator_next(Vm *vm, Iterator *iterator, Value *item);

ALWAYS_INLINE bool is_sequence(Value value)
{
    return value.tag == TAG_LIST || value.tag == TAG_STRING || value.tag == TAG_RANGE;
}
