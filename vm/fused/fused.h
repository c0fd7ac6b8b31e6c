// The tier that runs superinstructions (vm/fused/fuse/superinstructions.h). This folder only makes
// the VM faster: without it every program does the same, in the same steps.
#pragma once

#include "vm/tier.h"

extern const Tier fused_tier;

// As the tier's `run`, but it also stops at a call or a jump backwards once it has taken more than
// `steps`. True if that is why it stopped.
bool run_fused_slice(Vm *vm, uint64_t steps);
