// A view as JSON. Whole functions of a CFG go through the writer of the format that can be run,
// and only get further members. Anything else is written here, with the same names for the same
// things.
#include "cfg/json/write.h"
#include "tools/draw/view.h"

enum { GRAPH_JSON_VERSION = 1 }; // of `ite-icfg` and `ite-calls`

static const char *json_id(const View *view, uint32_t node)
{
    return view->kind == VIEW_ICFG ? view_node_name(view, node) : view->nodes.items[node].id;
}

static void write_marks(JsonWriter *json, const View *view, unsigned marks)
{
    if (view->is_overlay)
        json_put_bool(json, "new", marks & MARK_NEW);
    if (view->path.count > 0)
        json_put_bool(json, "on_path", marks & MARK_CHOSEN);
    if (marks & MARK_WRONG)
        json_put_bool(json, "unexpected", true);
}

static void write_node_extras(JsonWriter *json, const View *view, const ViewNode *node)
{
    if (node->group)
        json_put_string(json, "maximal", node->group);
    if (view->has_counts)
        json_put_int(json, "count", (int64_t)node->count);
    write_marks(json, view, node->marks);
    if (node->merged.count == 0)
        return;
    json_begin_array(json, "merged");
    for (uint32_t i = 0; i < node->merged.count; i++)
        json_put_string(json, NULL, node->merged.items[i]);
    json_end_array(json);
}

static void write_edge_extras(JsonWriter *json, const View *view, const ViewEdge *edge)
{
    if (view_counts_edge(view, edge))
        json_put_int(json, "count", (int64_t)edge->count);
    write_marks(json, view, edge->marks);
}

static void write_names(JsonWriter *json, const View *view, const char *key, const Indexes *nodes)
{
    json_begin_array(json, key);
    for (uint32_t i = 0; i < nodes->count; i++)
        json_put_string(json, NULL, view_node_name(view, nodes->items[i]));
    json_end_array(json);
}

