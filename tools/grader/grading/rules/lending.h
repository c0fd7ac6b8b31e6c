// The flow analysis does not tell callers apart: after `fold(l, add)` in one function and
// `fold(l, gcd)` in another, it takes each to call both. No student may lose marks for that.
//
// A function is *only lent* if its value is never kept: it is called, or handed to a parameter that
// is in turn only called or handed on. Then only code that names it can bring about its call.
#pragma once

#include "cfg/cfg.h"

// For each function, and after them for each built-in. What is handed to one named `subject` counts
// as kept, since a rule about that function covers whatever it is given.
const bool *find_only_lent(Arena *arena, const Cfg *cfg, const char *subject);

// The file-level functions that this one calls or mentions by name.
Indexes functions_named_in(Arena *arena, const Function *function);
