// Graphviz puts the tail of an edge above its head, and where a cycle forbids that, it turns round
// whichever edge its search meets last. In one function that is a back edge. In an ICFG the search
// can come into a function by a return edge, and would then stand it on its head. So we choose the
// order there: each function topologically, and each callee just after its first call. That
// makes edges long, so the functions of a big program stand side by side instead.
#include "tools/draw/write.h"

// Graphviz's time follows the number of nodes and the summed length of the edges.
enum { MANY_NODES = 200, LONG_EDGES = 2000, TOO_LONG_EDGES = 20000 };

typedef struct {
    const View *view;
    uint32_t *heights; // from 1; 0 for a node without a place yet
    uint32_t *waiting; // for so many edges from above
    bool *is_started;  // by cluster
    Indexes ready;     // a stack, so that a callee is finished before its caller goes on
    uint32_t placed;
} Ordering;

static bool leads_down(const ViewEdge *edge)
{
    return view_edge_is_own(edge) &&
           !(edge->marks & (MARK_BACK | MARK_UNREACHABLE | MARK_MISSING | MARK_WRONG));
}

static void start_cluster(Ordering *ordering, uint32_t cluster)
{
    const View *view = ordering->view;
    if (!ordering->is_started[cluster])
        VECTOR_PUSH(view->arena, &ordering->ready, view->clusters.items[cluster].first_node);
    ordering->is_started[cluster] = true;
}

static void place_node(Ordering *ordering, uint32_t index)
{
    const View *view = ordering->view;
    const ViewNode *node = &view->nodes.items[index];
    ordering->heights[index] = ++ordering->placed;
    for (uint32_t i = node->edges.count; i-- > 0;) {
        const ViewEdge *edge = &node->edges.items[i];
        if (leads_down(edge) && --ordering->waiting[edge->to] == 0)
            VECTOR_PUSH(view->arena, &ordering->ready, edge->to);
    }
    for (uint32_t i = node->edges.count; i-- > 0;) {
        const ViewEdge *edge = &node->edges.items[i];
        if (edge->link == LINK_CALL || edge->link == LINK_RESUME)
            start_cluster(ordering, view->nodes.items[edge->to].cluster);
    }
}

static uint32_t *order_nodes(const View *view)
{
    Ordering ordering = {.view = view,
                         .heights = ARENA_ARRAY(view->arena, uint32_t, view->nodes.count),
                         .waiting = ARENA_ARRAY(view->arena, uint32_t, view->nodes.count),
                         .is_started = ARENA_ARRAY(view->arena, bool, view->clusters.count)};
    for (uint32_t n = 0; n < view->nodes.count; n++) {
        const ViewNode *node = &view->nodes.items[n];
        for (uint32_t i = 0; i < node->edges.count; i++)
            ordering.waiting[node->edges.items[i].to] += leads_down(&node->edges.items[i]);
    }
    for (uint32_t i = 0; i < view->clusters.count; i++) {
        start_cluster(&ordering, i);
        while (ordering.ready.count > 0)
            place_node(&ordering, VECTOR_POP(&ordering.ready));
    }
    return ordering.heights;
}

static uint64_t summed_edge_length(const View *view, const uint32_t *order)
{
    uint64_t sum = 0;
    for (uint32_t from = 0; from < view->nodes.count; from++) {
        const ViewNode *node = &view->nodes.items[from];
        for (uint32_t i = 0; i < node->edges.count; i++) {
            uint32_t to = node->edges.items[i].to;
            if (!((node->marks | view->nodes.items[to].marks) & (MARK_OMITTED | MARK_UNREACHABLE)))
                sum += order[from] > order[to] ? order[from] - order[to] : order[to] - order[from];
        }
    }
    return sum;
}

static uint32_t *order_of_listing(const View *view)
{
    uint32_t *order = ARENA_ARRAY(view->arena, uint32_t, view->nodes.count);
    for (uint32_t i = 0; i < view->nodes.count; i++)
        order[i] = i;
    return order;
}

Plan dot_plan(const View *view)
{
    uint32_t drawn = 0;
    for (uint32_t i = 0; i < view->nodes.count; i++)
        drawn += !(view->nodes.items[i].marks & MARK_OMITTED);
    if (view->has_listing)
        return (Plan){.order = order_of_listing(view), .is_rough = drawn > MANY_NODES};
    if (view->kind != VIEW_ICFG)
        return (Plan){.is_rough = drawn > MANY_NODES};
    const uint32_t *order = order_nodes(view);
    uint64_t length = summed_edge_length(view, order);
    if (length > TOO_LONG_EDGES)
        return (Plan){.is_rough = true, .is_side_by_side = true};
    return (Plan){.order = order, .is_rough = drawn > MANY_NODES || length > LONG_EDGES};
}
