// Generational collection (Ungar, 1984). Most objects die young, so a minor collection copies only
// the nursery, and promotes what has survived twice into the old generation. A major collection
// also marks and sweeps the old one.
//
// A minor collection must find the young objects that only old ones point to, without looking at
// all the old ones. So a write barrier puts each old object that gains a young child into the
// remembered set, whose members count as roots.
#include <stdlib.h>

#include "vm/heap/cells.h"
#include "vm/heap/collectors/collectors.h"
#include "vm/heap/collectors/spaces.h"

enum { UNMARKED, MARKED };
enum { PROMOTION_AGE = 2, NURSERY_BYTES = 256 * 1024, MINORS_PER_STRESSED_MAJOR = 8 };

typedef struct {
    Semispaces nursery;
    Cells old;
    uint64_t old_count;
    uint64_t major_threshold;
    // An old object is either watched by the barrier or in this set, so it joins only once.
    ObjectStack remembered;

    // During a collection:
    bool is_major;
    ObjectStack waiting; // old objects whose children are still to be looked at
    bool met_young;      // among the children of the object that is being scanned
} Generations;

static bool is_young(const Object *object)
{
    return object->colour > MARKED;
}

static void remember(Heap *heap, Object *old)
{
    Generations *self = heap->state;
    old->is_watched = false;
    object_stack_push(&self->remembered, old);
    heap_tell(heap, HEAP_REMEMBER, old, 0);
}

static void barrier(Heap *heap, Object *owner, Object *old_child, Object *new_child)
{
    (void)old_child;
    if (owner->is_watched && new_child && is_young(new_child))
        remember(heap, owner);
}

static Object *survivor(Heap *heap, Object *object)
{
    const Generations *self = heap->state;
    if (is_young(object))
        return object->colour == self->nursery.to.colour ? object : object_forwarded(object);
    return !self->is_major || object->colour == MARKED ? object : NULL;
}

static Object *promote(Heap *heap, Object *young)
{
    Generations *self = heap->state;
    uint64_t size = object_size(young);
    Object *old = cells_take(&self->old, heap, size);
    object_move(heap, young, old, size);
    old->colour = self->is_major ? MARKED : UNMARKED;
    self->old_count++;
    object_stack_push(&self->waiting, old);
    if (heap->listener)
        heap_tell_listener(heap,
                           (HeapEvent){HEAP_PROMOTE, old, size, NULL, cells_placement(old, size)});
    return old;
}

// For an object that this collection meets for the first time.
static Object *keep(Heap *heap, Object *object)
{
    Generations *self = heap->state;
    if (is_young(object))
        return ++object->age < PROMOTION_AGE ? space_move_in(&self->nursery.to, heap, object)
                                             : promote(heap, object);
    object->colour = MARKED;
    object_stack_push(&self->waiting, object);
    heap_tell(heap, HEAP_GREY, object, 0);
    return object;
}

static void reach(void *context, Object **reference)
{
    Heap *heap = context;
    Generations *self = heap->state;
    Object *kept = survivor(heap, *reference);
    *reference = kept ? kept : keep(heap, *reference);
    self->met_young |= is_young(*reference);
    heap->work++;
}

// An old object that still has a young child afterwards goes back into the remembered set.
static void scan(Heap *heap, SpaceCursor *copies)
{
    Generations *self = heap->state;
    for (;;) {
        Object *object =
            self->waiting.count > 0 ? object_stack_pop(&self->waiting) : space_next(copies);
        if (!object)
            return;
        self->met_young = false;
        heap_scan(heap, object, (Visitor){reach, heap});
        heap_tell(heap, HEAP_BLACK, object, 0);
        object->is_watched = !is_young(object);
        if (object->is_watched && self->met_young)
            remember(heap, object);
    }
}

static void reach_roots(Heap *heap)
{
    Generations *self = heap->state;
    heap_phase(heap,
               self->is_major
                   ? "Major collection: young objects are copied, and old ones marked."
                   : "Minor collection: only the nursery, from the roots and the remembered set.");
    while (self->remembered.count > 0) {
        Object *old = object_stack_pop(&self->remembered);
        if (!self->is_major) {
            heap_tell(heap, HEAP_ROOT, old, 0);
            object_stack_push(&self->waiting, old);
        }
    }
    heap_visit_roots(heap, (Visitor){reach, heap});
}

static void sweep_old(Heap *heap)
{
    Generations *self = heap->state;
    heap_phase(heap, "Sweep: old objects that are still white join a free list.");
    cells_sweep(&self->old, heap);
    self->old_count = heap->live_objects;
    heap_allow_growth(heap);
    self->major_threshold = heap->threshold;
    cells_trim(&self->old, heap->threshold - heap->used);
}

// Each minor collection looks at all roots, so the nursery grows with the rest of the heap.
static void open_nursery(Heap *heap)
{
    heap->threshold = heap->used + heap_portion(heap, NURSERY_BYTES, 8) + heap->used / 8;
}

static void collect(Heap *heap, CollectReason reason)
{
    Generations *self = heap->state;
    self->is_major =
        is_full_collection(reason) ||
        heap->used - self->nursery.from.size > self->major_threshold ||
        (reason == COLLECT_STRESS && heap->collections % MINORS_PER_STRESSED_MAJOR == 0);
    SpaceCursor copies = {.space = &self->nursery.to};
    reach_roots(heap);
    heap_phase(heap, "Scan: a survivor is copied, and on its second survival promoted.");
    scan(heap, &copies);

    heap_clear_weaks(heap, survivor);
    heap_queue_finalizers(heap, survivor, (Visitor){reach, heap});
    scan(heap, &copies);
    heap_forget_dead_weaks(heap, survivor);

    heap_phase(heap, "The old nursery is dropped, with all that died young.");
    semispaces_flip(&self->nursery, heap);
    if (self->is_major)
        sweep_old(heap);
    heap->live_objects = self->old_count + self->nursery.from.object_count;
    open_nursery(heap);
}

static Object *allocate(Heap *heap, Tag tag, uint64_t size)
{
    Generations *self = heap->state;
    return space_allocate(&self->nursery.from, heap, tag, size);
}

static void walk(const Heap *heap, const HeapWalker *walker)
{
    const Generations *self = heap->state;
    semispaces_walk(&self->nursery, walker);
    cells_walk(&self->old, walker);
}

static void start(Heap *heap)
{
    Generations *self = memory_allocate(1, sizeof(Generations));
    self->nursery = semispaces_named("nursery");
    self->major_threshold = heap->threshold;
    heap->state = self;
    open_nursery(heap);
}

static void end(Heap *heap)
{
    Generations *self = heap->state;
    semispaces_free(&self->nursery);
    cells_free(&self->old);
    free(self->remembered.items);
    free(self->waiting.items);
    free(self);
}

const Collector generational_collector = {
    .name = "generational",
    .start = start,
    .end = end,
    .allocate = allocate,
    .collect = collect,
    .walk = walk,
    .barrier = barrier,
};
