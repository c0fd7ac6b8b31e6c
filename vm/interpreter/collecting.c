// The queue of finalizers is a stack with a floor, and only those above the floor may start. A
// running finalizer raises the floor out of reach, so the next one waits. Only gc() lowers it, to
// just below what its own collection found.
#include "vm/interpreter/collecting.h"

#include "vm/interpreter/calls.h"

#define OUT_OF_REACH SIZE_MAX

// The heap is crowded when less than this part of it is free after a collection.
enum { CROWDED_SHARE = 16 };

void raise_floor_if_served(Vm *vm)
{
    if (vm->finalizer_depth > 0 && !finalizer_is_due(vm))
        vm->finalizer_floor = OUT_OF_REACH;
}

static bool charge_for_collection(Vm *vm)
{
    return charge_work(vm, vm->heap.live_objects + vm_frame_count(vm));
}

bool make_room_to_retry(Vm *vm)
{
    Heap *heap = &vm->heap;
    if (vm->has_ended)
        return false;
    raise_floor_if_served(vm);
    shrink_stacks(vm);
    if (heap->is_exhausted || !heap_make_room(heap))
        return stop(vm, RUN_HEAP_LIMIT);
    // A crowded heap is collected every few steps, which a step limit must bound too.
    bool is_crowded = heap->limit - heap->used < heap->limit / CROWDED_SHARE;
    return !is_crowded || heap->is_stressed || charge_for_collection(vm);
}

bool collect_on_request(Vm *vm)
{
    if (!finalizer_is_due(vm))
        vm->finalizer_floor = vm->finalizer_depth > 0 ? vm->heap.finalizing.count : 0;
    heap_collect_all(&vm->heap);
    return !vm->has_ended && charge_for_collection(vm);
}

bool start_finalizer(Vm *vm)
{
    ObjectStack *queue = &vm->heap.finalizing;
    Value instance = object_value(TAG_INSTANCE, queue->items[queue->count - 1]);
    const Routine *finalize = instance.as.instance->layout->finalize;
    *vm->top = instance;
    if (!call_routine_on(vm, finalize, vm->top, 0, FRAME_FINALIZER))
        return false;
    queue->count--;
    if (!finalize->is_generator) {
        vm->frame->outer_floor = vm->finalizer_floor;
        vm->finalizer_floor = OUT_OF_REACH;
        vm->finalizer_depth++;
    }
    return true;
}
