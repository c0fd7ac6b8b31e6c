// The order in which the blocks get their code.
#pragma once

#include "cfg/cfg.h"

// The reachable blocks, the entry first.
Indexes lay_out_blocks(Arena *arena, const Function *function);
