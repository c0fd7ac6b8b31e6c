// The invariants of a CFG, which code generation and the analyses take for granted.
#pragma once

#include "cfg/cfg.h"

// Reports each fault against `file`, with its function, block and operation. `is_reachable` must
// be set. Blocks need not be maximal.
bool cfg_check(const Cfg *cfg, uint32_t file, Diagnostics *diagnostics);
