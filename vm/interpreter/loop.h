// The interpreter's loop, compiled twice from instructions.inc. Both run until the run has ended.
#pragma once

#include "vm/machine.h"

// Without hooks. Where the code is fused it hands over to vm/fused/, as often as it can.
void run_plain(Vm *vm);

// Reports each instruction to the observer and the collector.
void run_observed(Vm *vm);
