// The queue of finalizers is a stack with a floor, and only those above the floor may start. A
// running finalizer raises the floor out of reach, so the next one waits. Only gc() lowers it, to
// just below what its own collection found.
#include "vm/interpreter/collecting.h"

#include "vm/interpreter/calls.h"

#define OUT_OF_REACH SIZE_MAX

void raise_floor_if_served(Vm *vm)
{
    if (vm->finalizer_depth > 0 && !finalizer_is_due(vm))
        vm->finalizer_floor = OUT_OF_REACH;
}

// So that a small program with a small step limit can call gc() as it likes.
enum { FREE_COLLECTING = 1000000 };

// The collector's work since this was last asked.
static uint64_t take_uncharged(Heap *heap)
{
    uint64_t before = heap->charged, total = heap->work + heap->overhead;
    heap->charged = total > FREE_COLLECTING ? total - FREE_COLLECTING : 0;
    return heap->charged - before;
}

bool charge_for_collecting(Vm *vm)
{
    return charge_work(vm, take_uncharged(&vm->heap));
}

bool make_room_to_retry(Vm *vm)
{
    Heap *heap = &vm->heap;
    if (vm->has_ended)
        return false;
    raise_floor_if_served(vm);
    shrink_stacks(vm);
    if (heap->is_exhausted || !heap_make_room(heap))
        return !vm->has_ended && stop(vm, RUN_HEAP_LIMIT); // the heap checker may have ended it
    // The collections of --gc-stress are not the program's doing.
    uint64_t work = take_uncharged(heap);
    return heap->is_stressed || charge_work(vm, work);
}

bool collect_on_request(Vm *vm)
{
    if (!finalizer_is_due(vm))
        vm->finalizer_floor = vm->finalizer_depth > 0 ? vm->heap.finalizing.count : 0;
    heap_collect_all(&vm->heap);
    return !vm->has_ended && charge_for_collecting(vm);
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
