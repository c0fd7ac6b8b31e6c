// The collectors that `--gc` offers beside mark-sweep, and the checker that tests them all.
#pragma once

#include "vm/heap/collector.h"

extern const Collector copying_collector, generational_collector, incremental_collector,
    concurrent_collector, conservative_collector, refcount_collector, refcount_cycles_collector,
    pools_collector, manual_collector;

// Under --gc-stress, holds the collector's work against plain reachability, and ends the run if
// they differ. Nothing reachable may be freed; if `is_exact`, nothing else may be left either.
// Whatever is reachable must also keep the invariants that the VM's shortcuts rely on.
void heap_check(Heap *heap, bool is_exact);
