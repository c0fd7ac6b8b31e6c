// Reference counting (Collins, 1960): each object counts the references to it, and dies when the
// last one goes, which lowers the counts of its children in turn. Objects in a cycle keep each
// other's counts above 0 for ever.
//
// The counting is deferred (Deutsch and Bobrow, 1976). The barrier counts references in the heap as
// they come and go, but those in frames and globals change with almost every instruction. They are
// counted only once a step, and only then does a count of 0 mean that the object is dead.
#include "vm/heap/collectors/refcount.h"

#include <stdlib.h>

#include "vm/heap/collectors/collectors.h"
#include "vm/machine.h"

enum { PLAIN, SUSPECT };

static void suspect(Heap *heap, Object *object)
{
    Counting *self = heap->state;
    if (object->count == 0 && object->colour != SUSPECT) {
        object->colour = SUSPECT;
        object_stack_push(&self->suspects, object);
    }
}

static void change_count(Heap *heap, Object *object, int change)
{
    object->count += (uint32_t)change;
    heap->work++;
    heap_tell(heap, HEAP_COUNT, object, object->count);
    suspect(heap, object);
}

void count_down(void *heap, Object **reference)
{
    change_count(heap, *reference, -1);
}

static void barrier(Heap *heap, Object *owner, Object *old_child, Object *new_child)
{
    (void)owner;
    if (new_child)
        change_count(heap, new_child, +1);
    if (old_child)
        change_count(heap, old_child, -1);
}

static void pin(Heap *heap, Object *object)
{
    change_count(heap, object, +1);
}

static void add_to_scratch(void *self, Object **reference)
{
    object_stack_push(&((Counting *)self)->scratch, *reference);
}

// Replaces the references in `counted` from `first` on by those in `scratch`. Most are the same as
// a step ago, and those at both ends are skipped.
static void recount(Heap *heap, ObjectStack *counted, size_t first)
{
    ObjectStack *now = &((Counting *)heap->state)->scratch;
    size_t same = 0, old_end = counted->count, new_end = now->count;
    while (first + same < old_end && same < new_end &&
           counted->items[first + same] == now->items[same])
        same++;
    while (first + same < old_end && same < new_end &&
           counted->items[old_end - 1] == now->items[new_end - 1])
        old_end--, new_end--;
    for (size_t i = same; i < new_end; i++)
        change_count(heap, now->items[i], +1);
    for (size_t i = first + same; i < old_end; i++)
        change_count(heap, counted->items[i], -1);

    counted->count = first + same;
    for (size_t i = same; i < now->count; i++)
        object_stack_push(counted, now->items[i]);
    now->count = 0;
}

static void recount_globals(Heap *heap)
{
    Counting *self = heap->state;
    while (self->stored_globals.count > 0) {
        uint32_t index = VECTOR_POP(&self->stored_globals);
        Object *now = value_heap_object(heap->vm->stack[index]);
        if (now != self->from_globals[index])
            barrier(heap, NULL, self->from_globals[index], now);
        self->from_globals[index] = now;
    }
}

// Frames below the lowest one that has run are as they were.
static void recount_roots(Heap *heap)
{
    Counting *self = heap->state;
    Visitor gather = {add_to_scratch, self};
    recount_globals(heap);

    uint32_t first = self->frame_starts.items[self->lowest_frame], count = vm_frame_count(heap->vm);
    self->frame_starts.count = self->lowest_frame;
    for (uint32_t frame = self->lowest_frame; frame < count; frame++) {
        VECTOR_PUSH(&self->arena, &self->frame_starts, first + (uint32_t)self->scratch.count);
        vm_visit_frame(heap->vm, frame, gather);
    }
    uint32_t values = heap->vm->frame->routine->slot_count;
    heap->overhead += work_beyond_a_step(self->scratch.count + values / VALUES_PER_WORK);
    recount(heap, &self->from_frames, first);
    self->lowest_frame = count - 1;

    while (self->from_queue.count > heap->finalizing.count)
        change_count(heap, object_stack_pop(&self->from_queue), -1);
}

