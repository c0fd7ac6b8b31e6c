// Watching the heap: what a collector does, one small action at a time, and where objects lie. Heap
// reports and the stepper's heap pane are listeners. Listening changes nothing in a run.
#pragma once

#include "vm/object.h"
#include "vm/vm.h"

typedef enum {
    HEAP_BEGIN, // a collection, or a slice of one; `text` says why it runs
    HEAP_PHASE, // `text` is a one-line caption; also outside a collection, as when a pool dies
    HEAP_END,   // a last HEAP_PHASE whose `number` is 1 has said that the cycle is not over

    HEAP_ALLOCATE,   // only the header is set yet; `number` is the size
    HEAP_RESIZE,     // storage grows in place; `number` is the new size
    HEAP_ROOT,       // a root leads to it
    HEAP_GREY,       // it is reached, and its children are still to be looked at
    HEAP_BLACK,      // its children have been looked at
    HEAP_MOVE,       // `object` is the copy; a forwarding pointer stays in the old place
    HEAP_PROMOTE,    // the same, into the old generation
    HEAP_REMEMBER,   // an old object now points to a young one
    HEAP_COUNT,      // `number` is its reference count, which may be what it was
    HEAP_SUBTRACT,   // `number` is the cycle detector's copy of its count
    HEAP_JOIN_POOL,  // `number` is its pool, 0 for the top level's
    HEAP_CLEAR_WEAK, // `object` is the weak reference
    HEAP_FINALIZE,   // its finalizer is queued
    HEAP_FREE,       // read only its header; `number` is the size
} HeapEventKind;

// An address that is the same in every run.
typedef struct {
    const char *space; // "page", "large object", "semispace", "nursery"
    uint32_t region;   // which of that kind, from 0
    uint64_t offset;
} Placement;

typedef struct {
    HeapEventKind kind;
    const Object *object; // NULL for the first three kinds
    uint64_t number;
    const char *text;
    Placement placement; // of HEAP_ALLOCATE, HEAP_MOVE and HEAP_PROMOTE
} HeapEvent;

// Objects and frames can be inspected at HEAP_BEGIN, at HEAP_END and from an Observer. During any
// other event the heap may be half changed.
typedef struct {
    void *context;
    void (*event)(void *context, const Vm *vm, const HeapEvent *event);
} HeapListener;

// Before vm_run(). The run then uses the observed loop, so objects know their allocation sites.
void vm_listen_to_heap(Vm *vm, const HeapListener *listener);

typedef struct {
    uint64_t used; // bytes, with the stacks, as the limit counts them
    // A unit is a reference followed, an object swept or freed, a count changed, or 16 bytes
    // copied.
    uint64_t work;
    uint64_t work_aside; // the part that is no pause, since a second thread would do it
} HeapTotals;

HeapTotals vm_heap_totals(const Vm *vm);

// The memory that the collector holds, region by region, each with its objects in order of address.
// What lies between them is free; in a page, the free cells are the free list of that size.
typedef struct {
    void *context;
    // `cell_size` is 0 outside a page.
    void (*region)(void *context, Placement start, uint64_t size, uint32_t cell_size);
    void (*object)(void *context, const Object *object, Placement placement);
} HeapWalker;

void vm_walk_heap(const Vm *vm, const HeapWalker *walker);

// Whether an object waits for a sweep in slices. Its children may be gone: do not follow them.
bool vm_object_is_condemned(const Vm *vm, const Object *object);

// A word that a conservative collector takes for a reference, rightly or not.
typedef struct {
    uint32_t frame; // or NO_INDEX for a global
    uint32_t index; // of the global, or among the frame's slots and then its operands
    Object *target;
} GuessedRoot;

typedef struct {
    void *context;
    void (*found)(void *context, const GuessedRoot *root);
} RootGuesser;

// Finds nothing under the other collectors.
void vm_guess_roots(const Vm *vm, RootGuesser guesser);

// The number that stands for a place in a page or a large object, under that collector.
uint64_t placement_address(Placement place);

// The instances that wait for their finalizer are roots too. NULL past the last.
const Object *vm_waiting_instance(const Vm *vm, size_t index);

// Under `manual`: whether free() has ended it. Its tombstone stays while references to it dangle.
bool object_is_freed(const Object *object);
