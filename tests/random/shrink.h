// Makes a failing program as small as it can while the same check still fails.
#pragma once

#include "tests/random/checks/checks.h"

// `finding` is that of the source under the seed, and becomes that of the result.
Text shrink_program(Arena *arena, Text source, uint64_t seed, Finding *finding);
