// Liveness of the temporaries that have slots, so that a used one keeps nothing alive.
#pragma once

#include "codegen/generate/storage.h"

// For each reachable block a row of flags: one for each operand and then one for the result, of
// one operation after the other. A flag is set where such a temporary is dead afterwards.
bool **find_last_uses(Arena *arena, const Function *function, const Storage *storage);
