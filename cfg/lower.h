// From a resolved syntax tree to CFGs in maximal basic blocks.
#pragma once

#include "cfg/cfg.h"
#include "cfg/order.h"

// Cannot fail once order_check() has passed. Functions and classes keep the indexes that they have
// in the AST. Unreachable code gets a warning, unless `diagnostics` is NULL.
Cfg *lower_program(Arena *arena, const Ast *ast, const Order *order, Diagnostics *diagnostics);
