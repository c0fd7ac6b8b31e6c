// Copying collection (Cheney, 1970): copy what the roots lead to into the other semispace, and drop
// the old one whole. The copies are their own queue: those that the scan has not reached are grey,
// those behind it black. Garbage is never touched, so the cost follows the live bytes.
#include <stdlib.h>

#include "vm/heap/collectors/collectors.h"
#include "vm/heap/collectors/spaces.h"

static Object *survivor(Heap *heap, Object *object)
{
    const Semispaces *spaces = heap->state;
    return object->colour == spaces->to.colour ? object : object_forwarded(object);
}

// The forwarding pointer makes every reference to one object lead to one copy.
static void forward(void *context, Object **reference)
{
    Heap *heap = context;
    Semispaces *spaces = heap->state;
    Object *copy = survivor(heap, *reference);
    *reference = copy ? copy : space_move_in(&spaces->to, heap, *reference);
    heap->work++;
}

static void scan(Heap *heap, SpaceCursor *cursor)
{
    for (Object *copy; (copy = space_next(cursor));) {
        heap_scan(heap, copy, (Visitor){forward, heap});
        heap_tell(heap, HEAP_BLACK, copy, 0);
    }
}

static void collect(Heap *heap, CollectReason reason)
{
    (void)reason;
    Semispaces *spaces = heap->state;
    SpaceCursor cursor = {.space = &spaces->to};
    heap_phase(heap, "Roots: what they point to is copied, and leaves a forwarding pointer.");
    heap_visit_roots(heap, (Visitor){forward, heap});
    heap_phase(heap, "Scan: each copy's children are copied too, until the scan catches up.");
    scan(heap, &cursor);

    heap_clear_weaks(heap, survivor);
    heap_queue_finalizers(heap, survivor, (Visitor){forward, heap});
    scan(heap, &cursor);
    heap_forget_dead_weaks(heap, survivor);

    heap_phase(heap, "Flip: the old semispace is dropped, with all that was not copied.");
    semispaces_flip(spaces, heap);
    heap->live_objects = spaces->from.object_count;
    heap_allow_growth(heap);
}

static Object *allocate(Heap *heap, Tag tag, uint64_t size)
{
    Semispaces *spaces = heap->state;
    return space_allocate(&spaces->from, heap, tag, size);
}

static void walk(const Heap *heap, const HeapWalker *walker)
{
    semispaces_walk(heap->state, walker);
}

static void start(Heap *heap)
{
    Semispaces *spaces = memory_allocate(1, sizeof(Semispaces));
    *spaces = semispaces_named("semispace");
    heap->state = spaces;
}

static void end(Heap *heap)
{
    semispaces_free(heap->state);
    free(heap->state);
}

const Collector copying_collector = {
    .name = "copying",
    .start = start,
    .end = end,
    .allocate = allocate,
    .collect = collect,
    .walk = walk,
};
