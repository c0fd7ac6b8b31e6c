#include "codegen/fuse/depths.h"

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

static void reach_cases(Walk *walk, const SwitchTable *table, uint32_t depth)
{
    for (uint32_t i = 0; i < table->cases.count; i++)
        reach(walk, table->cases.items[i].target, depth);
    reach(walk, table->default_target, depth);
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
        if (info->a == ARG_TARGET)
            reach(&walk, instruction->a, below);
        if (info->b == ARG_TARGET)
            reach(&walk, instruction->b, below);
        if (info->a == ARG_TABLE)
            reach_cases(&walk, &code->tables.items[instruction->a], below);
        else if (instruction->opcode != BC_JUMP && instruction->opcode != BC_RETURN)
            reach(&walk, offset + 1, below + info->pushes);
    }
    return walk.depths;
}
