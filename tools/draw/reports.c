// The sentences under a graph: what each run did, how much ran, and what became of the path.
#include <inttypes.h>

#include "tools/draw/view.h"

// A picture of an overlay keeps this room from the first run on, so that its size stays the same.
enum { OVERLAY_CAPTION_LINES = 6 };

static void add_caption(View *view, Buffer *text)
{
    VECTOR_PUSH(view->arena, &view->captions, buffer_finish(text, view->arena).bytes);
}

// A function is named only where the sequence enters it.
static void write_sequence(Buffer *text, const View *view, const Indexes *nodes)
{
    for (uint32_t i = 0; i < nodes->count; i++) {
        uint32_t node = nodes->items[i];
        bool is_first_of_many = i == 0 && view->clusters.count > 1;
        buffer_format(text, " %s",
                      is_first_of_many ? view_node_name(view, node)
                                       : view_name_from(view, nodes->items[i ? i - 1 : 0], node));
    }
}

static void report_run(View *view, uint32_t index)
{
    const ViewRun *run = &view->runs.items[index];
    if (!view->is_overlay && !run->ending)
        return;
    Buffer text = {0};
    buffer_format(&text, "run %u", index + 1);
    if (run->input)
        buffer_format(&text, " (%s)", run->input);
    buffer_add_string(&text, ":");
    if (view->is_overlay) {
        write_sequence(&text, view, &run->sequence);
        if (run->length > run->sequence.count)
            buffer_format(&text, " and %" PRIu64 " more", run->length - run->sequence.count);
        buffer_add_string(&text, run->length == 0 ? " nothing of this graph" : "");
        buffer_add_string(&text, run->ending ? ", and" : "");
    }
    if (run->ending)
        buffer_format(&text, " it stopped at %s", run->ending);
    add_caption(view, &text);
}

static void report_coverage(View *view)
{
    Coverage coverage = view->coverage;
    Buffer text = {0};
    buffer_format(&text, "%u of %u reachable %s and %u of %u edges ran", coverage.nodes_run,
                  coverage.nodes, view->kind == VIEW_CALLS ? "functions" : "blocks",
                  coverage.edges_run, coverage.edges);
    add_caption(view, &text);
}

static void write_takers(Buffer *text, const View *view)
{
    uint32_t takers = 0;
    for (uint32_t i = 0; i < view->runs.count; i++) {
        const ViewRun *run = &view->runs.items[i];
        if (!run->took_path)
            continue;
        buffer_format(text, "%s run %u", takers++ ? "," : "; taken by", i + 1);
        if (run->input)
            buffer_format(text, " (%s)", run->input);
    }
    if (takers == 0)
        buffer_add_string(text, ", but no run took it");
}

static void report_path(View *view)
{
    Buffer text = {0};
    buffer_add_string(&text, "path");
    write_sequence(&text, view, &view->path);
    if (view->path_gap > 0) {
        uint32_t from = view->path.items[view->path_gap - 1], to = view->path.items[view->path_gap];
        buffer_format(&text, ": the graph does not allow it, for no edge leads from %s to %s",
                      view_name_from(view, to, from), view_name_from(view, from, to));
    } else {
        buffer_add_string(&text, ": the graph allows it");
        write_takers(&text, view);
    }
    add_caption(view, &text);
}

void view_add_reports(View *view)
{
    for (uint32_t i = 0; i < view->runs.count; i++)
        report_run(view, i);
    if (view->has_counts)
        report_coverage(view);
    if (view->path.count > 0)
        report_path(view);
    if (view->is_overlay)
        view->caption_lines = OVERLAY_CAPTION_LINES;
}
