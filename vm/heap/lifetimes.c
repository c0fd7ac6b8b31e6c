// Weak references and finalizers are the two ways in which a program sees a collection. The heap
// lists the objects concerned, so that a collector need not search for them.
#include "vm/heap/collector.h"

void heap_track_weak(Heap *heap, Weak *weak)
{
    if (value_heap_object(weak->target))
        object_stack_push(&heap->weaks, &weak->header);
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
