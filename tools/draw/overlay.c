// Runs have left a count on each node, line and edge. Here those become a coverage report, or the
// overlay of the runs: only what ran, in the largest blocks that the runs allow. A test that always
// went one way is in the middle of such a block.
#include "tools/draw/view.h"

// Making a generator runs none of it, so no run shows that edge.
bool view_counts_edge(const View *view, const ViewEdge *edge)
{
    return view->has_counts && edge->link != LINK_CREATE && !(edge->marks & MARK_MISSING);
}

static Coverage measure_coverage(const View *view)
{
    Coverage coverage = {0};
    for (uint32_t n = 0; n < view->nodes.count; n++) {
        const ViewNode *node = &view->nodes.items[n];
        if (node->marks & MARK_UNREACHABLE)
            continue;
        coverage.nodes++;
        coverage.nodes_run += node->count > 0;
        for (uint32_t i = 0; i < node->edges.count; i++) {
            const ViewEdge *edge = &node->edges.items[i];
            if (!view_counts_edge(view, edge) || (edge->marks & MARK_OMITTED))
                continue;
            coverage.edges++;
            coverage.edges_run += edge->count > 0;
        }
    }
    return coverage;
}

void view_show_counts(View *view)
{
    view->has_counts = true;
    view->coverage = measure_coverage(view);
    for (uint32_t n = 0; n < view->nodes.count; n++) {
        ViewNode *node = &view->nodes.items[n];
        if (node->count == 0)
            node->marks |= MARK_NEVER_RAN;
        for (uint32_t i = 0; i < node->lines.count; i++) {
            ViewLine *line = &node->lines.items[i];
            if (line->count == 0 && !line->is_remark)
                line->marks |= MARK_NEVER_RAN;
        }
        for (uint32_t i = 0; i < node->edges.count; i++) {
            ViewEdge *edge = &node->edges.items[i];
            if (edge->count == 0 && view_counts_edge(view, edge))
                edge->marks |= MARK_NEVER_RAN;
        }
    }
}

static unsigned overlay_mark(uint64_t count, uint64_t earlier_count)
{
    if (count == 0)
        return MARK_HIDDEN;
    return earlier_count == 0 ? MARK_NEW : 0;
}

static void mark_node(ViewNode *node)
{
    node->marks |= overlay_mark(node->count, node->earlier_count);
    bool is_cut_short = false; // by an error or a limit
    for (uint32_t i = 0; i < node->lines.count; i++) {
        ViewLine *line = &node->lines.items[i];
        is_cut_short |= line->count == 0 && !line->is_remark;
        line->marks |= is_cut_short ? MARK_HIDDEN : 0;
    }
    for (uint32_t i = 0; i < node->edges.count; i++) {
        ViewEdge *edge = &node->edges.items[i];
        edge->marks |= overlay_mark(edge->count, edge->earlier_count);
    }
}

// NULL unless the node shows exactly one edge.
static ViewEdge *only_edge(const View *view, const ViewNode *node)
{
    ViewEdge *only = NULL;
    for (uint32_t i = 0; i < node->edges.count; i++) {
        if (!view_shows_edge(view, &node->edges.items[i]))
            continue;
        if (only)
            return NULL;
        only = &node->edges.items[i];
    }
    return only;
}

static void join_chains(View *view)
{
    uint32_t *ways_in = ARENA_ARRAY(view->arena, uint32_t, view->nodes.count);
    for (uint32_t n = 0; n < view->nodes.count; n++) {
        const ViewNode *node = &view->nodes.items[n];
        ways_in[n] += (node->marks & MARK_ENTRY) != 0;
        for (uint32_t i = 0; i < node->edges.count; i++)
            ways_in[node->edges.items[i].to] += view_shows_edge(view, &node->edges.items[i]);
    }
    for (uint32_t n = 0; n < view->nodes.count; n++) {
        ViewEdge *edge = only_edge(view, &view->nodes.items[n]);
        if (edge && edge->link == LINK_LOCAL && ways_in[edge->to] == 1) {
            edge->marks |= MARK_JOINED;
            view->nodes.items[edge->to].marks |= MARK_JOINED;
        }
    }
}

void view_show_overlay(View *view, bool joins)
{
    view->is_overlay = true;
    for (uint32_t i = 0; i < view->nodes.count; i++)
        mark_node(&view->nodes.items[i]);
    if (joins)
        join_chains(view);
}

// NULL at the end of a chain.
static ViewNode *joined_successor(const View *view, const ViewNode *node)
{
    for (uint32_t i = 0; i < node->edges.count; i++) {
        const ViewEdge *edge = &node->edges.items[i];
        if ((edge->marks & MARK_JOINED) && view_shows_edge(view, edge))
            return &view->nodes.items[edge->to];
    }
    return NULL;
}

static void merge_chain(View *view, uint32_t head)
{
    ViewNode *node = &view->nodes.items[head];
    for (ViewNode *next; (next = joined_successor(view, node));) {
        VECTOR_PUSH(view->arena, &node->merged, next->id);
        for (uint32_t i = 0; i < next->lines.count; i++)
            view_add_line(view, head, next->lines.items[i]);
        node->edges = next->edges;
        node->role = node->marks & MARK_ENTRY ? node->role : next->role;
        node->marks |= next->marks & (MARK_NEW | MARK_CHOSEN);
        next->marks |= MARK_OMITTED;
    }
}

void view_merge_joined(View *view)
{
    for (uint32_t i = 0; i < view->nodes.count; i++) {
        if (view_shows_node(view, i) && !(view->nodes.items[i].marks & MARK_JOINED))
            merge_chain(view, i);
    }
}
