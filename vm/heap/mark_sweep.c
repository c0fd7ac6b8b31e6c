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
    MarkSweep *self = context;
    Object *object = *reference;
    if (object->colour == UNMARKED) {
        object->colour = MARKED;
        object_stack_push(&self->waiting, object);
    }
}

static void mark_descendants(MarkSweep *self)
{
    while (self->waiting.count > 0)
        object_visit_children(self->waiting.items[--self->waiting.count], (Visitor){mark, self});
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
    heap_visit_roots(heap, (Visitor){mark, self});
    mark_descendants(self);

    heap_clear_weaks(heap, survivor);
    heap_queue_finalizers(heap, survivor, (Visitor){mark, self});
    mark_descendants(self);
    heap_forget_dead_weaks(heap, survivor);

    cells_sweep(&self->cells, heap);
    heap_allow_growth(heap);
    cells_trim(&self->cells, heap->threshold - heap->used);
}

static Object *allocate(Heap *heap, Tag tag, uint64_t size)
{
    MarkSweep *self = heap->state;
    return cells_allocate(&self->cells, heap, tag, size);
}

static void start(Heap *heap)
{
    heap->state = memory_allocate(1, sizeof(MarkSweep));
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
                                        .resize = cells_resize};
