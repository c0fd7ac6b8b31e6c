// The optimiser. OPT_SSA puts a program into static single assignment form, each pass rewrites that
// form in place, and OPT_LEAVE_SSA turns it back. driver/optimise.h runs them in a row.
//
// A pass may change the steps, the depth of calls, the use of the heap and the time of collections.
// It changes nothing else: a program prints the same, and fails with the same error at the same
// place.
#pragma once

#include "cfg/cfg.h"

// X(ID, name, function, what it does)
#define OPT_PASSES(X)                                                                              \
    X(SSA, "ssa", enter_ssa, "gives each store a variable of its own, and joins them with phis")   \
    X(CONSTANTS, "constants", propagate_constants,                                                 \
      "computes what is constant, and drops the branches that are never taken")                    \
    X(COPIES, "copies", propagate_copies, "reads the original in place of a copy")                 \
    X(LOCAL_VALUES, "local-values", number_local_values,                                           \
      "reuses a value that was computed earlier in the block")                                     \
    X(VALUES, "values", number_values, "reuses a value that a dominating operation computed")      \
    X(DEAD_CODE, "dead-code", remove_dead_code, "removes operations whose results are not needed") \
    X(SIMPLIFY, "simplify", simplify_graph,                                                        \
      "joins comparisons with branches, threads jumps and merges blocks")                          \
    X(LICM, "licm", move_invariant_code, "moves what is the same in every round out of its loop")  \
    X(INLINE, "inline", inline_calls, "puts the body of a small function in place of its call")    \
    X(LEAVE_SSA, "leave-ssa", leave_ssa,                                                           \
      "coalesces variables, and turns the other phis into copies")

typedef enum {
#define X(id, name, function, summary) OPT_##id,
    OPT_PASSES(X)
#undef X
        OPT_PASS_COUNT
} OptPass;

// Why a pass made a change, or why it did not make a tempting one.
typedef struct {
    uint32_t function;
    const char *block; // its id; the pass may have removed it since
    Position at;       // line 0 where no line of the source is meant
    bool is_change;
    const char *sentence;
} Remark;

typedef VECTOR(Remark) Remarks;

const char *opt_pass_name(OptPass pass);
const char *opt_pass_summary(OptPass pass);

// All passes but OPT_SSA need a program that OPT_SSA has seen. `remarks` may be NULL. Scopes are
// only right again after function_widen_scopes().
void opt_run(Arena *arena, Cfg *cfg, OptPass pass, Remarks *remarks);

// A copy that no pass on the original can change.
Cfg *cfg_copy(Arena *arena, const Cfg *cfg);

// A copy in SSA form, ready to be shown or run.
Cfg *cfg_in_ssa(Arena *arena, const Cfg *cfg);

// The length of the `x` in the name `x.3`; of any other name, all of it.
size_t unversioned_length(const char *name);

// NULL if each variable that OPT_SSA would rename is stored at most once, by an operation that
// dominates its uses. Otherwise a sentence about one that is not. It needs a checked CFG.
const char *ssa_fault(Arena *arena, const Cfg *cfg);

// The same for the variables with `is_ssa`, which is what holds between two passes.
const char *ssa_invariant_fault(Arena *arena, const Cfg *cfg);
