// The CFG recovered from the instructions alone: cut the listing after each jump and before each
// target, and join the pieces as the jumps say. Sites and block names are not looked at.
#pragma once

#include "cfg/cfg.h"
#include "codegen/bytecode/bytecode.h"

// Why a block starts where it does; there can be several reasons.
enum {
    CUT_ENTRY = 1 << 0,
    CUT_AFTER_JUMP = 1 << 1, // also after `switch`, and after `next` with the store of its item
    CUT_AFTER_RETURN = 1 << 2,
    CUT_AT_TARGET = 1 << 3,
};

typedef struct {
    const char *id;      // B0, B1, ... in the order of the listing
    uint32_t first, end; // its instructions, without `end`
    unsigned cuts;
    bool is_reachable;
    VECTOR(Edge) edges; // of the kinds and in the order of a Block's
} RecoveredBlock;

typedef VECTOR(RecoveredBlock) RecoveredBlocks;

// The bytecode is generated or verified.
RecoveredBlocks recover_blocks(Arena *arena, const Bytecode *bytecode, const Code *code);

// For each block, why it starts where it does: "after the jump at 12; target of 3".
Names describe_cuts(Arena *arena, const Code *code, const RecoveredBlocks *blocks);

// The function's listing, with each cut, its reasons, and the edges of each piece.
void recovered_print(FILE *out, const Bytecode *bytecode, const Code *code);
