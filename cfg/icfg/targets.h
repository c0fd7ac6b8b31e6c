// What each call can call. Functions are values, so this takes a flow analysis: Shivers's 0-CFA,
// which follows every function, generator and object from where it is made to where it is used,
// without regard to the order of operations or to who called. It is sound: a run never calls
// anything that is not listed here.
#pragma once

#include "cfg/cfg.h"

typedef enum {
    TARGET_CALL,      // also of `init` by `new`, and of `iter` and `next` by `for ... in`
    TARGET_CREATE,    // a generator function is called, which runs none of it
    TARGET_RESUME,    // a generator of this function goes on
    TARGET_FINALIZER, // `new` makes an instance with this finalizer
    TARGET_BUILTIN,   // `index` is a Builtin; for the others it is a function
} TargetKind;

typedef struct {
    TargetKind kind;
    uint32_t index;
} Target;

typedef struct {
    VECTOR(Target) targets; // each once, ordered by kind and index
    bool may_stay;          // it can be carried out without entering a function
    bool may_give_done;     // of a `return` or `yield`, which then ends a `for ... in`
} OperationTargets;

typedef struct {
    OperationTargets **blocks; // by block and operation; unreachable blocks have no targets
    VECTOR(Target) targets;    // of all its operations, each once and in the same order
    bool is_live;              // some run may call it
    bool is_finalizer;         // of an instance that some run may make
} FunctionTargets;

// One for each function. Those that no run can call are analysed last, as if something did call
// them, so they have targets too but add none to the others.
const FunctionTargets *find_targets(Arena *arena, const Cfg *cfg);

// For each function, whether a chain of targets leads to it from `start`. The chain has at least
// one link, so `start` itself is among them only if it is recursive.
bool *functions_reached_from(Arena *arena, const Cfg *cfg, const FunctionTargets *targets,
                             uint32_t start);
