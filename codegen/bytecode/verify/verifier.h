// What the parts of the verifier share. Each part relies on those before it:
//
//   verify.c      the program's tables, and each function's kind, slots and scopes
//   arguments.c   each instruction on its own
//   paths.c       what happens along the paths through a function
#pragma once

#include "base/table.h"
#include "codegen/bytecode/verify.h"

typedef struct {
    Arena scratch;
    const Bytecode *bytecode;
    VerifierPlaces places;
    Diagnostics *diagnostics;
    const uint32_t *new_arguments; // how many each class takes; NULL where the classes are faulty
    uint32_t function;
    Code *code; // of that function
} Verifier;

bool verify_instructions(Verifier *verifier);
bool verify_paths(Verifier *verifier);

// Reports a fault of the instruction at `offset`. The message goes on from "instruction 4 of `f` ".
Diagnostic *instruction_fault(Verifier *verifier, uint32_t offset, const char *format, ...)
    PRINTF_LIKE(3);
Range instruction_place(const Verifier *verifier, uint32_t offset);

// Adds the key, and says whether it was missing.
bool is_new_key(Verifier *verifier, Table *table, Text key);
