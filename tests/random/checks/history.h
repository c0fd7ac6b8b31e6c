// What the analyses claim of a function, and what one call of it has really done so far.
#pragma once

#include "cfg/analysis/analysis.h"
#include "cfg/analysis/loops.h"
#include "tests/random/checks/specimen.h"

typedef struct {
    const Function *function;
    const DominatorTree *dominators, *postdominators;
    const Indexes *frontiers;
    const Loops *loops;
    Dataflow *constants, *reaching, *available, *busy, *intervals;
    const Table *pointers; // of the whole program
} Claims;

// What a place held. Objects can move, so they are told apart by their numbers.
typedef struct {
    bool is_known;
    Tag tag;
    int64_t bits;
} Glimpse;

typedef struct {
    const Operation *operation; // the call's own last store to the place, or NULL
    Glimpse value;
} Definition;

typedef struct {
    bool has_happened;
    Glimpse operands[2];
} Computation;

typedef struct {
    const Claims *claims;
    uint32_t block;
    const Operation *operation;  // the last one started
    uint64_t clock, *entered_at; // of each block, the last time; 0 for never
    Definition *definitions;     // of each place
    Computation *computations;   // of each fact of `available`
    Computation *promises;       // of each fact of `busy`: since when it has been due, if it is
} History;

// paths.c
void check_path_into(Specimen *specimen, History *history, uint32_t block);
void check_path_at_return(Specimen *specimen, const History *history);

// pointers.c
void add_pointer_claims(Analyzer *analyzer, uint32_t function, Table *claims);
void check_pointers_from(Specimen *specimen, const Claims *claims, const Vm *vm,
                         const char *variable, Value value);

// facts.c: before each step.
void check_facts_at(Specimen *specimen, History *history, const Site *site, const Vm *vm,
                    const FrameView *frame);
