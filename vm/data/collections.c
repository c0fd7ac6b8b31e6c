// How lists and maps grow and shrink. The header describes their layouts.

#include "vm/data/collections.h"

// ---- Lists ----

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

// ---- Maps ----

enum {
    FIRST_BITS = 2,
    LONG_CHAIN = 12, // by chance, fewer than one bucket in a billion gets so many keys
};

uint32_t string_compute_hash(String *string)
{
    return string->hash = string_hash(string);
}

bool check_key(Vm *vm, Value key)
{
    if (key.tag == TAG_INT || key.tag == TAG_STRING)
        return true;
    fail(vm, "a map's key must be an int or a string, but this is %s", named(vm, key));
    return key.tag == TAG_LIST && hint(vm, "`str(...)` makes a key of a list");
}

// Stops counting at `most`.
static uint32_t chain_length(const Entries *table, uint32_t first, uint32_t most)
{
    uint32_t length = 0;
    for (uint32_t i = first; i != NO_INDEX && length < most; i = table->entries[i].next)
        length++;
    return length;
}

// Strings with one hash are compared at every link.
bool charge_for_lookup(Vm *vm, Map *map, Value key)
{
    if (!map->has_long_chain || vm->options.max_steps == NO_LIMIT)
        return charge_for_hashing(vm, key);
    uint64_t bytes = key.tag == TAG_STRING ? key.as.string->size : 0;
    uint64_t links = chain_length(map->table, *map_bucket(map->table, key), UINT32_MAX);
    if (links < LONG_CHAIN)
        return charge_for_hashing(vm, key);
    return charge_work(vm, bytes + links * (WORK_PER_LINK + bytes / SHORT_STRING));
}

const char *map_broken_invariant(Map *map)
{
    uint32_t cursor = 0, count = 0;
    for (const Entry *entry; (entry = map_next_entry(map, &cursor)); count++) {
        if (entry->key_tag == TAG_STRING && entry->key.string->hash == 0)
            return "a map's key has no hash";
        if (map->is_numbered && !entry_has_key(entry, int_value(count)))
            return "a numbered map's key is not the index of its entry";
        if (map->is_numbered || map->has_long_chain)
            continue;
        uint32_t i = *map_bucket(map->table, entry_key(entry));
        if (chain_length(map->table, i, LONG_CHAIN) == LONG_CHAIN)
            return "a map does not know of its long chain";
        while (i != NO_INDEX && !entry_has_key(&map->table->entries[i], entry_key(entry)))
            i = map->table->entries[i].next;
        if (i != cursor - 1)
            return "a map's key does not lead to its entry";
    }
    return count == map->count ? NULL : "a map's count is not the number of its keys";
}

bool new_map(Vm *vm, Value *result)
{
    Map *map = heap_allocate(&vm->heap, TAG_MAP, sizeof(Map));
    if (!map)
        return false;
    map->table = NULL;
    map->count = map->used = map->recent = 0;
    map->has_long_chain = false;
    map->is_numbered = true;
    value_write(result, object_value(TAG_MAP, map));
    return true;
}

static void link_entry(Map *map, uint32_t index)
{
    Entries *table = map->table;
    uint32_t *bucket = map_bucket(table, entry_key(&table->entries[index]));
    table->entries[index].next = *bucket;
    *bucket = index;
    map->has_long_chain |= chain_length(table, index, LONG_CHAIN) == LONG_CHAIN;
}

// Moves the entries together and links them. The buckets must be empty.
static void pack(Map *map)
{
    Entries *table = map->table;
    uint32_t kept = 0;
    map->has_long_chain = false;
    for (uint32_t i = 0; i < map->used; i++) {
        if (table->entries[i].key_tag == TAG_NIL)
            continue;
        table->entries[kept] = table->entries[i];
        link_entry(map, kept++);
    }
    map->used = kept;
}

// The time this takes follows the entries in use, not the capacity.
static void close_holes(Vm *vm, Map *map)
{
    heap_note_store(&vm->heap, &map->header, NIL_VALUE, NIL_VALUE); // its children move
    uint32_t cursor = 0;
    for (const Entry *entry; (entry = map_next_entry(map, &cursor));)
        *map_bucket(map->table, entry_key(entry)) = NO_INDEX;
    pack(map);
}

static void make_chains(Vm *vm, Map *map)
{
    heap_note_store(&vm->heap, &map->header, NIL_VALUE, NIL_VALUE); // a marker may be reading it
    Entries *table = map->table;
    memset(table->entries + table->capacity, 0xFF, table->capacity * sizeof(uint32_t));
    map->is_numbered = false;
    pack(map);
}

static bool grow(Vm *vm, Map *map)
{
    uint32_t bits = map->table ? map->table->bits + 1 : FIRST_BITS;
    Entries *table = heap_grow_storage(&vm->heap, &map->header, (Object *)map->table, TAG_ENTRIES,
                                       entries_size((uint64_t)1 << bits));
    if (!table)
        return false;
    table->bits = bits;
    table->capacity = (uint32_t)1 << bits;
    map->table = table;
    if (!map->is_numbered)
        make_chains(vm, map);
    return true;
}

static bool make_room(Vm *vm, Map *map)
{
    if (!map->table || map->count > map->used / 2)
        return grow(vm, map);
    close_holes(vm, map);
    return true;
}

bool map_add(Vm *vm, Map *map, Value key, Value value)
{
    bool is_full = !map->table || map->used == map->table->capacity;
    if ((is_full && !make_room(vm, map)) || !charge_for_lookup(vm, map, key))
        return false;
    if (map->is_numbered && (key.tag != TAG_INT || key.as.integer != map->count))
        make_chains(vm, map);
    heap_note_store(&vm->heap, &map->header, NIL_VALUE, key);
    heap_note_store(&vm->heap, &map->header, NIL_VALUE, value);
    map->table->entries[map->used] =
        (Entry){key.as, value.as, (uint8_t)key.tag, (uint8_t)value.tag, NO_INDEX};
    if (!map->is_numbered)
        link_entry(map, map->used);
    map->used++;
    map->count++;
    return true;
}

void map_remove(Vm *vm, Map *map, Value key)
{
    if (map->is_numbered && !map_find(map, key))
        return;
    if (map->is_numbered)
        make_chains(vm, map);
    Entry *entries = map->table->entries;
    uint32_t *link = map_bucket(map->table, key);
    while (*link != NO_INDEX && !entry_has_key(&entries[*link], key))
        link = &entries[*link].next;
    if (*link == NO_INDEX)
        return;
    Entry *entry = &entries[*link];
    *link = entry->next;
    heap_note_store(&vm->heap, &map->header, entry_key(entry), NIL_VALUE);
    entry->key_tag = TAG_NIL;
    entry_store(vm, map, entry, NIL_VALUE);
    map->count--;
    // Otherwise a map that was once large would stay slow to enumerate.
    if (map->count < map->used / 4 && map->used > 1U << FIRST_BITS)
        close_holes(vm, map);
}

const Entry *map_next_entry(const Map *map, uint32_t *cursor)
{
    while (*cursor < map->used) {
        const Entry *entry = &map->table->entries[(*cursor)++];
        if (entry->key_tag != TAG_NIL)
            return entry;
    }
    return NULL;
}

uint64_t map_room(uint32_t count)
{
    uint64_t room = sizeof(Map);
    for (uint64_t capacity = 1U << FIRST_BITS, held = 0; held < count;
         held = capacity, capacity *= 2)
        room += entries_size(capacity);
    return room;
}
