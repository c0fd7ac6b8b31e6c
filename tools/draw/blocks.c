// The views of a CFG and of an ICFG. Both show runs of a block's operations, with the labels and
// jumps that the source wrote among them, so that a reader finds the way back to the program.
#include "cfg/minimal.h"
#include "cfg/notation.h"
#include "tools/draw/view.h"

enum { MOST_JUMPS_SHOWN = 3 };

// Both give NULL for an empty list.
static const char *describe_jumps(Arena *arena, const Jump *jump)
{
    Buffer text = {0};
    for (int shown = 0; jump && shown < MOST_JUMPS_SHOWN; shown++, jump = jump->next) {
        buffer_add_string(&text, shown > 0 ? ", " : "");
        jump_write(&text, jump);
    }
    if (jump)
        buffer_add_string(&text, ", …");
    return text.length ? buffer_finish(&text, arena).bytes : NULL;
}

static const char *describe_labels(Arena *arena, const Label *label)
{
    Buffer text = {0};
    for (; label; label = label->next)
        buffer_format(&text, "%s%s:", text.length ? " " : "", label->name);
    return text.length ? buffer_finish(&text, arena).bytes : NULL;
}

static void add_function(View *view, uint32_t index)
{
    const Function *function = view->cfg->functions.items[index];
    Names parameters = {0};
    for (uint32_t i = 0; i < function->parameter_count; i++)
        VECTOR_PUSH(view->arena, &parameters, function->variables.items[i].name);
    view_add_function(view, index, function->name, parameters, function->is_generator);
}

static void add_remark(View *view, uint32_t node, const char *text, Range range)
{
    if (text)
        view_add_line(view, node, (ViewLine){.text = text, .at = range.start, .is_remark = true});
}

static void add_operation(View *view, uint32_t node, const Function *function,
                          const Operation *operation)
{
    if (view->nodes.items[node].lines.count > 0) {
        const Jump *jumps = operation->jumps;
        const Label *labels = operation->labels;
        if (jumps)
            add_remark(view, node, describe_jumps(view->arena, jumps), jumps->range);
        if (labels)
            add_remark(view, node, describe_labels(view->arena, labels), labels->range);
    }
    Buffer text = {0};
    operation_write(&text, view->cfg, function, operation);
    view_add_line(view, node,
                  (ViewLine){.text = buffer_finish(&text, view->arena).bytes,
                             .at = operation->at,
                             .operation = operation});
}

const char *view_role(bool is_entry, bool is_exit)
{
    if (is_exit)
        return is_entry ? "entry, exit" : "exit";
    return is_entry ? "entry" : NULL;
}

// The jumps that lead to a function's first operation have no edge to stand on.
static const char *describe_start(Arena *arena, const Label *labels, const Jump *jumps)
{
    const char *title = describe_labels(arena, labels);
    if (!jumps)
        return title;
    return arena_format(arena, "%s%safter %s", title ? title : "", title ? " " : "",
                        describe_jumps(arena, jumps));
}

static uint32_t add_part(View *view, const IcfgBlock *part)
{
    const Function *function = view->cfg->functions.items[part->function];
    const Block *block = &function->blocks.items[part->block];
    Operation *const *operations = block->operations.items;
    const Label *labels = part->first ? operations[part->first]->labels : block->labels;
    bool is_entry = part->block == 0 && part->first == 0;
    bool is_exit = block->edges.count == 0 && part->first + part->count == block->operations.count;
    unsigned marks = block->is_reachable ? 0 : MARK_UNREACHABLE;
    const char *title =
        describe_start(view->arena, labels, is_entry ? function->entry_jumps : NULL);
    uint32_t node = view_add_node(view, (ViewNode){.id = part->id,
                                                   .title = title,
                                                   .role = view_role(is_entry, is_exit),
                                                   .block = part->block,
                                                   .first = part->first,
                                                   .length = part->count,
                                                   .marks = is_entry ? MARK_ENTRY : marks});
    for (uint32_t i = 0; i < part->count; i++)
        add_operation(view, node, function, operations[part->first + i]);
    if (part->count == 0)
        add_remark(view, node, "no operation", block->range);
    return node;
}

// `edge.to` is a node.
static void add_edge(View *view, const Block *block, uint32_t from, IcfgEdge edge,
                     const Jump *jumps)
{
    ViewEdge shown = {.to = edge.to,
                      .at = edge.at,
                      .link = edge.link,
                      .note = describe_jumps(view->arena, jumps),
                      .local = edge.local,
                      .marks = block->is_reachable ? 0 : MARK_UNREACHABLE};
    if (edge.local) {
        shown.kind = edge.local->kind;
        shown.value = edge.local->value;
    }
    view_add_edge(view, from, shown);
}

