// From a CFG to stack code.
#pragma once

#include "cfg/cfg.h"
#include "codegen/bytecode/bytecode.h"

// Cannot fail on a CFG that passes cfg_check(), and gives code that passes the verifier.
Bytecode *generate_bytecode(Arena *arena, const Cfg *cfg);
