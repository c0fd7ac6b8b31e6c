// What a pass has left can be shown, and held against the invariants of its stage. A compilation's
// `after_pass` is the place to do either. They stand apart so that the core links without them.
#pragma once

#include "driver/driver.h"

// Writes a heading, and then the tree as an outline, the CFG as JSON or the bytecode as a listing.
void dump_pass(FILE *out, const Compilation *compilation, const Pass *pass);

// Reports the faults of a CFG or of bytecode, and then the pass that made them.
bool check_pass(const Compilation *compilation, const Pass *pass);
