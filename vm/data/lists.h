// A list is a length and a pointer to its storage, which doubles when it is full.
#pragma once

#include "vm/failure.h"

ALWAYS_INLINE Value list_value(List *list)
{
    return object_value(TAG_LIST, list);
}

// What a list with this capacity takes from the heap.
uint64_t list_room(uint64_t capacity);

// An empty list with room for `capacity` elements, which are charged as work; or NULL.
List *new_list(Vm *vm, uint64_t capacity);

bool list_from_values(Vm *vm, const Value *values, uint32_t count, Value *result);
bool lists_join(Vm *vm, const List *a, const List *b, Value *result);
bool list_grow(Vm *vm, List *list);

// The list has room for it.
ALWAYS_INLINE void list_append(Vm *vm, List *list, Value value)
{
    heap_note_store(&vm->heap, &list->header, NIL_VALUE, value);
    value_write(&list->items->values[list->length++], value);
}

ALWAYS_INLINE bool list_push(Vm *vm, List *list, Value value)
{
    if (UNLIKELY(list->length == list->capacity) && !list_grow(vm, list))
        return false;
    list_append(vm, list, value);
    return true;
}

// The list is not empty.
ALWAYS_INLINE Value list_pop(Vm *vm, List *list)
{
    Value last = value_read(&list->items->values[list->length - 1]);
    heap_note_store(&vm->heap, &list->header, last, NIL_VALUE);
    list->length--;
    return last;
}

// list_from_values(), and the charge for having pushed so many operands in one step.
ALWAYS_INLINE bool list_from_operands(Vm *vm, const Value *operands, uint32_t count, Value *result)
{
    uint32_t work = work_beyond_a_step((uint64_t)WORK_PER_OPERAND * count);
    if (UNLIKELY(work > 0) && !(heap_reserve(&vm->heap, list_room(count)) && charge_work(vm, work)))
        return false;
    return list_from_values(vm, operands, count, result);
}