static void write_runs(JsonWriter *json, const View *view)
{
    json_begin_array(json, "runs");
    for (uint32_t i = 0; i < view->runs.count; i++) {
        const ViewRun *run = &view->runs.items[i];
        json_begin_object(json, NULL);
        json_put_string(json, "input", run->input);
        json_put_string(json, "stopped_at", run->ending);
        json_put_int(json, "length", (int64_t)run->length);
        if (view->is_overlay)
            write_names(json, view, "sequence", &run->sequence);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_path(JsonWriter *json, const View *view)
{
    json_begin_object(json, "path");
    write_names(json, view, "blocks", &view->path);
    json_put_bool(json, "allowed", view->path_gap == 0);
    json_begin_array(json, "taken_by");
    for (uint32_t i = 0; view->path_gap == 0 && i < view->runs.count; i++) {
        if (view->runs.items[i].took_path)
            json_put_int(json, NULL, i + 1);
    }
    json_end_array(json);
    json_end_object(json);
}

static void write_reports(JsonWriter *json, const View *view)
{
    if (view->runs.count > 0)
        write_runs(json, view);
    if (view->has_counts) {
        json_begin_object(json, "coverage");
        json_put_int(json, "blocks", view->coverage.nodes);
        json_put_int(json, "blocks_run", view->coverage.nodes_run);
        json_put_int(json, "edges", view->coverage.edges);
        json_put_int(json, "edges_run", view->coverage.edges_run);
        json_end_object(json);
    }
    if (view->path.count > 0)
        write_path(json, view);
}

static void extend_program(void *context, JsonWriter *json)
{
    write_reports(json, context);
}

static void extend_block(void *context, JsonWriter *json, uint32_t function, uint32_t block)
{
    const View *view = context;
    write_node_extras(json, view, &view->nodes.items[view_find_node(view, function, block, 0)]);
}

static void extend_edge(void *context, JsonWriter *json, uint32_t function, uint32_t block,
                        uint32_t edge)
{
    const View *view = context;
    const ViewNode *node = &view->nodes.items[view_find_node(view, function, block, 0)];
    write_edge_extras(json, view, &node->edges.items[edge]);
}

static void write_lines(JsonWriter *json, const View *view, const ViewNode *node)
{
    uint32_t function = view->clusters.items[node->cluster].function;
    json_begin_array(json, "ops");
    for (uint32_t i = 0; i < node->lines.count; i++) {
        const ViewLine *line = &node->lines.items[i];
        if (line->is_remark || (line->marks & MARK_HIDDEN))
            continue;
        json_begin_object(json, NULL);
        if (line->operation) {
            operation_write_json_members(json, view->cfg, view->cfg->functions.items[function],
                                         line->operation);
        } else {
            json_put_string(json, "text", line->text);
            json_put_int(json, "line", line->at.line);
            json_put_int(json, "col", line->at.column);
        }
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_edge(JsonWriter *json, const View *view, const ViewEdge *edge)
{
    json_begin_object(json, NULL);
    if (edge->link == LINK_LOCAL) {
        Edge local = {edge->kind, edge->to, edge->at, edge->value,
                      edge->local ? edge->local->jumps : NULL};
        edge_write_json_members(json, &local, json_id(view, edge->to));
    } else {
        json_put_string(json, "to", json_id(view, edge->to));
        json_put_string(json, "kind", view_edge_kind(edge));
        if (edge->at > 0)
            json_put_int(json, "at", edge->at);
    }
    write_edge_extras(json, view, edge);
    json_end_object(json);
}

static void write_node(JsonWriter *json, const View *view, uint32_t index)
{
    const ViewNode *node = &view->nodes.items[index];
    json_begin_object(json, NULL);
    json_put_string(json, view->kind == VIEW_CALLS ? "name" : "id", json_id(view, index));
    if (view->kind == VIEW_ICFG)
        json_put_string(json, "function", view->clusters.items[node->cluster].name);
    json_put_bool(json, "reachable", !(node->marks & MARK_UNREACHABLE));
    if (view->shows_instructions)
        json_put_int(json, "offset", node->first);
    write_node_extras(json, view, node);
    if (view->kind != VIEW_CALLS)
        write_lines(json, view, node);
    json_begin_array(json, "edges");
    for (uint32_t i = 0; i < node->edges.count; i++) {
        const ViewEdge *edge = &node->edges.items[i];
        if (view_shows_edge(view, edge) && !(edge->marks & MARK_MISSING))
            write_edge(json, view, edge);
    }
    json_end_array(json);
    json_end_object(json);
}

static void write_nodes(JsonWriter *json, const View *view, uint32_t first, uint32_t count)
{
    json_begin_array(json, view->kind == VIEW_CALLS ? "functions" : "blocks");
    for (uint32_t i = first; i < first + count; i++) {
        if (view_shows_node(view, i))
            write_node(json, view, i);
    }
    json_end_array(json);
}

static void write_functions(JsonWriter *json, const View *view)
{
    json_begin_array(json, "functions");
    for (uint32_t c = 0; c < view->clusters.count; c++) {
        const ViewCluster *cluster = &view->clusters.items[c];
        if (!view_shows_cluster(view, cluster))
            continue;
        json_begin_object(json, NULL);
        json_put_string(json, "name", cluster->name);
        json_begin_array(json, "params");
        for (uint32_t i = 0; i < cluster->parameters.count; i++)
            json_put_string(json, NULL, cluster->parameters.items[i]);
        json_end_array(json);
        write_nodes(json, view, cluster->first_node, cluster->node_count);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_entries(JsonWriter *json, const View *view)
{
    json_begin_array(json, "entries");
    for (uint32_t i = 0; i < view->nodes.count; i++) {
        if (view->nodes.items[i].is_root && view_shows_node(view, i))
            json_put_string(json, NULL, json_id(view, i));
    }
    json_end_array(json);
}

static void write_drawing(FILE *out, const View *view)
{
    static const char *const formats[] = {"ite-cfg", "ite-icfg", "ite-calls"};
    JsonWriter json = {.out = out, .broken_depth = view->kind == VIEW_CFG ? 6 : 4};
    json_begin_object(&json, NULL);
    json_put_string(&json, "format", formats[view->kind]);
    json_put_int(&json, "version",
                 view->kind == VIEW_CFG ? cfg_json_version(view->cfg) : GRAPH_JSON_VERSION);
    if (view->is_overlay || view->shows_instructions)
        json_put_string(&json, "from", view->is_overlay ? "run" : "bytecode");
    write_reports(&json, view);
    if (view->kind == VIEW_CFG) {
        write_functions(&json, view);
    } else {
        write_entries(&json, view);
        write_nodes(&json, view, 0, view->nodes.count);
    }
    json_end_object(&json);
}

void view_write_json(FILE *out, const View *view)
{
    if (view->kind != VIEW_CFG || !view->cfg || view->is_overlay || view->is_excerpt) {
        write_drawing(out, view);
        return;
    }
    bool is_whole = view->clusters.count == view->cfg->functions.count;
    CfgJsonExtras extras = {.context = (void *)view,
                            .program = extend_program,
                            .block = extend_block,
                            .edge = extend_edge};
    cfg_write_json(out, view->cfg, is_whole ? NO_INDEX : view->clusters.items[0].function, &extras);
}
