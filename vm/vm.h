// The virtual machine runs verified bytecode. A run is deterministic: it meets the world only
// through its Host, so running again with the same input repeats it exactly.
#pragma once

#include "base/status.h"
#include "codegen/bytecode/bytecode.h"
#include "vm/options.h"
#include "vm/value.h"

typedef struct Vm Vm;
typedef struct Observer Observer;
typedef struct Collector Collector;
typedef struct Heap Heap;
typedef struct Tier Tier;

typedef struct {
    void *context;
    // False ends the run: the pipe is closed or the disk is full.
    bool (*write)(void *context, const Vm *vm, Text text);
    // Gives some more bytes of input, valid until the next call, and none at its end. The VM cuts
    // them into lines, and asks only while it lacks a whole one.
    Text (*read)(void *context, const Vm *vm);
} Host;

typedef enum {
    RUN_FINISHED,
    RUN_FAILED, // a run-time error
    RUN_STEP_LIMIT,
    RUN_DEPTH_LIMIT,
    RUN_HEAP_LIMIT,
    RUN_OUTPUT_LIMIT,
    RUN_STOPPED, // by the host or the observer
} RunEnd;

typedef struct {
    uint64_t steps, calls, collections;
    uint64_t peak_heap, output_size; // in bytes
    uint64_t peak_depth;
    uint64_t compiled; // how often the JIT set to work; the one figure that depends on the tier
} RunStats;

// What can be handed to a VM. With all of it zero, the VM is the plain interpreter with mark-sweep.
typedef struct {
    const Collector *collector;
    const Tier *tier;
    void (*observed_loop)(Vm *vm); // runs in place of the plain loop
    const Observer *observer;
    void (*check_heap)(Heap *heap, bool is_exact); // after each collection
    bool (*load_store)(Vm *vm, Value *map);        // for a run with a store
} VmParts;

// The bytecode and the parts must outlive the VM.
Vm *vm_from_parts(const Bytecode *bytecode, const RunOptions *options, Host host, VmParts parts);

// Chooses the parts that the options ask for (vm/extras/parts.c). The observer may be NULL.
Vm *vm_new(const Bytecode *bytecode, const RunOptions *options, Host host,
           const Observer *observer);
void vm_free(Vm *vm);

// Runs the program, once. An error or a limit is reported with its place and the chain of calls,
// and leaves the frames as they were.
RunEnd vm_run(Vm *vm, Diagnostics *diagnostics);

RunStats vm_stats(const Vm *vm);
Status run_end_status(RunEnd end);

// The site at which the top level stands or waits. A Host may ask, in either loop.
const Site *vm_top_level_site(const Vm *vm);

// A Host for a run whose input and output are in memory. The caller frees `output`.
typedef struct {
    Text input;
    Buffer output;
} MemoryHost;

Host memory_host(MemoryHost *memory);
