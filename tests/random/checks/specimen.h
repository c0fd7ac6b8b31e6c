// A program under test, and the means to run it and to compare runs.
#pragma once

#include "cfg/cfg.h"
#include "cfg/order.h"
#include "tests/random/checks/checks.h"
#include "tests/random/dice.h"
#include "tests/random/evaluator/evaluator.h"
#include "vm/observer.h"

typedef struct {
    RunEnd end;
    Text output;
    Position at;
    const char *message; // of the error, with its chain of calls
    RunStats stats;
    Text store; // what a finished run would save, or why it cannot; else empty
} Run;

typedef struct {
    Arena *arena;
    Dice dice;
    Finding finding;
    const char *check; // that is under way
    Diagnostics diagnostics;
    bool shows_lifetimes; // so collectors may differ, and the evaluator cannot follow

    const Ast *ast;
    Order order;
    const Cfg *cfg;
    const Bytecode *bytecode;
    RunOptions options;
    Run reference; // fused, in the fast loop
} Specimen;

#define SPECIMEN_INPUT text_of("12\n two words \n\nlast")

// Keeps the first fault only.
void specimen_fault(Specimen *specimen, const char *format, ...) PRINTF_LIKE(2);

// A fault with the latest diagnostic's message, unless the phase succeeded. Gives `succeeded`.
bool specimen_accepted(Specimen *specimen, bool succeeded);

// The observer may be NULL.
Run specimen_run(Specimen *specimen, const Bytecode *bytecode, const RunOptions *options,
                 const Observer *observer);

// Holds output, end, message, store and steps against each other. `how` names the second run.
void expect_same_run(Specimen *specimen, const Run *expected, Run found, const char *how);
void expect_same_output(Specimen *specimen, Text expected, Text found, const char *how);

Evaluated specimen_evaluate(Specimen *specimen, const Order *order);
void expect_as_evaluated(Specimen *specimen, Evaluated expected, const Run *found, const char *how);

// runs.c
void check_loops(Specimen *specimen);
void check_collectors(Specimen *specimen);
void check_limits(Specimen *specimen);
void check_json(Specimen *specimen);
void check_itb(Specimen *specimen);
void check_ita(Specimen *specimen);

// stores.c
Text store_of(Specimen *specimen, const Vm *vm);
void check_store(Specimen *specimen);

// tiers.c
void check_tiers(Specimen *specimen);

// orders.c
void check_evaluator(Specimen *specimen);
void check_explorer(Specimen *specimen);

// optimiser.c
void check_optimiser(Specimen *specimen);

// analyses.c, liveness.c
void check_analyses(Specimen *specimen);
void check_liveness(Specimen *specimen);
