// A temporary that cannot stay on the stack is spilled to a slot: `store t`, and a little later
// `take t`. Where that is all that happens to the slot, its content is dead after the `take`, and
// only the collector cares whether it is nil. Then the collector can clear it instead.
#include "vm/fused/fuse/window.h"

typedef struct {
    uint32_t block; // of the last access
    bool is_irregular;
} SlotUse;

static void note_access(Fuser *fuser, SlotUse *use, uint32_t offset, uint32_t block)
{
    const Instruction *instruction = &fuser->code->instructions.items[offset];
    Indexes *spills = &fuser->fused.spills[instruction->a];
    bool is_full = spills->count % 2 == 1;
    if (is_full ? instruction->opcode != BC_TAKE || use->block != block
                : instruction->opcode != BC_STORE)
        use->is_irregular = true;
    use->block = block;
    if (!use->is_irregular)
        VECTOR_PUSH(fuser->arena, spills, offset);
}

void find_spills(Fuser *fuser)
{
    const Code *code = fuser->code;
    SlotUse *uses = ARENA_ARRAY(fuser->arena, SlotUse, code->slots.count);
    Indexes *spills = fuser->fused.spills = ARENA_ARRAY(fuser->arena, Indexes, code->slots.count);
    for (uint32_t offset = 0, block = 0; offset < code->instructions.count; offset++) {
        const Instruction *instruction = &code->instructions.items[offset];
        block += fuser->is_target[offset];
        if (opcode_info(instruction->opcode)->a == ARG_SLOT)
            note_access(fuser, &uses[instruction->a], offset, block);
        block +=
            instruction_target_count(code, instruction) > 0 || instruction->opcode == BC_RETURN;
    }
    for (uint32_t slot = 0; slot < code->slots.count; slot++)
        if (uses[slot].is_irregular || spills[slot].count % 2 == 1 || slot < code->parameter_count)
            spills[slot].count = 0;
}

bool fused_slot_is_stale(const FusedCode *fused, uint32_t slot, uint32_t offset)
{
    const Indexes *spills = &fused->spills[slot];
    uint32_t before = 0, end = spills->count;
    while (before < end) {
        uint32_t middle = before + (end - before) / 2;
        if (spills->items[middle] < offset)
            before = middle + 1;
        else
            end = middle;
    }
    return spills->count > 0 && before % 2 == 0;
}
