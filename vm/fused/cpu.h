// What the fused loop keeps in the processor's registers, and what its Ops are written with.
//
// Each kind of Op is an inline function that does its work and gives the Op to run next. It looks
// at all its operands before it changes anything, so that it can still leave() the work to the
// plain loop.
#pragma once

#include "vm/fused/ops.h"

// Its address goes only to inline functions, or it could not stay in registers.
typedef struct {
    Vm *vm;
    Frame *frame;
    Value *slots;
    int64_t budget; // of steps; see ops.h
    Op *exit;       // ends the loop; its `target` is the Op that is not done

    // Only between the two Ops of a pair. The compiler knows `link` everywhere, so testing it is
    // free.
    Link link;
    Value last_result;
} Cpu;

ALWAYS_INLINE Value *at(const Cpu *cpu, int32_t position)
{
    return (Value *)((char *)cpu->slots + position);
}

ALWAYS_INLINE Value get_a(const Cpu *cpu, const Op *op)
{
    return cpu->link == LINK_A ? value_read(&cpu->last_result) : value_read(at(cpu, op->a));
}

ALWAYS_INLINE Value get_b(const Cpu *cpu, const Op *op)
{
    return cpu->link == LINK_B ? value_read(&cpu->last_result) : value_read(at(cpu, op->b));
}

ALWAYS_INLINE Value get_c(const Cpu *cpu, const Op *op)
{
    return cpu->link == LINK_C ? value_read(&cpu->last_result) : value_read(at(cpu, op->c));
}

ALWAYS_INLINE Op *give(Cpu *cpu, Op *op, Value result)
{
    value_write(at(cpu, op->result), result);
    value_write(&cpu->last_result, result);
    return op + 1;
}

ALWAYS_INLINE Op *leave(Cpu *cpu, Op *op)
{
    cpu->exit->target = op;
    return cpu->exit;
}

ALWAYS_INLINE Op *adapt(const Cpu *cpu, Op *op)
{
    quicken(cpu->frame, op);
    return op;
}

// For work that is shared with the plain loop. If it fails, it fails again there.
ALWAYS_INLINE Op *next_if(Cpu *cpu, Op *op, bool is_done)
{
    if (UNLIKELY(!is_done))
        return leave(cpu, op);
    value_write(&cpu->last_result, value_read(at(cpu, op->result)));
    return op + 1;
}

ALWAYS_INLINE Op *go(Cpu *cpu, Op *target, int64_t charge)
{
    cpu->budget -= charge;
    return LIKELY(cpu->budget >= 0) ? target : leave(cpu, target);
}

ALWAYS_INLINE Op *branch(Cpu *cpu, Op *op, bool is_taken)
{
    return is_taken ? go(cpu, op->target, op->charge) : op + 1;
}
