// The call graph: the ICFG with each function shrunk to one node.
#include "tools/draw/view.h"

static void add_function(View *view, const FunctionTargets *targets, uint32_t index)
{
    const Function *function = view->cfg->functions.items[index];
    ViewNode node = {.id = function->name,
                     .svg_id = arena_format(view->arena, "f%u", index),
                     .is_root = index == 0 || targets->is_finalizer,
                     .block = index};
    if (node.is_root)
        node.marks = MARK_ENTRY;
    if (!targets->is_live)
        node.marks = MARK_UNREACHABLE;
    if (targets->is_finalizer)
        node.role = "finalizer";
    else if (function->is_generator)
        node.role = "generator";
    view_add_node(view, node);
}

uint32_t view_find_function(const View *view, uint32_t function)
{
    return view_find_node(view, NO_INDEX, function, 0);
}

static void add_calls(View *view, const FunctionTargets *targets, uint32_t node)
{
    static const Link links[] = {
        [TARGET_CALL] = LINK_CALL, [TARGET_CREATE] = LINK_CREATE, [TARGET_RESUME] = LINK_RESUME};
    for (uint32_t i = 0; i < targets->targets.count; i++) {
        Target target = targets->targets.items[i];
        if (target.kind == TARGET_FINALIZER || target.kind == TARGET_BUILTIN)
            continue;
        view_add_edge(view, node,
                      (ViewEdge){.to = view_find_function(view, target.index),
                                 .link = links[target.kind],
                                 .marks = view->nodes.items[node].marks & MARK_UNREACHABLE});
    }
}

View *view_of_calls(Arena *arena, const Cfg *cfg, const FunctionTargets *targets, uint32_t function)
{
    View *view = ARENA_NEW(arena, View);
    *view = (View){.arena = arena, .kind = VIEW_CALLS, .cfg = cfg};
    const bool *is_reached =
        function == NO_INDEX ? NULL : functions_reached_from(arena, cfg, targets, function);
    for (uint32_t i = 0; i < cfg->functions.count; i++) {
        if (!is_reached || is_reached[i] || i == function)
            add_function(view, &targets[i], i);
    }
    for (uint32_t i = 0; i < view->nodes.count; i++)
        add_calls(view, &targets[view->nodes.items[i].block], i);
    return view;
}
