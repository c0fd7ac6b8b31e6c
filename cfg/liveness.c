// We walk backwards from a variable's uses until we meet its definitions (Appel, Modern Compiler
// Implementation, 10.1). That alone is quadratic for `[f(), ite(..), f(), ..]`, where each element
// waits across the blocks of all later ones. So with LIVENESS_AT_MENTIONS the walk leaps over a
// stretch of blocks that does not mention the variable and can only be entered through the block
// before it, which we call its gate. A stretch may hold whole loops.
#include "cfg/liveness.h"

struct LivenessNode {
    // The nearest gate, if `depth` is not 0. `far_gate` skips ahead in that chain, so that it can
    // be searched in logarithmic time (Myers, An applicative random-access stack).
    uint32_t gate, far_gate, depth;
    // An edge from a later block is another way into a stretch, unless the stretch holds that block
    // too. These are the last blocks with an edge to one between the gate and this block, to one
    // after the gate up to this block, and likewise after `far_gate`.
    uint32_t last_source_between, last_source, far_last_source;
    uint32_t leap;
    // Each is true while it equals the current stamp, so nothing is cleared between variables.
    uint32_t mentioned, live_in, live_out;
    const Mention *first, *last; // if mentioned
};

static uint32_t larger(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static void find_gate(LivenessNode *nodes, const Indexes *predecessors, uint32_t block,
                      uint32_t previous)
{
    LivenessNode *node = &nodes[block];
    uint32_t lowest = NO_INDEX, highest = 0;
    for (uint32_t i = 0; i < predecessors->count; i++) {
        lowest = predecessors->items[i] < lowest ? predecessors->items[i] : lowest;
        highest = larger(highest, predecessors->items[i]);
    }
    // Starting from `lowest` rules out a leap from a block that only later ones lead to.
    uint32_t gate = previous, between = lowest;
    while (gate > lowest) {
        bool goes_far = nodes[gate].far_gate >= lowest;
        between = larger(between, goes_far ? nodes[gate].far_last_source : nodes[gate].last_source);
        gate = goes_far ? nodes[gate].far_gate : nodes[gate].gate;
    }
    const LivenessNode *near = &nodes[gate], *far = &nodes[near->far_gate];
    node->gate = node->far_gate = gate;
    node->depth = near->depth + 1;
    node->last_source_between = between;
    node->last_source = node->far_last_source = larger(between, highest);
    if (near->depth - far->depth == far->depth - nodes[far->far_gate].depth) {
        node->far_gate = far->far_gate;
        node->far_last_source =
            larger(node->last_source, larger(near->far_last_source, far->far_last_source));
    }
}

// The first block that a leap from `block` may land on: the last one before it with a mention, or
// else the entry. Where a definition skips an edge, the walk must see by which edge it comes.
static uint32_t leap_limit(const Mentions *mentions, uint32_t block)
{
    uint32_t low = 0, high = mentions->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (mentions->items[middle].block < block)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == 0)
        return 0;
    const Mention *last = &mentions->items[low - 1];
    return last->block + (last->skipped_towards != NO_INDEX);
}

// Gives the block itself if there is no stretch to leap over.
static uint32_t farthest_gate(const Liveness *liveness, const Mentions *mentions, uint32_t block)
{
    const LivenessNode *nodes = liveness->nodes;
    if (nodes[block].depth == 0 || nodes[block].last_source_between >= block)
        return block;
    uint32_t limit = leap_limit(mentions, block), gate = nodes[block].gate;
    if (liveness->also_at)
        limit = larger(limit, leap_limit(liveness->also_at, block));
    if (gate < limit)
        return block;
    while (gate > 0 && nodes[gate].gate >= limit && nodes[gate].last_source < block) {
        bool goes_far = nodes[gate].far_gate >= limit && nodes[gate].far_last_source < block;
        gate = goes_far ? nodes[gate].far_gate : nodes[gate].gate;
    }
    return gate;
}

Liveness liveness_new(Arena *arena, const Function *function, LivenessExtent extent)
{
    Liveness liveness = {.arena = arena,
                         .function = function,
                         .predecessors = function_predecessors(arena, function),
                         .nodes = ARENA_ARRAY(arena, LivenessNode, function->blocks.count)};
    for (uint32_t block = 1, previous = 0; block < function->blocks.count; block++) {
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

uint32_t liveness_leap(const Liveness *liveness, uint32_t block)
{
    return liveness->nodes[block].leap;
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
    if (!liveness_is_live_out(liveness, from))
        VECTOR_PUSH(liveness->arena, &liveness->live_out, from);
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
    liveness->live_in.count = liveness->live_out.count = 0;
    for (uint32_t i = 0; i < mentions->count; i++)
        note_mention(liveness, &mentions->items[i]);

    // The list is also the worklist: it grows while we go through it.
    for (uint32_t next = 0; next < liveness->live_in.count; next++) {
        uint32_t block = liveness->live_in.items[next];
        uint32_t gate = farthest_gate(liveness, mentions, block);
        liveness->nodes[block].leap = gate;
        const Indexes *predecessors = &liveness->predecessors[block];
        if (gate != block)
            walk_back(liveness, gate, block);
        // The predecessors are in order, and a leap stands for those before the block.
        for (uint32_t i = predecessors->count;
             i-- > 0 && (gate == block || predecessors->items[i] >= block);)
            walk_back(liveness, predecessors->items[i], block);
    }
}
