// What a collector must provide, and what all collectors share.
#pragma once

#include "vm/heap/heap.h"
#include "vm/observer.h"
#include "vm/program.h"

typedef enum {
    COLLECT_THRESHOLD, // these two may be a minor collection, or a slice of one
    COLLECT_STRESS,
    COLLECT_LIMIT, // these two must be full
    COLLECT_REQUEST,
} CollectReason;

// What a collector with pools does for pool(), `new ... in` and keep(). The last two give false
// after ending the run, because the pool's call has ended.
typedef struct {
    uint32_t (*current_serial)(const Heap *heap);
    bool (*choose)(Heap *heap, PoolName pool); // for the next object that this instruction makes
    bool (*keep)(Heap *heap, PoolName pool, Object *object);
} PoolHooks;

struct Collector {
    const char *name;
    void (*start)(Heap *heap);
    void (*end)(Heap *heap);

    // Memory for an object, with heap_write_header() done; NULL if the machine has none.
    Object *(*allocate)(Heap *heap, Tag tag, uint64_t size);

    // Brings `used` and `live_objects` up to date, and sets the next `threshold`.
    void (*collect)(Heap *heap, CollectReason reason);

    void (*walk)(const Heap *heap, const HeapWalker *walker);
    bool may_miss_garbage; // even in a full collection

    // The rest may be NULL.

    // Makes storage larger as realloc() does, or gives NULL to have it copied instead.
    Object *(*resize)(Heap *heap, Object *storage, uint64_t size);

    // An object with `is_watched` is about to exchange one child for another. Either or both
    // may be NULL.
    void (*barrier)(Heap *heap, Object *owner, Object *old_child, Object *new_child);

    // For a collector that does not trace: the object is a root from now until the run ends.
    void (*pin)(Heap *heap, Object *object);

    // The program is about to get the target of a weak reference.
    void (*weak_barrier)(Heap *heap, Object *target);

    // For a collector that is not told the roots: the first stands in for vm_visit_roots(), and the
    // second is vm_guess_roots(). It sees dead slots, where tiers differ, so no tier runs with it.
    void (*visit_roots)(Heap *heap, Visitor visitor);
    void (*guess_roots)(const Heap *heap, RootGuesser guesser);
    const PoolHooks *pools;

    // free(). False if it ended the run with fail().
    bool (*free)(Heap *heap, Object *object);

    // A collector with one of these two runs in the observed loop. The first is called before each
    // instruction, and before finalizers start; false means that it ended the run with fail(). The
    // second is called when an observer's `transfer` is.
    bool (*before_instruction)(Heap *heap, const Instruction *instruction);
    void (*transfer)(Heap *heap, Transfer transfer, Value value);

    bool (*is_condemned)(const Heap *heap, const Object *object); // see vm_object_is_condemned()
    void (*report)(Heap *heap, Diagnostics *diagnostics);
};

extern const Collector mark_sweep_collector;

// An object's `age` holds its age in the lowest bits, and these flags.
enum {
    NEEDS_FINALIZER = 1 << 3, // this and the next are those of vm/heap/collectors/endings.h
    IS_WEAK_TARGET = 1 << 4,
    IS_FREED = 1 << 5,   // by free()
    IS_CHECKED = 1 << 6, // only while heap_check() runs
};

void heap_tell_listener(Heap *heap, HeapEvent event);

ALWAYS_INLINE void heap_tell(Heap *heap, HeapEventKind kind, const Object *object, uint64_t number)
{
    if (UNLIKELY(heap->listener))
        heap_tell_listener(heap, (HeapEvent){.kind = kind, .object = object, .number = number});
}

ALWAYS_INLINE void heap_phase(Heap *heap, const char *caption)
{
    if (UNLIKELY(heap->listener))
        heap_tell_listener(heap, (HeapEvent){.kind = HEAP_PHASE, .text = caption});
}

ALWAYS_INLINE bool is_full_collection(CollectReason reason)
{
    return reason == COLLECT_LIMIT || reason == COLLECT_REQUEST;
}

void object_stack_push(ObjectStack *stack, Object *object);

ALWAYS_INLINE Object *object_stack_pop(ObjectStack *stack)
{
    return stack->items[--stack->count];
}

// object_visit_children(), with its time added to `overhead`.
ALWAYS_INLINE void heap_scan(Heap *heap, Object *object, Visitor visitor)
{
    heap->overhead += WORK_PER_SCANNED_OBJECT + object_width(object) / VALUES_PER_WORK;
    object_visit_children(object, visitor);
}

// The collector goes through every cell of its pages.
ALWAYS_INLINE void heap_count_pass(Heap *heap)
{
    heap->overhead += heap->paged / PAGE_BYTES_PER_WORK;
}

// Everything that the program can reach directly, and the instances that wait for a finalizer.
void heap_visit_roots(Heap *heap, Visitor visitor);

// `usual` bytes, or under a small limit a share of that, so that a small program can show what a
// large one would.
uint64_t heap_portion(const Heap *heap, uint64_t usual, uint64_t share);

// The usual threshold after a full collection: the heap may double.
void heap_allow_growth(Heap *heap);

// Where an object is now, or NULL if the collection has not reached it.
typedef Object *(*Survivor)(Heap *heap, Object *object);

// Once everything reachable is found, a tracing collector calls these three in order. The second
// queues finalizers and hands their instances to `rescue`; trace from them before the third.
void heap_clear_weaks(Heap *heap, Survivor survivor);
void heap_queue_finalizers(Heap *heap, Survivor survivor, Visitor rescue);
void heap_forget_dead_weaks(Heap *heap, Survivor survivor);
