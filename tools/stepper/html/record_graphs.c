// Lays out the CFG of each function that ran, and the ICFG. Each gets a run of Graphviz to itself:
// given several graphs at once, it lays the later ones out differently from one time to the next.
#include "base/file.h"
#include "tools/draw/view.h"
#include "tools/stepper/html/recording.h"

// In lines of a picture, where a block counts for three. This bounds both the page's size and the
// time of the layout.
enum { BLOCK_WEIGHT = 3, MOST_IN_CFGS = 1200, MOST_IN_ICFG = 600 };
enum { MOST_PICTURES = 100 };

typedef struct {
    const View *view;
    uint32_t function; // NO_INDEX for the ICFG
    uint32_t svg;
} Picture;

typedef VECTOR(Picture) Pictures;

static size_t weight_of(const Function *function)
{
    size_t weight = 0;
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        const Block *block = &function->blocks.items[i];
        weight += BLOCK_WEIGHT + block->operations.count + block->edges.count;
    }
    return weight;
}

static Pictures choose_pictures(const Recording *recording)
{
    Arena *arena = recording->arena;
    const Cfg *cfg = recording->debuggee->cfg;
    Pictures pictures = {0};
    size_t drawn = 0, whole = 0;
    for (uint32_t i = 0; i < cfg->functions.count; i++) {
        size_t weight = weight_of(cfg->functions.items[i]);
        whole += weight;
        if (!recording->has_run[i] || drawn + weight > MOST_IN_CFGS ||
            pictures.count == MOST_PICTURES)
            continue;
        drawn += weight;
        VECTOR_PUSH(arena, &pictures, (Picture){.view = view_of_cfg(arena, cfg, i), .function = i});
    }
    if (cfg->functions.count > 1 && whole <= MOST_IN_ICFG)
        VECTOR_PUSH(arena, &pictures,
                    (Picture){.view = view_of_icfg(arena, icfg_build(arena, cfg), NO_INDEX, true),
                              .function = NO_INDEX});
    return pictures;
}

// An edge is [its target, whether it stays in one call, the CFG's edge that it stands for].
static void write_edges(JsonWriter *json, Recording *recording, const ViewNode *node)
{
    json_begin_array(json, "edges");
    for (uint32_t i = 0; i < node->edges.count; i++) {
        const ViewEdge *edge = &node->edges.items[i];
        json_begin_array(json, NULL);
        json_put_int(json, NULL, edge->to);
        json_put_bool(json, NULL, view_edge_is_own(edge));
        json_put_int(json, NULL, recording_edge_id(recording, edge->local));
        json_end_array(json);
    }
    json_end_array(json);
}

static void write_nodes(JsonWriter *json, Recording *recording, const View *view)
{
    json_begin_array(json, "nodes");
    for (uint32_t i = 0; i < view->nodes.count; i++) {
        const ViewNode *node = &view->nodes.items[i];
        json_begin_object(json, NULL);
        json_put_string(json, "id", node->svg_id);
        json_put_int(json, "function", view->clusters.items[node->cluster].function);
        json_put_int(json, "block", node->block);
        json_put_int(json, "first", node->first);
        write_edges(json, recording, node);
        json_end_object(json);
    }
    json_end_array(json);
}

// Gives the SVG as a packed text, or PACKED_NOTHING after a warning. Most functions look the same
// under both orders, and are laid out once.
static uint32_t lay_out(Recording *recording, const View *view)
{
    HtmlPage *page = recording->page;
    Capture capture;
    view_write_dot_in_rows(capture_open(&capture), view);
    Text dot = capture_close(&capture, recording->arena);
    uint32_t *svg = table_at(page->arena, &page->pictures, dot);
    if (*svg != NO_INDEX)
        return *svg;
    GraphvizResult result = page->graphviz(recording->arena, dot, "dot", "svg");
    if (result.end != GRAPHVIZ_DONE) {
        page->lacks_graphs = true;
        VECTOR_PUSH(page->arena, &page->warnings,
                    arena_format(page->arena, "the page has no graphs: %s", result.problem));
    }
    return *svg = (uint32_t)packed_text(page, result.output);
}

static void finish(void *context, JsonWriter *json)
{
    Recording *recording = context;
    if (!recording->debuggee->cfg || recording->page->lacks_graphs)
        return;
    Pictures pictures = choose_pictures(recording);
    for (uint32_t i = 0; i < pictures.count; i++) {
        pictures.items[i].svg = lay_out(recording, pictures.items[i].view);
        if (recording->page->lacks_graphs)
            return;
    }
    json_begin_array(json, "pictures");
    for (uint32_t i = 0; i < pictures.count; i++) {
        json_begin_object(json, NULL);
        if (pictures.items[i].function != NO_INDEX)
            json_put_int(json, "function", pictures.items[i].function);
        write_nodes(json, recording, pictures.items[i].view);
        json_put_int(json, "svg", pictures.items[i].svg);
        json_end_object(json);
    }
    json_end_array(json);
}

const Recorder graphs_recorder = {.name = "graphs", .finish = finish};
