// Three passes make blocks maximal, each in linear time:
//   1. send every edge past the blocks that only pass control on;
//   2. link A to B where the only edge out of A is the only one into B;
//   3. turn each chain of links into one block.
// Edges out of unreachable code do not count against a reachable block, so they may end up
// pointing into the middle of one.
#include "cfg/blocks.h"

#include <inttypes.h>

typedef struct {
    Block block;
    uint32_t destination; // where control arrives when it enters this block
    const Jump *passed;   // the written jumps on the way there
    bool is_on_path;
    uint32_t entries; // the edges into it that count
    uint32_t next_in_chain;
    bool is_in_chain; // behind another block
    uint32_t merged_into, first_operation;
} Draft;

typedef struct {
    Arena *arena, scratch;
    Draft *drafts;
    uint32_t count, entry;
} Merging;

static bool only_passes_on(const Block *block)
{
    return block->operations.count == 0;
}

// Copies `first` and shares `rest`, so a long run of jumps is not copied for each way into it.
static const Jump *join_jumps(Arena *arena, const Jump *first, const Jump *rest)
{
    const Jump *joined = rest ? rest : first, **end = &joined;
    for (; first && rest; first = first->next) {
        Jump *copy = arena_copy(arena, first, sizeof(Jump));
        copy->next = rest;
        *end = copy;
        end = &copy->next;
    }
    return joined;
}

static Draft *successor(const Merging *merging, const Draft *draft)
{
    return &merging->drafts[draft->block.edges.items[0].to];
}

// A cycle of empty blocks is an endless loop. Its first block stays, to stand for it.
static void keep_first_of_cycle(Merging *merging, Draft *start)
{
    Draft *first = start;
    for (Draft *next = successor(merging, start); next != start; next = successor(merging, next))
        first = next < first ? next : first;
    first->destination = (uint32_t)(first - merging->drafts);
}

// Follows empty blocks up to one whose destination is known, and gives each its own
// destination on the way back.
static void find_destination(Merging *merging, Draft *start, Indexes *path)
{
    Draft *next = start;
    for (; next->destination == NO_INDEX && !next->is_on_path; next = successor(merging, next))
        next->is_on_path = true;
    if (next->destination == NO_INDEX)
        keep_first_of_cycle(merging, next);

    for (next = start; next->destination == NO_INDEX; next = successor(merging, next))
        VECTOR_PUSH(&merging->scratch, path, (uint32_t)(next - merging->drafts));
    while (path->count > 0) {
        Draft *draft = &merging->drafts[VECTOR_POP(path)];
        const Draft *after = successor(merging, draft);
        draft->destination = after->destination;
        draft->passed =
            join_jumps(merging->arena, draft->block.edges.items[0].jumps, after->passed);
    }
}

static bool is_kept(const Merging *merging, uint32_t index)
{
    return merging->drafts[index].destination == index;
}

// The label of a dropped block now names its destination, unless only dead code went that way.
static void move_labels(Merging *merging)
{
    for (uint32_t i = merging->count; i-- > 0;) {
        const Block *block = &merging->drafts[i].block;
        Block *destination = &merging->drafts[merging->drafts[i].destination].block;
        if (is_kept(merging, i) || !block->labels ||
            block->is_reachable != destination->is_reachable)
            continue;
        Label *last = block->labels;
        while (last->next)
            last = last->next;
        last->next = destination->labels;
        destination->labels = block->labels;
    }
}

static void bypass_empty_blocks(Merging *merging)
{
    Indexes path = {0};
    for (uint32_t i = 0; i < merging->count; i++)
        find_destination(merging, &merging->drafts[i], &path);
    move_labels(merging);
    merging->entry = merging->drafts[0].destination;
    merging->drafts[merging->entry].entries++;

    for (uint32_t i = 0; i < merging->count; i++) {
        Block *block = &merging->drafts[i].block;
        for (uint32_t e = 0; is_kept(merging, i) && e < block->edges.count; e++) {
            Edge *edge = &block->edges.items[e];
            edge->jumps = join_jumps(merging->arena, edge->jumps, merging->drafts[edge->to].passed);
            edge->to = merging->drafts[edge->to].destination;
            Draft *target = &merging->drafts[edge->to];
            target->entries += block->is_reachable == target->block.is_reachable;
        }
    }
}

