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
    return (HeapTotals){.used = vm->heap.used, .work = vm->heap.work};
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

const Object *vm_waiting_instance(const Vm *vm, size_t index)
{
    return index < vm->heap.finalizing.count ? vm->heap.finalizing.items[index] : NULL;
}
