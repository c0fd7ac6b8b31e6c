// The plain loop. Nobody watches it, so a tier may run ahead of it. Each hook gives false once the
// run has ended.
#include "vm/interpreter/interpreter.h"

ALWAYS_INLINE bool run_ahead(Vm *vm)
{
    if (!vm->tier)
        return true;
    vm->tier->run(vm);
    return !vm->heap.is_exhausted || stop(vm, RUN_HEAP_LIMIT);
}

ALWAYS_INLINE bool tell_collector(Vm *vm, const Instruction *instruction)
{
    (void)vm, (void)instruction;
    return true;
}

ALWAYS_INLINE bool tell_observer(Vm *vm)
{
    (void)vm;
    return true;
}

#define LOOP_NAME run_plain
#include "vm/interpreter/instructions.inc"
