// The heap's policy, which is the same under every collector: when to collect, and when to give up.
#include <stdlib.h>
#include <string.h>

#include "vm/heap/collector.h"
#include "vm/machine.h"

enum {
    SMALLEST_GROWTH = 128 * 1024, // small enough for young garbage to stay in the cache
    STRESS_ALWAYS_BELOW = 1000,   // live objects and frames
    STRESS_SHARE = 8,
    SPARSE_SHARE = 16,
};

// Under stress the threshold leaves room for one reservation, so that the next comes back here.
static void clamp_threshold(Heap *heap, uint64_t wanted)
{
    if (heap->is_stressed || heap->threshold < heap->used + wanted)
        heap->threshold = heap->used + wanted;
    if (heap->threshold > heap->limit)
        heap->threshold = heap->limit;
}

uint64_t heap_portion(const Heap *heap, uint64_t usual, uint64_t share)
{
    return heap->limit / share < usual ? heap->limit / share : usual;
}

// A sweep takes as long for an almost empty page as for a full one, so where there are many such
// pages, it must come seldom.
void heap_allow_growth(Heap *heap)
{
    uint64_t smallest = heap_portion(heap, SMALLEST_GROWTH, 4);
    if (heap->paged / SPARSE_SHARE > SMALLEST_GROWTH)
        smallest = heap->paged / SPARSE_SHARE;
    heap->threshold = heap->used + (heap->used > smallest ? heap->used : smallest);
}

void heap_start(Heap *heap, Vm *vm, const Collector *collector, const RunOptions *options)
{
    *heap = (Heap){.limit = options->max_heap < INT64_MAX ? options->max_heap : INT64_MAX,
                   .collector = collector,
                   .vm = vm,
                   .is_stressed = options->gc_stress};
    heap_allow_growth(heap);
    heap->collector->start(heap);
    clamp_threshold(heap, 0);
}

void heap_end(Heap *heap)
{
    heap->collector->end(heap);
    free(heap->weaks.items);
    free(heap->finalizable.items);
    free(heap->finalizing.items);
}

uint64_t heap_peak(const Heap *heap)
{
    return heap->used > heap->peak ? heap->used : heap->peak;
}

static bool fits(const Heap *heap, uint64_t size)
{
    return heap->used + size <= heap->limit;
}

static void collect(Heap *heap, CollectReason reason)
{
    static const char *const reasons[] = {
        [COLLECT_THRESHOLD] = "the heap has grown to its threshold",
        [COLLECT_STRESS] = "--gc-stress",
        [COLLECT_LIMIT] = "the heap has reached its limit",
        [COLLECT_REQUEST] = "the program called gc()",
    };
    heap->peak = heap_peak(heap);
    heap->collections++;
    heap->overhead += WORK_PER_COLLECTION;
    if (heap->listener)
        heap_tell_listener(heap, (HeapEvent){.kind = HEAP_BEGIN, .text = reasons[reason]});
    heap->collector->collect(heap, reason);
    heap_tell(heap, HEAP_END, NULL, 0);
    if (heap->check)
        heap->check(heap, is_full_collection(reason) && !heap->collector->may_miss_garbage);
    uint64_t live = heap->live_objects + vm_frame_count(heap->vm);
    heap->stress_pause = heap->is_stressed && live >= STRESS_ALWAYS_BELOW ? live / STRESS_SHARE : 0;
}

bool heap_make_room(Heap *heap)
{
    uint64_t wanted = heap->wanted;
    heap->wanted = 0;
    if (fits(heap, wanted))
        collect(heap, heap->is_stressed ? COLLECT_STRESS : COLLECT_THRESHOLD);
    if (!fits(heap, wanted))
        collect(heap, COLLECT_LIMIT);
    clamp_threshold(heap, wanted);
    return fits(heap, wanted) && !heap->vm->has_ended;
}

void heap_collect_all(Heap *heap)
{
    collect(heap, COLLECT_REQUEST);
    clamp_threshold(heap, 0);
}

bool heap_free(Heap *heap, Object *object)
{
    return !heap->collector->free || heap->collector->free(heap, object);
}

void heap_pin(Heap *heap, Object *object)
{
    if (heap->collector->pin)
        heap->collector->pin(heap, object);
}

bool object_is_freed(const Object *object)
{
    return object->age & IS_FREED;
}

void heap_report(Heap *heap, Diagnostics *diagnostics)
{
    if (heap->collector->report)
        heap->collector->report(heap, diagnostics);
}

void heap_count_stacks(Heap *heap, uint64_t old_size, uint64_t new_size)
{
    heap->peak = heap_peak(heap);
    heap->used += new_size - old_size;
}

bool heap_reserve_slowly(Heap *heap, uint64_t size)
{
    if (heap->stress_pause > 0 && fits(heap, size)) {
        heap->stress_pause--;
        clamp_threshold(heap, size);
        return true;
    }
    heap->wanted = size;
    return false;
}

Object *heap_allocate_slowly(Heap *heap, Tag tag, uint64_t size)
{
    Object *object = size <= LARGEST_OBJECT ? heap->collector->allocate(heap, tag, size) : NULL;
    if (!object)
        heap->is_exhausted = true;
    return object;
}

void *heap_grow_storage(Heap *heap, Object *owner, Object *storage, Tag tag, uint64_t size)
{
    if (!heap_reserve(heap, size))
        return NULL;
    if (storage && heap->collector->resize && size <= LARGEST_OBJECT) {
        Object *resized = heap->collector->resize(heap, storage, size);
        if (resized)
            return resized;
    }
    Object *grown = heap_allocate(heap, tag, size);
    if (grown && storage)
        memcpy(grown + 1, storage + 1, object_size(storage) - sizeof(Object));
    if (grown && owner->is_watched)
        heap_barrier(heap, owner, storage, grown);
    return grown;
}

