// A map keeps its entries in an array, in order of insertion, and finds them through chains that
// start at buckets. A removed entry leaves a hole until there are enough of them to pack the array.
//
// Keys can be chosen to collide. A map knows whether it has a long chain, and only then is a lookup
// charged for the chain's links.
#pragma once

#include "vm/data/strings.h"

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
    if (!table)
        return NULL;
    for (uint32_t i = *map_bucket(table, key); i != NO_INDEX; i = table->entries[i].next)
        if (entry_has_key(&table->entries[i], key))
            return &table->entries[map->recent = i];
    return NULL;
}

// The same, but quicker for the key that was just found, as in `if has(m, k) { m[k] += 1; }`.
ALWAYS_INLINE Entry *map_find_again(Map *map, Value key)
{
    if (map->recent < map->used) {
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

// The key is not in the map yet.
bool map_add(Vm *vm, Map *map, Value key, Value value);
void map_remove(Vm *vm, Map *map, Value key);

// Start with `*cursor` at 0. NULL after the last.
const Entry *map_next_entry(const Map *map, uint32_t *cursor);
