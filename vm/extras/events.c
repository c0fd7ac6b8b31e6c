#include "vm/extras/observed_loop.h"
#include "vm/heap/collector.h"
#include "vm/machine.h"

void vm_listen_to_heap(Vm *vm, const HeapListener *listener)
{
    vm->heap.listener = listener;
    vm->is_observed = true;
    vm->loop = run_observed;
}

HeapTotals vm_heap_totals(const Vm *vm)
{
    const Heap *heap = &vm->heap;
    return (HeapTotals){heap->used, heap->work + heap->marking_work, heap->work_aside};
}

void vm_walk_heap(const Vm *vm, const HeapWalker *walker)
{
    vm->heap.collector->walk(&vm->heap, walker);
}

bool vm_object_is_condemned(const Vm *vm, const Object *object)
{
    const Collector *collector = vm->heap.collector;
    return collector->is_condemned && collector->is_condemned(&vm->heap, object);
}

void vm_guess_roots(const Vm *vm, RootGuesser guesser)
{
    if (vm->heap.collector->guess_roots)
        vm->heap.collector->guess_roots(&vm->heap, guesser);
}

const Object *vm_waiting_instance(const Vm *vm, size_t index)
{
    return index < vm->heap.finalizing.count ? vm->heap.finalizing.items[index] : NULL;
}
