#include "vm/vm.h"

#include <stdlib.h>

#include "vm/failure.h"
#include "vm/heap/collector.h"
#include "vm/interpreter/frames.h"
#include "vm/interpreter/loop.h"

Vm *vm_new(const Bytecode *bytecode, const RunOptions *options, Host host, const Observer *observer)
{
    Vm *vm = memory_allocate(1, sizeof(Vm));
    vm->options = *options;
    vm->host = host;
    vm->observer = observer;
    vm->work_left = work_allowed(options);
    program_load(&vm->program, &vm->arena, bytecode);
    heap_start(&vm->heap, vm, options);
    frames_start(vm);

    const Collector *collector = vm->heap.collector;
    vm->is_observed = observer || collector->before_instruction || collector->transfer;
    vm->is_fused = options->fuse && !vm->is_observed;
    return vm;
}

void vm_free(Vm *vm)
{
    if (!vm)
        return;
    heap_end(&vm->heap);
    free(vm->stack);
    free(vm->frames);
    buffer_free(&vm->input.bytes);
    buffer_free(&vm->scratch);
    arena_free(&vm->arena);
    free(vm);
}

RunEnd vm_run(Vm *vm, Diagnostics *diagnostics)
{
    if (vm->heap.used > vm->heap.limit)
        stop(vm, RUN_HEAP_LIMIT);
    else if (vm->is_observed)
        run_observed(vm);
    else
        run_plain(vm);
    report_end(vm, diagnostics);
    if (vm->end == RUN_FINISHED)
        heap_report(&vm->heap, diagnostics);
    return vm->end;
}

RunStats vm_stats(const Vm *vm)
{
    RunStats stats = vm->stats;
    stats.collections = vm->heap.collections;
    stats.peak_heap = heap_peak(&vm->heap);
    return stats;
}

Status run_end_status(RunEnd end)
{
    switch (end) {
    case RUN_FINISHED: return STATUS_FINE;
    case RUN_FAILED:
    case RUN_STOPPED: return STATUS_FAILED;
    default: return STATUS_LIMIT;
    }
}

const Site *vm_top_level_site(const Vm *vm)
{
    return routine_site(vm->frames[0].routine, vm->frames[0].offset);
}
