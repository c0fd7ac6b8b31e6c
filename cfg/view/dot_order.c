// Graphviz puts the tail of an edge above its head, and where a cycle forbids that, it turns round
// whichever edge its search meets last. In one function that is a back edge. In an ICFG the search
// can come into a function by a return edge, and would then stand it on its head. So we choose the
// order there: each function topologically, and each callee just after its first call.
#include "cfg/view/write.h"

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
    return (edge->link == LINK_LOCAL || edge->link == LINK_SUMMARY) &&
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

uint32_t *dot_order_nodes(const View *view)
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
