#include "tools/compare/labels/labels.h"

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
    const Node *block = &drawing->nodes.items[first];
    if (drawing->model->options.icfg || !block->is_block)
        return;
    Node entry = {arena_format(drawing->arena, "the entry before `%s`", block->name),
                  block->function, .is_implied = true};
    drawing_add_arrow(drawing, (Arrow){.from = drawing_add_node(drawing, entry), .to = first});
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

const Drawing *drawing_interpret(const Drawing *given, Reading reading)
{
    Drawing *drawing = ARENA_NEW(given->arena, Drawing);
    *drawing = (Drawing){given->arena, given->model, .reading = reading};
    for (uint32_t i = 0; i < given->nodes.count; i++)
        drawing_add_node(drawing, given->nodes.items[i]);
    for (uint32_t i = 0; i < given->arrows.count; i++)
        VECTOR_PUSH(drawing->arena, &drawing->arrows, given->arrows.items[i]);
    link_neighbours(drawing);
    read_label_pairs(drawing);
    read_node_labels(drawing);
    for (uint32_t i = 0; i < drawing->nodes.count; i++) {
        const Node *node = &drawing->nodes.items[i];
        drawing->end_count += node->out.count == 0 && (node->is_exit || node->is_hollow);
    }
    return drawing;
}

bool node_may_start(const Drawing *drawing, uint32_t node, uint32_t step)
{
    const Node *drawn = &drawing->nodes.items[node];
    const ModelStep *held = &drawing->model->steps.items[step];
    if (drawing->model->functions.items[held->function].is_excluded ||
        (drawn->function != NO_INDEX && drawn->function != held->function))
        return false;
    if (drawn->is_implied)
        return held->kind == STEP_ENTRY;
    // An exit node that something leads to is no piece of dead code.
    if (!step_is_border(held))
        return !(held->is_dead && drawn->is_exit && !drawn->claims.count &&
                 drawn->predecessors.count);
    // A single exit node is the shared one, so every `return` must lead to it.
    if (held->kind == STEP_END && (drawing->end_count < 2 || !(drawn->is_exit || drawn->is_hollow)))
        return false;
    return !drawn->is_block && (drawn->is_exit || drawn->out.count || drawn->predecessors.count);
}

bool node_is_ignored(const Drawing *drawing, uint32_t node, const uint32_t *sizes)
{
    const Node *drawn = &drawing->nodes.items[node];
    if (drawn->function < UNKNOWN_FUNCTION &&
        drawing->model->functions.items[drawn->function].is_excluded)
        return true;
    bool is_loose = drawn->successors.count + drawn->predecessors.count == 0;
    bool is_aside = drawn->is_aside;
    for (uint32_t i = 0; is_aside && i < drawn->successors.count; i++)
        is_aside = !sizes[drawn->successors.items[i]];
    for (uint32_t i = 0; is_aside && i < drawn->predecessors.count; i++)
        is_aside = !sizes[drawn->predecessors.items[i]];
    return is_aside ||
           (is_loose && (drawn->is_hollow || (drawn->is_caption && !drawn->claims.count)));
}

// A shape has no labels, no dead code, and no function that the model lacks.
void drawing_read_view(Drawing *drawing, const View *view)
{
    uint32_t *indexes = ARENA_ARRAY(drawing->arena, uint32_t, view->nodes.count);
    for (uint32_t i = 0; i < view->nodes.count; i++) {
        const ViewNode *node = &view->nodes.items[i];
        const ViewCluster *cluster = &view->clusters.items[node->cluster];
        Node block = {.function = cfg_find_function(drawing->model->cfg, cluster->name),
                      .is_block = true};
        indexes[i] = NO_INDEX;
        if (block.function == NO_INDEX || (node->marks & MARK_UNREACHABLE))
            continue;
        block.name =
            arena_format(drawing->arena, "%s at line %u", node->id, node->lines.items[0].at.line);
        indexes[i] = drawing_add_node(drawing, block);
        if (i == cluster->first_node)
            drawing_imply_entry(drawing, indexes[i]);
    }
    for (uint32_t i = 0; i < view->nodes.count; i++) {
        const ViewNode *node = &view->nodes.items[i];
        for (uint32_t e = 0; indexes[i] != NO_INDEX && e < node->edges.count; e++) {
            uint32_t to = indexes[node->edges.items[e].to];
            if (to != NO_INDEX)
                drawing_add_arrow(drawing, (Arrow){.from = indexes[i], .to = to});
        }
    }
}
