#include "vm/heap/collectors/endings.h"

#include <stdlib.h>

#include "vm/heap/collectors/collectors.h"

Object *endings_allocate(Endings *endings, Heap *heap, Tag tag, uint64_t size)
{
    Object *object = cells_allocate(&endings->cells, heap, tag, size);
    if (object) {
        object->is_watched = true;
        heap->live_objects++;
    }
    return object;
}

static Object *target_of(const Object *weak)
{
    return value_heap_object(((const Weak *)weak)->target);
}

static ObjectStack *bucket_of(const Endings *endings, const Object *target)
{
    return &endings->weak_buckets[target->serial % endings->bucket_count];
}

static void free_buckets(const Endings *endings)
{
    for (size_t i = 0; i < endings->bucket_count; i++)
        free(endings->weak_buckets[i].items);
    free(endings->weak_buckets);
}

static void file_weak(Endings *endings, Object *weak)
{
    object_stack_push(bucket_of(endings, target_of(weak)), weak);
}

static void add_buckets(Endings *endings)
{
    Endings old = *endings;
    endings->bucket_count = 2 * old.bucket_count + 1;
    endings->weak_buckets = memory_allocate(endings->bucket_count, sizeof(ObjectStack));
    for (size_t i = 0; i < old.bucket_count; i++) {
        for (size_t w = 0; w < old.weak_buckets[i].count; w++)
            file_weak(endings, old.weak_buckets[i].items[w]);
    }
    free_buckets(&old);
}

void endings_catch_up(Endings *endings, Heap *heap)
{
    while (heap->finalizable.count > 0)
        object_stack_pop(&heap->finalizable)->age |= NEEDS_FINALIZER;
    while (heap->weaks.count > 0) {
        Object *weak = object_stack_pop(&heap->weaks);
        target_of(weak)->age |= IS_WEAK_TARGET;
        if (++endings->weak_count > endings->bucket_count)
            add_buckets(endings);
        file_weak(endings, weak);
    }
}

void endings_clear_weaks_to(Endings *endings, Heap *heap, Object *target)
{
    if (!(target->age & IS_WEAK_TARGET))
        return;
    target->age &= ~IS_WEAK_TARGET;
    ObjectStack *bucket = bucket_of(endings, target);
    heap->overhead += bucket->count;
    for (size_t i = bucket->count; i-- > 0;) {
        Object *weak = bucket->items[i];
        if (target_of(weak) != target)
            continue;
        ((Weak *)weak)->target = NIL_VALUE;
        heap_tell(heap, HEAP_CLEAR_WEAK, weak, 0);
        bucket->items[i] = object_stack_pop(bucket);
        endings->weak_count--;
    }
}

static void forget_weak(Endings *endings, Heap *heap, const Object *weak)
{
    ObjectStack *bucket = bucket_of(endings, target_of(weak));
    size_t index = bucket->count - 1;
    while (bucket->items[index] != weak)
        index--;
    heap->overhead += (bucket->count - index) / VALUES_PER_WORK;
    bucket->items[index] = object_stack_pop(bucket);
    endings->weak_count--;
}

void endings_queue_finalizer(Heap *heap, Object *instance)
{
    instance->age &= ~NEEDS_FINALIZER;
    object_stack_push(&heap->finalizing, instance);
    heap_tell(heap, HEAP_FINALIZE, instance, 0);
}

static int youngest_first(const void *first, const void *second)
{
    const Object *a = *(Object *const *)first, *b = *(Object *const *)second;
    return (a->serial < b->serial) - (a->serial > b->serial);
}

void endings_sort_queue(Heap *heap, size_t first)
{
    ObjectStack *queue = &heap->finalizing;
    if (queue->count > first + 1)
        qsort(queue->items + first, queue->count - first, sizeof(Object *), youngest_first);
}

void endings_release(Endings *endings, Heap *heap, Object *object)
{
    endings_clear_weaks_to(endings, heap, object);
    if (object->tag == TAG_WEAK && target_of(object))
        forget_weak(endings, heap, object);
    if (object_is_freed(object))
        cells_give_back(&endings->cells, heap, object); // free() took it off the books
    else
        cells_release(&endings->cells, heap, object);
}

void endings_walk(const Heap *heap, const HeapWalker *walker)
{
    cells_walk(&((const Endings *)heap->state)->cells, walker);
}

void endings_free(Endings *endings)
{
    cells_free(&endings->cells);
    free_buckets(endings);
}
