// What each operation of one function does to its *places*: the function's variables, under their
// own indexes, and after them the globals that it mentions. An analysis that goes by these effects
// is sound without knowing of calls, closures, references, generators or finalizers.
#pragma once

#include "cfg/analysis/sharing.h"

// It happens in this order: the reads, then what others may do, then the store.
typedef struct {
    const Operation *operation; // NULL for what a finalizer may do between two operations
    uint32_t block, index;
    Indexes reads;
    Indexes may_read, may_store; // by other code, or through a reference
    uint32_t store;              // the place of the result, or NO_INDEX
    bool may_skip_store;         // a `next` whose variable can still be read when it is done
} Effect;

typedef struct {
    Indexes places[ACCESS_COUNT];
} Touched;

typedef struct {
    Arena *arena;
    const Sharing *sharing;
    const Function *function;
    uint32_t function_index;

    Names names;          // of each place
    Indexes set_at_entry; // parameters, captures and, outside the top level, globals
    Indexes read_after_exit;
    Touched by_finalizers;

    Touched by_anyone; // what a `yield` exposes
    Indexes cells;     // of each place; NO_INDEX where it is not shared
    Indexes shared;    // the places that have one
    Table places;      // by cell
    Table agents;      // indexes into `by_agent`, found when first needed
    VECTOR(Touched) by_agent;
    bool *is_renewed; // of each variable: it can be declared twice in one call
    Indexes reads;
} Effects;

Effects *effects_of(Arena *arena, const Sharing *sharing, uint32_t function);

// NO_INDEX for an operand that is no variable or global.
uint32_t effects_place(const Effects *effects, Operand operand);

// Of an operation in a reachable block. Its lists are valid until the next call.
Effect effect_of(Effects *effects, uint32_t block, uint32_t index);
