// The Ops that make lists and call built-ins. The commonest built-ins are done on the spot.
#pragma once

#include "vm/data/collections.h"
#include "vm/fused/cpu.h"

ALWAYS_INLINE Op *op_list(Cpu *cpu, Op *op)
{
    return next_if(cpu, op,
                   list_from_operands(cpu->vm, at(cpu, op->b), op->count, at(cpu, op->result)));
}

ALWAYS_INLINE Op *run_builtin(Cpu *cpu, Op *op, const Value *arguments, uint32_t count)
{
    BuiltinCall call = {(Builtin)op->name, count, arguments, at(cpu, op->result)};
    return next_if(cpu, op, op->code(cpu->vm, &call));
}

ALWAYS_INLINE Op *op_builtin(Cpu *cpu, Op *op)
{
    return run_builtin(cpu, op, at(cpu, op->b), op->count);
}

ALWAYS_INLINE Op *op_builtin_of_one(Cpu *cpu, Op *op)
{
    return run_builtin(cpu, op, at(cpu, op->a), 1);
}

ALWAYS_INLINE Op *op_builtin_of_two(Cpu *cpu, Op *op)
{
    Value arguments[2];
    value_write(&arguments[0], get_a(cpu, op));
    value_write(&arguments[1], get_b(cpu, op));
    return run_builtin(cpu, op, arguments, 2);
}

ALWAYS_INLINE Op *op_len(Cpu *cpu, Op *op)
{
    Value a = get_a(cpu, op);
    if (LIKELY(a.tag == TAG_LIST))
        return give(cpu, op, int_value(a.as.list->length));
    if (LIKELY(a.tag == TAG_STRING))
        return give(cpu, op, int_value(a.as.string->length));
    return op_builtin_of_one(cpu, op);
}

ALWAYS_INLINE Op *op_push(Cpu *cpu, Op *op)
{
    Value list = get_a(cpu, op);
    if (LIKELY(list.tag == TAG_LIST && list_push(cpu->vm, list.as.list, get_b(cpu, op))))
        return give(cpu, op, NIL_VALUE);
    return leave(cpu, op);
}

ALWAYS_INLINE Op *op_has(Cpu *cpu, Op *op)
{
    Value map = get_a(cpu, op), key = get_b(cpu, op);
    if (LIKELY(map.tag == TAG_MAP && is_cheap_lookup(map.as.map, key)))
        return give(cpu, op, bool_value(map_find(map.as.map, key)));
    return op_builtin_of_two(cpu, op);
}

ALWAYS_INLINE Op *give_range(Cpu *cpu, Op *op, Value from, Value to)
{
    if (UNLIKELY(from.tag != TAG_INT || to.tag != TAG_INT))
        return leave(cpu, op);
    IntRange *range = new_range(cpu->vm, from.as.integer, to.as.integer, 1);
    return LIKELY(range) ? give(cpu, op, object_value(TAG_RANGE, range)) : leave(cpu, op);
}

ALWAYS_INLINE Op *op_range_to(Cpu *cpu, Op *op)
{
    return give_range(cpu, op, int_value(0), get_a(cpu, op));
}

ALWAYS_INLINE Op *op_range(Cpu *cpu, Op *op)
{
    return give_range(cpu, op, get_a(cpu, op), get_b(cpu, op));
}
