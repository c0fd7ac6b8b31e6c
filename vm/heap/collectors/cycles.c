// CPython's cycle detector needs no roots. Take away from each object's count the references that
// come from other objects, and what remains comes from outside the heap. An object with such a
// remainder is alive, and so is all that it reaches. The rest only keep each other alive.
#include <stdlib.h>

#include "vm/heap/collectors/collectors.h"
#include "vm/heap/collectors/refcount.h"

// Apart from the two colours that counting uses.
enum { RESCUED = 0, CANDIDATE = 2 };

// The header has room for one count, so the true ones wait here while the copies are worked on.
typedef struct {
    Heap *heap;
    ObjectStack candidates, waiting;
    uint32_t *true_counts;
} Detector;

static void copy_counts(Detector *detector)
{
    Counting *counting = detector->heap->state;
    CellCursor cursor = cells_cursor(&counting->endings.cells);
    for (Object *object; (object = cells_next(&cursor));)
        object_stack_push(&detector->candidates, object);
    detector->true_counts = memory_allocate(detector->candidates.count, sizeof(uint32_t));
    for (size_t i = 0; i < detector->candidates.count; i++) {
        Object *object = detector->candidates.items[i];
        detector->true_counts[i] = object->count;
        object->colour = CANDIDATE;
        heap_tell(detector->heap, HEAP_SUBTRACT, object, object->count);
    }
    detector->heap->work += detector->candidates.count;
}

static void subtract(void *context, Object **reference)
{
    Heap *heap = context;
    heap->work++;
    heap_tell(heap, HEAP_SUBTRACT, *reference, --(*reference)->count);
}

static void rescue(void *context, Object **reference)
{
    Detector *detector = context;
    detector->heap->work++;
    if ((*reference)->colour == CANDIDATE) {
        (*reference)->colour = RESCUED;
        object_stack_push(&detector->waiting, *reference);
        heap_tell(detector->heap, HEAP_GREY, *reference, 0);
    }
}

static void rescue_with_descendants(Detector *detector, Object *first)
{
    rescue(detector, &first);
    while (detector->waiting.count > 0) {
        Object *object = object_stack_pop(&detector->waiting);
        heap_scan(detector->heap, object, (Visitor){rescue, detector});
        heap_tell(detector->heap, HEAP_BLACK, object, 0);
    }
}

// Leaves only the garbage among the candidates, and puts the true counts back.
static void rescue_the_living(Detector *detector)
{
    ObjectStack *candidates = &detector->candidates;
    for (size_t i = 0; i < candidates->count; i++) {
        if (candidates->items[i]->count > 0)
            rescue_with_descendants(detector, candidates->items[i]);
    }
    size_t kept = 0;
    for (size_t i = 0; i < candidates->count; i++) {
        candidates->items[i]->count = detector->true_counts[i];
        if (candidates->items[i]->colour == CANDIDATE)
            candidates->items[kept++] = candidates->items[i];
    }
    candidates->count = kept;
}

static void keep_for_finalizers(Detector *detector)
{
    Heap *heap = detector->heap;
    Counting *counting = heap->state;
    size_t first = heap->finalizing.count;
    for (size_t i = 0; i < detector->candidates.count; i++) {
        Object *object = detector->candidates.items[i];
        endings_clear_weaks_to(&counting->endings, heap, object);
        if (object->age & NEEDS_FINALIZER)
            endings_queue_finalizer(heap, object);
    }
    for (size_t i = first; i < heap->finalizing.count; i++)
        rescue_with_descendants(detector, heap->finalizing.items[i]);
    count_queued_finalizers(heap, first);
}

static void count_down_if_living(void *heap, Object **reference)
{
    if ((*reference)->colour != CANDIDATE)
        count_down(heap, reference);
}

// All let go of their children before the first is freed, since they point to each other.
static void free_garbage(const Detector *detector)
{
    Heap *heap = detector->heap;
    Counting *counting = heap->state;
    const ObjectStack *garbage = &detector->candidates;
    for (size_t i = 0; i < garbage->count; i++) {
        if (garbage->items[i]->colour == CANDIDATE)
            heap_scan(heap, garbage->items[i], (Visitor){count_down_if_living, heap});
    }
    for (size_t i = 0; i < garbage->count; i++) {
        if (garbage->items[i]->colour == CANDIDATE)
            endings_release(&counting->endings, heap, garbage->items[i]);
    }
}

void detect_cycles(Heap *heap)
{
    Detector detector = {.heap = heap};
    heap_phase(heap, "Copy: every object gets a copy of its count.");
    copy_counts(&detector);
    heap_count_pass(heap);
    heap_phase(heap, "Subtract: each reference from another object is taken off the copy.");
    for (size_t i = 0; i < detector.candidates.count; i++)
        heap_scan(heap, detector.candidates.items[i], (Visitor){subtract, heap});
    heap_phase(heap,
               "Rescue: a copy above 0 means a reference from outside; all it reaches lives.");
    rescue_the_living(&detector);
    keep_for_finalizers(&detector);
    heap_phase(heap, "The rest only kept each other alive, and are freed.");
    free_garbage(&detector);
    free(detector.candidates.items);
    free(detector.waiting.items);
    free(detector.true_counts);
}
