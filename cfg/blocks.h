// Maximal basic blocks.
#pragma once

#include "cfg/cfg.h"

// Drops the blocks that only pass control on, merges each chain into one block, marks what is
// unreachable, and names the blocks B0, B1, ... in the order that they had. The function gets new
// blocks and shares its operations with the old ones, whose `jumps` and `labels` it sets.
void function_make_maximal(Arena *arena, Function *function);

// The first reachable block that could be dropped or merged with its successor, or NO_INDEX.
uint32_t function_find_mergeable_block(const Function *function);
