// The collector clears the variables that are out of scope. Lowering never leaves a value there
// that is still needed, but a pass may, so a CFG that was read gets its scopes widened.
#pragma once

#include "cfg/cfg.h"

// Moves each variable out to the innermost scope around all that use it or pass its value on.
// Where a boxed variable can be reached without its declaration, a new entry block declares it.
// Neither changes a CFG that lowering made. Needs `is_reachable`.
void function_widen_scopes(Arena *arena, Function *function);
