// A back edge leads to a node that the depth-first search has entered and not yet left. Every cycle
// has one, also in an irreducible graph. The search stays within a function.
#include "cfg/view/view.h"

typedef struct {
    bool is_entered;
    uint32_t next_edge; // past the last once the node is left
} Progress;

static void search_from(View *view, Progress *progress, uint32_t entry)
{
    Indexes stack = {0};
    progress[entry].is_entered = true;
    VECTOR_PUSH(view->arena, &stack, entry);
    while (stack.count > 0) {
        const ViewNode *node = &view->nodes.items[VECTOR_LAST(&stack)];
        uint32_t index = progress[VECTOR_LAST(&stack)].next_edge++;
        if (index == node->edges.count) {
            stack.count--;
            continue;
        }
        ViewEdge *edge = &node->edges.items[index];
        if (edge->link != LINK_LOCAL && edge->link != LINK_SUMMARY)
            continue;
        if (!progress[edge->to].is_entered) {
            progress[edge->to].is_entered = true;
            VECTOR_PUSH(view->arena, &stack, edge->to);
        } else if (progress[edge->to].next_edge <= view->nodes.items[edge->to].edges.count) {
            edge->marks |= MARK_BACK;
        }
    }
}

void view_mark_back_edges(View *view)
{
    Progress *progress = ARENA_ARRAY(view->arena, Progress, view->nodes.count);
    for (uint32_t i = 0; i < view->nodes.count; i++) {
        if ((view->nodes.items[i].marks & MARK_ENTRY) && !progress[i].is_entered)
            search_from(view, progress, i);
    }
}
