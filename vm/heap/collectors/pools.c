// Pools: each call owns one, a new object joins the current call's, and a pool dies with its call,
// cycles and all. Nothing is counted or traced. One rule makes that safe: no object points into a
// pool younger than its own. So an object that is returned, yielded or stored where an older pool
// can reach it moves there, with all that it holds.
//
// A result that passes up through n calls moves n times. The program can save that by handing a
// pool down, so that the result is made where it will stay.
//
// The weakness is a long loop in one call, whose garbage stays until the call returns.
#include <stdlib.h>

#include "vm/failure.h"
#include "vm/heap/collectors/collectors.h"
#include "vm/heap/collectors/endings.h"

// An object's `count` is its pool: an index into the stack of pools.
typedef struct {
    ObjectStack members; // also those that have since moved out
    uint32_t serial;
    bool is_dead;
    size_t queue_floor; // a dead pool stays whole while the queue of finalizers is longer than this
} Pool;

typedef struct {
    Endings endings;
    // A dead pool that waits for finalizers stays in this stack, under those of later calls.
    VECTOR(Pool) pools;
    Indexes active;   // the pool of each active call, by its depth
    uint32_t serial;  // of the youngest pool so far
    uint32_t chosen;  // by `new ... in`, or NO_INDEX
    uint32_t dying;   // whose call has just ended, or NO_INDEX
    bool has_yielded; // the call of that pool, rather than returned
    ObjectStack moving;
    uint32_t destination;
    Arena arena;
} Pools;

static void join(Heap *heap, Object *object, uint32_t pool)
{
    Pools *self = heap->state;
    object->count = pool;
    if (pool > 0) // the top level's never dies, so it needs no list
        object_stack_push(&self->pools.items[pool].members, object);
    heap_tell(heap, HEAP_JOIN_POOL, object, pool);
}

static void move_if_younger(void *context, Object **reference)
{
    Heap *heap = context;
    Pools *self = heap->state;
    heap->work++;
    if ((*reference)->count > self->destination) {
        join(heap, *reference, self->destination);
        object_stack_push(&self->moving, *reference);
    }
}

static void move_to_pool(Heap *heap, Object *object, uint32_t pool)
{
    Pools *self = heap->state;
    if (!object || object->count <= pool)
        return;
    self->destination = pool;
    move_if_younger(heap, &object);
    while (self->moving.count > 0)
        heap_scan(heap, object_stack_pop(&self->moving), (Visitor){move_if_younger, heap});
}

// At a `yield` the frame is stored into its generator, so its objects move by this same rule.
static void barrier(Heap *heap, Object *owner, Object *old_child, Object *new_child)
{
    (void)old_child;
    move_to_pool(heap, new_child, owner->count);
}

static void pin(Heap *heap, Object *object)
{
    move_to_pool(heap, object, 0);
}

static void transfer(Heap *heap, Transfer transfer, Value value)
{
    Pools *self = heap->state;
    if (transfer != TRANSFER_RETURN && transfer != TRANSFER_YIELD) {
        VECTOR_PUSH(&self->arena, &self->pools, (Pool){.serial = ++self->serial});
        VECTOR_PUSH(&self->arena, &self->active, self->pools.count - 1);
    } else if (self->active.count > 1) {
        self->dying = VECTOR_POP(&self->active);
        self->has_yielded = transfer == TRANSFER_YIELD;
        move_to_pool(heap, value_heap_object(value), VECTOR_LAST(&self->active));
    }
}

static uint32_t current_serial(const Heap *heap)
{
    const Pools *self = heap->state;
    return self->pools.items[VECTOR_LAST(&self->active)].serial;
}

// NO_INDEX after ending the run.
static uint32_t find_pool(Heap *heap, PoolName name)
{
    const Pools *self = heap->state;
    if (name.depth < self->active.count &&
        self->pools.items[self->active.items[name.depth]].serial == name.serial)
        return self->active.items[name.depth];
    fail(heap->vm, "this pool no longer exists: the call that owned it has ended");
    hint(heap->vm, "hand a pool down to callees; it ends when its own call returns or yields");
    return NO_INDEX;
}

static bool choose(Heap *heap, PoolName name)
{
    Pools *self = heap->state;
    self->chosen = find_pool(heap, name);
    return self->chosen != NO_INDEX;
}