static void link_chains(Merging *merging)
{
    for (uint32_t i = 0; i < merging->count; i++) {
        Draft *draft = &merging->drafts[i];
        if (!is_kept(merging, i) || draft->block.edges.count != 1 ||
            draft->block.edges.items[0].kind != EDGE_NEXT)
            continue;
        Draft *next = successor(merging, draft);
        bool is_alike = draft->block.is_reachable == next->block.is_reachable;
        // Dead code may be a ring with no way in; it is cut where it jumps back.
        bool could_close_ring = !draft->block.is_reachable && next <= draft;
        if (next->entries == 1 && is_alike && !could_close_ring && !only_passes_on(&next->block)) {
            draft->next_in_chain = draft->block.edges.items[0].to;
            next->is_in_chain = true;
        }
    }
}

// After a function's last written `return` comes the implicit one, which is no code of the user's.
static bool is_unused_return(const Draft *draft)
{
    const Operation *last = block_last_operation(&draft->block);
    return draft->entries == 0 && !draft->block.is_reachable &&
           draft->block.operations.count == 1 && last->kind == OP_RETURN && last->is_implicit;
}

static void merge_chain(Merging *merging, uint32_t head, Function *function)
{
    Block merged = merging->drafts[head].block;
    merged.id = arena_format(merging->arena, "B%" PRIu32, function->blocks.count);
    merged.operations.count = merged.operations.capacity = 0;

    const Block *last = NULL;
    for (uint32_t i = head; i != NO_INDEX; i = merging->drafts[i].next_in_chain) {
        Draft *draft = &merging->drafts[i];
        draft->merged_into = function->blocks.count;
        draft->first_operation = merged.operations.count;
        if (last) {
            draft->block.operations.items[0]->jumps = last->edges.items[0].jumps;
            draft->block.operations.items[0]->labels = draft->block.labels;
        }
        for (uint32_t o = 0; o < draft->block.operations.count; o++)
            VECTOR_PUSH(merging->arena, &merged.operations, draft->block.operations.items[o]);
        last = &draft->block;
        merged.edges = last->edges;
    }
    merged.edges.items =
        arena_copy(merging->arena, merged.edges.items, merged.edges.count * sizeof(Edge));
    merged.edges.capacity = merged.edges.count;
    VECTOR_PUSH(merging->arena, &function->blocks, merged);
}

static bool starts_later_chain(const Merging *merging, uint32_t index)
{
    const Draft *draft = &merging->drafts[index];
    return is_kept(merging, index) && index != merging->entry && !draft->is_in_chain &&
           !is_unused_return(draft);
}

static void merge_chains(Merging *merging, Function *function)
{
    uint32_t chains = 1;
    for (uint32_t i = 0; i < merging->count; i++)
        chains += starts_later_chain(merging, i);
    function->blocks.items = ARENA_ARRAY(merging->arena, Block, chains);
    function->blocks.count = 0;
    function->blocks.capacity = chains;
    merge_chain(merging, merging->entry, function);
    for (uint32_t i = 0; i < merging->count; i++) {
        if (starts_later_chain(merging, i))
            merge_chain(merging, i, function);
    }
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        Block *block = &function->blocks.items[i];
        for (uint32_t e = 0; e < block->edges.count; e++) {
            Edge *edge = &block->edges.items[e];
            edge->at += merging->drafts[edge->to].first_operation;
            edge->to = merging->drafts[edge->to].merged_into;
        }
    }
}

void function_make_maximal(Arena *arena, Function *function)
{
    function_mark_reachable(function);
    Merging merging = {.arena = arena, .count = function->blocks.count};
    merging.drafts = ARENA_ARRAY(&merging.scratch, Draft, merging.count);
    for (uint32_t i = 0; i < merging.count; i++) {
        Block block = function->blocks.items[i];
        block.edges.items =
            arena_copy(&merging.scratch, block.edges.items, block.edges.count * sizeof(Edge));
        merging.drafts[i] = (Draft){.block = block,
                                    .destination = only_passes_on(&block) ? NO_INDEX : i,
                                    .next_in_chain = NO_INDEX};
    }
    bypass_empty_blocks(&merging);
    link_chains(&merging);
    function->entry_jumps = join_jumps(arena, function->entry_jumps, merging.drafts[0].passed);
    merge_chains(&merging, function);
    arena_free(&merging.scratch);
}

uint32_t function_find_mergeable_block(const Function *function)
{
    Arena scratch = {0};
    const Indexes *predecessors = function_predecessors(&scratch, function);
    uint32_t found = NO_INDEX;
    for (uint32_t i = function->blocks.count; i-- > 0;) {
        const Block *block = &function->blocks.items[i];
        if (!block->is_reachable || block->edges.count != 1)
            continue;
        uint32_t to = block->edges.items[0].to;
        if ((to != 0 && predecessors[to].count == 1) || (only_passes_on(block) && to != i))
            found = i;
    }
    arena_free(&scratch);
    return found;
}
