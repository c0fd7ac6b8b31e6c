// Where a running VM keeps the places that an analysis speaks of.
#pragma once

#include "cfg/analysis/dataflow.h"
#include "vm/observer.h"

// NULL for a temporary, a loop's state and a variable that is out of scope.
Value *place_in_frame(const Effects *effects, uint32_t place, const Vm *vm, const FrameView *frame);

// NULL unless the innermost frame is about to start a step.
const Site *starting_step(const Vm *vm, FrameView *frame);