static bool keep(Heap *heap, PoolName name, Object *object)
{
    uint32_t pool = find_pool(heap, name);
    if (pool == NO_INDEX)
        return false;
    if (object && object->count > pool)
        heap_phase(heap, "keep() moves an object, with all that it holds, to an older pool.");
    move_to_pool(heap, object, pool);
    return true;
}

// Clears the weak references into the pool, and queues its finalizers. Says whether there are any.
static bool announce_death(Heap *heap, uint32_t index)
{
    Pools *self = heap->state;
    Pool *pool = &self->pools.items[index];
    size_t first = heap->finalizing.count;
    heap->overhead += pool->members.count;
    for (size_t i = 0; i < pool->members.count; i++) {
        Object *object = pool->members.items[i];
        if (object->count != index)
            continue;
        endings_clear_weaks_to(&self->endings, heap, object);
        if (object->age & NEEDS_FINALIZER)
            endings_queue_finalizer(heap, object);
    }
    endings_sort_queue(heap, first);
    pool->is_dead = true;
    pool->queue_floor = heap->finalizing.count > first ? first : SIZE_MAX;
    return heap->finalizing.count > first;
}

static void free_youngest_pool(Heap *heap)
{
    Pools *self = heap->state;
    ObjectStack members = VECTOR_POP(&self->pools).members;
    for (size_t i = 0; i < members.count; i++) {
        if (members.items[i]->count == self->pools.count)
            endings_release(&self->endings, heap, members.items[i]);
    }
    free(members.items);
    if (members.count > 0)
        heap_check(heap, false);
}

// A finalizer may have moved further instances into its own pool, so a pool is asked once more.
static void end_dead_pools(Heap *heap)
{
    Pools *self = heap->state;
    endings_catch_up(&self->endings, heap);
    if (self->dying != NO_INDEX) {
        if (self->pools.items[self->dying].members.count > 0)
            heap_phase(
                heap, self->has_yielded
                          ? "A generator has paused. Its frame's objects are in its own pool; the "
                            "rest die."
                          : "A call has ended, and its pool dies with all that was not moved out.");
        announce_death(heap, self->dying);
        self->dying = NO_INDEX;
    }
    while (VECTOR_LAST(&self->pools).is_dead &&
           heap->finalizing.count <= VECTOR_LAST(&self->pools).queue_floor &&
           !announce_death(heap, self->pools.count - 1))
        free_youngest_pool(heap);
}

// The globals are no object, so no barrier sees a store to one.
static bool before_instruction(Heap *heap, const Instruction *instruction)
{
    const Value *top = heap->vm->top;
    end_dead_pools(heap);
    if (vm_global_stored_by(heap->vm, instruction) != NO_INDEX)
        move_to_pool(heap, value_heap_object(top[-1]), 0);
    return !heap->vm->has_ended;
}

// There is nothing to collect, but empty pages can go back to the system.
static void collect(Heap *heap, CollectReason reason)
{
    Pools *self = heap->state;
    if (reason != COLLECT_STRESS)
        cells_gather(&self->endings.cells, heap);
    heap_allow_growth(heap);
}

static Object *allocate(Heap *heap, Tag tag, uint64_t size)
{
    Pools *self = heap->state;
    Object *object = endings_allocate(&self->endings, heap, tag, size);
    if (object)
        join(heap, object, self->chosen == NO_INDEX ? VECTOR_LAST(&self->active) : self->chosen);
    self->chosen = NO_INDEX;
    return object;
}

static void start(Heap *heap)
{
    Pools *self = memory_allocate(1, sizeof(Pools));
    heap->state = self;
    self->dying = self->chosen = NO_INDEX;
    VECTOR_PUSH(&self->arena, &self->pools, (Pool){0});
    VECTOR_PUSH(&self->arena, &self->active, 0);
}

static void end(Heap *heap)
{
    Pools *self = heap->state;
    for (uint32_t i = 0; i < self->pools.count; i++)
        free(self->pools.items[i].members.items);
    free(self->moving.items);
    endings_free(&self->endings);
    arena_free(&self->arena);
    free(self);
}

const Collector pools_collector = {
    .name = "pools",
    .start = start,
    .end = end,
    .allocate = allocate,
    .collect = collect,
    .walk = endings_walk,
    .may_miss_garbage = true,
    .barrier = barrier,
    .pin = pin,
    .pools = &(const PoolHooks){current_serial, choose, keep},
    .before_instruction = before_instruction,
    .transfer = transfer,
};
