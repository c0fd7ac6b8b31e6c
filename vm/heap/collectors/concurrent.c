// Concurrent marking with a snapshot at the beginning (Yuasa, 1990): a second thread marks while
// the program runs. Whatever was reachable when the cycle began survives it, and so does whatever
// is made during it. A cycle begins and ends at fixed amounts of allocation, however fast the
// marker is, so every run frees the same objects at the same steps. The program then sweeps in
// slices.
#include <stdlib.h>

#include "vm/heap/collectors/collectors.h"
#include "vm/heap/collectors/marker.h"
#include "vm/heap/collectors/slices.h"
#include "vm/machine.h"

enum {
    MARKING_SHARE = 3,           // marking ends when the heap has grown by a third
    WORTH_A_THREAD = 256 * 1024, // a smaller heap is marked before a thread has started
};

typedef struct {
    Cells cells;
    enum { RESTING, MARKING, SWEEPING } phase;
    CellCursor unswept;
    uint64_t allocated, paid_for, marking_ends; // bytes, since the cycle began
    Marker marker;
} Concurrent;

// The write barrier keeps the snapshot: the children that the owner had are marked before it loses
// any. Unlike the incremental one, it cares nothing for the new child.
static void barrier(Heap *heap, Object *owner, Object *old_child, Object *new_child)
{
    (void)old_child, (void)new_child;
    Concurrent *self = heap->state;
    if (self->phase != MARKING || marker_is_black(&self->marker, owner))
        return;
    heap_phase(heap, "The write barrier: an object is scanned before the program changes it.");
    marker_blacken(&self->marker, owner);
}

// A weak reference is the one way to an object that is not in the snapshot.
static void weak_barrier(Heap *heap, Object *target)
{
    Concurrent *self = heap->state;
    if (self->phase != MARKING)
        return;
    if (heap->listener && !marker_is_black(&self->marker, target))
        heap_phase(heap, "The read barrier: what a weak reference gives out must survive.");
    marker_shade(&self->marker, &target);
}

// An observer reads the heap and hears every action in order, so under one the two take turns.
static void begin_cycle(Heap *heap, bool is_full)
{
    Concurrent *self = heap->state;
    self->phase = MARKING;
    self->allocated = self->paid_for = 0;
    self->marking_ends = is_full ? 0 : heap->used / MARKING_SHARE;
    heap_phase(heap, "A cycle begins: whatever the roots lead to at this moment will survive it.");
    marker_begin(&self->marker, !is_full && !heap->vm->is_observed && heap->used >= WORTH_A_THREAD);
}

static Object *survivor(Heap *heap, Object *object)
{
    const Concurrent *self = heap->state;
    return marker_is_black(&self->marker, object) ? object : NULL;
}

// The roots need no second look, since all that they can hold was in the snapshot or is new.
static void end_marking(Heap *heap)
{
    Concurrent *self = heap->state;
    heap_phase(heap, "Mark: the time is up, and the program waits until no grey is left.");
    marker_finish(&self->marker);

    heap_clear_weaks(heap, survivor);
    heap_queue_finalizers(heap, survivor, (Visitor){marker_shade, &self->marker});
    marker_finish(&self->marker);
    heap_forget_dead_weaks(heap, survivor);
    self->phase = SWEEPING;
    self->unswept = cells_cursor(&self->cells);
    heap_count_pass(heap);
}

static bool is_condemned(const Heap *heap, const Object *object)
{
    const Concurrent *self = heap->state;
    return self->phase == SWEEPING && !marker_is_black(&self->marker, object);
}

// The heap may grow to twice what is left of the snapshot. What was made during the cycle is mostly
// garbage, and if that counted too, each cycle would let the heap grow further than the last.
static void rest(Heap *heap)
{
    Concurrent *self = heap->state;
    self->phase = RESTING;
    heap->used -= self->allocated;
    heap_allow_growth(heap);
    heap->used += self->allocated;
}

static void collect(Heap *heap, CollectReason reason)
{
    Concurrent *self = heap->state;
    bool is_full = is_full_collection(reason);
    if (is_full && self->phase == MARKING)
        marker_finish(&self->marker); // in vain: a full collection needs a snapshot of now
    if (is_full || self->phase == RESTING)
        begin_cycle(heap, is_full);

    uint64_t work = SMALLEST_SLICE + (self->allocated - self->paid_for) / BYTES_PER_UNIT;
    self->paid_for = self->allocated;
    if (self->phase == MARKING && self->allocated >= self->marking_ends) {
        end_marking(heap);
    } else if (self->phase == MARKING && self->allocated > 0) {
        heap_phase(heap, "Mark: the marker takes a turn, for what a second thread does meanwhile.");
        marker_take_turn(&self->marker, work);
    }
    if (self->phase == SWEEPING &&
        sweep_slice(heap, &self->cells, &self->unswept, is_full ? UINT64_MAX : heap->work + work))
        rest(heap);

    if (is_full)
        cells_gather(&self->cells, heap);
    if (self->phase != RESTING)
        suspend_cycle(heap, heap_portion(heap, SLICE_BYTES, 64));
}

// A new object is black: it is not in the snapshot, so the marker never meets it.
static Object *allocate(Heap *heap, Tag tag, uint64_t size)
{
    Concurrent *self = heap->state;
    Object *object = cells_allocate(&self->cells, heap, tag, size);
    if (!object)
        return NULL;
    marker_adopt(&self->marker, object);
    object->is_watched = true;
    heap->live_objects++;
    self->allocated += size;
    if (self->phase != RESTING)
        heap_tell(heap, HEAP_BLACK, object, 0);
    return object;
}

static void walk(const Heap *heap, const HeapWalker *walker)
{
    cells_walk(&((const Concurrent *)heap->state)->cells, walker);
}

static void start(Heap *heap)
{
    Concurrent *self = memory_allocate(1, sizeof(Concurrent));
    marker_init(&self->marker, heap);
    heap->state = self;
}

static void end(Heap *heap)
{
    Concurrent *self = heap->state;
    marker_free(&self->marker);
    cells_free(&self->cells);
    free(self);
}

const Collector concurrent_collector = {
    .name = "concurrent",
    .start = start,
    .end = end,
    .allocate = allocate,
    .collect = collect,
    .walk = walk,
    .barrier = barrier,
    .weak_barrier = weak_barrier,
    .is_condemned = is_condemned,
};