void count_queued_finalizers(Heap *heap, size_t first)
{
    Counting *self = heap->state;
    endings_sort_queue(heap, first);
    for (size_t i = first; i < heap->finalizing.count; i++) {
        object_stack_push(&self->from_queue, heap->finalizing.items[i]);
        change_count(heap, heap->finalizing.items[i], +1);
    }
}

// The dying object's children become suspects on the same stack, so a long list needs no recursion.
static bool end_the_uncounted(Heap *heap)
{
    Counting *self = heap->state;
    size_t first_queued = heap->finalizing.count;
    bool has_deaths = false;
    while (self->suspects.count > 0) {
        Object *object = object_stack_pop(&self->suspects);
        object->colour = PLAIN;
        if (object->count > 0)
            continue;
        if (!has_deaths)
            heap_phase(heap, "A count is 0: the object dies, and its children's counts go down.");
        has_deaths = true;
        endings_clear_weaks_to(&self->endings, heap, object);
        if (object->age & NEEDS_FINALIZER) {
            endings_queue_finalizer(heap, object);
        } else {
            heap_scan(heap, object, (Visitor){count_down, heap});
            endings_release(&self->endings, heap, object);
        }
    }
    count_queued_finalizers(heap, first_queued);
    return has_deaths;
}

static bool reconcile(Heap *heap)
{
    Counting *self = heap->state;
    endings_catch_up(&self->endings, heap);
    recount_roots(heap);
    return end_the_uncounted(heap);
}

static bool before_instruction(Heap *heap, const Instruction *instruction)
{
    Counting *self = heap->state;
    uint32_t frame = vm_frame_count(heap->vm) - 1;
    self->lowest_frame = frame < self->lowest_frame ? frame : self->lowest_frame;
    if (instruction->starts_step && reconcile(heap))
        heap_check(heap, false);
    uint32_t global = vm_global_stored_by(heap->vm, instruction);
    if (global != NO_INDEX)
        VECTOR_PUSH(&self->arena, &self->stored_globals, global);
    return !heap->vm->has_ended;
}

static void collect(Heap *heap, CollectReason reason)
{
    Counting *self = heap->state;
    reconcile(heap);
    if (heap->collector == &refcount_cycles_collector) {
        detect_cycles(heap);
        end_the_uncounted(heap);
    }
    if (reason != COLLECT_STRESS)
        cells_gather(&self->endings.cells, heap);
    heap_allow_growth(heap);
}

static Object *allocate(Heap *heap, Tag tag, uint64_t size)
{
    Counting *self = heap->state;
    Object *object = endings_allocate(&self->endings, heap, tag, size);
    if (object)
        suspect(heap, object);
    return object;
}

static void start(Heap *heap)
{
    Counting *self = memory_allocate(1, sizeof(Counting));
    heap->state = self;
    self->from_globals =
        ARENA_ARRAY(&self->arena, Object *, heap->vm->program.bytecode->globals.count);
    VECTOR_PUSH(&self->arena, &self->frame_starts, 0);
}

static void end(Heap *heap)
{
    Counting *self = heap->state;
    ObjectStack stacks[] = {self->suspects, self->from_frames, self->from_queue, self->scratch};
    for (size_t i = 0; i < COUNT_OF(stacks); i++)
        free(stacks[i].items);
    endings_free(&self->endings);
    arena_free(&self->arena);
    free(self);
}

#define COUNTING                                                                                   \
    .start = start, .end = end, .allocate = allocate, .collect = collect, .walk = endings_walk,    \
    .barrier = barrier, .pin = pin, .before_instruction = before_instruction

const Collector refcount_collector = {.name = "refcount", .may_miss_garbage = true, COUNTING};
const Collector refcount_cycles_collector = {.name = "refcount-cycles", COUNTING};
