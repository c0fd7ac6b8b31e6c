// Every cycle has an edge to a node that the depth-first search has entered and not yet left. If
// that node dominates its source, it is a back edge. In an irreducible graph it may be merely
// retreating, and which edge that is depends on the search, so successors are taken in source
// order. Graphviz does the same when it chooses the edges to draw upwards.
#include <stdlib.h>

#include "cfg/analysis/dominators.h"
#include "tools/draw/view.h"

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

static Digraph searched_graph(Arena *arena, const View *view, const Progress *progress)
{
    Digraph graph = digraph_new(arena, view->nodes.count);
    for (uint32_t from = 0; from < view->nodes.count; from++) {
        const ViewNode *node = &view->nodes.items[from];
        if (node->marks & MARK_ENTRY)
            digraph_add_edge(arena, &graph, graph.start, from);
        for (uint32_t i = 0; progress[from] == LEFT && i < node->edges.count; i++) {
            if (view_edge_is_own(&node->edges.items[i]))
                digraph_add_edge(arena, &graph, from, node->edges.items[i].to);
        }
    }
    return graph;
}

static void mark_retreating_edges(View *view, const Progress *progress)
{
    Arena scratch = {0};
    const DominatorTree *tree =
        dominator_tree_of_graph(&scratch, searched_graph(&scratch, view, progress));
    for (uint32_t from = 0; from < view->nodes.count; from++) {
        const ViewNode *node = &view->nodes.items[from];
        for (uint32_t i = 0; i < node->edges.count; i++) {
            ViewEdge *edge = &node->edges.items[i];
            if ((edge->marks & MARK_BACK) && !dominates(tree, edge->to, from))
                edge->marks |= MARK_RETREATING;
        }
    }
    arena_free(&scratch);
}

void view_mark_back_edges(View *view)
{
    Progress *progress = ARENA_ARRAY(view->arena, Progress, view->nodes.count);
    for (uint32_t i = 0; i < view->nodes.count; i++) {
        if ((view->nodes.items[i].marks & MARK_ENTRY) && progress[i] == UNSEEN)
            search_from(view, progress, i);
    }
    mark_retreating_edges(view, progress);
}
