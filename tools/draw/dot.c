// A view as dot: a frame for each cluster and group, then the edges, with the legend and the
// captions underneath. No block is drawn that the view does not have.
#include "base/dot.h"
#include "tools/draw/write.h"

enum {
    CAPTION_COLUMNS = 72,
    CAPTION_POINTS = 460, // what so many characters take
    LINES_OF_A_CAPTION = 3,
};

// Takes off `rest` the words that fit into `width` characters, or as much of a longer word.
static Text take_wrapped_line(Text *rest, uint32_t width)
{
    size_t end = 0, last_space = 0;
    for (uint32_t taken = 0; end < rest->length && taken < width; taken++) {
        if (utf8_read(*rest, &end) == ' ' && taken > width / 3)
            last_space = end;
    }
    if (end < rest->length && last_space > 0)
        end = last_space;
    Text line = text_slice(*rest, 0, end);
    *rest = text_slice(*rest, end, rest->length);
    return line;
}

uint32_t dot_write_wrapped(FILE *out, const char *text, uint32_t width, uint32_t most_lines)
{
    Text rest = text_of(text);
    uint32_t lines = 0;
    fputs(rest.length == 0 ? " " : "", out); // Graphviz refuses an empty <font>
    for (; rest.length > 0 && lines < most_lines; lines++) {
        fputs(lines > 0 ? "<br align=\"left\"/>  " : "", out);
        dot_html(out, take_wrapped_line(&rest, lines > 0 ? width - 2 : width));
    }
    fputs(rest.length > 0 ? "…" : "", out);
    fputs(lines > 1 ? "<br align=\"left\"/>" : "", out);
    return lines;
}

static void write_captions(FILE *out, const View *view)
{
    uint32_t lines = 0;
    fprintf(out, "\n    <tr><td align=\"left\" balign=\"left\" width=\"%d\">",
            view->caption_lines ? CAPTION_POINTS : 0);
    fputs("<font face=\"" DOT_CODE_FONT "\">", out);
    for (uint32_t i = 0; i < view->captions.count; i++) {
        uint32_t written =
            dot_write_wrapped(out, view->captions.items[i], CAPTION_COLUMNS, LINES_OF_A_CAPTION);
        fputs(written > 1 ? "" : "<br/>", out);
        lines += written;
    }
    for (; lines < view->caption_lines; lines++)
        fputs(" <br/>", out);
    fputs("</font></td></tr>", out);
}

static void write_footer(FILE *out, const View *view)
{
    if (view->captions.count == 0 && !dot_has_legend(view))
        return;
    fputs("  labelloc=b; fontsize=10;\n  label=<<table border=\"0\" cellpadding=\"3\">", out);
    if (dot_has_legend(view))
        dot_write_legend(out, view);
    if (view->captions.count > 0)
        write_captions(out, view);
    fputs("</table>>;\n", out);
}

// What a frame must do for some nodes: be left out, keep its place, or be seen.
typedef enum { FRAME_OMITTED, FRAME_HIDDEN, FRAME_SHOWN } Frame;

static Frame frame_for(const View *view, uint32_t first, uint32_t end)
{
    Frame frame = FRAME_OMITTED;
    for (uint32_t i = first; i < end; i++) {
        if (view_shows_node(view, i))
            return FRAME_SHOWN;
        if (!(view->nodes.items[i].marks & MARK_OMITTED))
            frame = FRAME_HIDDEN;
    }
    return frame;
}

static void write_nodes(FILE *out, const View *view, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end; i++) {
        if (!(view->nodes.items[i].marks & MARK_OMITTED))
            dot_write_node(out, view, i);
    }
}

static void write_group(FILE *out, const View *view, uint32_t first, uint32_t end)
{
    const char *group = view->nodes.items[first].group;
    Frame frame = group ? frame_for(view, first, end) : FRAME_OMITTED;
    if (frame != FRAME_OMITTED) {
        fprintf(out,
                "    subgraph cluster_group_%u {\n"
                "    id=\"group-%u\"; class=\"group\"; style=\"%s\"; color=\"#d9e8f5\"; margin=7; "
                "label=\"\";\n",
                first, first, frame == FRAME_SHOWN ? "rounded,filled" : "invis");
    }
    write_nodes(out, view, first, end);
    fputs(frame != FRAME_OMITTED ? "    }\n" : "", out);
}

// Calls mostly come in from the upper left, so a callee's title stands on the right.
static void begin_cluster(FILE *out, const View *view, uint32_t index, Frame frame)
{
    const ViewCluster *cluster = &view->clusters.items[index];
    fprintf(out, "  subgraph cluster_%u {\n    id=\"%s%u\"; class=\"function\"; ", index,
            cluster->function == NO_INDEX ? "cluster" : "f",
            cluster->function == NO_INDEX ? index : cluster->function);
    fprintf(out,
            "style=\"%s\"; color=\"#b8b8b8\"; margin=14;\n"
            "    labelloc=t; labeljust=%c; fontsize=12; label=<<b>",
            frame == FRAME_SHOWN ? "rounded" : "invis",
            view->kind == VIEW_ICFG && index > 0 ? 'r' : 'l');
    dot_write_wrapped(out, cluster->title ? cluster->title : cluster->name, CAPTION_COLUMNS, 2);
    fputs("</b>>;\n", out);
}

