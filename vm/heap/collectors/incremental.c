// Incremental tri-colour collection (Dijkstra and others, 1978): marking and sweeping are done in
// short slices, and the program runs in between. It could hide a white object behind a black one,
// which the marker never looks at again, so a write barrier turns any such child grey. The roots
// have no barrier; marking ends only when looking at them again finds nothing white.
#include <stdlib.h>

#include "vm/heap/collectors/collectors.h"
#include "vm/heap/collectors/slices.h"

// Black is one of three colours in turn, and the other two are white. So a new cycle turns every
// object white at no cost, even when the last one was given up half way.
enum { BLACKS = 3, GREY = BLACKS };

typedef struct {
    Cells cells;
    enum { RESTING, MARKING, SWEEPING } phase;
    uint8_t black;
    ObjectStack grey;
    CellCursor unswept;
    uint64_t allocated; // bytes, since the last slice
} Incremental;

static void shade(void *context, Object **reference)
{
    Heap *heap = context;
    Incremental *self = heap->state;
    Object *object = *reference;
    heap->work++;
    if (object->colour != self->black && object->colour != GREY) {
        object->colour = GREY;
        object_stack_push(&self->grey, object);
        heap_tell(heap, HEAP_GREY, object, 0);
    }
}

static void barrier(Heap *heap, Object *owner, Object *old_child, Object *new_child)
{
    (void)old_child;
    const Incremental *self = heap->state;
    if (self->phase == MARKING && new_child && owner->colour == self->black)
        shade(heap, &new_child);
}

// Works until `heap->work` reaches `end`.
static void mark_until(Heap *heap, uint64_t end)
{
    Incremental *self = heap->state;
    while (self->grey.count > 0 && heap->work < end) {
        Object *object = object_stack_pop(&self->grey);
        object->colour = self->black;
        heap_scan(heap, object, (Visitor){shade, heap});
        heap_tell(heap, HEAP_BLACK, object, 0);
        heap->work++;
    }
}

static void begin_cycle(Heap *heap)
{
    Incremental *self = heap->state;
    while (self->grey.count > 0)
        object_stack_pop(&self->grey)->colour = self->black;
    self->black = (self->black + 1) % BLACKS;
    self->phase = MARKING;
    heap_phase(heap,
               "A cycle begins: every object is white, and what the roots point to turns grey.");
    heap_visit_roots(heap, (Visitor){shade, heap});
}

static Object *survivor(Heap *heap, Object *object)
{
    const Incremental *self = heap->state;
    return object->colour == self->black ? object : NULL;
}

static void mark_slice(Heap *heap, uint64_t end)
{
    Incremental *self = heap->state;
    heap_phase(heap, "Mark: grey objects turn black until the slice is used up.");
    mark_until(heap, end);
    if (self->grey.count > 0)
        return;
    heap_phase(heap, "No grey is left, but the roots may have changed: they are looked at again.");
    heap_visit_roots(heap, (Visitor){shade, heap});
    mark_until(heap, end);
    if (self->grey.count > 0)
        return;

    heap_clear_weaks(heap, survivor);
    heap_queue_finalizers(heap, survivor, (Visitor){shade, heap});
    mark_until(heap, UINT64_MAX);
    heap_forget_dead_weaks(heap, survivor);
    self->phase = SWEEPING;
    self->unswept = cells_cursor(&self->cells);
    heap_count_pass(heap);
}

// A dead object may outlast its children by a few slices.
static bool is_condemned(const Heap *heap, const Object *object)
{
    const Incremental *self = heap->state;
    return self->phase == SWEEPING && object->colour != self->black;
}

// A full collection starts afresh, since what was marked earlier may have died meanwhile.
static void collect(Heap *heap, CollectReason reason)
{
    Incremental *self = heap->state;
    uint64_t pause = heap_portion(heap, SLICE_BYTES, 64);
    bool is_new_cycle = self->phase == RESTING || is_full_collection(reason);
    uint64_t owed = is_new_cycle && self->allocated > pause ? pause : self->allocated;
    uint64_t end = is_full_collection(reason) ? UINT64_MAX
                                              : heap->work + SMALLEST_SLICE + owed / BYTES_PER_UNIT;
    self->allocated = 0;

    if (is_new_cycle)
        begin_cycle(heap);
    if (self->phase == MARKING)
        mark_slice(heap, end);
    if (self->phase == SWEEPING && sweep_slice(heap, &self->cells, &self->unswept, end))
        self->phase = RESTING;

    if (is_full_collection(reason))
        cells_gather(&self->cells, heap);
    if (self->phase == RESTING)
        heap_allow_growth(heap);
    else
        suspend_cycle(heap, pause);
}

// A new object is black, so the cycle under way leaves it alone.
static Object *allocate(Heap *heap, Tag tag, uint64_t size)
{
    Incremental *self = heap->state;
    Object *object = cells_allocate(&self->cells, heap, tag, size);
    if (!object)
        return NULL;
    object->colour = self->black;
    object->is_watched = true;
    self->allocated += size;
    heap->live_objects++;
    if (self->phase != RESTING)
        heap_tell(heap, HEAP_BLACK, object, 0);
    return object;
}

static void walk(const Heap *heap, const HeapWalker *walker)
{
    cells_walk(&((const Incremental *)heap->state)->cells, walker);
}

static void start(Heap *heap)
{
    heap->state = memory_allocate(1, sizeof(Incremental));
}

static void end(Heap *heap)
{
    Incremental *self = heap->state;
    cells_free(&self->cells);
    free(self->grey.items);
    free(self);
}

const Collector incremental_collector = {
    .name = "incremental",
    .start = start,
    .end = end,
    .allocate = allocate,
    .collect = collect,
    .walk = walk,
    .barrier = barrier,
    .is_condemned = is_condemned,
};
