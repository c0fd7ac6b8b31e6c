// The heap checker knows nothing of any collector: it follows references from the roots, and looks
// at what it meets.
#include <stdlib.h>
#include <string.h>

#include "vm/failure.h"
#include "vm/heap/collectors/collectors.h"
#include "vm/heap/collectors/invariants.h"
#include "vm/machine.h"

// A check costs as much as the heap is large, so a larger heap is checked less often.
enum { OBJECTS_PER_SKIPPED_CHECK = 16 };

typedef struct {
    ObjectStack reached;
    const Object **held; // by the collector, sorted by address
    size_t held_count, held_capacity;
    bool met_stray;
} Check;

static void skip_region(void *context, Placement start, uint64_t size, uint32_t cell_size)
{
    (void)context, (void)start, (void)size, (void)cell_size;
}

static void note_held(void *context, const Object *object, Placement placement)
{
    (void)placement;
    Check *check = context;
    if (check->held_count == check->held_capacity) {
        check->held_capacity = 2 * check->held_capacity + 64;
        check->held = memory_resize(check->held, check->held_capacity, sizeof(Object *));
    }
    check->held[check->held_count++] = object;
}

static int by_address(const void *first, const void *second)
{
    uintptr_t a = (uintptr_t) * (Object *const *)first, b = (uintptr_t) * (Object *const *)second;
    return (a > b) - (a < b);
}

static bool is_held(const Check *check, const Object *object)
{
    return check->held_count > 0 &&
           bsearch(&object, check->held, check->held_count, sizeof(Object *), by_address);
}

static void reach(void *context, Object **reference)
{
    Check *check = context;
    Object *object = *reference;
    if (!is_held(check, object)) {
        check->met_stray = true;
    } else if (!(object->age & IS_CHECKED)) {
        object->age |= IS_CHECKED;
        object_stack_push(&check->reached, object);
    }
}

// Looking at the exact roots clears the dead slots, which a conservative collector is to find as
// the program left them.
static void reach_roots(Heap *heap, Visitor visitor)
{
    Vm *vm = heap->vm;
    size_t count =
        heap->collector->guess_roots ? (size_t)(frame_operands(vm->frame) - vm->stack) : 0;
    Value *saved = memory_allocate(count + 1, sizeof(Value));
    memcpy(saved, vm->stack, count * sizeof(Value));
    vm_visit_roots(vm, visitor);
    memcpy(vm->stack, saved, count * sizeof(Value));
    free(saved);
}

static void reach_everything(Heap *heap, Check *check)
{
    Visitor visitor = {reach, check};
    reach_roots(heap, visitor);
    for (size_t i = 0; i < heap->finalizing.count; i++)
        reach(check, &heap->finalizing.items[i]);
    for (size_t i = 0; i < check->reached.count && !check->met_stray; i++) {
        Object *object = check->reached.items[i];
        object_visit_children(object, visitor);
        if (object->tag == TAG_WEAK && ((Weak *)object)->target.tag > TAG_STRING)
            check->met_stray |= !is_held(check, ((Weak *)object)->target.as.object);
    }
    for (size_t i = 0; i < check->reached.count; i++)
        check->reached.items[i]->age &= ~IS_CHECKED;
}

static void check_invariants(Heap *heap, const ObjectStack *reached)
{
    const Program *program = &heap->vm->program;
    const char *broken = heap->has_checked_constants ? NULL : constants_broken_invariant(program);
    heap->has_checked_constants = true;
    for (size_t i = 0; !broken && i < reached->count; i++)
        broken = object_broken_invariant(program, reached->items[i]);
    if (broken)
        fail(heap->vm, "fault in the virtual machine: %s", broken);
}

void heap_check(Heap *heap, bool is_exact)
{
    if (!heap->is_stressed)
        return;
    if (heap->checks_to_skip > 0 && !is_exact) {
        heap->checks_to_skip--;
        return;
    }
    Check check = {0};
    heap->collector->walk(heap, &(HeapWalker){&check, skip_region, note_held});
    if (check.held_count > 0)
        qsort(check.held, check.held_count, sizeof(Object *), by_address);
    reach_everything(heap, &check);
    heap->checks_to_skip =
        (check.held_count + vm_frame_count(heap->vm)) / OBJECTS_PER_SKIPPED_CHECK;

    if (check.met_stray)
        fail(heap->vm, "fault in the collector `%s`: it freed an object that is still reachable",
             heap->collector->name);
    else if (is_exact && check.reached.count != check.held_count)
        fail(heap->vm,
             "fault in the collector `%s`: it kept %zu objects, of which %zu are reachable",
             heap->collector->name, check.held_count, check.reached.count);
    else
        check_invariants(heap, &check.reached);
    free(check.reached.items);
    free(check.held);
}
