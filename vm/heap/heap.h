// The heap as the rest of the VM sees it: reserve, allocate, store, and collect between
// instructions. Which collector does the work is hidden behind vm/heap/collector.h.
//
// Allocating never collects. When there is no room it fails, and the instruction gives up without
// having changed anything. The interpreter then calls heap_make_room() and tries it again. So an
// instruction that makes several objects reserves their total size first.
#pragma once

#include "base/arena.h"
#include "vm/heap/events.h"
#include "vm/work.h"

// A block of memory that is ready to become an object.
typedef struct FreeCell {
    Object header;
    struct FreeCell *next;
} FreeCell;

enum { LARGEST_CELL = 512, SIZE_CLASSES = LARGEST_CELL / OBJECT_ALIGNMENT + 1 };

// Lengths and offsets inside an object are 32 bits wide.
#define LARGEST_OBJECT ((uint64_t)1 << 31)

typedef struct {
    Object **items;
    size_t count, capacity;
} ObjectStack;

struct Heap {
    // In bytes, by object_size(), with the VM's stacks. A collection is due when `used` would pass
    // `threshold`, which is never above `limit`.
    uint64_t used, threshold, limit;
    uint32_t serial; // of the newest object
    uint32_t site;   // for new objects; the observed loop keeps it up to date
    // By size / OBJECT_ALIGNMENT. A collector that leaves them empty sees every allocation.
    FreeCell *free_cells[SIZE_CLASSES];

    const Collector *collector;
    void *state; // the collector's own
    Vm *vm;
    const HeapListener *listener;             // or NULL
    void (*check)(Heap *heap, bool is_exact); // or NULL

    uint64_t wanted;   // what the reservation that failed asked for
    bool is_exhausted; // the machine has no more memory, although the limit is not reached
    bool is_stressed;
    uint64_t stress_pause; // reservations until --gc-stress collects again

    ObjectStack weaks;       // the weak references that still have a target in the heap
    ObjectStack finalizable; // instances whose finalizer is still to be queued, oldest first
    ObjectStack finalizing;  // queued finalizers, the next one on top; these are roots

    uint64_t collections, peak, work;
    // `work` counts what textbooks count. Looking at numbers and at empty cells takes time too, and
    // a step limit must know of it. Both sums only grow, and `charged` follows their total.
    uint64_t overhead, charged;
    // For reports only: what a concurrent marker has done, which is charged as overhead, and the
    // part of that for which the program did not wait.
    uint64_t marking_work, work_aside;
    uint64_t paged; // bytes of the pages that hold cells, or did at the last sweep
    bool has_checked_constants;
    uint64_t live_objects;   // after the last collection; some collectors keep it up to date
    uint64_t checks_to_skip; // see heap_check()
};

void heap_start(Heap *heap, Vm *vm, const Collector *collector, const RunOptions *options);
void heap_end(Heap *heap);

// Collects so that `wanted` bytes can be reserved. False if even a full collection does not help.
bool heap_make_room(Heap *heap);

// The built-ins gc() and free(). The second is false if it ended the run with fail().
void heap_collect_all(Heap *heap);
bool heap_free(Heap *heap, Object *object);

// What there is to say once the program has finished: under `manual`, its leaks.
void heap_report(Heap *heap, Diagnostics *diagnostics);

// Memory of the VM's stacks comes and goes. More must have been reserved.
void heap_count_stacks(Heap *heap, uint64_t old_size, uint64_t new_size);
uint64_t heap_peak(const Heap *heap);

// For a new weak reference, and a new instance with a `finalize` method.
void heap_track_weak(Heap *heap, Weak *weak);
void heap_track_finalizable(Heap *heap, Instance *instance);

// The object is a root from now until the run ends.
void heap_pin(Heap *heap, Object *object);

// What `get()` gives.
Value heap_read_weak(Heap *heap, const Weak *weak);

// The slow halves of the functions below.
bool heap_reserve_slowly(Heap *heap, uint64_t size);
Object *heap_allocate_slowly(Heap *heap, Tag tag, uint64_t size);
void heap_barrier(Heap *heap, Object *owner, Object *old_child, Object *new_child);
void heap_barrier_for_children(Heap *heap, Object *owner, bool gained);

ALWAYS_INLINE bool heap_reserve(Heap *heap, uint64_t size)
{
    return LIKELY(heap->used + size <= heap->threshold) || heap_reserve_slowly(heap, size);
}

ALWAYS_INLINE void heap_write_header(Heap *heap, Object *object, Tag tag, uint64_t size)
{
    *object = (Object){.tag = (uint8_t)tag, .serial = ++heap->serial, .site = heap->site};
    heap->used += size;
}

// An object of which only the header is set, or NULL. Fill it in, then call heap_filled().
ALWAYS_INLINE void *heap_allocate(Heap *heap, Tag tag, uint64_t size)
{
    if (!heap_reserve(heap, size))
        return NULL;
    FreeCell *cell = size <= LARGEST_CELL ? heap->free_cells[size / OBJECT_ALIGNMENT] : NULL;
    if (UNLIKELY(!cell))
        return heap_allocate_slowly(heap, tag, size);
    heap->free_cells[size / OBJECT_ALIGNMENT] = cell->next;
    heap_write_header(heap, &cell->header, tag, size);
    return cell;
}

// Larger storage that starts with the same contents, or NULL. The barrier is told that the owner
// exchanges the two, and the caller must do so at once. `storage` may be NULL.
void *heap_grow_storage(Heap *heap, Object *owner, Object *storage, Tag tag, uint64_t size);

// Tells the collector that `owner` is about to hold `value` in place of `old`.
ALWAYS_INLINE void heap_note_store(Heap *heap, Object *owner, Value old, Value value)
{
    if (UNLIKELY(owner->is_watched))
        heap_barrier(heap, owner, value_heap_object(old), value_heap_object(value));
}

// Every store into an object is this one, or is announced by the function above or those below.
ALWAYS_INLINE void heap_store(Heap *heap, Object *owner, Value *place, Value value)
{
    if (UNLIKELY(owner->is_watched))
        heap_barrier(heap, owner, value_heap_object(*place), value_heap_object(value));
    value_write(place, value);
}

// The object has just got all its children: it is new, or a generator that has paused.
ALWAYS_INLINE void heap_filled(Heap *heap, Object *object)
{
    if (UNLIKELY(object->is_watched))
        heap_barrier_for_children(heap, object, true);
}

// The object is about to lose all its children: a generator resumes.
ALWAYS_INLINE void heap_emptying(Heap *heap, Object *object)
{
    if (UNLIKELY(object->is_watched))
        heap_barrier_for_children(heap, object, false);
}
