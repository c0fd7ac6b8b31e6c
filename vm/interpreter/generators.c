#include "vm/interpreter/generators.h"

#include "vm/fused/fused.h"
#include "vm/interpreter/calls.h"

bool new_generator(Vm *vm, const Routine *routine, Closure *closure, const Value *arguments,
                   Value *result)
{
    if (!heap_reserve(&vm->heap, generator_size(routine) + boxes_room(routine)))
        return false;
    Generator *generator =
        allocate_wide(vm, TAG_GENERATOR, generator_size(routine), routine->entry_work);
    if (!generator)
        return false;
    generator->routine = routine;
    generator->closure = closure;
    generator->offset = 0;
    generator->resume = routine->entry;
    generator->saved_count = routine->slot_count;
    generator->state = GENERATOR_NEW;
    values_copy(generator->saved, arguments, routine->parameter_count);
    clear_locals(routine, generator->saved);
    if (!box_parameters(vm, routine, generator->saved))
        return false;
    heap_filled(&vm->heap, &generator->header);
    value_write(result, object_value(TAG_GENERATOR, generator));
    return true;
}

bool resume_generator(Vm *vm, Generator *generator, Value *slots, FrameKind kind)
{
    if (generator->state == GENERATOR_FINISHED)
        return deliver_result(vm, kind, DONE_VALUE);
    if (generator->state == GENERATOR_RUNNING)
        return fail(vm, "the generator `%s` is already running, so it cannot be resumed",
                    generator->routine->code->name);
    if (!make_frame_room(vm, generator->routine, &slots, 0) ||
        !charge_work(vm, generator->routine->entry_work))
        return false;
    Frame *frame = push_frame(vm, generator->routine, slots, kind);
    frame->offset = generator->state == GENERATOR_NEW ? 0 : generator->offset + 1;
    generator_restore(vm, generator, frame);
    settle_top(vm);
    announce(vm, TRANSFER_RESUME, NIL_VALUE);
    return true;
}

bool yield_value(Vm *vm, Value value)
{
    const Frame *frame = vm->frame;
    announce(vm, TRANSFER_YIELD, value);
    generator_save(vm, frame, frame->offset, (uint32_t)(vm->top - 1 - frame->slots),
                   fused_op_at(frame->routine, frame->offset + 1));
    vm->frame--;
    return deliver_result(vm, frame->kind, value);
}
