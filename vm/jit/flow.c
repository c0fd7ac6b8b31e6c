// What the compiler works out about a routine before it starts: where ways meet, and which slots
// are live. A dead slot needs no register, and no version has to know its type.
#include "vm/fused/ops.h"
#include "vm/jit/compiler.h"

enum {
    TRACKED_SLOTS = 64,
    MOST_ROUNDS = 16, // only a tangle of gotos needs more, and there all slots count as live
};

Profile *profile_of(Jit *jit, const Routine *routine)
{
    Profile *profile = &jit->profiles[routine->index];
    if (!profile->points) {
        profile->points = ARENA_ARRAY(&jit->arena, Point, routine->code->instructions.count);
        profile->activation.routine = routine;
    }
    return profile;
}

static void find_merges(Profile *profile, const Code *code)
{
    for (uint32_t offset = 0; offset < code->instructions.count; offset++) {
        const Instruction *instruction = &code->instructions.items[offset];
        for (uint32_t i = 0; i < instruction_target_count(code, instruction); i++) {
            uint32_t target = instruction_target(code, instruction, i);
            Point *point = &profile->points[target];
            // Until liveness is computed, `live` counts the jumps to a point.
            point->is_loop_head |= target <= offset;
            point->is_merge = point->live++ > 0 || point->is_loop_head ||
                              opcode_falls_through(code->instructions.items[target - 1].opcode);
            profile->has_loop |= point->is_loop_head;
        }
        profile->needs_interpreter |= needs_interpreter(instruction);
    }
}

static uint64_t slot_set(uint32_t first, uint64_t bits)
{
    return first < TRACKED_SLOTS ? bits << first : 0;
}

static uint64_t live_before(const Point *points, const Code *code, uint32_t offset)
{
    const Instruction *instruction = &code->instructions.items[offset];
    bool has_next = opcode_falls_through(instruction->opcode);
    uint64_t live = has_next && offset + 1 < code->instructions.count ? points[offset + 1].live : 0;
    for (uint32_t i = 0; i < instruction_target_count(code, instruction); i++)
        live |= points[instruction_target(code, instruction, i)].live;
    ArgumentKind kind = opcode_info(instruction->opcode)->a;
    uint64_t named = slot_set(instruction->a, kind == ARG_SLOT ? 1 : kind == ARG_LOOP ? 3 : 0);
    bool writes = instruction->opcode == BC_STORE || instruction->opcode == BC_NEW_BOX ||
                  instruction->opcode == BC_ITERATE;
    return writes ? live & ~named : live | named;
}

static void find_live_slots(Point *points, const Code *code)
{
    uint32_t count = code->instructions.count;
    for (uint32_t offset = 0; offset < count; offset++)
        points[offset].live = 0;
    bool has_changed = true;
    for (int round = 0; has_changed && round < MOST_ROUNDS; round++) {
        has_changed = false;
        for (uint32_t offset = count; offset-- > 0;) {
            uint64_t live = live_before(points, code, offset);
            has_changed |= live != points[offset].live;
            points[offset].live = live;
        }
    }
    for (uint32_t offset = 0; has_changed && offset < count; offset++)
        points[offset].live = UINT64_MAX;
}

const Profile *analysed_profile(Jit *jit, const Routine *routine)
{
    Profile *profile = profile_of(jit, routine);
    if (!profile->is_analysed) {
        profile->is_analysed = true;
        if (!fused_routine(routine))
            load_fused(jit->vm, &jit->vm->program.routines[routine->index]);
        find_merges(profile, routine->code);
        find_live_slots(profile->points, routine->code);
    }
    return profile;
}

bool is_live(Jit *jit, Cell cell)
{
    const Activation *activation = jit->context.activation;
    uint32_t offset = jit->context.offset;
    if (cell < 0)
        return true;
    for (; cell < activation->base; activation = activation->caller)
        offset = activation->call_offset;
    uint32_t slot = (uint32_t)(cell - activation->base);
    return slot >= activation->routine->slot_count || slot >= TRACKED_SLOTS ||
           profile_of(jit, activation->routine)->points[offset].live >> slot & 1;
}

bool is_spill_slot(const Routine *routine, uint32_t slot)
{
    return fused_routine(routine)->code.spills[slot].count > 0;
}
