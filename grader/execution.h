// Takes a program through the phases and runs it, all in memory, and holds what happened against a
// test's expectations.
#pragma once

#include "cfg/cfg.h"
#include "grader/test_file.h"
#include "vm/vm.h"

// The stages after a compile error are NULL.
typedef struct {
    Diagnostics *diagnostics;
    Ast *ast;
    Cfg *cfg;
    Bytecode *bytecode;
} Compiled;

// Several files make one program, each in a scope inside the one before.
Compiled compile_files(Arena *arena, const NamedText *files, uint32_t count, const Order *order);

typedef struct {
    RunEnd end;
    Text output;
    const Diagnostic *problem; // the run-time error or the limit; NULL after a run that finished
    const Sources *sources;
    RunStats stats;
} Outcome;

// The host keeps its own output, so the outcome has none.
Outcome run_hosted(Arena *arena, const Bytecode *bytecode, const RunOptions *options, Host host,
                   const Observer *observer);
Outcome run_with_input(Arena *arena, const Bytecode *bytecode, const RunOptions *options,
                       Text input, const Observer *observer);

// The first few errors, without the warnings.
void print_errors(FILE *out, Diagnostics *diagnostics);

// Each tells `feedback` what is not as expected. `file` is the test's place among the program's
// files, or NO_INDEX where the test is no part of it and a failure may stand on any line.
bool errors_are_expected(const Test *test, const Compiled *compiled, uint32_t file, FILE *feedback);
bool ending_is_expected(const Test *test, const Outcome *outcome, uint32_t file, FILE *feedback);
bool outcome_is_expected(const Test *test, const Outcome *outcome, uint32_t file, FILE *feedback);
