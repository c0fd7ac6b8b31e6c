// Building a view, and finding things in it.
#include "tools/draw/view.h"

void view_add_cluster(View *view, const char *name, const char *title, uint32_t function)
{
    VECTOR_PUSH(view->arena, &view->clusters,
                (ViewCluster){name, title, function, .first_node = view->nodes.count});
}

void view_add_function(View *view, uint32_t function, const char *name, Names parameters,
                       bool is_generator)
{
    Buffer title = {0};
    buffer_add_string(&title, name);
    if (function > 0) {
        buffer_add_string(&title, "(");
        for (uint32_t i = 0; i < parameters.count; i++)
            buffer_format(&title, "%s%s", i > 0 ? ", " : "", parameters.items[i]);
        buffer_add_string(&title, is_generator ? "), a generator" : ")");
    }
    view_add_cluster(view, name, buffer_finish(&title, view->arena).bytes, function);
    VECTOR_LAST(&view->clusters).parameters = parameters;
}

static const char *make_svg_id(const View *view, const ViewNode *node, uint32_t function)
{
    if (function == NO_INDEX || (node->length == 0 && !view->cfg))
        return arena_format(view->arena, "n%u", view->nodes.count);
    if (node->block == NO_INDEX)
        return arena_format(view->arena, "f%u-i%u", function, node->first);
    if (node->first > 0)
        return arena_format(view->arena, "f%u-b%u-p%u", function, node->block, node->first);
    return arena_format(view->arena, "f%u-b%u", function, node->block);
}

uint32_t view_add_node(View *view, ViewNode node)
{
    if (view->clusters.count == 0)
        view_add_cluster(view, NULL, NULL, NO_INDEX);
    ViewCluster *cluster = &VECTOR_LAST(&view->clusters);
    cluster->node_count++;
    node.cluster = view->clusters.count - 1;
    if (!node.svg_id)
        node.svg_id = make_svg_id(view, &node, cluster->function);
    for (uint32_t i = 0; i == 0 || i < node.length; i++) {
        uint32_t place[] = {cluster->function, node.block, node.first + i};
        *table_at(view->arena, &view->places, (Text){(const char *)place, sizeof place}) =
            view->nodes.count;
    }
    VECTOR_PUSH(view->arena, &view->nodes, node);
    return view->nodes.count - 1;
}

uint32_t view_find_node(const View *view, uint32_t function, uint32_t block, uint32_t index)
{
    uint32_t place[] = {function, block, index};
    return table_get(&view->places, (Text){(const char *)place, sizeof place});
}

void view_add_line(View *view, uint32_t node, ViewLine line)
{
    VECTOR_PUSH(view->arena, &view->nodes.items[node].lines, line);
}

void view_add_edge(View *view, uint32_t from, ViewEdge edge)
{
    VECTOR_PUSH(view->arena, &view->nodes.items[from].edges, edge);
}

void view_add_note(View *view, uint32_t node, NotePlace place, const char *text)
{
    VECTOR_PUSH(view->arena, &view->nodes.items[node].notes[place], text);
}

const char *view_node_name(const View *view, uint32_t node)
{
    const ViewNode *named = &view->nodes.items[node];
    const char *cluster = view->clusters.items[named->cluster].name;
    return cluster ? arena_format(view->arena, "%s:%s", cluster, named->id) : named->id;
}

const char *view_name_from(const View *view, uint32_t from, uint32_t node)
{
    if (view->nodes.items[from].cluster == view->nodes.items[node].cluster)
        return view->nodes.items[node].id;
    return view_node_name(view, node);
}

const char *view_edge_kind(const ViewEdge *edge)
{
    return edge->link == LINK_LOCAL ? edge_kind_name(edge->kind) : link_name(edge->link);
}

bool view_edge_is_own(const ViewEdge *edge)
{
    return edge->link == LINK_LOCAL || edge->link == LINK_SUMMARY;
}

void view_edge_write_label(Buffer *buffer, const ViewEdge *edge)
{
    if (edge->link != LINK_LOCAL || edge->kind != EDGE_NEXT)
        buffer_add_string(buffer, view_edge_kind(edge));
    if (edge->link == LINK_LOCAL && edge->kind == EDGE_CASE) {
        buffer_add_string(buffer, " ");
        constant_write(buffer, edge->value);
    }
}

bool view_shows_node(const View *view, uint32_t node)
{
    return !(view->nodes.items[node].marks & (MARK_HIDDEN | MARK_OMITTED));
}

bool view_shows_edge(const View *view, const ViewEdge *edge)
{
    return !(edge->marks & (MARK_HIDDEN | MARK_OMITTED)) && view_shows_node(view, edge->to);
}

bool view_shows_cluster(const View *view, const ViewCluster *cluster)
{
    for (uint32_t i = 0; i < cluster->node_count; i++) {
        if (view_shows_node(view, cluster->first_node + i))
            return true;
    }
    return false;
}

bool view_has_separate_clusters(const View *view)
{
    for (uint32_t n = 0; n < view->nodes.count; n++) {
        const ViewNode *node = &view->nodes.items[n];
        for (uint32_t i = 0; i < node->edges.count; i++) {
            if (view->nodes.items[node->edges.items[i].to].cluster != node->cluster)
                return false;
        }
    }
    return true;
}
