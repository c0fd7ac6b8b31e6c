// The verifier checks, in linear time, all that the VM takes for granted, so that no bytecode that
// passes can crash it or run without counting steps. Types are not its business: the VM checks
// those as it runs.
#pragma once

#include "codegen/bytecode/bytecode.h"

// Where messages point.
typedef struct {
    uint32_t file; // for what has no better place
    // Unless NULL, for each function the place of each instruction in an assembly file.
    Range *const *instructions;
} VerifierPlaces;

// Reports the first fault of each function. It also fills in what follows from the rest: the
// layout of the classes, each `max_stack`, and each site's `operation` and `action`.
bool verify_bytecode(Arena *arena, Bytecode *bytecode, VerifierPlaces places,
                     Diagnostics *diagnostics);
