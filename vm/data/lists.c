#include "vm/data/lists.h"

enum { FIRST_CAPACITY = 4 };

// More than any machine has, and small enough for sums of sizes not to overflow.
#define HOPELESS_CAPACITY ((uint64_t)1 << 56)

uint64_t list_room(uint64_t capacity)
{
    if (capacity == 0)
        return sizeof(List);
    return sizeof(List) + items_size(capacity < HOPELESS_CAPACITY ? capacity : HOPELESS_CAPACITY);
}

List *new_list(Vm *vm, uint64_t capacity)
{
    Heap *heap = &vm->heap;
    uint64_t room = list_room(capacity);
    if (!heap_reserve(heap, room) || !charge_work(vm, capacity))
        return NULL;
    Items *items = NULL;
    if (capacity > 0) {
        if (!(items = heap_allocate(heap, TAG_ITEMS, room - sizeof(List))))
            return NULL;
        items->capacity = (uint32_t)capacity;
    }
    List *list = heap_allocate(heap, TAG_LIST, sizeof(List));
    if (!list)
        return NULL;
    list->items = items;
    list->length = 0;
    list->capacity = (uint32_t)capacity;
    heap_filled(heap, &list->header);
    return list;
}

bool list_from_values(Vm *vm, const Value *values, uint32_t count, Value *result)
{
    List *list = new_list(vm, count);
    if (!list)
        return false;
    for (uint32_t i = 0; i < count; i++)
        list_append(vm, list, value_read(&values[i]));
    value_write(result, list_value(list));
    return true;
}

bool lists_join(Vm *vm, const List *a, const List *b, Value *result)
{
    List *list = new_list(vm, (uint64_t)a->length + b->length);
    if (!list)
        return false;
    while (list->length < list->capacity) {
        uint32_t i = list->length;
        list_append(vm, list,
                    i < a->length ? a->items->values[i] : b->items->values[i - a->length]);
    }
    value_write(result, list_value(list));
    return true;
}

bool list_grow(Vm *vm, List *list)
{
    uint64_t capacity = list->capacity * 2 < FIRST_CAPACITY ? FIRST_CAPACITY : list->capacity * 2;
    Items *items = heap_grow_storage(&vm->heap, &list->header, (Object *)list->items, TAG_ITEMS,
                                     items_size(capacity));
    if (!items)
        return false;
    list->items = items;
    list->capacity = items->capacity = (uint32_t)capacity;
    return true;
}
