// Running superinstructions (vm/fused/fuse/superinstructions.h). This folder only makes the VM
// faster: without it every program does the same, in the same steps.
#pragma once

#include "vm/machine.h"

// If a superinstruction starts where the innermost frame stands, runs from there until one leaves
// its work to the plain loop. A function is fused when it first gets here.
void run_fused(Vm *vm);

// The superinstruction that starts at `offset`, or NULL.
struct Op *fused_op_at(const Routine *routine, uint32_t offset);

// Whether the slot would be nil without fusing, although fused code has left a value there.
bool fused_slot_is_stale(const Routine *routine, uint32_t offset, uint32_t slot);
