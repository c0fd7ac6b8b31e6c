// Manual management: only free() ends a list, map or instance, and one that is never freed leaks.
// free() gives up the contents at once, but leaves a tombstone that remembers where the object was
// made and freed, so that a dangling reference is an error and not undefined.
//
// The language cannot free a string, a closure or a tombstone. Those are swept once neither a root
// nor an unfreed object leads to them. No collection ever finds an instance dead, so no finalizer
// runs.
#include "vm/heap/collectors/manual.h"

#include <stdlib.h>

#include "vm/heap/collectors/collectors.h"
#include "vm/machine.h"

enum { UNMARKED, MARKED };

typedef struct {
    Endings endings;
    ObjectStack waiting;
    uint64_t tombstone_count;
} Manual;

bool awaits_free(const Object *object)
{
    return (object->tag == TAG_LIST || object->tag == TAG_MAP || object->tag == TAG_INSTANCE) &&
           !object_is_freed(object);
}

// Gives the storage that the object had, or NULL.
static Object *hollow_out(Object *object)
{
    Object *storage = NULL;
    if (object->tag == TAG_LIST) {
        storage = (Object *)((List *)object)->items;
        *(List *)object = (List){.header = *object};
    } else if (object->tag == TAG_MAP) {
        storage = (Object *)((Map *)object)->table;
        *(Map *)object = (Map){.header = *object};
    } else {
        Instance *instance = (Instance *)object;
        for (uint32_t i = 0; i < instance->layout->field_count; i++)
            instance->fields[i] = NIL_VALUE;
    }
    return storage;
}

// A tombstone does not count as used memory. It still brings the next sweep nearer, or tombstones
// would pile up without limit.
static bool free_object(Heap *heap, Object *object)
{
    Manual *self = heap->state;
    uint64_t size = object_size(object);
    heap_phase(heap, "free() ends the object; references to it now dangle.");
    endings_catch_up(&self->endings, heap);
    endings_clear_weaks_to(&self->endings, heap, object);
    heap_tell(heap, HEAP_FREE, object, size);
    heap->peak = heap_peak(heap);
    heap->used -= size;
    heap->threshold -= 2 * size < heap->threshold ? 2 * size : heap->threshold;
    heap->live_objects--;
    heap->work++;

    Object *storage = hollow_out(object);
    if (storage)
        cells_release(&self->endings.cells, heap, storage);
    object->age |= IS_FREED;
    object->count = heap->site;
    self->tombstone_count++;
    return true;
}

static void mark(void *context, Object **reference)
{
    Heap *heap = context;
    Manual *self = heap->state;
    heap->work++;
    if ((*reference)->colour == UNMARKED) {
        (*reference)->colour = MARKED;
        object_stack_push(&self->waiting, *reference);
    }
}

static void collect(Heap *heap, CollectReason reason)
{
    Manual *self = heap->state;
    Cells *cells = &self->endings.cells;
    endings_catch_up(&self->endings, heap);
    heap_phase(heap, "Only what free() cannot take is swept: strings, closures, old storage.");
    heap_visit_roots(heap, (Visitor){mark, heap});
    Object *object;
    heap_count_pass(heap);
    for (CellCursor cursor = cells_cursor(cells); (object = cells_next(&cursor));) {
        if (awaits_free(object))
            mark(heap, &object);
    }
    while (self->waiting.count > 0)
        heap_scan(heap, object_stack_pop(&self->waiting), (Visitor){mark, heap});

    heap_count_pass(heap);
    for (CellCursor cursor = cells_cursor(cells); (object = cells_next(&cursor));) {
        if (object->colour == MARKED) {
            object->colour = UNMARKED;
            continue;
        }
        self->tombstone_count -= object_is_freed(object);
        endings_release(&self->endings, heap, object);
    }
    if (reason != COLLECT_STRESS)
        cells_gather(cells, heap);
    heap_allow_growth(heap);
}

static bool before_instruction(Heap *heap, const Instruction *instruction)
{
    const Manual *self = heap->state;
    return self->tombstone_count == 0 || check_for_dangling_use(heap, instruction);
}

// Persistent objects are meant to outlive the run, so they are marked as no leaks.
static void report(Heap *heap, Diagnostics *diagnostics)
{
    Manual *self = heap->state;
    uint64_t work = heap->work;
    visit_values(&heap->vm->persistent, 1, (Visitor){mark, heap});
    while (self->waiting.count > 0)
        object_visit_children(object_stack_pop(&self->waiting), (Visitor){mark, heap});
    heap->work = work;
    report_leaks(&self->endings.cells, heap, diagnostics);
}

static Object *allocate(Heap *heap, Tag tag, uint64_t size)
{
    Manual *self = heap->state;
    Object *object = endings_allocate(&self->endings, heap, tag, size);
    if (object)
        object->is_watched = false;
    return object;
}

static void start(Heap *heap)
{
    heap->state = memory_allocate(1, sizeof(Manual));
}

static void end(Heap *heap)
{
    Manual *self = heap->state;
    endings_free(&self->endings);
    free(self->waiting.items);
    free(self);
}

const Collector manual_collector = {
    .name = "manual",
    .start = start,
    .end = end,
    .allocate = allocate,
    .collect = collect,
    .walk = endings_walk,
    .may_miss_garbage = true,
    .free = free_object,
    .before_instruction = before_instruction,
    .report = report,
};
