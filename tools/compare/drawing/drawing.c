#include "tools/compare/drawing/drawing.h"

uint32_t drawing_add_node(Drawing *drawing, Node node)
{
    VECTOR_PUSH(drawing->arena, &drawing->nodes, node);
    return drawing->nodes.count - 1;
}

void drawing_add_arrow(Drawing *drawing, Arrow arrow)
{
    VECTOR_PUSH(drawing->arena, &drawing->nodes.items[arrow.from].out, drawing->arrows.count);
    VECTOR_PUSH(drawing->arena, &drawing->arrows, arrow);
}

// In an ICFG a call would have to lead to it.
void drawing_imply_entry(Drawing *drawing, uint32_t first)
{
    uint32_t function = drawing->nodes.items[first].function;
    if (drawing->model->options.icfg || !drawing->nodes.items[first].is_block)
        return;
    Node entry = {.name = "the entry", .function = function, .is_implied = true};
    drawing_add_arrow(drawing, (Arrow){.from = drawing_add_node(drawing, entry), .to = first});
}

uint32_t drawing_find_claim(const Drawing *drawing, uint32_t node, uint32_t key)
{
    uint32_t pair[] = {node, key};
    return table_get(&drawing->claim_indexes, (Text){(const char *)pair, sizeof pair});
}

static void index_claims(Drawing *drawing, uint32_t node)
{
    Claims *claims = &drawing->nodes.items[node].claims;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < claims->count; i++) {
        uint32_t pair[] = {node, claims->items[i].key};
        uint32_t *index = table_at(drawing->arena, &drawing->claim_indexes,
                                   (Text){(const char *)pair, sizeof pair});
        if (*index == NO_INDEX) {
            *index = kept;
            claims->items[kept++] = claims->items[i];
        }
    }
    claims->count = kept;
}

static void link_neighbours(Drawing *drawing)
{
    for (uint32_t from = 0; from < drawing->nodes.count; from++) {
        Node *node = &drawing->nodes.items[from];
        for (uint32_t i = 0; i < node->out.count; i++) {
            uint32_t to = drawing->arrows.items[node->out.items[i]].to;
            Node *target = &drawing->nodes.items[to];
            if (target->predecessors.count > 0 && VECTOR_LAST(&target->predecessors) == from)
                continue;
            VECTOR_PUSH(drawing->arena, &target->predecessors, from);
            VECTOR_PUSH(drawing->arena, &node->successors, to);
        }
    }
}

bool arrow_has_special_label(const Arrow *arrow)
{
    return arrow->label && !arrow->is_exact && !(arrow->ways & (WAYS_OF_IF | WAYS_OF_LINKS));
}

const Drawing *drawing_interpret(const Drawing *given, Reading reading)
{
    Drawing *drawing = ARENA_NEW(given->arena, Drawing);
    *drawing = (Drawing){given->arena, given->model, .arrows = given->arrows, .reading = reading,
                         .is_ambiguous =
                             given->model->has_negated_test && given->model->form != FORM_SHAPE};
    for (uint32_t i = 0; i < given->nodes.count; i++)
        drawing_add_node(drawing, given->nodes.items[i]);
    link_neighbours(drawing);
    drawing_read_labels(drawing);
    drawing_read_truth_digits(drawing);
    for (uint32_t i = 0; i < drawing->arrows.count; i++)
        drawing->is_ambiguous |= arrow_has_special_label(&drawing->arrows.items[i]);
    for (uint32_t n = 0; n < drawing->nodes.count; n++) {
        const Node *node = &drawing->nodes.items[n];
        index_claims(drawing, n);
        for (uint32_t i = 0; i < node->successors.count; i++)
            drawing->nodes.items[node->successors.items[i]].follows_hollow |= node->is_hollow;
    }
    return drawing;
}

static void read_cluster(Drawing *drawing, const View *view, const ViewCluster *cluster,
                         uint32_t *indexes)
{
    uint32_t function = model_find_function(drawing->model, cluster->name);
    for (uint32_t i = cluster->first_node; i < cluster->first_node + cluster->node_count; i++) {
        const ViewNode *node = &view->nodes.items[i];
        indexes[i] = NO_INDEX;
        if (function == NO_INDEX || (node->marks & MARK_UNREACHABLE))
            continue;
        const char *name =
            arena_format(drawing->arena, "%s at line %u", node->id, node->lines.items[0].at.line);
        indexes[i] =
            drawing_add_node(drawing, (Node){.name = name, .function = function, .is_block = true});
    }
    if (function != NO_INDEX)
        drawing_imply_entry(drawing, indexes[cluster->first_node]);
}

// A shape has no labels, no dead code, and no function that the model lacks.
void drawing_read_view(Drawing *drawing, const View *view)
{
    uint32_t *indexes = ARENA_ARRAY(drawing->arena, uint32_t, view->nodes.count);
    for (uint32_t i = 0; i < view->clusters.count; i++)
        read_cluster(drawing, view, &view->clusters.items[i], indexes);
    for (uint32_t i = 0; i < view->nodes.count; i++) {
        const ViewNode *node = &view->nodes.items[i];
        for (uint32_t e = 0; indexes[i] != NO_INDEX && e < node->edges.count; e++) {
            uint32_t to = indexes[node->edges.items[e].to];
            if (to != NO_INDEX)
                drawing_add_arrow(drawing, (Arrow){.from = indexes[i], .to = to});
        }
    }
}
