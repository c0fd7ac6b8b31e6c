// Lists, ranges and maps.
#pragma once

#include "vm/data/strings.h"
#include "vm/failure.h"
#include "vm/machine.h"

// ---- Lists ----
//
// A list is a length and a pointer to its storage, which doubles when it is full.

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

// ---- Ranges ----
//
// A range is three ints and the length that follows from them. Its items are computed one by one.

// Unsigned, because the distance between two ints need not be one.
ALWAYS_INLINE uint64_t range_length(int64_t from, int64_t to, int64_t step)
{
    if (step > 0 ? from >= to : from <= to)
        return 0;
    uint64_t distance = step > 0 ? (uint64_t)to - (uint64_t)from : (uint64_t)from - (uint64_t)to;
    uint64_t stride = step > 0 ? (uint64_t)step : 0 - (uint64_t)step;
    return (distance - 1) / stride + 1;
}

// The step is not 0. NULL where the heap lacks room.
ALWAYS_INLINE IntRange *new_range(Vm *vm, int64_t from, int64_t to, int64_t step)
{
    IntRange *range = heap_allocate(&vm->heap, TAG_RANGE, sizeof(IntRange));
    if (!range)
        return NULL;
    range->from = from;
    range->to = to;
    range->step = step;
    range->length = range_length(from, to, step);
    return range;
}

ALWAYS_INLINE Value range_item(const IntRange *range, uint64_t index)
{
    return int_value((int64_t)((uint64_t)range->from + index * (uint64_t)range->step));
}

// ---- Maps ----
//
// A map keeps its entries in an array, in order of insertion, and finds them through chains that
// start at buckets. A removed entry leaves a hole until there are enough of them to pack the array.
//
// A map is *numbered* as long as its keys have come as 0, 1, 2, ... and none has gone. A key is
// then the index of its entry, so the buckets and chains are made only when that ends.
//
// Keys can be chosen to collide. A map knows whether it has a long chain, and only then is a lookup
// charged for the chain's links.

ALWAYS_INLINE Value entry_key(const Entry *entry)
{
    return (Value){entry->key, entry->key_tag};
}

ALWAYS_INLINE Value entry_value(const Entry *entry)
{
    return (Value){entry->value, entry->value_tag};
}

ALWAYS_INLINE void entry_store(Vm *vm, Map *map, Entry *entry, Value value)
{
    heap_note_store(&vm->heap, &map->header, entry_value(entry), value);
    entry->value = value.as;
    entry->value_tag = (uint8_t)value.tag;
}

uint32_t string_compute_hash(String *string);

// Neighbouring ints get neighbouring buckets, which is kind to the cache. The bits that a bucket's
// number has no room for are scrambled and added, so that multiples of 1024 spread too.
ALWAYS_INLINE uint32_t *map_bucket(Entries *table, Value key)
{
    uint64_t hash = (uint64_t)key.as.integer;
    if (key.tag == TAG_INT)
        hash += ((hash >> table->bits) * 0x9E3779B97F4A7C15U) >> (64 - table->bits);
    else
        hash = key.as.string->hash ? key.as.string->hash : string_compute_hash(key.as.string);
    return (uint32_t *)(table->entries + table->capacity) + (hash & (table->capacity - 1));
}

ALWAYS_INLINE bool entry_has_key(const Entry *entry, Value key)
{
    if (entry->key_tag != key.tag)
        return false;
    return entry->key.integer == key.as.integer ||
           (key.tag == TAG_STRING && entry->key.string->hash == key.as.string->hash &&
            strings_equal(entry->key.string, key.as.string));
}

// The key is an int or a string. NULL where it is missing.
ALWAYS_INLINE Entry *map_find(Map *map, Value key)
{
    Entries *table = map->table;
    if (map->is_numbered)
        return key.tag == TAG_INT && (uint64_t)key.as.integer < map->count
                   ? &table->entries[key.as.integer]
                   : NULL;
    for (uint32_t i = *map_bucket(table, key); i != NO_INDEX; i = table->entries[i].next)
        if (entry_has_key(&table->entries[i], key))
            return &table->entries[map->recent = i];
    return NULL;
}

// The same, but quicker for the key that was just found, as in `if has(m, k) { m[k] += 1; }`.
ALWAYS_INLINE Entry *map_find_again(Map *map, Value key)
{
    if (!map->is_numbered && map->recent < map->used) {
        Entry *entry = &map->table->entries[map->recent];
        if (entry->key.integer == key.as.integer && entry->key_tag == key.tag)
            return entry;
    }
    return map_find(map, key);
}

// Looking this key up needs neither a complaint nor a charge.
ALWAYS_INLINE bool is_cheap_lookup(const Map *map, Value key)
{
    return !map->has_long_chain &&
           (key.tag == TAG_INT || (key.tag == TAG_STRING && key.as.string->size <= SHORT_STRING));
}

bool check_key(Vm *vm, Value key);
bool charge_for_lookup(Vm *vm, Map *map, Value key);

// For the heap checker: the rule of this module that the map breaks, or NULL.
const char *map_broken_invariant(Map *map);

bool new_map(Vm *vm, Value *result);

// What a new map takes from the heap while it gets so many keys, with the tables that it outgrows.
uint64_t map_room(uint32_t count);

// The key is not in the map yet.
bool map_add(Vm *vm, Map *map, Value key, Value value);
void map_remove(Vm *vm, Map *map, Value key);

// Start with `*cursor` at 0. NULL after the last.
const Entry *map_next_entry(const Map *map, uint32_t *cursor);
