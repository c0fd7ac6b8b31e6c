#include "vm/extras/observed_loop.h"

#include "vm/heap/collector.h"
#include "vm/interpreter/interpreter.h"

// Every instruction must be seen, so no tier runs ahead of this loop.
static bool run_ahead(Vm *vm)
{
    (void)vm;
    return true;
}

static bool tell_collector(Vm *vm, const Instruction *instruction)
{
    const Collector *collector = vm->heap.collector;
    vm->heap.site = vm->frame->routine->first_site + vm->frame->offset;
    raise_floor_if_served(vm);
    return !collector->before_instruction ||
           (collector->before_instruction(&vm->heap, instruction) && charge_for_collecting(vm));
}

static bool tell_observer(Vm *vm)
{
    const Observer *observer = vm->observer;
    return !observer || !observer->instruction || observer->instruction(observer->context, vm) ||
           stop(vm, RUN_STOPPED);
}

#define LOOP_NAME run_observed
#include "vm/interpreter/instructions.inc"
