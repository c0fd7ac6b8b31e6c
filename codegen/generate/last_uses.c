// One temporary at a time, we walk backwards from its reads until we meet its stores (Appel,
// Modern Compiler Implementation, 10.1). That alone is quadratic for `[f(), ite(..), f(), ..]`,
// where each element waits across the blocks of all later ones. So the walk leaps over a stretch of
// blocks that does not mention the temporary and can only be entered through the block before it,
// which we call its gate.
#include "codegen/generate/last_uses.h"

typedef struct {
    uint32_t block;
    bool overwrites;
    bool *is_dead_after;
} Mention;

typedef VECTOR(Mention) Mentions;

typedef struct {
    Indexes predecessors;
    // The nearest gate, or the block itself. `far_gate` skips ahead in that chain, so that it can
    // be searched in logarithmic time (Myers, An applicative random-access stack).
    uint32_t gate, far_gate, depth;
    // The last temporary, counted from 1, that the block mentions or that is live at its end.
    uint32_t mentioned, live_out;
} Node;

typedef struct {
    Arena *arena;
    const Storage *storage;
    Mentions *mentions; // for each variable, in the order of the blocks
    Node *nodes;
    Indexes live_in; // blocks that the walk has yet to leave
} Walk;

static void add_mention(Walk *walk, const Operand *operand, Mention mention)
{
    if (operand->kind == OPERAND_VARIABLE &&
        walk->storage[operand->index] == STORAGE_TEMPORARY_SLOT)
        VECTOR_PUSH(walk->arena, &walk->mentions[operand->index], mention);
}

static bool *collect_mentions(Walk *walk, const Block *block, uint32_t index)
{
    size_t flag_count = 0;
    for (uint32_t i = 0; i < block->operations.count; i++)
        flag_count += (size_t)block->operations.items[i]->operand_count + 1;

    bool *row = ARENA_ARRAY(walk->arena, bool, flag_count), *flag = row;
    for (uint32_t i = 0; i < block->operations.count; i++) {
        const Operation *operation = block->operations.items[i];
        for (uint32_t k = 0; k < operation->operand_count; k++)
            add_mention(walk, &operation->operands[k], (Mention){index, false, flag++});
        // Along its `done` edge, OP_NEXT leaves the old value.
        add_mention(walk, &operation->result, (Mention){index, operation->kind != OP_NEXT, flag++});
    }
    return row;
}

static void find_gate(Node *nodes, uint32_t block, uint32_t previous)
{
    Node *node = &nodes[block];
    node->gate = node->far_gate = block;
    uint32_t lowest = block;
    for (uint32_t i = 0; i < node->predecessors.count; i++) {
        uint32_t predecessor = node->predecessors.items[i];
        if (predecessor >= block)
            return;
        lowest = predecessor < lowest ? predecessor : lowest;
    }
    uint32_t gate = previous;
    while (gate > lowest && nodes[gate].depth > 0)
        gate = nodes[gate].far_gate > lowest ? nodes[gate].far_gate : nodes[gate].gate;
    if (block == 0 || gate > lowest)
        return;

    const Node *near = &nodes[gate], *far = &nodes[near->far_gate];
    bool is_balanced = near->depth - far->depth == far->depth - nodes[far->far_gate].depth;
    node->gate = gate;
    node->far_gate = is_balanced ? far->far_gate : gate;
    node->depth = near->depth + 1;
}

// The last block before `block` with a mention, or else the entry.
static uint32_t previous_mention(const Mentions *mentions, uint32_t block)
{
    uint32_t low = 0, high = mentions->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (mentions->items[middle].block < block)
            low = middle + 1;
        else
            high = middle;
    }
    return low == 0 ? 0 : mentions->items[low - 1].block;
}

static uint32_t farthest_gate(const Node *nodes, uint32_t block, uint32_t limit)
{
    while (nodes[block].depth > 0 && nodes[block].gate >= limit)
        block = nodes[block].far_gate >= limit ? nodes[block].far_gate : nodes[block].gate;
    return block;
}

static void mark_live_out(Walk *walk, uint32_t block, uint32_t stamp)
{
    Node *node = &walk->nodes[block];
    if (node->live_out != stamp && node->mentioned != stamp)
        VECTOR_PUSH(walk->arena, &walk->live_in, block);
    node->live_out = stamp;
}

static void walk_backwards(Walk *walk, const Mentions *mentions, uint32_t stamp)
{
    for (uint32_t i = 0; i < mentions->count; i++) {
        const Mention *mention = &mentions->items[i];
        if (walk->nodes[mention->block].mentioned != stamp && !mention->overwrites)
            VECTOR_PUSH(walk->arena, &walk->live_in, mention->block);
        walk->nodes[mention->block].mentioned = stamp;
    }
    while (walk->live_in.count > 0) {
        uint32_t block = VECTOR_POP(&walk->live_in);
        uint32_t gate = farthest_gate(walk->nodes, block, previous_mention(mentions, block));
        const Indexes *predecessors = &walk->nodes[block].predecessors;
        if (gate != block)
            mark_live_out(walk, gate, stamp);
        for (uint32_t i = 0; gate == block && i < predecessors->count; i++)
            mark_live_out(walk, predecessors->items[i], stamp);
    }
}

static void set_flags(const Walk *walk, const Mentions *mentions, uint32_t stamp)
{
    for (uint32_t i = 0; i < mentions->count; i++) {
        const Mention *mention = &mentions->items[i];
        if (i + 1 < mentions->count && mention[1].block == mention->block)
            *mention->is_dead_after = mention[1].overwrites;
        else
            *mention->is_dead_after = walk->nodes[mention->block].live_out != stamp;
    }
}

bool **find_last_uses(Arena *arena, const Function *function, const Storage *storage)
{
    Walk walk = {.arena = arena,
                 .storage = storage,
                 .mentions = ARENA_ARRAY(arena, Mentions, function->variables.count),
                 .nodes = ARENA_ARRAY(arena, Node, function->blocks.count)};
    const Indexes *predecessors = function_predecessors(arena, function);
    bool **rows = ARENA_ARRAY(arena, bool *, function->blocks.count);
    for (uint32_t block = 0, previous = 0; block < function->blocks.count; block++) {
        if (!function->blocks.items[block].is_reachable)
            continue;
        rows[block] = collect_mentions(&walk, &function->blocks.items[block], block);
        walk.nodes[block].predecessors = predecessors[block];
        find_gate(walk.nodes, block, previous);
        previous = block;
    }
    for (uint32_t variable = 0; variable < function->variables.count; variable++) {
        walk_backwards(&walk, &walk.mentions[variable], variable + 1);
        set_flags(&walk, &walk.mentions[variable], variable + 1);
    }
    return rows;
}
