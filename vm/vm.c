// A run from start to end: load the program, make the heap and the stacks, loop, and report.
#include "vm/vm.h"

#include <stdlib.h>

#include "vm/data/collections.h"
#include "vm/failure.h"
#include "vm/heap/collector.h"
#include "vm/interpreter/interpreter.h"

RunOptions run_options_default(void)
{
    return (RunOptions){.max_steps = NO_LIMIT,
                        .max_depth = 200000,
                        .max_heap = (uint64_t)1 << 30,
                        .max_output = NO_LIMIT,
                        .collector = mark_sweep_collector.name,
                        .fuse = true};
}

Vm *vm_from_parts(const Bytecode *bytecode, const RunOptions *options, Host host, VmParts parts)
{
    Vm *vm = memory_allocate(1, sizeof(Vm));
    vm->options = *options;
    vm->host = host;
    vm->tier = parts.tier;
    vm->observer = parts.observer;
    vm->make_persistent = parts.load_store ? parts.load_store : new_map;
    vm->is_observed = parts.observed_loop != NULL;
    vm->loop = vm->is_observed ? parts.observed_loop : run_plain;
    vm->work_left = work_allowed(options);
    program_load(&vm->program, &vm->arena, bytecode);
    heap_start(&vm->heap, vm, parts.collector ? parts.collector : &mark_sweep_collector, options);
    vm->heap.check = parts.check_heap;
    frames_start(vm);
    return vm;
}

void vm_free(Vm *vm)
{
    if (!vm)
        return;
    if (vm->tier && vm->tier->end)
        vm->tier->end(vm);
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
    else
        vm->loop(vm);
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
