// Takes a program through the phases and runs it, all in memory, and holds what happened against a
// test's expectations.
#pragma once

#include "cfg/cfg.h"
#include "tools/grader/test_file.h"
#include "vm/vm.h"

// The stages after a compile error are NULL.
typedef struct {
    Diagnostics *diagnostics;
    const Ast *ast;
    Cfg *cfg;
    Bytecode *bytecode;
} CompiledProgram;

// Several files make one program, each in a scope inside the one before. An `.ita` listing stands
// alone, and has only bytecode.
CompiledProgram compile_files(Arena *arena, const NamedText *files, uint32_t count,
                              const Order *order);

typedef struct {
    RunEnd end;
    Text output;
    const Diagnostic *problem; // the run-time error or the limit; NULL after a run that finished
    const Sources *sources;
    RunStats stats;
    // Where the top level stood at the end.
    uint32_t top_level_file, top_level_line;
} Execution;

// The host keeps its own output, so the outcome has none.
Execution run_hosted(Arena *arena, const Bytecode *bytecode, const RunOptions *options, Host host,
                     const Observer *observer);
Execution run_with_input(Arena *arena, const Bytecode *bytecode, const RunOptions *options,
                         Text input, const Observer *observer);

// The first few errors, without the warnings.
void print_errors(FILE *out, Diagnostics *diagnostics);

// Each tells `feedback` what is not as expected. `file` is the test's place among the program's
// files, or NO_INDEX where the test is no part of it and a failure may stand on any line.
bool errors_are_expected(const Test *test, const CompiledProgram *compiled, uint32_t file,
                         FILE *feedback);
bool ending_is_expected(const Test *test, const Execution *outcome, uint32_t file, FILE *feedback);
bool outcome_is_expected(const Test *test, const Execution *outcome, uint32_t file, FILE *feedback);

// The same for the outcome of each operand order. `is_complete` says whether `budget` runs were
// enough to find them all.
bool all_orders_are_expected(const Test *test, const CompiledProgram *compiled, uint32_t file,
                             const RunOptions *options, uint64_t budget, bool *is_complete,
                             FILE *feedback);
