// The Ops of `for ... in`. A NEXT jumps into the body with an item, and falls through at the end.
#pragma once

#include "vm/data/strings.h"
#include "vm/fused/calls.h"
#include "vm/interpreter/interpreter.h"

ALWAYS_INLINE Op *op_iterate(Cpu *cpu, Op *op)
{
    Value source = get_a(cpu, op);
    if (UNLIKELY(!is_sequence(source) && source.tag != TAG_GENERATOR))
        return leave(cpu, op);
    value_write(at(cpu, op->result) + 1, int_value(0));
    return give(cpu, op, source);
}

ALWAYS_INLINE Op *enter_body(Cpu *cpu, Op *op, Value item)
{
    give(cpu, op, item);
    return branch(cpu, op, true);
}

ALWAYS_INLINE Op *op_next(Cpu *cpu, Op *op)
{
    Value *loop = at(cpu, op->a);
    if (UNLIKELY(loop->tag != TAG_RANGE))
        return adapt(cpu, op);
    const IntRange *range = loop->as.range;
    uint64_t index = (uint64_t)loop[1].as.integer;
    if (UNLIKELY(index >= range->length))
        return op + 1;
    loop[1].as.integer = (int64_t)(index + 1);
    return enter_body(cpu, op, range_item(range, index));
}

ALWAYS_INLINE Op *op_next_element(Cpu *cpu, Op *op)
{
    Value *loop = at(cpu, op->a);
    if (UNLIKELY(loop->tag != TAG_LIST))
        return adapt(cpu, op);
    const List *list = loop->as.list;
    int64_t index = loop[1].as.integer;
    if (UNLIKELY(index >= list->length))
        return op + 1;
    loop[1].as.integer = index + 1;
    return enter_body(cpu, op, value_read(&list->items->values[index]));
}

ALWAYS_INLINE Op *op_next_yielded(Cpu *cpu, Op *op)
{
    const Value *loop = at(cpu, op->a);
    if (UNLIKELY(loop->tag != TAG_GENERATOR))
        return adapt(cpu, op);
    return resume(cpu, op, loop->as.generator, at(cpu, op->b), FRAME_NEXT);
}

ALWAYS_INLINE Op *next_character(Cpu *cpu, Op *op, Value *loop)
{
    int64_t index = loop[1].as.integer;
    if (UNLIKELY(index >= loop->as.string->length))
        return op + 1;
    if (!string_character(cpu->vm, loop->as.string, (uint32_t)index, at(cpu, op->result)))
        return leave(cpu, op);
    loop[1].as.integer = index + 1;
    return branch(cpu, op, true);
}

ALWAYS_INLINE Op *next_of_instance(Cpu *cpu, Op *op, Value source)
{
    const Selector *next = layout_find(source.as.instance->layout, cpu->vm->program.next_name);
    if (!next || !next->method || next->method->parameter_count != 1)
        return leave(cpu, op);
    value_write(at(cpu, op->b), source);
    return call_with(cpu, op, next->method, NULL, at(cpu, op->b), FRAME_NEXT);
}

ALWAYS_INLINE Op *next_of_iterator(Cpu *cpu, Op *op, Iterator *iterator)
{
    Value item;
    if (!iterator_next(cpu->vm, iterator, &item))
        return leave(cpu, op);
    return item.tag == TAG_DONE ? op + 1 : enter_body(cpu, op, value_read(&item));
}

ALWAYS_INLINE Op *op_next_any(Cpu *cpu, Op *op)
{
    Value *loop = at(cpu, op->a);
    if (LIKELY(loop->tag == TAG_STRING))
        return next_character(cpu, op, loop);
    switch (loop->tag) {
    case TAG_RANGE: return op_next(cpu, op);
    case TAG_LIST: return op_next_element(cpu, op);
    case TAG_GENERATOR: return op_next_yielded(cpu, op);
    case TAG_ITERATOR: return next_of_iterator(cpu, op, loop->as.iterator);
    case TAG_INSTANCE: return next_of_instance(cpu, op, value_read(loop));
    default: return leave(cpu, op);
    }
}
