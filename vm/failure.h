// Ending a run with an error or at a limit. These functions give false, so that an instruction can
// `return fail(...)`.
#pragma once

#include "vm/machine.h"

#define COLD __attribute__((cold))

bool fail(Vm *vm, const char *format, ...) PRINTF_LIKE(2) COLD;

// Adds advice to the failure just reported.
bool hint(Vm *vm, const char *format, ...) PRINTF_LIKE(2) COLD;

// Ends the run without an error of the program's: at its end, at a limit, or for the host.
bool stop(Vm *vm, RunEnd end) COLD;
bool stop_at_work_limit(Vm *vm) COLD;

// For messages: `[1, 2]`, and with its type, `the list [1, 2]`. A long value is cut short.
const char *shown(Vm *vm, Value value);
const char *named(Vm *vm, Value value);
const char *plural(uint64_t count);

// See vm/work.h. Charge once nothing else can fail: an instruction that is tried again must not pay
// twice.
ALWAYS_INLINE bool charge_work(Vm *vm, uint64_t units)
{
    if (UNLIKELY(units > vm->work_left))
        return stop_at_work_limit(vm);
    vm->work_left -= units;
    return true;
}

// heap_allocate(), for an object that may be so large that filling it in is charged.
ALWAYS_INLINE void *allocate_wide(Vm *vm, Tag tag, uint64_t size, uint32_t work)
{
    if (UNLIKELY(work > 0) && !(heap_reserve(&vm->heap, size) && charge_work(vm, work)))
        return NULL;
    return heap_allocate(&vm->heap, tag, size);
}

uint64_t work_allowed(const RunOptions *options);

// Reports how the run ended, with the place and the chain of calls.
void report_end(const Vm *vm, Diagnostics *diagnostics);
