// The flow analysis does not tell callers apart: after `fold(l, add)` in one function and
// `fold(l, gcd)` in another, it takes each to call both. No student may lose marks for that.
//
// So this escape analysis finds the functions whose value is never stored or returned: it is
// called, or passed to a parameter that is in turn only called or passed on. Only code that names
// such a function can bring about its call.
#pragma once

#include "cfg/cfg.h"

// For each function, and after them for each built-in. `ruled` names the function that a rule is
// about. Its arguments count as escaping, since the rule covers whatever it is given.
const bool *find_non_escaping(Arena *arena, const Cfg *cfg, const char *ruled);

// The file-level functions that this one calls or mentions by name.
Indexes functions_named_in(Arena *arena, const Function *function);
