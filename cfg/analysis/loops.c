// Inner loops are found first, and each then counts as one node, its header. So no block is walked
// once for each loop around it.
#include "cfg/analysis/loops.h"

#include "cfg/analysis/indexes.h"

typedef struct {
    Arena *arena;
    const DominatorTree *dominators;
    const Digraph *graph;
    Loops *loops;
    uint32_t *merged_into; // a union-find forest; NO_INDEX at a root
    Indexes pending;
} Finder;

// The header of the outermost loop found so far around a block, or the block.
static uint32_t outermost(uint32_t *merged_into, uint32_t block)
{
    uint32_t root = block;
    while (merged_into[root] != NO_INDEX)
        root = merged_into[root];
    while (block != root) {
        uint32_t next = merged_into[block];
        merged_into[block] = root;
        block = next;
    }
    return root;
}

static void collect_body(Finder *finder, const Loop *loop)
{
    Loops *loops = finder->loops;
    loops->innermost[loop->header] = loop->header;
    indexes_append(finder->arena, &finder->pending, &loop->latches);
    while (finder->pending.count > 0) {
        uint32_t block = outermost(finder->merged_into, VECTOR_POP(&finder->pending));
        if (block == loop->header)
            continue;
        finder->merged_into[block] = loop->header;
        if (loops->by_header[block])
            loops->by_header[block]->parent = loop->header;
        else
            loops->innermost[block] = loop->header;
        indexes_append(finder->arena, &finder->pending, &finder->graph->predecessors[block]);
    }
}

static void find_loop_at(Finder *finder, uint32_t header)
{
    const Indexes *predecessors = &finder->graph->predecessors[header];
    Indexes latches = {0};
    for (uint32_t i = 0; i < predecessors->count; i++) {
        uint32_t from = predecessors->items[i];
        bool is_repeated = latches.count > 0 && VECTOR_LAST(&latches) == from;
        if (dominates(finder->dominators, header, from) && !is_repeated)
            VECTOR_PUSH(finder->arena, &latches, from);
    }
    if (latches.count == 0)
        return;
    Loop *loop = finder->loops->by_header[header] = ARENA_NEW(finder->arena, Loop);
    *loop = (Loop){.header = header, .parent = NO_INDEX, .latches = latches};
    collect_body(finder, loop);
}

static void describe_loops(Arena *arena, const Digraph *graph, Loops *loops)
{
    for (uint32_t i = 0; i < graph->order.count; i++) {
        Loop *loop = loops->by_header[graph->order.items[i]];
        if (loop)
            loop->depth = loop->parent == NO_INDEX ? 1 : loops->by_header[loop->parent]->depth + 1;
    }
    for (uint32_t block = 0; block < graph->start; block++) {
        if (loops->by_header[block])
            VECTOR_PUSH(arena, &loops->headers, block);
        for (uint32_t header = loops->innermost[block]; header != NO_INDEX;
             header = loops->by_header[header]->parent)
            VECTOR_PUSH(arena, &loops->bodies[header], block);
    }
}

// A depth-first search never follows a back edge, so the order stays a reverse postorder.
static Digraph without_back_edges(Arena *arena, const DominatorTree *dominators)
{
    const Digraph *whole = &dominators->graph;
    Digraph graph = *whole;
    graph.successors = ARENA_ARRAY(arena, Indexes, graph.start + 1);
    graph.predecessors = ARENA_ARRAY(arena, Indexes, graph.start + 1);
    for (uint32_t from = 0; from < graph.start; from++) {
        for (uint32_t i = 0; i < whole->successors[from].count; i++) {
            uint32_t to = whole->successors[from].items[i];
            if (dominates(dominators, to, from))
                continue;
            VECTOR_PUSH(arena, &graph.successors[from], to);
            VECTOR_PUSH(arena, &graph.predecessors[to], from);
        }
    }
    return graph;
}

static bool is_entered(const Digraph *graph, const uint32_t *components, uint32_t block)
{
    for (uint32_t i = 0; i < graph->predecessors[block].count; i++) {
        if (components[graph->predecessors[block].items[i]] != components[block])
            return true;
    }
    return false;
}

static void find_irreducible(Arena *arena, const DominatorTree *dominators, Loops *loops)
{
    Digraph graph = without_back_edges(arena, dominators);
    const uint32_t *components = digraph_components(arena, &graph);
    const bool *is_in_cycle = digraph_cycles(arena, &graph, components);
    uint32_t *regions = digraph_new_map(arena, &graph);
    for (uint32_t block = 0; block < graph.start; block++) {
        if (!is_in_cycle[block])
            continue;
        if (regions[components[block]] == NO_INDEX) {
            regions[components[block]] = loops->irreducible.count;
            VECTOR_PUSH(arena, &loops->irreducible, (IrreducibleRegion){0});
        }
        IrreducibleRegion *region = &loops->irreducible.items[regions[components[block]]];
        VECTOR_PUSH(arena, &region->blocks, block);
        if (is_entered(&graph, components, block))
            VECTOR_PUSH(arena, &region->entries, block);
    }
}

Loops *find_loops(Arena *arena, const DominatorTree *dominators)
{
    const Digraph *graph = &dominators->graph;
    Loops *loops = ARENA_NEW(arena, Loops);
    loops->by_header = ARENA_ARRAY(arena, Loop *, graph->start);
    loops->innermost = digraph_new_map(arena, graph);
    loops->bodies = ARENA_ARRAY(arena, Indexes, graph->start);
    Finder finder = {arena, dominators, graph, loops, digraph_new_map(arena, graph), {0}};
    // An inner header comes after the outer one, which dominates it.
    for (uint32_t i = graph->order.count; i-- > 0;)
        find_loop_at(&finder, graph->order.items[i]);
    describe_loops(arena, graph, loops);
    find_irreducible(arena, dominators, loops);
    return loops;
}
