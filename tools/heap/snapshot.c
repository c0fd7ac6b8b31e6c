#include "tools/heap/snapshot.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_VALUE = 24 };

static void add_region(void *context, Placement start, uint64_t size, uint32_t cell_size)
{
    Snapshot *snapshot = context;
    uint32_t first = snapshot->pieces.count;
    VECTOR_PUSH(snapshot->arena, &snapshot->regions,
                (Region){start, size, cell_size, .first = first, .end = first});
}

static void add_piece(void *context, const Object *object, Placement place)
{
    Snapshot *snapshot = context;
    uint32_t size = (uint32_t)object_size(object);
    VECTOR_PUSH(snapshot->arena, &snapshot->pieces,
                (Piece){.object = object,
                        .place = place,
                        .number = catalogue_number(snapshot->catalogue, object),
                        .origin = catalogue_origin(snapshot->catalogue, snapshot->vm, object),
                        .size = size,
                        .owner = NO_INDEX,
                        .bytes = size,
                        .fate = object_is_freed(object) ? FATE_FREED : FATE_GARBAGE});
    Region *region = &VECTOR_LAST(&snapshot->regions);
    region->end++;
    region->taken += size;
    region->extent = place.offset + size;
}

// The spaces come in the order in which an object passes through them.
static int compare_regions(const void *first, const void *second)
{
    const Placement *a = &((const Region *)first)->start, *b = &((const Region *)second)->start;
    int a_is_large = strcmp(a->space, "large object") == 0;
    int b_is_large = strcmp(b->space, "large object") == 0;
    int by_space = a_is_large != b_is_large ? a_is_large - b_is_large : strcmp(a->space, b->space);
    return by_space ? by_space : (a->region > b->region) - (a->region < b->region);
}

