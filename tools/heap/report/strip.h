// A region of memory as a strip: its pieces with the holes between them, or, where those are too
// many, slices of equal size that each show what fills most of them.
#pragma once

#include "tools/heap/report/common.h"

// What lies in a stretch or a slice: a Fate, or this.
enum { FILLING_NOTHING = FATE_COUNT, FILLING_COUNT };

typedef struct {
    uint64_t offset, size;
    const Piece *piece; // NULL for free memory
} Stretch;

typedef VECTOR(Stretch) Stretches;

Stretches region_stretches(const Snapshot *snapshot, const Region *region);

// Cuts the first `length` bytes into `count` slices, and gives the filling of each.
uint8_t *region_slices(const Snapshot *snapshot, const Region *region, uint64_t length,
                       uint32_t count);

const char *region_name(Arena *arena, const Region *region);

// `cells of 32 bytes, 500 of 511 on the free list`
const char *region_detail(const HeapView *view, const Region *region);

bool map_is_summarised(const HeapView *view);
uint32_t map_shown_regions(const HeapView *view);

// One line about holes and about what the map leaves out.
const char *map_remark(const HeapView *view);
