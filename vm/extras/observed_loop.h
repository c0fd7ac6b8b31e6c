// The interpreter's loop once more, with hooks. It reports each instruction to the observer and the
// collector, until the run has ended.
#pragma once

#include "vm/vm.h"

void run_observed(Vm *vm);
