// The Ops that enter and leave frames. A frame remembers the Op that made it, so a return writes
// its result straight to where the caller wants it.
//
// Each function counts its steps from 0. So a call charges all the steps before it, and the return
// gives them back.
#pragma once

#include "vm/fused/cpu.h"
#include "vm/interpreter/interpreter.h"

// Growing the stacks and the depth limit are left to the plain loop.
ALWAYS_INLINE bool frame_fits(const Cpu *cpu, const Routine *routine, const Value *slots)
{
    return LIKELY(cpu->frame < cpu->vm->deepest_frame) &&
           LIKELY(cpu->vm->stack_end - slots >= (ptrdiff_t)routine->frame_size);
}

ALWAYS_INLINE Frame *open_frame(Cpu *cpu, Op *op, const Routine *routine, Value *slots,
                                FrameKind kind)
{
    cpu->frame->offset = op->action;
    Frame *frame = ++cpu->frame;
    frame->routine = routine;
    frame->slots = cpu->slots = slots;
    frame->call = op;
    frame->kind = kind;
    cpu->vm->stats.calls++;
    return frame;
}

ALWAYS_INLINE void close_frame(Cpu *cpu)
{
    cpu->slots = (--cpu->frame)->slots;
}

ALWAYS_INLINE bool box_and_charge(Vm *vm, const Routine *routine, Value *slots)
{
    return heap_reserve(&vm->heap, boxes_room(routine)) && charge_work(vm, routine->entry_work) &&
           box_parameters(vm, routine, slots);
}

// The routine has been given the right number of arguments.
ALWAYS_INLINE Op *call_with(Cpu *cpu, Op *op, const Routine *routine, Closure *closure,
                            Value *slots, FrameKind kind)
{
    if (UNLIKELY(!routine->compiled.is_simple)) {
        if (routine->is_generator && kind == FRAME_CALL)
            return next_if(cpu, op,
                           new_generator(cpu->vm, routine, closure, slots, at(cpu, op->result)));
        if (routine->is_generator || !routine->compiled.entry || !frame_fits(cpu, routine, slots) ||
            !box_and_charge(cpu->vm, routine, slots))
            return leave(cpu, op);
    } else if (!frame_fits(cpu, routine, slots)) {
        return leave(cpu, op);
    }
    clear_locals(routine, slots);
    Frame *frame = open_frame(cpu, op, routine, slots, kind);
    if (closure)
        frame->closure.closure = closure;
    return go(cpu, routine->compiled.entry, op->steps_after);
}

ALWAYS_INLINE Op *op_call_function(Cpu *cpu, Op *op)
{
    return call_with(cpu, op, op->routine, NULL, at(cpu, op->b), FRAME_CALL);
}

ALWAYS_INLINE Op *call_function_value(Cpu *cpu, Op *op, Value callee)
{
    Value *arguments = at(cpu, op->b);
    if (LIKELY(callee.tag == TAG_CLOSURE &&
               callee.as.closure->routine->parameter_count == op->count))
        return call_with(cpu, op, callee.as.closure->routine, callee.as.closure, arguments,
                         FRAME_CALL);
    if (LIKELY(callee.tag == TAG_FUNCTION && callee.as.routine->parameter_count == op->count))
        return call_with(cpu, op, callee.as.routine, NULL, arguments, FRAME_CALL);
    Builtin builtin = (Builtin)callee.as.integer;
    if (callee.tag != TAG_BUILTIN || !builtin_can_be_retried(builtin) ||
        !builtin_accepts(builtin, op->count))
        return leave(cpu, op);
    BuiltinCall call = {builtin, op->count, arguments, at(cpu, op->result)};
    return next_if(cpu, op, builtin_code(builtin)(cpu->vm, &call));
}

ALWAYS_INLINE Op *op_call(Cpu *cpu, Op *op)
{
    return call_function_value(cpu, op, get_a(cpu, op));
}

