// Mark-sweep (McCarthy, 1960): mark whatever the roots lead to, then walk over all objects and
// free the others. Marked objects whose children are still to be looked at wait on a stack of our
// own, because a long linked list would overflow that of C.
#include <stdlib.h>

#include "vm/heap/cells.h"
#include "vm/heap/collector.h"

enum { UNMARKED, MARKED };

typedef struct {
    Cells cells;
    ObjectStack waiting;
} MarkSweep;

static void mark(void *context, Object **reference)
{
    Heap *heap = context;
    MarkSweep *self = heap->state;
    Object *object = *reference;
    heap->work++;
    if (object->colour == UNMARKED) {
        object->colour = MARKED;
        object_stack_push(&self->waiting, object);
        heap_tell(heap, HEAP_GREY, object, 0);
    }
}

static void mark_descendants(Heap *heap)
{
    MarkSweep *self = heap->state;
    while (self->waiting.count > 0) {
        Object *object = object_stack_pop(&self->waiting);
        heap_scan(heap, object, (Visitor){mark, heap});
        heap_tell(heap, HEAP_BLACK, object, 0);
    }
}

static Object *survivor(Heap *heap, Object *object)
{
    (void)heap;
    return object->colour == MARKED ? object : NULL;
}

static void collect(Heap *heap, CollectReason reason)
{
    (void)reason;
    MarkSweep *self = heap->state;
    heap_phase(heap, "Roots: what variables and operands point to turns grey.");
    heap_visit_roots(heap, (Visitor){mark, heap});
    heap_phase(heap, "Mark: a grey object turns its white children grey, and itself black.");
    mark_descendants(heap);

    heap_clear_weaks(heap, survivor);
    heap_queue_finalizers(heap, survivor, (Visitor){mark, heap});
    mark_descendants(heap);
    heap_forget_dead_weaks(heap, survivor);

    heap_phase(heap, "Sweep: every object is visited, and those still white join a free list.");
    cells_sweep(&self->cells, heap);
    heap_allow_growth(heap);
    cells_trim(&self->cells, heap->threshold - heap->used);
}

static Object *allocate(Heap *heap, Tag tag, uint64_t size)
{
    MarkSweep *self = heap->state;
    return cells_allocate(&self->cells, heap, tag, size);
}

static Object *resize(Heap *heap, Object *storage, uint64_t size)
{
    MarkSweep *self = heap->state;
    return cells_resize(&self->cells, heap, storage, size);
}

static void start(Heap *heap)
{
    MarkSweep *self = memory_allocate(1, sizeof(MarkSweep));
    self->cells.shares_lists = true;
    heap->state = self;
}

static void walk(const Heap *heap, const HeapWalker *walker)
{
    cells_walk(&((const MarkSweep *)heap->state)->cells, walker);
}

static void end(Heap *heap)
{
    MarkSweep *self = heap->state;
    cells_free(&self->cells);
    free(self->waiting.items);
    free(self);
}

const Collector mark_sweep_collector = {.name = "mark-sweep",
                                        .start = start,
                                        .end = end,
                                        .allocate = allocate,
                                        .collect = collect,
                                        .walk = walk,
                                        .resize = resize};
