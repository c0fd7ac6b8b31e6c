// Soundness, put to the test: whatever a run does must be an edge of the static graphs.
#include "tools/draw/flows/flows.h"

static const char *find_wrong_edge(const View *view)
{
    for (uint32_t n = 0; n < view->nodes.count; n++) {
        const ViewNode *node = &view->nodes.items[n];
        for (uint32_t i = 0; i < node->edges.count; i++) {
            const ViewEdge *edge = &node->edges.items[i];
            if (edge->marks & MARK_WRONG)
                return arena_format(view->arena, "the %s lacks a `%s` edge from %s to %s",
                                    view->kind == VIEW_CFG ? "CFG" : "ICFG", view_edge_kind(edge),
                                    view_node_name(view, n), view_node_name(view, edge->to));
        }
    }
    return NULL;
}

static const char *check_view(View *view, const Bytecode *bytecode, const RunOptions *options,
                              Text input)
{
    MemoryHost memory = {.input = input};
    Diagnostics ignored = {.arena = view->arena, .sources = bytecode->sources};
    flows_run(view, bytecode, options, memory_host(&memory), &ignored);
    buffer_free(&memory.output);
    return find_wrong_edge(view);
}

// The ICFG is taken without its summary edges, which could stand in for a missing one.
const char *flows_check(Arena *arena, const Cfg *cfg, const Bytecode *bytecode,
                        const RunOptions *options, Text input)
{
    const char *fault = check_view(view_of_cfg(arena, cfg, NO_INDEX), bytecode, options, input);
    if (fault)
        return fault;
    View *icfg = view_of_icfg(arena, icfg_build(arena, cfg), NO_INDEX, false);
    return check_view(icfg, bytecode, options, input);
}
