// A hash table from text to an index, in an arena. A zeroed table is empty. It cannot be walked,
// so hash order never reaches any output.
#pragma once

#include "base/arena.h"
#include "base/text.h"

typedef struct TableEntry TableEntry;

typedef struct {
    TableEntry *entries;
    size_t count, capacity;
} Table;

// NO_INDEX where the key is missing.
uint32_t table_get(const Table *table, Text key);

// The key's value, to read or to set; NO_INDEX for a new key, whose bytes are copied. The pointer
// is valid until the next key is added.
uint32_t *table_at(Arena *arena, Table *table, Text key);
