#include "tools/draw/analysis/picture.h"

#include <string.h>

#include "cfg/analysis/indexes.h"
#include "cfg/analysis/loops.h"

static void add_cell(View *view, uint32_t node, const Column *column, uint32_t block, bool is_blank)
{
    NotePlace place = strcmp(column->title, "out") == 0 ? NOTE_BOTTOM : NOTE_TOP;
    Buffer line = {0};
    buffer_format(&line, "%s: ", column->title);
    if (is_blank)
        buffer_add_string(&line, VIEW_BLANK);
    else
        cell_write(&line, column, block);
    view_add_note(view, node, place, buffer_finish(&line, view->arena).bytes);
}

static uint32_t node_of(const View *view, const AnalysisTable *table, uint32_t block)
{
    return view_find_node(view, table->function_index, block, 0);
}

// The view has marked each edge that closes a cycle; here only those of natural loops are back
// edges.
static void mark_back_edges(View *view, const AnalysisTable *table, uint32_t block)
{
    const ViewNode *node = &view->nodes.items[node_of(view, table, block)];
    for (uint32_t i = 0; i < node->edges.count; i++) {
        ViewEdge *edge = &node->edges.items[i];
        const Loop *loop = table->loops->by_header[view->nodes.items[edge->to].block];
        if (loop && indexes_contain(&loop->latches, block))
            edge->marks |= MARK_CHOSEN;
    }
}

static void mark_loops(View *view, const AnalysisTable *table)
{
    const Loops *loops = table->loops;
    for (uint32_t i = 0; i < loops->headers.count; i++)
        view->nodes.items[node_of(view, table, loops->headers.items[i])].marks |= MARK_CHOSEN;
    for (uint32_t i = 0; i < table->rows.count; i++)
        mark_back_edges(view, table, table->rows.items[i]);
    for (uint32_t i = 0; i < loops->irreducible.count; i++) {
        const IrreducibleRegion *region = &loops->irreducible.items[i];
        for (uint32_t j = 0; j < region->blocks.count; j++) {
            uint32_t block = region->blocks.items[j];
            view_add_note(view, node_of(view, table, block), NOTE_BOTTOM,
                          arena_format(view->arena, "%s irreducible region %u",
                                       indexes_contain(&region->entries, block) ? "entry of" : "in",
                                       (unsigned)i + 1));
        }
    }
}

static void annotate(View *view, const AnalysisTable *table, bool is_blank)
{
    for (uint32_t i = 0; i < table->rows.count; i++) {
        uint32_t block = table->rows.items[i];
        if (!is_blank && table->loops && table->loops->innermost[block] == NO_INDEX)
            continue;
        for (uint32_t j = 0; j < table->columns.count; j++)
            add_cell(view, node_of(view, table, block), &table->columns.items[j], block, is_blank);
    }
    if (table->loops && !is_blank)
        mark_loops(view, table);
}

View *view_of_analysis(Arena *arena, const Cfg *cfg, const AnalysisTables *tables, bool is_blank)
{
    const AnalysisTable *first = tables->items[0];
    View *view = view_of_cfg(arena, cfg, tables->count == 1 ? first->function_index : NO_INDEX);
    for (uint32_t i = 0; i < tables->count; i++)
        annotate(view, tables->items[i], is_blank);
    VECTOR_PUSH(arena, &view->captions,
                first->loops && !is_blank ? "Loops, with their headers and back edges marked"
                                          : first->analysis->title);
    return view;
}

// A node shows what its block shows in the CFG.
static void add_tree(View *view, const AnalysisTable *table)
{
    const DominatorTree *tree = table->tree;
    const View *graph = view_of_cfg(view->arena, view->cfg, table->function_index);
    uint32_t *nodes = digraph_new_map(view->arena, &tree->graph);
    const ViewCluster *cluster = &graph->clusters.items[0];
    view_add_cluster(view, cluster->name, cluster->title, table->function_index);
    if (tree->direction != FORWARD) {
        const char *svg_id = arena_format(view->arena, "f%u-exit", (unsigned)table->function_index);
        nodes[tree->graph.start] =
            view_add_node(view, (ViewNode){.id = "exit", .svg_id = svg_id, .block = NO_INDEX});
    }
    for (uint32_t i = 0; i < tree->preorder.count; i++) {
        uint32_t block = tree->preorder.items[i], parent = nodes[tree->parents[block]];
        ViewNode node = graph->nodes.items[node_of(graph, table, block)];
        node.edges.count = node.edges.capacity = node.marks = 0;
        nodes[block] = view_add_node(view, node);
        if (parent != NO_INDEX)
            view_add_edge(view, parent,
                          (ViewEdge){.to = nodes[block], .link = LINK_LOCAL, .kind = EDGE_NEXT});
    }
}

View *view_of_trees(Arena *arena, const Cfg *cfg, const AnalysisTables *tables)
{
    View *view = ARENA_NEW(arena, View);
    *view = (View){.arena = arena, .cfg = cfg};
    for (uint32_t i = 0; i < tables->count; i++)
        add_tree(view, tables->items[i]);
    VECTOR_PUSH(arena, &view->captions,
                tables->items[0]->tree->direction == FORWARD
                    ? "An arrow leads to a block from its immediate dominator"
                    : "An arrow leads to a block from its immediate post-dominator");
    return view;
}
