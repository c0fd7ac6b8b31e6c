// Weak references and finalizers for the collectors that end objects one by one, where going
// through the heap's lists at each death would be quadratic. Flags in an object say whether
// anything needs doing, and the weak references are filed under their targets.
#pragma once

#include "vm/heap/cells.h"

// Zeroed, it is empty.
typedef struct {
    Cells cells;
    ObjectStack *weak_buckets; // by the target's serial
    size_t bucket_count, weak_count;
} Endings;

// As Collector's `allocate`, for an object that the barrier watches.
Object *endings_allocate(Endings *endings, Heap *heap, Tag tag, uint64_t size);

// Takes over what the heap has listed since the last call. Call it before any of the following.
void endings_catch_up(Endings *endings, Heap *heap);

void endings_clear_weaks_to(Endings *endings, Heap *heap, Object *target);

// Each instance is queued once. After the last of a batch, sort the queue from where it began, so
// that the oldest runs first.
void endings_queue_finalizer(Heap *heap, Object *instance);
void endings_sort_queue(Heap *heap, size_t first);

// The object's children are the caller's business.
void endings_release(Endings *endings, Heap *heap, Object *object);

// As Collector's `walk`, for a collector whose state starts with its Endings.
void endings_walk(const Heap *heap, const HeapWalker *walker);
void endings_free(Endings *endings);
