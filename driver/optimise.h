// The optimiser's passes as entries of the driver. They stand apart so that the core links without
// them.
//
//   schedule_optimisation(&compilation, default_opt_passes(arena), (OptSettings){0});
//   compile(&compilation, STAGE_BYTECODE);
#pragma once

#include "cfg/opt/opt.h"
#include "driver/driver.h"

typedef VECTOR(OptPass) OptPasses;

// The program as one pass left it, and what the pass had to say.
typedef struct {
    OptPass pass; // OPT_PASS_COUNT for the program before any
    const Cfg *cfg;
    Remarks remarks;
} PassRecord;

typedef VECTOR(PassRecord) PassRecords;

typedef struct {
    bool stays_in_ssa;
    PassRecords *records; // unless NULL, gets the program as it came and then after each pass
} OptSettings;

// What `ite run -O` runs.
OptPasses default_opt_passes(Arena *arena);

// Reads `a,b,c`. False after reporting a name that is no pass.
bool parse_opt_passes(Arena *arena, const char *list, OptPasses *passes, Diagnostics *diagnostics);

// The next compile() that has a CFG and no bytecode yet puts the CFG into SSA form, runs the passes
// on it in place, and leaves that form again. It checks the graph after each.
void schedule_optimisation(Compilation *compilation, OptPasses passes, OptSettings settings);
