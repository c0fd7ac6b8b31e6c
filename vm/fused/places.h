// The Ops that read and write variables, elements and fields.
#pragma once

#include "vm/data/collections.h"
#include "vm/data/places.h"
#include "vm/fused/cpu.h"

ALWAYS_INLINE Op *op_plain(Cpu *cpu, Op *op)
{
    return leave(cpu, op);
}

ALWAYS_INLINE Op *op_move(Cpu *cpu, Op *op)
{
    return give(cpu, op, get_a(cpu, op));
}

ALWAYS_INLINE Op *op_move_two(Cpu *cpu, Op *op)
{
    Value first = get_a(cpu, op);
    value_write(at(cpu, op->c), get_b(cpu, op));
    return give(cpu, op, first);
}

ALWAYS_INLINE Op *op_take(Cpu *cpu, Op *op)
{
    Value value = get_a(cpu, op);
    at(cpu, op->a)->tag = TAG_NIL;
    return give(cpu, op, value);
}

ALWAYS_INLINE Op *op_constant(Cpu *cpu, Op *op)
{
    return give(cpu, op, value_read(&op->constant));
}

ALWAYS_INLINE Op *op_get_global(Cpu *cpu, Op *op)
{
    return give(cpu, op, value_read(&cpu->vm->stack[op->index]));
}

ALWAYS_INLINE Op *op_set_global(Cpu *cpu, Op *op)
{
    value_write(&cpu->vm->stack[op->index], get_a(cpu, op));
    return op + 1;
}

ALWAYS_INLINE Box *captured_box(const Cpu *cpu, const Op *op)
{
    return cpu->frame->closure.closure->captures[op->index].box;
}

ALWAYS_INLINE Op *op_get_capture(Cpu *cpu, Op *op)
{
    return give(cpu, op, value_read(&captured_box(cpu, op)->value));
}

ALWAYS_INLINE Op *op_set_capture(Cpu *cpu, Op *op)
{
    box_store(cpu->vm, captured_box(cpu, op), get_a(cpu, op));
    return op + 1;
}

ALWAYS_INLINE Op *op_ref_capture(Cpu *cpu, Op *op)
{
    return give(cpu, op, object_value(TAG_BOX, captured_box(cpu, op)));
}

ALWAYS_INLINE Op *op_new_box(Cpu *cpu, Op *op)
{
    return next_if(cpu, op, new_box(cpu->vm, get_a(cpu, op), at(cpu, op->result)));
}

ALWAYS_INLINE Op *op_get_box(Cpu *cpu, Op *op)
{
    Value box = get_a(cpu, op);
    return LIKELY(box.tag == TAG_BOX) ? give(cpu, op, value_read(&box.as.box->value))
                                      : leave(cpu, op);
}

ALWAYS_INLINE Op *op_set_box(Cpu *cpu, Op *op)
{
    if (UNLIKELY(at(cpu, op->b)->tag != TAG_BOX))
        return leave(cpu, op);
    box_store(cpu->vm, at(cpu, op->b)->as.box, get_a(cpu, op));
    return op + 1;
}

ALWAYS_INLINE Op *op_ref_box(Cpu *cpu, Op *op)
{
    return LIKELY(at(cpu, op->a)->tag == TAG_BOX) ? op_move(cpu, op) : leave(cpu, op);
}

ALWAYS_INLINE Op *op_get_ref(Cpu *cpu, Op *op)
{
    return next_if(cpu, op, get_ref(cpu->vm, get_a(cpu, op), at(cpu, op->result)));
}

ALWAYS_INLINE Op *op_set_ref(Cpu *cpu, Op *op)
{
    return next_if(cpu, op, set_ref(cpu->vm, get_a(cpu, op), get_b(cpu, op)));
}

ALWAYS_INLINE Op *op_ref_index(Cpu *cpu, Op *op)
{
    return next_if(cpu, op,
                   ref_index(cpu->vm, get_a(cpu, op), get_b(cpu, op), at(cpu, op->result)));
}

ALWAYS_INLINE Op *op_ref_field(Cpu *cpu, Op *op)
{
    return next_if(cpu, op, ref_field(cpu->vm, get_a(cpu, op), op->index, at(cpu, op->result)));
}

ALWAYS_INLINE bool is_index(Value index, uint32_t length)
{
    return LIKELY(index.tag == TAG_INT) && LIKELY((uint64_t)index.as.integer < length);
}

ALWAYS_INLINE Op *op_get_any(Cpu *cpu, Op *op)
{
    return next_if(cpu, op,
                   get_index(cpu->vm, get_a(cpu, op), get_b(cpu, op), at(cpu, op->result)));
}

