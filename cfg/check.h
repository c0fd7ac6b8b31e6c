// The invariants of a CFG, which code generation and the analyses take for granted.
#pragma once

#include "cfg/cfg.h"

// Reports each fault with its function, block and operation. Blocks need not be maximal.
bool cfg_check(const Cfg *cfg, Diagnostics *diagnostics);
