// Minimal basic blocks: one operation a block, which is where merging starts from.
#pragma once

#include "cfg/cfg.h"

// The same program, step for step, with its blocks named B0, B1, ... afresh. The blocks of one
// old block stand together and in order. What did not change is shared with `cfg`.
Cfg *cfg_make_minimal(Arena *arena, const Cfg *cfg);

// How many blocks one becomes. Its phis stay with the operation after them.
uint32_t minimal_piece_count(const Block *block);
