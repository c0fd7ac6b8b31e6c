// This folder holds what `ite` adds to the core of the VM: options read from text, and ways to
// watch a run. This file is the only one that names every collector and tier.
#include <string.h>

#include "vm/extras/observed_loop.h"
#include "vm/fused/fused.h"
#include "vm/heap/collectors/collectors.h"
#include "vm/jit/jit.h"
#include "vm/store/store.h"

static const Collector *const collectors[] = {
    &mark_sweep_collector,  &copying_collector,         &generational_collector,
    &incremental_collector, &concurrent_collector,      &conservative_collector,
    &refcount_collector,    &refcount_cycles_collector, &pools_collector,
    &manual_collector,
};

const char *collector_name(size_t index)
{
    return index < COUNT_OF(collectors) ? collectors[index]->name : NULL;
}

static const Collector *find_collector(const char *name)
{
    for (size_t i = 0; name && i < COUNT_OF(collectors); i++)
        if (strcmp(collectors[i]->name, name) == 0)
            return collectors[i];
    return collectors[0];
}

static const Tier *find_tier(const RunOptions *options)
{
#if HAS_JIT
    if (options->fuse && options->jit != JIT_OFF)
        return &jit_tier;
#endif
    return options->fuse ? &fused_tier : NULL;
}

Vm *vm_new(const Bytecode *bytecode, const RunOptions *options, Host host, const Observer *observer)
{
    const Collector *collector = find_collector(options->collector);
    VmParts parts = {.collector = collector, .observer = observer, .check_heap = heap_check};
    parts.load_store = options->store ? store_load : NULL;
    if (observer || collector->before_instruction || collector->transfer)
        parts.observed_loop = run_observed;
    else if (!collector->guess_roots)
        parts.tier = find_tier(options);
    return vm_from_parts(bytecode, options, host, parts);
}