ALWAYS_INLINE Op *op_get_index(Cpu *cpu, Op *op)
{
    Value list = get_a(cpu, op), index = get_b(cpu, op);
    if (UNLIKELY(list.tag != TAG_LIST))
        return adapt(cpu, op);
    if (!is_index(index, list.as.list->length))
        return leave(cpu, op);
    return give(cpu, op, value_read(&list.as.list->items->values[index.as.integer]));
}

ALWAYS_INLINE Op *op_get_index_int(Cpu *cpu, Op *op)
{
    Value list = get_a(cpu, op);
    uint64_t index = (uint64_t)op->constant.as.integer;
    if (LIKELY(list.tag == TAG_LIST && index < list.as.list->length))
        return give(cpu, op, value_read(&list.as.list->items->values[index]));
    return next_if(cpu, op, get_index(cpu->vm, list, op->constant, at(cpu, op->result)));
}

ALWAYS_INLINE Op *op_get_character(Cpu *cpu, Op *op)
{
    Value string = get_a(cpu, op), index = get_b(cpu, op);
    if (UNLIKELY(string.tag != TAG_STRING))
        return adapt(cpu, op);
    return next_if(cpu, op,
                   is_index(index, string.as.string->length) &&
                       string_character(cpu->vm, string.as.string, (uint32_t)index.as.integer,
                                        at(cpu, op->result)));
}

ALWAYS_INLINE Op *op_get_entry(Cpu *cpu, Op *op)
{
    Value map = get_a(cpu, op), key = get_b(cpu, op);
    if (UNLIKELY(map.tag != TAG_MAP))
        return adapt(cpu, op);
    const Entry *entry =
        LIKELY(is_cheap_lookup(map.as.map, key)) ? map_find_again(map.as.map, key) : NULL;
    return LIKELY(entry) ? give(cpu, op, entry_value(entry)) : op_get_any(cpu, op);
}

ALWAYS_INLINE Op *op_set_any(Cpu *cpu, Op *op)
{
    return next_if(cpu, op, set_index(cpu->vm, get_a(cpu, op), get_b(cpu, op), get_c(cpu, op)));
}

ALWAYS_INLINE Op *op_set_index(Cpu *cpu, Op *op)
{
    Value container = get_a(cpu, op), index = get_b(cpu, op);
    if (UNLIKELY(container.tag != TAG_LIST))
        return adapt(cpu, op);
    List *list = container.as.list;
    if (!is_index(index, list->length))
        return leave(cpu, op);
    heap_store(&cpu->vm->heap, &list->header, &list->items->values[index.as.integer],
               get_c(cpu, op));
    return op + 1;
}

ALWAYS_INLINE Op *op_set_entry(Cpu *cpu, Op *op)
{
    Value map = get_a(cpu, op), key = get_b(cpu, op);
    if (UNLIKELY(map.tag != TAG_MAP))
        return adapt(cpu, op);
    if (UNLIKELY(!is_cheap_lookup(map.as.map, key)))
        return op_set_any(cpu, op);
    Entry *entry = map_find_again(map.as.map, key);
    if (!entry)
        return next_if(cpu, op, map_add(cpu->vm, map.as.map, key, get_c(cpu, op)));
    entry_store(cpu->vm, map.as.map, entry, get_c(cpu, op));
    return op + 1;
}

// The inline cache: an instance of the class last seen has the field at the same offset. Layouts
// are not in the heap, so a collector that moves objects need not know of caches.
ALWAYS_INLINE Value *cached_field(Op *op, Value object)
{
    if (UNLIKELY(object.tag != TAG_INSTANCE))
        return NULL;
    Instance *instance = object.as.instance;
    if (UNLIKELY(instance->layout != op->layout)) {
        const Selector *selector = layout_find(instance->layout, op->index);
        if (!selector || selector->method)
            return NULL;
        op->layout = instance->layout;
        op->field = offsetof(Instance, fields) + selector->field * sizeof(Value);
    }
    Value *field = (Value *)((char *)instance + op->field);
    if (!field)
        __builtin_unreachable(); // saves the caller's test
    return field;
}

ALWAYS_INLINE Op *op_get_field(Cpu *cpu, Op *op)
{
    const Value *field = cached_field(op, get_a(cpu, op));
    return field ? give(cpu, op, value_read(field)) : leave(cpu, op);
}

ALWAYS_INLINE Op *op_set_field(Cpu *cpu, Op *op)
{
    Value object = get_a(cpu, op);
    Value *field = cached_field(op, object);
    if (!field)
        return leave(cpu, op);
    heap_store(&cpu->vm->heap, object.as.object, field, get_b(cpu, op));
    return op + 1;
}
