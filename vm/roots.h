// The roots are exact: the globals and, for each active call, its closure and generator, its slots
// in scope and the operands that wait for their operation.
#pragma once

#include "vm/machine.h"

// Only between instructions. Slots that are out of scope are set to nil on the way.
void vm_visit_roots(Vm *vm, Visitor visitor);
void vm_visit_frame(Vm *vm, uint32_t index, Visitor visitor);

// The global that the instruction, which is about to run, stores into; or NO_INDEX.
uint32_t vm_global_stored_by(const Vm *vm, const Instruction *instruction);

// How many operands a frame holds. Those of a call that it waits in belong to the callee.
uint32_t frame_depth(const Vm *vm, const Frame *frame);