static int compare_keys(const void *first, const void *second)
{
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

// Each key holds a serial above the index of its piece.
static uint64_t *sort_by_serial(const Snapshot *snapshot)
{
    uint64_t *keys = ARENA_ARRAY(snapshot->arena, uint64_t, snapshot->pieces.count + 1);
    for (uint32_t i = 0; i < snapshot->pieces.count; i++)
        keys[i] = (uint64_t)snapshot->pieces.items[i].object->serial << 32 | i;
    qsort(keys, snapshot->pieces.count, sizeof *keys, compare_keys);
    return keys;
}

static int compare_serials(const void *first, const void *second)
{
    uint64_t a = *(const uint64_t *)first >> 32, b = *(const uint64_t *)second >> 32;
    return (a > b) - (a < b);
}

// A condemned list may have lost its storage already.
static void list_objects(Snapshot *snapshot)
{
    const uint64_t *keys = sort_by_serial(snapshot);
    for (uint32_t i = 0; i < snapshot->pieces.count; i++) {
        uint32_t index = (uint32_t)keys[i];
        Piece *piece = &snapshot->pieces.items[index];
        if (piece->number)
            VECTOR_PUSH(snapshot->arena, &snapshot->objects, index);
        if (!storage_of(piece->object) || vm_object_is_condemned(snapshot->vm, piece->object))
            continue;
        uint64_t wanted = (uint64_t)storage_of(piece->object)->serial << 32;
        const uint64_t *key =
            bsearch(&wanted, keys, snapshot->pieces.count, sizeof wanted, compare_serials);
        Piece *storage = &snapshot->pieces.items[(uint32_t)*key];
        storage->owner = index;
        piece->bytes += storage->size;
    }
}

const Piece *snapshot_object(const Snapshot *snapshot, uint32_t index)
{
    return &snapshot->pieces.items[snapshot->objects.items[index]];
}

const Piece *snapshot_numbered(const Snapshot *snapshot, uint64_t number)
{
    for (uint32_t low = 0, high = snapshot->objects.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        const Piece *piece = snapshot_object(snapshot, middle);
        if (piece->number == number)
            return piece;
        if (piece->number < number)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

const Piece *snapshot_find(const Snapshot *snapshot, const Object *object)
{
    return object ? snapshot_numbered(snapshot, catalogue_number(snapshot->catalogue, object))
                  : NULL;
}

static void reach(Snapshot *snapshot, Indexes *queue, const Object *object, uint32_t holder,
                  uint32_t distance)
{
    Piece *piece = (Piece *)snapshot_find(snapshot, object);
    if (!piece || piece->distance > 0)
        return;
    piece->distance = distance;
    piece->holder = holder;
    piece->root = distance == 1 ? holder : snapshot->pieces.items[holder].root;
    if (piece->fate != FATE_FREED && snapshot->roots.items[piece->root].holder != HELD_BY_MISTAKE)
        piece->fate = FATE_LIVE;
    VECTOR_PUSH(snapshot->arena, queue, (uint32_t)(piece - snapshot->pieces.items));
}

static void search_from_roots(Snapshot *snapshot, uint32_t first, uint32_t end)
{
    Indexes queue = {0};
    for (uint32_t i = first; i < end; i++)
        reach(snapshot, &queue, snapshot->roots.items[i].target, i, 1);
    for (uint32_t i = 0; i < queue.count; i++) {
        const Piece *piece = &snapshot->pieces.items[queue.items[i]];
        for (Parts parts = {.vm = snapshot->vm, .whole = piece->object}; parts_next(&parts);) {
            if (!parts.child.is_weak)
                reach(snapshot, &queue, parts.target, queue.items[i], piece->distance + 1);
        }
    }
}

// The true roots come first. A mistaken one that leads to a live object does no harm, and is
// dropped.
static void search(Snapshot *snapshot)
{
    Roots *roots = &snapshot->roots;
    uint32_t true_count = 0, count = roots->count;
    while (true_count < count && roots->items[true_count].holder != HELD_BY_MISTAKE)
        true_count++;
    search_from_roots(snapshot, 0, true_count);
    roots->count = true_count;
    for (uint32_t i = true_count; i < count; i++) {
        const Piece *piece = snapshot_find(snapshot, roots->items[i].target);
        if (piece && piece->distance == 0)
            roots->items[roots->count++] = roots->items[i];
    }
    search_from_roots(snapshot, true_count, roots->count);
}

static void add_up(Snapshot *snapshot)
{
    for (uint32_t i = 0; i < snapshot->pieces.count; i++) {
        Piece *piece = &snapshot->pieces.items[i];
        if (piece->owner != NO_INDEX)
            piece->fate = snapshot->pieces.items[piece->owner].fate;
        snapshot->amounts[piece->fate].objects += piece->number > 0;
        snapshot->amounts[piece->fate].bytes += piece->size;
    }
}

static void skip_region(void *count, Placement start, uint64_t size, uint32_t cell_size)
{
    (void)count, (void)start, (void)size, (void)cell_size;
}

static void count_piece(void *count, const Object *object, Placement place)
{
    (void)object, (void)place;
    ++*(uint32_t *)count;
}

// The pieces are counted first, since a vector that doubles would take four times their room.
static void gather_pieces(Snapshot *snapshot)
{
    vm_walk_heap(snapshot->vm, &(HeapWalker){&snapshot->pieces.capacity, skip_region, count_piece});
    snapshot->pieces.items = ARENA_ARRAY(snapshot->arena, Piece, snapshot->pieces.capacity + 1);
    vm_walk_heap(snapshot->vm, &(HeapWalker){snapshot, add_region, add_piece});
}

Snapshot snapshot_take(Arena *arena, const Vm *vm, Catalogue *catalogue)
{
    Snapshot snapshot = {.arena = arena,
                         .vm = vm,
                         .catalogue = catalogue,
                         .roots = gather_roots(arena, vm, catalogue->bytecode)};
    gather_pieces(&snapshot);
    if (snapshot.regions.count > 1)
        qsort(snapshot.regions.items, snapshot.regions.count, sizeof(Region), compare_regions);
    list_objects(&snapshot);
    search(&snapshot);
    add_up(&snapshot);
    return snapshot;
}

const Origin *piece_origin(const Snapshot *snapshot, const Piece *piece)
{
    return &snapshot->catalogue->origins.items[piece->origin];
}

static const char *described(const Snapshot *snapshot, Value value)
{
    Buffer text = {0};
    value_describe(&text, snapshot->vm, value, LONGEST_VALUE);
    return buffer_finish(&text, snapshot->arena).bytes;
}

const char *value_in_words(const Snapshot *snapshot, Value value)
{
    const Object *object = value_heap_object(value);
    return object
               ? arena_format(snapshot->arena, "#%u", catalogue_number(snapshot->catalogue, object))
               : described(snapshot, value);
}

const char *piece_content(const Snapshot *snapshot, const Piece *piece)
{
    Tag tag = piece->object->tag;
    bool has_content =
        tag == TAG_STRING || tag == TAG_RANGE || tag == TAG_CLOSURE || tag == TAG_GENERATOR;
    return has_content ? described(snapshot, value_of(piece->object)) : NULL;
}

const char *fate_name(Fate fate)
{
    return fate == FATE_LIVE ? "live" : fate == FATE_GARBAGE ? "garbage" : "freed";
}

const Root *piece_mistaken_root(const Snapshot *snapshot, const Piece *piece)
{
    if (piece->owner != NO_INDEX)
        piece = &snapshot->pieces.items[piece->owner];
    bool is_kept = piece->fate == FATE_GARBAGE && piece->distance > 0;
    return is_kept ? &snapshot->roots.items[piece->root] : NULL;
}

const char *piece_state(const Snapshot *snapshot, const Piece *piece)
{
    return piece_mistaken_root(snapshot, piece) ? "kept by mistake" : fate_name(piece->fate);
}

uint32_t snapshot_fragmentation(const Snapshot *snapshot)
{
    uint64_t extent = 0, taken = 0;
    for (uint32_t i = 0; i < snapshot->regions.count; i++) {
        extent += snapshot->regions.items[i].extent;
        taken += snapshot->regions.items[i].taken;
    }
    return extent ? (uint32_t)((100 * (extent - taken) + extent / 2) / extent) : 0;
}
