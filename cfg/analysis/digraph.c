#include "cfg/analysis/digraph.h"

#include <string.h>

void digraph_add_edge(Arena *arena, Digraph *graph, uint32_t from, uint32_t to)
{
    VECTOR_PUSH(arena, &graph->successors[from], to);
    VECTOR_PUSH(arena, &graph->predecessors[to], from);
}

Digraph digraph_new(Arena *arena, uint32_t count)
{
    return (Digraph){.start = count,
                     .successors = ARENA_ARRAY(arena, Indexes, count + 1),
                     .predecessors = ARENA_ARRAY(arena, Indexes, count + 1)};
}

static Digraph edges_of(Arena *arena, const Function *function)
{
    uint32_t count = function->blocks.count;
    Digraph graph = digraph_new(arena, count);
    graph.order = function_reverse_postorder(arena, function);
    for (uint32_t i = 0; i < count; i++) {
        const Block *block = &function->blocks.items[i];
        for (uint32_t j = 0; block->is_reachable && j < block->edges.count; j++)
            digraph_add_edge(arena, &graph, i, block->edges.items[j].to);
    }
    return graph;
}

// A component that no edge leaves is a block that returns or an endless loop.
static bool *find_ends(Arena *arena, const Digraph *graph)
{
    const uint32_t *components = digraph_components(arena, graph);
    bool *is_end = ARENA_ARRAY(arena, bool, graph->start);
    for (uint32_t i = 0; i < graph->order.count; i++) {
        uint32_t block = graph->order.items[i];
        is_end[block] = components[block] == block;
        for (uint32_t j = 0; j < graph->successors[block].count; j++) {
            if (components[graph->successors[block].items[j]] != components[block])
                is_end[components[block]] = false;
        }
    }
    return is_end;
}

Digraph digraph_of(Arena *arena, const Function *function, Direction direction)
{
    Digraph graph = edges_of(arena, function);
    if (direction == FORWARD) {
        digraph_add_edge(arena, &graph, graph.start, 0);
        return graph;
    }
    const bool *is_end = direction == BACKWARD ? NULL : find_ends(arena, &graph);
    Digraph reversed = {graph.start, graph.predecessors, graph.successors, {0}};
    for (uint32_t i = graph.order.count; i-- > 0;) {
        uint32_t block = graph.order.items[i];
        VECTOR_PUSH(arena, &reversed.order, block);
        if (is_end ? is_end[block] : graph.successors[block].count == 0)
            digraph_add_edge(arena, &reversed, reversed.start, block);
    }
    return reversed;
}

// Kosaraju's algorithm: in reverse postorder, each new block collects what is left that reaches it.
uint32_t *digraph_components(Arena *arena, const Digraph *graph)
{
    uint32_t *components = digraph_new_map(arena, graph);
    Indexes pending = {0};
    components[graph->start] = graph->start;
    for (uint32_t i = 0; i < graph->order.count; i++) {
        VECTOR_PUSH(arena, &pending, graph->order.items[i]);
        while (pending.count > 0) {
            uint32_t block = VECTOR_POP(&pending);
            if (components[block] != NO_INDEX)
                continue;
            components[block] = graph->order.items[i];
            for (uint32_t j = 0; j < graph->predecessors[block].count; j++)
                VECTOR_PUSH(arena, &pending, graph->predecessors[block].items[j]);
        }
    }
    return components;
}

bool *digraph_cycles(Arena *arena, const Digraph *graph, const uint32_t *components)
{
    bool *is_in_cycle = ARENA_ARRAY(arena, bool, graph->start);
    for (uint32_t block = 0; block < graph->start; block++) {
        for (uint32_t i = 0; i < graph->successors[block].count; i++)
            is_in_cycle[block] |=
                components[graph->successors[block].items[i]] == components[block];
    }
    return is_in_cycle;
}

const char **block_names(Arena *arena, const Function *function)
{
    const char **names = ARENA_ARRAY(arena, const char *, function->blocks.count + 1);
    for (uint32_t i = 0; i < function->blocks.count; i++)
        names[i] = function->blocks.items[i].id;
    names[function->blocks.count] = "exit";
    return names;
}

uint32_t *digraph_new_map(Arena *arena, const Digraph *graph)
{
    uint32_t *map = ARENA_ARRAY(arena, uint32_t, graph->start + 1);
    memset(map, 0xFF, sizeof *map * (graph->start + 1));
    return map;
}