void heap_barrier(Heap *heap, Object *owner, Object *old_child, Object *new_child)
{
    heap->collector->barrier(heap, owner, old_child, new_child);
}

typedef struct {
    Heap *heap;
    Object *owner;
    bool gained;
} ChildChange;

static void report_child(void *context, Object **child)
{
    const ChildChange *change = context;
    heap_barrier(change->heap, change->owner, change->gained ? NULL : *child,
                 change->gained ? *child : NULL);
}

void heap_barrier_for_children(Heap *heap, Object *owner, bool gained)
{
    if (!gained)
        heap_barrier(heap, owner, NULL, NULL); // it changes even if it has no children
    object_visit_children(owner, (Visitor){report_child, &(ChildChange){heap, owner, gained}});
}

typedef struct {
    Heap *heap;
    Visitor visitor;
} RootVisit;

static void tell_root(void *context, Object **root)
{
    const RootVisit *visit = context;
    heap_tell(visit->heap, HEAP_ROOT, *root, 0);
    visit->visitor.visit(visit->visitor.context, root);
}

void heap_visit_roots(Heap *heap, Visitor visitor)
{
    RootVisit visit = {heap, visitor};
    if (heap->listener)
        visitor = (Visitor){tell_root, &visit};
    const Vm *vm = heap->vm;
    heap->overhead += vm_frame_count(vm) +
                      2 * (uint64_t)(frame_operands(vm->frame) - vm->stack) / VALUES_PER_WORK;
    if (heap->collector->visit_roots)
        heap->collector->visit_roots(heap, visitor);
    else
        vm_visit_roots(heap->vm, visitor);
    for (size_t i = 0; i < heap->finalizing.count; i++)
        visitor.visit(visitor.context, &heap->finalizing.items[i]);
}

void heap_tell_listener(Heap *heap, HeapEvent event)
{
    heap->listener->event(heap->listener->context, heap->vm, &event);
}

void object_stack_push(ObjectStack *stack, Object *object)
{
    if (stack->count == stack->capacity) {
        stack->capacity = stack->capacity * 2 + 4;
        stack->items = memory_resize(stack->items, stack->capacity, sizeof(Object *));
    }
    stack->items[stack->count++] = object;
}

// ---- Weak references and finalizers ----
//
// Weak references and finalizers are the two ways in which a program sees a collection. The heap
// lists the objects concerned, so that a collector need not search for them.

void heap_track_weak(Heap *heap, Weak *weak)
{
    if (value_heap_object(weak->target))
        object_stack_push(&heap->weaks, &weak->header);
}

Value heap_read_weak(Heap *heap, const Weak *weak)
{
    if (heap->collector->weak_barrier && value_heap_object(weak->target))
        heap->collector->weak_barrier(heap, weak->target.as.object);
    return weak->target;
}

void heap_track_finalizable(Heap *heap, Instance *instance)
{
    object_stack_push(&heap->finalizable, &instance->header);
}

// Also those that are unreachable themselves: a finalizer may yet bring them back.
void heap_clear_weaks(Heap *heap, Survivor survivor)
{
    heap->overhead += 2 * heap->weaks.count;
    for (size_t i = 0; i < heap->weaks.count; i++) {
        Object *moved = survivor(heap, heap->weaks.items[i]);
        Weak *weak = (Weak *)(moved ? moved : heap->weaks.items[i]);
        weak->target.as.object = survivor(heap, weak->target.as.object);
        if (!weak->target.as.object) {
            weak->target = NIL_VALUE;
            heap_tell(heap, HEAP_CLEAR_WEAK, &weak->header, 0);
        }
    }
}

static void reverse(Object **items, size_t from, size_t to)
{
    for (; from + 1 < to; from++, to--) {
        Object *first = items[from];
        items[from] = items[to - 1];
        items[to - 1] = first;
    }
}

void heap_queue_finalizers(Heap *heap, Survivor survivor, Visitor rescue)
{
    ObjectStack *queue = &heap->finalizing;
    size_t first = queue->count, kept = 0;
    heap->overhead += heap->finalizable.count;
    for (size_t i = 0; i < heap->finalizable.count; i++) {
        Object *instance = heap->finalizable.items[i], *moved = survivor(heap, instance);
        if (moved)
            heap->finalizable.items[kept++] = moved;
        else
            object_stack_push(queue, instance);
    }
    heap->finalizable.count = kept;
    if (queue->count > first)
        heap_phase(heap, "Unreachable instances with a finalizer are kept, with all they hold, "
                         "until it has run.");
    for (size_t i = first; i < queue->count; i++) {
        heap_tell(heap, HEAP_FINALIZE, queue->items[i], 0);
        rescue.visit(rescue.context, &queue->items[i]);
    }
    reverse(queue->items, first, queue->count); // the oldest goes on top
}

void heap_forget_dead_weaks(Heap *heap, Survivor survivor)
{
    size_t kept = 0;
    for (size_t i = 0; i < heap->weaks.count; i++) {
        Object *weak = survivor(heap, heap->weaks.items[i]);
        if (weak && ((Weak *)weak)->target.tag != TAG_NIL)
            heap->weaks.items[kept++] = weak;
    }
    heap->weaks.count = kept;
}