ALWAYS_INLINE Op *resume(Cpu *cpu, Op *op, Generator *generator, Value *slots, FrameKind kind)
{
    Op *first = generator->resume;
    if (UNLIKELY(!first) || !frame_fits(cpu, generator->routine, slots))
        return leave(cpu, op);
    uint32_t work = generator->routine->entry_work;
    if (UNLIKELY(work > 0) && !charge_work(cpu->vm, work))
        return leave(cpu, op);
    generator_restore(cpu->vm, generator, open_frame(cpu, op, generator->routine, slots, kind));
    return go(cpu, first, (int64_t)op->steps_after - first->steps_before);
}

ALWAYS_INLINE bool cache_method(Op *op, const Layout *layout, const Routine *method)
{
    if (!method || method->parameter_count != op->count + 1)
        return false;
    op->layout = layout;
    op->routine = method;
    return true;
}

ALWAYS_INLINE Op *call_cached_method(Cpu *cpu, Op *op, Value receiver)
{
    Value *slots = at(cpu, op->b) - 1;
    value_write(slots, receiver);
    return call_with(cpu, op, op->routine, NULL, slots, FRAME_CALL);
}

// `next()` of a generator or an iterator.
ALWAYS_INLINE Op *call_next(Cpu *cpu, Op *op, Value receiver)
{
    if (op->name != cpu->vm->program.next_name || op->count > 0)
        return leave(cpu, op);
    if (receiver.tag == TAG_GENERATOR)
        return resume(cpu, op, receiver.as.generator, at(cpu, op->b) - 1, FRAME_CALL);
    return next_if(cpu, op,
                   receiver.tag == TAG_ITERATOR &&
                       iterator_next(cpu->vm, receiver.as.iterator, at(cpu, op->result)));
}

// The inline cache holds the method of the class last seen here. For another class, the hash table
// of its layout is nearly as quick.
ALWAYS_INLINE Op *op_call_method(Cpu *cpu, Op *op)
{
    Value receiver = get_a(cpu, op);
    if (UNLIKELY(receiver.tag != TAG_INSTANCE))
        return call_next(cpu, op, receiver);
    const Layout *layout = receiver.as.instance->layout;
    if (UNLIKELY(layout != op->layout)) {
        const Selector *selector = layout_find(layout, op->name);
        if (UNLIKELY(selector && !selector->method))
            return call_function_value(cpu, op, receiver.as.instance->fields[selector->field]);
        if (UNLIKELY(!selector || !cache_method(op, layout, selector->method)))
            return leave(cpu, op);
    }
    return call_cached_method(cpu, op, receiver);
}

ALWAYS_INLINE Op *op_call_super(Cpu *cpu, Op *op)
{
    Value receiver = get_a(cpu, op);
    if (UNLIKELY(receiver.tag != TAG_INSTANCE))
        return leave(cpu, op);
    const Layout *layout = receiver.as.instance->layout;
    if (UNLIKELY(layout != op->layout) &&
        !cache_method(op, layout,
                      find_super_method(cpu->vm, cpu->frame->routine, layout, op->name)))
        return leave(cpu, op);
    return call_cached_method(cpu, op, receiver);
}

ALWAYS_INLINE Op *op_call_typed(Cpu *cpu, Op *op)
{
    Value receiver = get_a(cpu, op);
    if (UNLIKELY(receiver.tag != TAG_INSTANCE))
        return leave(cpu, op);
    const Layout *layout = receiver.as.instance->layout;
    if (UNLIKELY(layout != op->layout)) {
        MethodSlot wanted = cpu->vm->program.bytecode->method_slots.items[op->name];
        const Routine **methods = layout_type_table(layout, wanted.type)->methods;
        if (UNLIKELY(!methods || !cache_method(op, layout, methods[wanted.slot])))
            return leave(cpu, op);
    }
    return call_cached_method(cpu, op, receiver);
}

