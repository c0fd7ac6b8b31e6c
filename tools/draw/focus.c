// Two ways to direct the reader's eye: a path through the graph, and a block's neighbourhood.
#include "tools/draw/view.h"

enum { MOST_NEIGHBOURS_NAMED = 8 };

// Where several edges join the two nodes, a path that names only nodes may take any.
static bool mark_edges_between(View *view, uint32_t from, uint32_t to)
{
    const ViewNode *node = &view->nodes.items[from];
    bool is_found = false;
    for (uint32_t i = 0; i < node->edges.count; i++) {
        ViewEdge *edge = &node->edges.items[i];
        if (edge->to == to && view_shows_edge(view, edge) && !(edge->marks & MARK_MISSING)) {
            edge->marks |= MARK_CHOSEN;
            is_found = true;
        }
    }
    return is_found;
}

void view_mark_path(View *view)
{
    const uint32_t *path = view->path.items;
    for (uint32_t i = 0; i < view->path.count; i++) {
        view->nodes.items[path[i]].marks |= MARK_CHOSEN;
        if (i == 0 || mark_edges_between(view, path[i - 1], path[i]))
            continue;
        view_add_edge(view, path[i - 1],
                      (ViewEdge){.to = path[i], .note = "no such edge", .marks = MARK_MISSING});
        if (view->path_gap == 0)
            view->path_gap = i;
    }
}

// Both ends of each edge, without regard to its direction.
static Indexes *find_neighbours(const View *view)
{
    Indexes *neighbours = ARENA_ARRAY(view->arena, Indexes, view->nodes.count);
    for (uint32_t from = 0; from < view->nodes.count; from++) {
        const ViewNode *node = &view->nodes.items[from];
        for (uint32_t i = 0; i < node->edges.count; i++) {
            const ViewEdge *edge = &node->edges.items[i];
            if (edge->marks & MARK_OMITTED)
                continue;
            VECTOR_PUSH(view->arena, &neighbours[from], edge->to);
            VECTOR_PUSH(view->arena, &neighbours[edge->to], from);
        }
    }
    return neighbours;
}

static bool *find_near_nodes(const View *view, uint32_t centre, uint64_t radius)
{
    const Indexes *neighbours = find_neighbours(view);
    bool *is_near = ARENA_ARRAY(view->arena, bool, view->nodes.count);
    Indexes queue = {0};
    is_near[centre] = true;
    VECTOR_PUSH(view->arena, &queue, centre);
    for (uint32_t next = 0; radius > 0 && next < queue.count; radius--) {
        for (uint32_t end = queue.count; next < end; next++) {
            const Indexes *around = &neighbours[queue.items[next]];
            for (uint32_t i = 0; i < around->count; i++) {
                if (!is_near[around->items[i]])
                    VECTOR_PUSH(view->arena, &queue, around->items[i]);
                is_near[around->items[i]] = true;
            }
        }
    }
    return is_near;
}

static void name_far_end(View *view, uint32_t near, NotePlace place, uint32_t far,
                         const ViewEdge *edge)
{
    uint32_t named = view->nodes.items[near].notes[place].count;
    if (named == MOST_NEIGHBOURS_NAMED)
        view_add_note(view, near, place, "and more");
    if (named >= MOST_NEIGHBOURS_NAMED)
        return;
    Buffer note = {0};
    view_edge_write_label(&note, edge);
    buffer_format(&note, "%s%s %s", note.length ? " " : "", place == NOTE_TOP ? "from" : "to",
                  view_name_from(view, near, far));
    view_add_note(view, near, place, buffer_finish(&note, view->arena).bytes);
}

void view_keep_around(View *view, uint32_t centre, uint64_t radius)
{
    const bool *is_near = find_near_nodes(view, centre, radius);
    for (uint32_t from = 0; from < view->nodes.count; from++) {
        const ViewNode *node = &view->nodes.items[from];
        for (uint32_t i = 0; i < node->edges.count; i++) {
            const ViewEdge *edge = &node->edges.items[i];
            if (!view_shows_edge(view, edge) || is_near[from] == is_near[edge->to])
                continue;
            if (is_near[from])
                name_far_end(view, from, NOTE_BOTTOM, edge->to, edge);
            else
                name_far_end(view, edge->to, NOTE_TOP, from, edge);
        }
    }
    for (uint32_t i = 0; i < view->nodes.count; i++)
        view->nodes.items[i].marks |= is_near[i] ? 0 : MARK_OMITTED;
    if (view->path.count == 0)
        view->nodes.items[centre].marks |= MARK_CHOSEN;
    view->is_excerpt = true;
}
