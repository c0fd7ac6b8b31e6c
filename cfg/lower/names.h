// The names that a CFG shows. Each is unique where it could be confused with another.
#pragma once

#include "ast/ast.h"
#include "cfg/cfg.h"

// Names the functions and the temporaries, and gives a repeated name its `#2`.
void name_everything(Arena *arena, Cfg *cfg, const Ast *ast);
