// A back edge leads to a node that the depth-first search has entered and not yet left. Every cycle
// has one. In an irreducible graph it depends on the search which edge that is, so successors are
// taken in source order. Graphviz does the same when it chooses the edges to draw upwards.
#include <stdlib.h>

#include "cfg/view/view.h"

typedef enum { UNSEEN, ENTERED, LEFT } Progress;

typedef struct {
    uint32_t node;
    VECTOR(ViewEdge *) edges; // those still to follow, the next one last
} Visit;

static int compare_targets_downwards(const void *left, const void *right)
{
    uint32_t a = (*(ViewEdge *const *)left)->to, b = (*(ViewEdge *const *)right)->to;
    return (a < b) - (a > b);
}

// The search stays within a function.
static Visit enter(View *view, Progress *progress, uint32_t index)
{
    Visit visit = {.node = index};
    const ViewNode *node = &view->nodes.items[index];
    for (uint32_t i = 0; i < node->edges.count; i++) {
        ViewEdge *edge = &node->edges.items[i];
        if (view_edge_is_own(edge))
            VECTOR_PUSH(view->arena, &visit.edges, edge);
    }
    if (visit.edges.count > 1)
        qsort(visit.edges.items, visit.edges.count, sizeof(ViewEdge *), compare_targets_downwards);
    progress[index] = ENTERED;
    return visit;
}

static void search_from(View *view, Progress *progress, uint32_t entry)
{
    VECTOR(Visit) stack = {0};
    VECTOR_PUSH(view->arena, &stack, enter(view, progress, entry));
    while (stack.count > 0) {
        if (VECTOR_LAST(&stack).edges.count == 0) {
            progress[VECTOR_POP(&stack).node] = LEFT;
            continue;
        }
        ViewEdge *edge = VECTOR_POP(&VECTOR_LAST(&stack).edges);
        if (progress[edge->to] == UNSEEN)
            VECTOR_PUSH(view->arena, &stack, enter(view, progress, edge->to));
        else if (progress[edge->to] == ENTERED)
            edge->marks |= MARK_BACK;
    }
}

void view_mark_back_edges(View *view)
{
    Progress *progress = ARENA_ARRAY(view->arena, Progress, view->nodes.count);
    for (uint32_t i = 0; i < view->nodes.count; i++) {
        if ((view->nodes.items[i].marks & MARK_ENTRY) && progress[i] == UNSEEN)
            search_from(view, progress, i);
    }
}
