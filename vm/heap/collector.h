// What a collector must provide, and what all collectors share.
#pragma once

#include "vm/heap/heap.h"
#include "vm/observer.h"

typedef enum {
    COLLECT_THRESHOLD, // these two may be a minor collection, or a slice of one
    COLLECT_STRESS,
    COLLECT_LIMIT, // these two must be full
    COLLECT_REQUEST,
} CollectReason;

struct Collector {
    const char *name;
    void (*start)(Heap *heap);
    void (*end)(Heap *heap);

    // Memory for an object, with heap_write_header() done; NULL if the machine has none.
    Object *(*allocate)(Heap *heap, Tag tag, uint64_t size);

    // Brings `used` and `live_objects` up to date, and sets the next `threshold`.
    void (*collect)(Heap *heap, CollectReason reason);

    // The rest may be NULL.

    // Makes storage larger as realloc() does, or gives NULL to have it copied instead.
    Object *(*resize)(Heap *heap, Object *storage, uint64_t size);

    // An object with `is_watched` is about to exchange one child for another. Either may be NULL.
    void (*barrier)(Heap *heap, Object *owner, Object *old_child, Object *new_child);

    // free(). False if it ended the run with fail().
    bool (*free)(Heap *heap, Object *object);

    // A collector with one of these two runs in the observed loop. The first is called before each
    // instruction, and before finalizers start; false means that it ended the run with fail(). The
    // second is called when an observer's `transfer` is.
    bool (*before_instruction)(Heap *heap, const Instruction *instruction);
    void (*transfer)(Heap *heap, Transfer transfer, Value value);
};

extern const Collector mark_sweep_collector;

void object_stack_push(ObjectStack *stack, Object *object);

// Everything that the program can reach directly, and the instances that wait for a finalizer.
void heap_visit_roots(Heap *heap, Visitor visitor);

// The usual threshold after a full collection: the heap may double.
void heap_allow_growth(Heap *heap);

// Where an object is now, or NULL if the collection has not reached it.
typedef Object *(*Survivor)(Heap *heap, Object *object);

// Once everything reachable is found, a tracing collector calls these three in order. The second
// queues finalizers and hands their instances to `rescue`; trace from them before the third.
void heap_clear_weaks(Heap *heap, Survivor survivor);
void heap_queue_finalizers(Heap *heap, Survivor survivor, Visitor rescue);
void heap_forget_dead_weaks(Heap *heap, Survivor survivor);
