// A temporary is dead after a mention if the next one in the block overwrites it, or if there is no
// next one and it is not live at the end of the block.
#include "codegen/generate/last_uses.h"

#include "cfg/liveness.h"

typedef struct {
    Arena *arena;
    const Storage *storage;
    Mentions *mentions; // of each variable; a mention's point is its place in the row of flags
} Temporaries;

static void add_mention(Temporaries *temporaries, const Operand *operand, Mention mention)
{
    if (operand->kind == OPERAND_VARIABLE &&
        temporaries->storage[operand->index] == STORAGE_TEMPORARY_SLOT)
        VECTOR_PUSH(temporaries->arena, &temporaries->mentions[operand->index], mention);
}

// Gives the number of flags in the block's row.
static uint32_t collect_mentions(Temporaries *temporaries, const Block *block, uint32_t index)
{
    uint32_t flag = 0;
    for (uint32_t i = 0; i < block->operations.count; i++) {
        const Operation *operation = block->operations.items[i];
        for (uint32_t k = 0; k < operation->operand_count; k++)
            add_mention(temporaries, &operation->operands[k],
                        (Mention){index, flag++, true, NO_INDEX});
        // Along its `done` edge, OP_NEXT leaves the old value, so we count its result as a use.
        add_mention(temporaries, &operation->result,
                    (Mention){index, flag++, operation->kind == OP_NEXT, NO_INDEX});
    }
    return flag;
}

static void set_flags(const Liveness *liveness, const Mentions *mentions, bool **rows)
{
    for (uint32_t i = 0; i < mentions->count; i++) {
        const Mention *mention = &mentions->items[i];
        bool has_next = i + 1 < mentions->count && mention[1].block == mention->block;
        bool is_live =
            has_next ? mention[1].is_use : liveness_is_live_out(liveness, mention->block);
        rows[mention->block][mention->point] = !is_live;
    }
}

bool **find_last_uses(Arena *arena, const Function *function, const Storage *storage)
{
    Temporaries temporaries = {arena, storage,
                               ARENA_ARRAY(arena, Mentions, function->variables.count)};
    bool **rows = ARENA_ARRAY(arena, bool *, function->blocks.count);
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        if (function->blocks.items[i].is_reachable) {
            uint32_t flag_count = collect_mentions(&temporaries, &function->blocks.items[i], i);
            rows[i] = ARENA_ARRAY(arena, bool, flag_count);
        }
    }
    Liveness liveness = liveness_new(arena, function, LIVENESS_AT_MENTIONS);
    for (uint32_t i = 0; i < function->variables.count; i++) {
        liveness_follow(&liveness, &temporaries.mentions[i]);
        set_flags(&liveness, &temporaries.mentions[i], rows);
    }
    return rows;
}
