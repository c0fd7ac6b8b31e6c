// The instructions for one operation. Until every block has its place, a target is a block's index.
#pragma once

#include "codegen/bytecode/pools.h"
#include "codegen/generate/homes.h"

typedef struct {
    Pools *pools;
    const Cfg *cfg;
    const Function *function;
    const Home *homes;
    Code *code;
    const bool *is_dead_after; // the current operation's flags from find_last_uses()
    uint32_t depth;            // of the operand stack
    bool starts_step;          // whether the next instruction does
} Emitter;

void emit(Emitter *emitter, Opcode opcode, uint32_t a, uint32_t b);
void begin_step(Emitter *emitter, Site site);

// Of the operation that ends a block, this leaves out the jumps along the edges.
void emit_operation(Emitter *emitter, const Block *block, const Operation *operation);

// `following` is the block whose code comes next, or NO_INDEX.
void emit_edges(Emitter *emitter, const Block *block, uint32_t following);
