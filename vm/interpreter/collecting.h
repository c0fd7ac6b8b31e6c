// Where the interpreter meets the collector: between instructions it makes room, and between steps
// it starts the finalizers that collections have queued.
#pragma once

#include "vm/failure.h"

// After an instruction gave false. True if there is room now, so that it can be tried again.
bool make_room_to_retry(Vm *vm);

// Inside a finalizer whose gc() has been served, later collections must not start any.
void raise_floor_if_served(Vm *vm);

// gc()
bool collect_on_request(Vm *vm);

ALWAYS_INLINE bool finalizer_is_due(const Vm *vm)
{
    return vm->heap.finalizing.count > vm->finalizer_floor;
}

bool start_finalizer(Vm *vm);

// Charges the run for what the collector has done since the last charge.
bool charge_for_collecting(Vm *vm);
