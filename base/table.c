#include "base/table.h"

struct TableEntry {
    Text key; // without bytes in a free entry
    uint32_t hash;
    uint32_t value;
};

// Linear probing; the table is at most half full, so a free entry ends every search.
static TableEntry *find_entry(const Table *table, Text key, uint32_t hash)
{
    for (size_t i = hash;; i++) {
        TableEntry *entry = &table->entries[i & (table->capacity - 1)];
        if (!entry->key.bytes || (entry->hash == hash && text_equals(entry->key, key)))
            return entry;
    }
}

static void grow(Arena *arena, Table *table)
{
    Table old = *table;
    table->capacity = old.capacity ? 2 * old.capacity : 4;
    table->entries = ARENA_ARRAY(arena, TableEntry, table->capacity);
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.entries[i].key.bytes)
            *find_entry(table, old.entries[i].key, old.entries[i].hash) = old.entries[i];
    }
}

uint32_t table_get(const Table *table, Text key)
{
    if (table->count == 0)
        return NO_INDEX;
    const TableEntry *entry = find_entry(table, key, (uint32_t)text_hash(key));
    return entry->key.bytes ? entry->value : NO_INDEX;
}

uint32_t *table_at(Arena *arena, Table *table, Text key)
{
    if (table->capacity == 0)
        grow(arena, table);
    uint32_t hash = (uint32_t)text_hash(key);
    TableEntry *entry = find_entry(table, key, hash);
    if (entry->key.bytes)
        return &entry->value;
    if (2 * ++table->count > table->capacity) {
        grow(arena, table);
        entry = find_entry(table, key, hash);
    }
    *entry = (TableEntry){{arena_copy(arena, key.bytes, key.length), key.length}, hash, NO_INDEX};
    return &entry->value;
}
