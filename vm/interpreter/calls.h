// The instructions that call. Each has its `count` arguments on top of the stack, and below them
// the function or the receiver, if it takes one. Each either enters a frame or, for a built-in and
// a generator, delivers the result at once.
#pragma once

#include "vm/interpreter/frames.h"

bool call_value(Vm *vm, uint32_t count);
bool call_builtin(Vm *vm, Builtin builtin, uint32_t count, FrameKind kind);
bool call_function(Vm *vm, const Routine *routine, uint32_t count);
bool call_super(Vm *vm, uint32_t name, uint32_t count);
bool call_new(Vm *vm, const Layout *layout, uint32_t count);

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

// That room is reserved.
bool box_parameters(Vm *vm, const Routine *routine, Value *parameters);

bool make_closure(Vm *vm, const Routine *routine, const Value *boxes, Value *result);

ALWAYS_INLINE Instance *new_instance(Vm *vm, const Layout *layout)
{
    Instance *instance = allocate_wide(vm, TAG_INSTANCE, layout->instance_size,
                                       work_beyond_a_step(layout->field_count / 2));
    if (!instance)
        return NULL;
    instance->layout = layout;
    for (uint32_t i = 0; i < layout->field_count; i++)
        instance->fields[i].tag = TAG_NIL;
    if (UNLIKELY(layout->finalize))
        heap_track_finalizable(&vm->heap, instance);
    return instance;
}
