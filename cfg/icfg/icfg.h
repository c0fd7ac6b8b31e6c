// The interprocedural CFG joins the functions' graphs into one. An operation that can leave the
// function ends its block, and further edges show where control goes and comes back:
//
//   caller: B2.1 ──call──▶ callee: B0          loop: B1 ──resume──▶ generator: B0, and what
//             ┊ summary      ⋮                                                 follows each yield
//           B2.2 ◀─return── B3                       B2 ◀──yield─── each yield
#pragma once

#include "cfg/icfg/targets.h"

typedef enum {
    LINK_LOCAL, // an edge of the function's own CFG
    LINK_CALL,
    LINK_RETURN,
    LINK_RESUME,
    LINK_YIELD,
    LINK_SUMMARY, // from a call or `yield` to what follows it
    LINK_CREATE,  // in the call graph only: see TARGET_CREATE
    LINK_COUNT
} Link;

typedef struct {
    Link link;
    uint32_t to;       // among the ICFG's blocks
    uint32_t at;       // as in Edge, counted from the start of that part
    const Edge *local; // the CFG's edge that it stands for, or NULL
    bool may_stay;     // of a summary: control can also take it directly, as after a built-in
} IcfgEdge;

// A block of the CFG, or a part of one.
typedef struct {
    const char *id; // B2 or B2.1
    uint32_t function, block;
    uint32_t first, count; // of the block's operations
    VECTOR(IcfgEdge) edges;
} IcfgBlock;

typedef struct {
    const Cfg *cfg;
    const FunctionTargets *targets;
    VECTOR(IcfgBlock) blocks; // by function, block and part
    // By function and block; a function's last entry is one past its last part.
    uint32_t **first_parts;
} Icfg;

Icfg *icfg_build(Arena *arena, const Cfg *cfg);

// The part that holds an operation.
uint32_t icfg_find_block(const Icfg *icfg, uint32_t function, uint32_t block, uint32_t operation);

const char *link_name(Link link);
