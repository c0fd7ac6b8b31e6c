// The tier that runs superinstructions (vm/fused/fuse/superinstructions.h). This folder only makes
// the VM faster: without it every program does the same, in the same steps.
#pragma once

#include "vm/tier.h"

extern const Tier fused_tier;