// An unreachable node that leads only to reachable ones below the entry will stand just above them.
static bool is_tied_to_reachable(const View *view, const ViewNode *node)
{
    for (uint32_t i = 0; i < node->edges.count; i++) {
        unsigned marks = view->nodes.items[node->edges.items[i].to].marks;
        if (marks & (MARK_UNREACHABLE | MARK_OMITTED | MARK_ENTRY))
            return false;
    }
    return node->edges.count > 0;
}

// Other unreachable code would float up past the entry, so it starts level with it.
static void write_dead_starts(FILE *out, const View *view, const ViewCluster *cluster)
{
    const ViewNode *nodes = &view->nodes.items[cluster->first_node];
    bool *is_led_to = ARENA_ARRAY(view->arena, bool, cluster->node_count);
    for (uint32_t n = 1; n < cluster->node_count; n++) {
        if ((nodes[n].marks & (MARK_UNREACHABLE | MARK_OMITTED)) != MARK_UNREACHABLE)
            continue;
        if (!is_led_to[n] && !is_tied_to_reachable(view, &nodes[n])) {
            fputs("    {rank=same; ", out);
            dot_write_name(out, view, cluster->first_node);
            fputs("; ", out);
            dot_write_name(out, view, cluster->first_node + n);
            fputs("}\n", out);
        }
        for (uint32_t i = 0; i < nodes[n].edges.count; i++) {
            uint32_t to = nodes[n].edges.items[i].to - cluster->first_node;
            if (to < cluster->node_count)
                is_led_to[to] = true;
        }
    }
}

static void write_cluster(FILE *out, const View *view, uint32_t index)
{
    const ViewCluster *cluster = &view->clusters.items[index];
    uint32_t end = cluster->first_node + cluster->node_count;
    Frame frame = frame_for(view, cluster->first_node, end);
    if (frame == FRAME_OMITTED)
        return;
    if (cluster->name)
        begin_cluster(out, view, index, frame);
    if (view->has_listing)
        dot_write_listing(out, view, cluster);
    for (uint32_t first = cluster->first_node, next = first; first < end; first = next) {
        while (next < end && view->nodes.items[next].group == view->nodes.items[first].group)
            next++;
        write_group(out, view, first, next);
    }
    const ViewNode *entry = &view->nodes.items[cluster->first_node];
    if (cluster->name && !view->has_listing && !(entry->marks & MARK_OMITTED))
        write_dead_starts(out, view, cluster);
    fputs(cluster->name ? "  }\n" : "", out);
    if (view->has_listing)
        dot_write_levels(out, view, cluster);
}

void dot_write_tie(FILE *out, const View *view, uint32_t from, uint32_t to, const char *attributes)
{
    fputs("  ", out);
    dot_write_name(out, view, from);
    fputs(" -> ", out);
    dot_write_name(out, view, to);
    fprintf(out, " [style=invis, %s];\n", attributes);
}

// Without its summary edge, what follows a call could float to the top of its function.
static void write_edges(FILE *out, const View *view, const Plan *plan, uint32_t from)
{
    const ViewNode *node = &view->nodes.items[from];
    for (uint32_t i = 0; i < node->edges.count; i++) {
        const ViewEdge *edge = &node->edges.items[i];
        if ((node->marks | view->nodes.items[edge->to].marks) & MARK_OMITTED)
            continue;
        if (!(edge->marks & MARK_OMITTED))
            dot_write_edge(out, view, plan, from, i);
        else if (edge->link == LINK_SUMMARY && !(edge->marks & MARK_BACK))
            dot_write_tie(out, view, from, edge->to, "weight=4");
    }
}

// The clusters from `first` up to `end`.
static void write_graph(FILE *out, const View *view, const Plan *plan, uint32_t first, uint32_t end,
                        bool in_rows)
{
    static const char *const names[] = {"cfg", "icfg", "calls"};
    dot_begin(out, names[view->kind]);
    fprintf(out,
            "  graph [nodesep=0.4, ranksep=%s, pad=0.1, newrank=true];\n  node [shape=plain];\n",
            view->has_listing ? "0.05" : "0.3");
    if (plan->is_rough)
        fputs("  graph [nslimit=2, mclimit=0.2];\n", out);
    for (uint32_t c = first; c < end; c++)
        write_cluster(out, view, c);
    for (uint32_t c = first; c < end; c++) {
        const ViewCluster *cluster = &view->clusters.items[c];
        for (uint32_t i = 0; i < cluster->node_count; i++)
            write_edges(out, view, plan, cluster->first_node + i);
    }
    if (in_rows)
        dot_write_rows(out, view);
    write_footer(out, view); // last, or the clusters would inherit its label
    dot_end(out);
}

void view_write_dot(FILE *out, const View *view)
{
    Plan plan = dot_plan(view);
    write_graph(out, view, &plan, 0, view->clusters.count, false);
}

void view_write_dot_in_rows(FILE *out, const View *view)
{
    Plan plan = dot_plan(view);
    write_graph(out, view, &plan, 0, view->clusters.count, true);
}

void view_write_dot_pages(FILE *out, const View *view)
{
    Plan plan = dot_plan(view);
    uint32_t pages = 0;
    bool are_separate = view_has_separate_clusters(view);
    for (uint32_t c = 0; are_separate && c < view->clusters.count; c++) {
        if (view_shows_cluster(view, &view->clusters.items[c])) {
            write_graph(out, view, &plan, c, c + 1, false);
            pages++;
        }
    }
    if (pages == 0)
        write_graph(out, view, &plan, 0, view->clusters.count, false);
}