ALWAYS_INLINE Op *instantiate_with(Cpu *cpu, Op *op, uint32_t count)
{
    const Routine *init = op->layout->init;
    Value *slots = at(cpu, op->b);
    if (UNLIKELY(init && (!init->compiled.is_simple || !frame_fits(cpu, init, slots))))
        return leave(cpu, op);
    Instance *instance = new_instance(cpu->vm, op->layout);
    if (UNLIKELY(!instance))
        return leave(cpu, op);
    if (!init)
        return give(cpu, op, object_value(TAG_INSTANCE, instance));
    for (uint32_t i = count; i > 0; i--)
        value_write(&slots[i], value_read(&slots[i - 1]));
    value_write(slots, object_value(TAG_INSTANCE, instance));
    clear_locals(init, slots);
    open_frame(cpu, op, init, slots, FRAME_INIT)->owner.instance = instance;
    return go(cpu, init->compiled.entry, op->steps_after);
}

ALWAYS_INLINE Op *op_new(Cpu *cpu, Op *op)
{
    return instantiate_with(cpu, op, op->count);
}

// The collector that has pools never runs with a tier, so only the type is left to check.
ALWAYS_INLINE Op *op_new_in(Cpu *cpu, Op *op)
{
    if (UNLIKELY(at(cpu, op->b)[op->count - 1].tag != TAG_POOL))
        return leave(cpu, op);
    return instantiate_with(cpu, op, op->count - 1);
}

ALWAYS_INLINE Op *op_closure(Cpu *cpu, Op *op)
{
    return next_if(cpu, op,
                   make_closure(cpu->vm, op->routine, at(cpu, op->b), at(cpu, op->result)));
}

// Closes the frame that `call` made, and goes on there with its result.
ALWAYS_INLINE Op *hand_back(Cpu *cpu, const Op *op, Op *call, FrameKind kind, Value result)
{
    int64_t charge = (int64_t)op->steps_after - call->steps_after;
    close_frame(cpu);
    if (kind != FRAME_NEXT)
        return go(cpu, give(cpu, call, result), charge);
    if (UNLIKELY(result.tag == TAG_DONE))
        return go(cpu, call + 1, charge);
    give(cpu, call, result);
    return go(cpu, call->target, charge + call->charge);
}

ALWAYS_INLINE bool was_called_by_op(const Frame *frame)
{
    return frame->call && !((uintptr_t)frame->call & MACHINE_CODE_BIT);
}

ALWAYS_INLINE Op *op_return(Cpu *cpu, Op *op)
{
    const Frame *frame = cpu->frame;
    if (UNLIKELY(!was_called_by_op(frame)))
        return leave(cpu, op);
    if (LIKELY(frame->kind == FRAME_CALL))
        return hand_back(cpu, op, frame->call, FRAME_CALL, get_a(cpu, op));
    if (frame->kind == FRAME_INIT)
        return hand_back(cpu, op, frame->call, FRAME_CALL, (Value){frame->owner, TAG_INSTANCE});
    return hand_back(cpu, op, frame->call, FRAME_NEXT, get_a(cpu, op));
}

ALWAYS_INLINE Op *op_yield(Cpu *cpu, Op *op)
{
    const Frame *frame = cpu->frame;
    if (UNLIKELY(!was_called_by_op(frame)))
        return leave(cpu, op);
    Value item = get_a(cpu, op);
    generator_save(cpu->vm, frame, op->action, op->count, op + 1);
    return hand_back(cpu, op, frame->call, frame->kind, item);
}

ALWAYS_INLINE Op *op_finish(Cpu *cpu, Op *op)
{
    const Frame *frame = cpu->frame;
    if (UNLIKELY(!was_called_by_op(frame)))
        return leave(cpu, op);
    frame->owner.generator->state = GENERATOR_FINISHED;
    return hand_back(cpu, op, frame->call, frame->kind, DONE_VALUE);
}
