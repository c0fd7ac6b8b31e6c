// Where a variable is live, for the passes that must stay fast on huge functions. They ask about
// one variable at a time, so no block needs a set. The textbook's way, with sets, is
// analysis/live.c.
#pragma once

#include "cfg/cfg.h"

// An operation's use or definition of a variable. The caller decides which is which.
typedef struct {
    uint32_t block;
    uint32_t point; // the caller's own number for it
    bool is_use;
    // For a definition that ends its block: the successor that still gets the old value, as along
    // the `done` edge of OP_NEXT. Otherwise NO_INDEX.
    uint32_t skipped_towards;
} Mention;

// Of one variable, in the order of the blocks and of their operations.
typedef VECTOR(Mention) Mentions;

typedef enum {
    LIVENESS_EVERYWHERE,  // takes time for each block in which the variable is live
    LIVENESS_AT_MENTIONS, // is faster, but is only complete for the blocks that mention it
} LivenessExtent;

typedef struct LivenessNode LivenessNode;

typedef struct {
    Arena *arena;
    const Function *function;
    const Indexes *predecessors; // of each block, the reachable ones
    LivenessNode *nodes;         // of each block

    // LIVENESS_AT_MENTIONS is complete for the blocks of these mentions too. It may be NULL.
    const Mentions *also_at;

    // The rest is about the variable that was followed last.
    uint32_t stamp;            // counts the variables
    Indexes live_in, live_out; // the blocks at whose start or end it is live, in no order
} Liveness;

// Needs `is_reachable`.
Liveness liveness_new(Arena *arena, const Function *function, LivenessExtent extent);

// Finds where the variable with these mentions is live. The functions below then answer for it.
void liveness_follow(Liveness *liveness, const Mentions *mentions);

bool liveness_is_live_in(const Liveness *liveness, uint32_t block);
bool liveness_is_live_out(const Liveness *liveness, uint32_t block);

// For a block of `live_in`: the block to which the walk leapt back from it, or else the same block.
// The variable may be live in any block between the two.
uint32_t liveness_leap(const Liveness *liveness, uint32_t block);

// The last mention in `from` that takes effect on the way to its successor `to`, or NULL.
const Mention *liveness_last_mention(const Liveness *liveness, uint32_t from, uint32_t to);
