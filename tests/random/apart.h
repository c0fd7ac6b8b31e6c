// Checks programs in a child process, so that a crash or a hang is a finding like any other.
#pragma once

#include "tests/random/checks/checks.h"

// Checks `count` seeds from `first` on: the program of each or, unless it is NULL, `source` under
// each. Gives how many findings it stored, which is fewer only if the last is a crash or a hang.
// A program hangs if it takes `seconds` of the processor, so a busy machine makes no false hang.
uint32_t check_apart(const Text *source, uint64_t first, uint32_t count, int seconds,
                     Finding *findings);
