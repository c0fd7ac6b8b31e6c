#include "vm/depths.h"

#include <string.h>

typedef struct {
    Arena *arena;
    uint32_t *depths;
    Indexes waiting;
} Walk;

static void reach(Walk *walk, uint32_t offset, uint32_t depth)
{
    if (walk->depths[offset] != NO_INDEX)
        return;
    walk->depths[offset] = depth;
    VECTOR_PUSH(walk->arena, &walk->waiting, offset);
}

uint32_t *stack_depths(Arena *arena, const Bytecode *bytecode, const Code *code)
{
    Walk walk = {.arena = arena, .depths = ARENA_ARRAY(arena, uint32_t, code->instructions.count)};
    memset(walk.depths, 0xFF, code->instructions.count * sizeof(uint32_t));
    reach(&walk, 0, 0);
    while (walk.waiting.count > 0) {
        uint32_t offset = VECTOR_POP(&walk.waiting);
        const Instruction *instruction = &code->instructions.items[offset];
        const OpcodeInfo *info = opcode_info(instruction->opcode);
        uint32_t below = walk.depths[offset] - instruction_pops(bytecode, instruction);
        for (uint32_t i = 0; i < instruction_target_count(code, instruction); i++)
            reach(&walk, instruction_target(code, instruction, i), below);
        if (opcode_falls_through(instruction->opcode))
            reach(&walk, offset + 1, below + info->pushes);
    }
    return walk.depths;
}
