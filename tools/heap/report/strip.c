#include "tools/heap/report/strip.h"

#include <string.h>

Stretches region_stretches(const Snapshot *snapshot, const Region *region)
{
    Stretches stretches = {0};
    uint64_t end = 0;
    for (uint32_t i = region->first; i < region->end; i++) {
        const Piece *piece = &snapshot->pieces.items[i];
        uint64_t offset = piece->place.offset;
        if (offset > end)
            VECTOR_PUSH(snapshot->arena, &stretches, (Stretch){end, offset - end, NULL});
        VECTOR_PUSH(snapshot->arena, &stretches, (Stretch){offset, piece->size, piece});
        end = offset + piece->size;
    }
    if (end < region->size)
        VECTOR_PUSH(snapshot->arena, &stretches, (Stretch){end, region->size - end, NULL});
    return stretches;
}

// A slice shows one of its fillings. The others are owed their bytes in later slices, so that a
// region with every third object alive looks a third alive.
static uint8_t choose_filling(const uint64_t bytes[FILLING_COUNT], int64_t owed[FILLING_COUNT])
{
    int best = FILLING_NOTHING;
    int64_t total = 0;
    for (int filling = 0; filling < FILLING_COUNT; filling++) {
        owed[filling] += (int64_t)bytes[filling];
        total += (int64_t)bytes[filling];
    }
    for (int filling = 0; filling < FILLING_COUNT; filling++) {
        if (bytes[filling] && (!bytes[best] || owed[filling] > owed[best]))
            best = filling;
    }
    owed[best] -= total;
    return (uint8_t)best;
}

uint8_t *region_slices(const Snapshot *snapshot, const Region *region, uint64_t length,
                       uint32_t count)
{
    Stretches stretches = region_stretches(snapshot, region);
    uint8_t *slices = ARENA_ARRAY(snapshot->arena, uint8_t, count);
    uint64_t position = 0;
    int64_t owed[FILLING_COUNT] = {0};
    for (uint32_t slice = 0, next = 0; slice < count; slice++) {
        uint64_t bytes[FILLING_COUNT] = {0}, slice_end = length * (slice + 1) / count;
        while (position < slice_end && next < stretches.count) {
            Stretch stretch = stretches.items[next];
            uint64_t end = stretch.offset + stretch.size, stop = end < slice_end ? end : slice_end;
            bytes[stretch.piece ? (int)stretch.piece->fate : FILLING_NOTHING] += stop - position;
            position = stop;
            next += stop == end;
        }
        slices[slice] = choose_filling(bytes, owed);
    }
    return slices;
}

const char *region_name(Arena *arena, const Region *region)
{
    return arena_format(arena, "%s %u", region->start.space, region->start.region);
}

static const char *region_content(Arena *arena, const Region *region)
{
    if (region->cell_size)
        return arena_format(arena, "cells of %u bytes, %" PRIu64 " of %" PRIu64 " on the free list",
                            region->cell_size, (region->size - region->taken) / region->cell_size,
                            region->size / region->cell_size);
    if (region->taken == 0)
        return region->size ? "idle, kept for the next collection's copies" : "empty";
    return arena_format(arena, "%" PRIu64 " bytes", region->taken);
}

const char *region_detail(const HeapView *view, const Region *region)
{
    Arena *arena = view->snapshot.arena;
    if (strcmp(view->experiment->options.collector, "conservative") != 0)
        return region_content(arena, region);
    return arena_format(arena, "at address %" PRIu64 ", %s", placement_address(region->start),
                        region_content(arena, region));
}

bool map_is_summarised(const HeapView *view)
{
    return !view->lists_all && view->snapshot.pieces.count > MOST_PIECES;
}

uint32_t map_shown_regions(const HeapView *view)
{
    uint32_t count = view->snapshot.regions.count;
    return view->lists_all || count < MOST_REGIONS ? count : MOST_REGIONS;
}

const char *map_remark(const HeapView *view)
{
    Buffer text = {0};
    buffer_format(&text, "fragmentation: %u%%", snapshot_fragmentation(&view->snapshot));
    if (map_is_summarised(view))
        buffer_add_string(&text, "; the heap is large, so each region is summarised");
    if (map_shown_regions(view) < view->snapshot.regions.count)
        buffer_format(&text, "; only the first %d of %u regions are shown", MOST_REGIONS,
                      view->snapshot.regions.count);
    return buffer_finish(&text, view->snapshot.arena).bytes;
}