static void add_cfg_function(View *view, uint32_t index)
{
    const Function *function = view->cfg->functions.items[index];
    uint32_t entry = view->nodes.count;
    add_function(view, index);
    for (uint32_t b = 0; b < function->blocks.count; b++) {
        const Block *block = &function->blocks.items[b];
        IcfgBlock whole = {block->id, index, b, .count = block->operations.count};
        uint32_t node = add_part(view, &whole);
        for (uint32_t i = 0; i < block->edges.count; i++) {
            const Edge *edge = &block->edges.items[i];
            add_edge(view, block, node,
                     (IcfgEdge){.to = entry + edge->to, .at = edge->at, .local = edge},
                     edge->jumps);
        }
    }
}

View *view_of_cfg(Arena *arena, const Cfg *cfg, uint32_t function)
{
    View *view = ARENA_NEW(arena, View);
    *view = (View){.arena = arena, .kind = VIEW_CFG, .cfg = cfg};
    for (uint32_t i = 0; i < cfg->functions.count; i++) {
        if (function == NO_INDEX || function == i)
            add_cfg_function(view, i);
    }
    view_mark_back_edges(view);
    return view;
}

static const Jump *jumps_along(const Block *block, const IcfgBlock *part, const IcfgEdge *edge)
{
    if (edge->local)
        return edge->local->jumps;
    if (edge->link != LINK_SUMMARY)
        return NULL;
    return block->operations.items[part->first + part->count]->jumps;
}

static void add_icfg_edges(View *view, const Icfg *icfg, const IcfgBlock *part)
{
    const Block *block = &icfg->cfg->functions.items[part->function]->blocks.items[part->block];
    uint32_t from = view_find_node(view, part->function, part->block, part->first);
    for (uint32_t i = 0; from != NO_INDEX && i < part->edges.count; i++) {
        IcfgEdge edge = part->edges.items[i];
        const IcfgBlock *target = &icfg->blocks.items[edge.to];
        edge.to = view_find_node(view, target->function, target->block, target->first);
        if (edge.to == NO_INDEX)
            continue;
        const Jump *jumps = jumps_along(block, part, &edge);
        if (edge.link == LINK_SUMMARY && !view->has_summaries && edge.may_stay)
            edge.link = LINK_LOCAL;
        add_edge(view, block, from, edge, jumps);
        // It is still there for the search for back edges.
        if (edge.link == LINK_SUMMARY && !view->has_summaries)
            VECTOR_LAST(&view->nodes.items[from].edges).marks |= MARK_OMITTED;
    }
}

static void add_icfg_function(View *view, const Icfg *icfg, uint32_t function)
{
    const uint32_t *first_parts = icfg->first_parts[function];
    uint32_t end = first_parts[icfg->cfg->functions.items[function]->blocks.count];
    uint32_t entry = view->nodes.count;
    add_function(view, function);
    for (uint32_t i = first_parts[0]; i < end; i++)
        add_part(view, &icfg->blocks.items[i]);
    view->nodes.items[entry].is_root = function == 0 || icfg->targets[function].is_finalizer;
    if (icfg->targets[function].is_finalizer)
        view->nodes.items[entry].role = "entry from the collector";
    else if (!icfg->targets[function].is_live)
        view->nodes.items[entry].role = "entry, never called";
}

View *view_of_icfg(Arena *arena, const Icfg *icfg, uint32_t function, bool with_summaries)
{
    const Cfg *cfg = icfg->cfg;
    View *view = ARENA_NEW(arena, View);
    *view = (View){.arena = arena, .kind = VIEW_ICFG, .cfg = cfg, .has_summaries = with_summaries};
    const bool *is_reached =
        function == NO_INDEX ? NULL : functions_reached_from(arena, cfg, icfg->targets, function);
    for (uint32_t i = 0; i < cfg->functions.count; i++) {
        if (!is_reached || is_reached[i] || i == function)
            add_icfg_function(view, icfg, i);
    }
    for (uint32_t i = 0; i < icfg->blocks.count; i++)
        add_icfg_edges(view, icfg, &icfg->blocks.items[i]);
    view_mark_back_edges(view);
    return view;
}

// Minimal blocks keep the order of the operations, so the two can be walked side by side.
void view_group_by_maximal(View *view, const Cfg *maximal)
{
    for (uint32_t c = 0; c < view->clusters.count; c++) {
        const ViewCluster *cluster = &view->clusters.items[c];
        const Function *function = maximal->functions.items[cluster->function];
        ViewNode *node = &view->nodes.items[cluster->first_node];
        for (uint32_t b = 0; b < function->blocks.count; b++) {
            const Block *block = &function->blocks.items[b];
            for (uint32_t i = minimal_piece_count(block); i > 0; i--)
                (node++)->group = block->id;
        }
    }
}
