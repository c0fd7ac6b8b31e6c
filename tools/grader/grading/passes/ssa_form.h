// Whether the graph that a student's pass wrote is in SSA form.
#pragma once

#include "cfg/cfg.h"

// NULL if it is; otherwise a sentence on why not. `original` is the test's own graph.
const char *ssa_form_fault(Arena *arena, const Cfg *original, const Cfg *written);
