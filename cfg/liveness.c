// We walk backwards from a variable's uses until we meet its definitions (Appel, Modern Compiler
// Implementation, 10.1). That alone is quadratic for `[f(), ite(..), f(), ..]`, where each element
// waits across the blocks of all later ones. So with LIVENESS_AT_MENTIONS the walk leaps over a
// stretch of blocks that does not mention the variable and can only be entered through the block
// before it, which we call its gate.
#include "cfg/liveness.h"

struct LivenessNode {
    // The nearest gate, if `depth` is not 0. `far_gate` skips ahead in that chain, so that it can
    // be searched in logarithmic time (Myers, An applicative random-access stack).
    uint32_t gate, far_gate, depth;
    // Each is true while it equals the current stamp, so nothing is cleared between variables.
    uint32_t mentioned, live_in, live_out;
    const Mention *first, *last; // if mentioned
};

static void find_gate(LivenessNode *nodes, const Indexes *predecessors, uint32_t block,
                      uint32_t previous)
{
    LivenessNode *node = &nodes[block];
    node->gate = node->far_gate = block;
    uint32_t lowest = block;
    for (uint32_t i = 0; i < predecessors->count; i++) {
        uint32_t predecessor = predecessors->items[i];
        if (predecessor >= block)
            return;
        lowest = predecessor < lowest ? predecessor : lowest;
    }
    uint32_t gate = previous;
    while (gate > lowest && nodes[gate].depth > 0)
        gate = nodes[gate].far_gate > lowest ? nodes[gate].far_gate : nodes[gate].gate;
    if (block == 0 || gate > lowest)
        return;

    const LivenessNode *near = &nodes[gate], *far = &nodes[near->far_gate];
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

static uint32_t farthest_gate(const LivenessNode *nodes, uint32_t block, uint32_t limit)
{
    while (nodes[block].depth > 0 && nodes[block].gate >= limit)
        block = nodes[block].far_gate >= limit ? nodes[block].far_gate : nodes[block].gate;
    return block;
}

Liveness liveness_new(Arena *arena, const Function *function, LivenessExtent extent)
{
    Liveness liveness = {.arena = arena,
                         .function = function,
                         .predecessors = function_predecessors(arena, function),
                         .nodes = ARENA_ARRAY(arena, LivenessNode, function->blocks.count)};
    for (uint32_t block = 0, previous = 0; block < function->blocks.count; block++) {
        if (extent == LIVENESS_AT_MENTIONS && function->blocks.items[block].is_reachable) {
            find_gate(liveness.nodes, &liveness.predecessors[block], block, previous);
            previous = block;
        }
    }
    return liveness;
}

bool liveness_is_live_in(const Liveness *liveness, uint32_t block)
{
    return liveness->nodes[block].live_in == liveness->stamp;
}

bool liveness_is_live_out(const Liveness *liveness, uint32_t block)
{
    return liveness->nodes[block].live_out == liveness->stamp;
}

const Mention *liveness_last_mention(const Liveness *liveness, uint32_t from, uint32_t to)
{
    const LivenessNode *node = &liveness->nodes[from];
    if (node->mentioned != liveness->stamp)
        return NULL;
    if (node->last->skipped_towards != to)
        return node->last;
    return node->last == node->first ? NULL : node->last - 1;
}

static void mark_live_in(Liveness *liveness, uint32_t block)
{
    if (!liveness_is_live_in(liveness, block)) {
        liveness->nodes[block].live_in = liveness->stamp;
        VECTOR_PUSH(liveness->arena, &liveness->live_in, block);
    }
}

// The walk ends at any mention: a definition makes the value, and a use has started its own walk.
static void walk_back(Liveness *liveness, uint32_t from, uint32_t to)
{
    liveness->nodes[from].live_out = liveness->stamp;
    if (!liveness_last_mention(liveness, from, to))
        mark_live_in(liveness, from);
}

static void note_mention(Liveness *liveness, const Mention *mention)
{
    LivenessNode *node = &liveness->nodes[mention->block];
    node->last = mention;
    if (node->mentioned == liveness->stamp)
        return;
    node->mentioned = liveness->stamp;
    node->first = mention;
    if (mention->is_use && liveness->function->blocks.items[mention->block].is_reachable)
        mark_live_in(liveness, mention->block);
}

void liveness_follow(Liveness *liveness, const Mentions *mentions)
{
    liveness->stamp++;
    liveness->live_in.count = 0;
    for (uint32_t i = 0; i < mentions->count; i++)
        note_mention(liveness, &mentions->items[i]);

    // The list is also the worklist: it grows while we go through it.
    for (uint32_t next = 0; next < liveness->live_in.count; next++) {
        uint32_t block = liveness->live_in.items[next], gate = block;
        if (liveness->nodes[block].depth > 0)
            gate = farthest_gate(liveness->nodes, block, previous_mention(mentions, block));
        const Indexes *predecessors = &liveness->predecessors[block];
        if (gate != block)
            walk_back(liveness, gate, block);
        for (uint32_t i = 0; gate == block && i < predecessors->count; i++)
            walk_back(liveness, predecessors->items[i], block);
    }
}
