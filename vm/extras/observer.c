#include "vm/observer.h"

#include "vm/machine.h"

static FrameView view_frame(const Routine *routine, uint32_t offset, const Value *slots,
                            uint32_t depth)
{
    return (FrameView){.function = routine->index,
                       .routine = routine,
                       .code = routine->code,
                       .offset = offset,
                       .slots = slots,
                       .stack = slots + routine->slot_count,
                       .stack_depth = depth};
}

FrameView vm_frame(const Vm *vm, uint32_t index)
{
    const Frame *frame = &vm->frames[index];
    FrameView view =
        view_frame(frame->routine, frame->offset, frame->slots, frame_depth(vm, frame));
    if (frame->routine->is_closure)
        view.closure = (Value){frame->closure, TAG_CLOSURE};
    if (frame->routine->is_generator)
        view.generator = (Value){frame->owner, TAG_GENERATOR};
    return view;
}

bool vm_paused_frame(const Vm *vm, Value generator, FrameView *frame)
{
    (void)vm;
    if (generator.tag != TAG_GENERATOR)
        return false;
    const Generator *paused = generator.as.generator;
    if (paused->state != GENERATOR_NEW && paused->state != GENERATOR_PAUSED)
        return false;
    *frame = view_frame(paused->routine, paused->offset, paused->saved,
                        paused->saved_count - paused->routine->slot_count);
    if (paused->closure)
        frame->closure = object_value(TAG_CLOSURE, paused->closure);
    frame->generator = generator;
    return true;
}

bool frame_slot_in_scope(const FrameView *frame, uint32_t slot)
{
    return routine_slot_in_scope(frame->routine, frame->offset, slot);
}

Value frame_variable(const FrameView *frame, uint32_t slot)
{
    Value value = frame->slots[slot];
    bool is_boxed = frame->code->slots.items[slot].is_boxed && value.tag == TAG_BOX;
    return is_boxed ? value.as.box->value : value;
}

Value frame_capture(const FrameView *frame, uint32_t capture)
{
    return frame->closure.as.closure->captures[capture].box->value;
}

Value vm_global(const Vm *vm, uint32_t global)
{
    return vm->stack[global];
}
