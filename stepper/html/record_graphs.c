// Lays out the CFG of each function that ran, and the ICFG. One run of Graphviz draws them all,
// since it takes any number of graphs and writes one SVG after the other.
#include <string.h>

#include "base/file.h"
#include "base/graphviz.h"
#include "cfg/view/view.h"
#include "stepper/html/recording.h"

// In lines of a picture, where a block counts for three. This bounds both the page's size and the
// time of the layout.
enum { BLOCK_WEIGHT = 3, MOST_IN_CFGS = 1200, MOST_IN_ICFG = 600 };

typedef struct {
    const View *view;
    uint32_t function; // NO_INDEX for the ICFG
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
    const Cfg *cfg = recording->subject->cfg;
    Pictures pictures = {0};
    size_t drawn = 0, whole = 0;
    for (uint32_t i = 0; i < cfg->functions.count; i++) {
        size_t weight = weight_of(cfg->functions.items[i]);
        whole += weight;
        if (!recording->has_run[i] || drawn + weight > MOST_IN_CFGS)
            continue;
        drawn += weight;
        VECTOR_PUSH(arena, &pictures, (Picture){view_of_cfg(arena, cfg, i), i});
    }
    if (cfg->functions.count > 1 && whole <= MOST_IN_ICFG)
        VECTOR_PUSH(
            arena, &pictures,
            (Picture){view_of_icfg(arena, icfg_build(arena, cfg), NO_INDEX, true), NO_INDEX});
    return pictures;
}

static void write_nodes(JsonWriter *json, const View *view)
{
    json_begin_array(json, "nodes");
    for (uint32_t i = 0; i < view->nodes.count; i++) {
        const ViewNode *node = &view->nodes.items[i];
        json_begin_object(json, NULL);
        json_string(json, "id", node->svg_id);
        json_int(json, "function", view->clusters.items[node->cluster].function);
        json_int(json, "block", node->block);
        json_int(json, "first", node->first);
        json_end_object(json);
    }
    json_end_array(json);
}

// `<` is escaped in an SVG's text, so only a tag can hold these.
static void write_pictures(Recording *recording, JsonWriter *json, Pictures pictures,
                           const char *svgs)
{
    for (uint32_t i = 0; i < pictures.count; i++) {
        const char *svg = strstr(svgs, "<svg"), *end = svg ? strstr(svg, "</svg>") : NULL;
        if (!end)
            return;
        svgs = end + strlen("</svg>");
        recording->page->size += (size_t)(svgs - svg) * 3 / 2; // JSON escapes add about a half
        json_begin_object(json, NULL);
        if (pictures.items[i].function != NO_INDEX)
            json_int(json, "function", pictures.items[i].function);
        write_nodes(json, pictures.items[i].view);
        json_text(json, "svg", (Text){svg, (size_t)(svgs - svg)});
        json_end_object(json);
    }
}

static void warn_once(Page *page, const char *problem)
{
    const char *warning = arena_format(page->arena, "the page has no graphs: %s", problem);
    for (uint32_t i = 0; i < page->warnings.count; i++)
        if (strcmp(page->warnings.items[i], warning) == 0)
            return;
    VECTOR_PUSH(page->arena, &page->warnings, warning);
}

static void finish(void *context, JsonWriter *json)
{
    Recording *recording = context;
    if (!recording->subject->cfg)
        return;
    Pictures pictures = choose_pictures(recording);
    Capture dot;
    FILE *out = capture_open(&dot);
    for (uint32_t i = 0; i < pictures.count; i++)
        view_write_dot(out, pictures.items[i].view);
    GraphvizResult result =
        graphviz_run(recording->arena, capture_close(&dot, recording->arena), "dot", "svg");
    if (result.end != GRAPHVIZ_DONE) {
        warn_once(recording->page, result.problem);
        return;
    }
    json_begin_array(json, "pictures");
    write_pictures(recording, json, pictures, result.output.bytes);
    json_end_array(json);
}

const Recorder graphs_recorder = {.name = "graphs", .finish = finish};
