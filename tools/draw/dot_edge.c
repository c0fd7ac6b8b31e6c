// An edge's kind shows in its line and its arrowhead as well as in its colour, so that it survives
// grey print. The legend spells each kind in characters that look like its arrow.
#include <inttypes.h>
#include <string.h>

#include "base/dot.h"
#include "tools/draw/write.h"

enum { LABEL_COLUMNS = 28, LINES_OF_A_LABEL = 3 };

#define BLANK_LABEL "_________"

typedef struct {
    const char *colour, *line, *head, *width;
    const char *sample; // for the legend
} EdgeStyle;

static const EdgeStyle link_styles[LINK_COUNT] = {
    [LINK_LOCAL] = {"black", "solid", "normal", "1", NULL},
    [LINK_CALL] = {DOT_RED, "dashed", "normal", "1.3", "╍╍╍▶"},
    [LINK_RETURN] = {DOT_GREEN, "dashed", "onormal", "1.3", "╍╍╍▷"},
    [LINK_RESUME] = {DOT_PURPLE, "dashed", "diamond", "1.3", "╍╍╍◆"},
    [LINK_YIELD] = {"#a87000", "dashed", "odiamond", "1.3", "╍╍╍◇"},
    [LINK_SUMMARY] = {"black", "dotted", "normal", "1.3", "┈┈┈▶"},
    [LINK_CREATE] = {DOT_PURPLE, "dotted", "odot", "1.3", "┈┈┈○"},
};

static const EdgeStyle back_style = {DOT_BLUE, "solid", "vee", "2", "━━━➤"};

static const struct {
    unsigned mark;
    const char *class_name;
    EdgeStyle changes;
} marked_styles[] = {
    {MARK_BACK, "back", {0}},
    {MARK_NEVER_RAN, "never-ran", {.colour = "#e9a67f"}},
    {MARK_UNREACHABLE, "unreachable", {.colour = DOT_GREY, .line = "dashed"}},
    {MARK_NEW, "new", {.colour = DOT_GREEN, .width = "2.6"}},
    {MARK_CHOSEN, "chosen", {.colour = DOT_ORANGE, .width = "3"}},
    {MARK_JOINED, "joined", {.head = "none", .width = "6"}},
    {MARK_WRONG, "wrong", {.colour = DOT_RED, .width = "2.6"}},
    {MARK_MISSING, "missing", {.colour = DOT_RED, .line = "dotted", .width = "2.6"}},
    {MARK_HIDDEN, "hidden", {.line = "invis"}},
};

static const char *changed(const char *old, const char *change)
{
    return change ? change : old;
}

static EdgeStyle edge_style(const ViewEdge *edge, unsigned marks)
{
    EdgeStyle style = link_styles[edge->link];
    if (marks & MARK_BACK)
        style = (EdgeStyle){back_style.colour, style.line, back_style.head, back_style.width, NULL};
    for (size_t i = 0; i < COUNT_OF(marked_styles); i++) {
        const EdgeStyle *changes = &marked_styles[i].changes;
        if (marks & marked_styles[i].mark)
            style = (EdgeStyle){
                changed(style.colour, changes->colour), changed(style.line, changes->line),
                changed(style.head, changes->head), changed(style.width, changes->width), NULL};
    }
    return style;
}

static void write_identity(FILE *out, const View *view, const ViewNode *from, uint32_t index)
{
    const ViewEdge *edge = &from->edges.items[index];
    fprintf(out, "id=\"%s-e%u\", class=\"flow %s from-%s to-%s", from->svg_id, index,
            view_edge_kind(edge), from->svg_id, view->nodes.items[edge->to].svg_id);
    for (size_t i = 0; i < COUNT_OF(marked_styles); i++) {
        if (edge->marks & ~view->hidden_marks & marked_styles[i].mark)
            fprintf(out, " %s", marked_styles[i].class_name);
    }
    putc('"', out);
}

// Graphviz lets an arrowhead grow with the width of its line, which is too much.
static void write_style(FILE *out, EdgeStyle style, bool leads_up)
{
    const EdgeStyle *plain = &link_styles[LINK_LOCAL];
    if (strcmp(style.colour, plain->colour) != 0)
        fprintf(out, ", color=\"%s\"", style.colour);
    if (strcmp(style.line, plain->line) != 0)
        fprintf(out, ", style=%s", style.line);
    if (leads_up)
        fprintf(out, ", dir=back, arrowtail=%s", style.head);
    else if (strcmp(style.head, plain->head) != 0)
        fprintf(out, ", arrowhead=%s", style.head);
    if (strcmp(style.width, plain->width) != 0)
        fprintf(out, ", penwidth=%s%s", style.width, style.width[0] > '1' ? ", arrowsize=0.6" : "");
}

// An edge from unreachable code can lead into the middle of a block. A port would point at the
// operation, but Graphviz often fails to route an edge to one.
static const char *describe_arrival(const View *view, const ViewEdge *edge)
{
    if (edge->at == 0)
        return NULL;
    const ViewNode *target = &view->nodes.items[edge->to];
    uint32_t function = view->clusters.items[target->cluster].function;
    const Block *block = &view->cfg->functions.items[function]->blocks.items[target->block];
    uint32_t line = block->operations.items[target->first + edge->at]->at.line;
    return line ? arena_format(view->arena, "into line %u", line)
                : arena_format(view->arena, "into operation %u", edge->at);
}

static void write_remark(FILE *out, const char *remark, bool *is_first)
{
    if (!remark)
        return;
    fputs(*is_first ? "<i>" : "<br/><i>", out);
    dot_write_wrapped(out, remark, LABEL_COLUMNS, LINES_OF_A_LABEL);
    fputs("</i>", out);
    *is_first = false;
}

// The legend explains the links, which leaves only branches, counts and notes to be labelled. The
// table's padding keeps the words off the line.
static void write_label(FILE *out, const View *view, const ViewEdge *edge, const char *attribute)
{
    Buffer text = {0};
    if (edge->link == LINK_LOCAL)
        view_edge_write_label(&text, edge);
    if (view_counts_edge(view, edge) && !(edge->marks & MARK_UNREACHABLE))
        buffer_format(&text, "%s×%" PRIu64, text.length ? " " : "", edge->count);
    const char *arrival = describe_arrival(view, edge), *note = edge->note;
    if (edge->marks & MARK_BLANK) {
        bool has_label = text.length > 0;
        buffer_clear(&text);
        buffer_add_string(&text, has_label ? BLANK_LABEL : "");
        note = NULL;
    }
    bool is_first = text.length == 0;
    const char *retreat = edge->marks & ~view->hidden_marks & MARK_RETREATING ? "retreating" : NULL;
    if (text.length > 0 || note || arrival || retreat) {
        fprintf(out, ", %s=<<table border=\"0\" cellpadding=\"1\"><tr><td>", attribute);
        if (text.length > 0)
            dot_write_wrapped(out, buffer_string(&text), LABEL_COLUMNS, LINES_OF_A_LABEL);
        write_remark(out, note, &is_first);
        write_remark(out, arrival, &is_first);
        write_remark(out, retreat, &is_first);
        fputs("</td></tr></table>>", out);
    }
    buffer_free(&text);
}

// Nothing stands above the entry, and the gap in a path does not bend the graph to fit. Of two
// nodes that lead to each other Graphviz puts the earlier on top, which is wrong after a jump into
// a loop.
static bool ranks_its_ends(const View *view, const ViewNode *from, const ViewEdge *edge)
{
    if (view->has_listing)
        return true;
    if (view->kind == VIEW_CFG && (edge->marks & MARK_BACK))
        return &view->nodes.items[edge->to] <= from;
    if (edge->marks & MARK_MISSING)
        return view->path.count == 0;
    return !view_edge_is_own(edge) || !(edge->marks & MARK_UNREACHABLE) ||
           !(view->nodes.items[edge->to].marks & MARK_ENTRY);
}

static bool is_kept_straight(const View *view, const ViewNode *from, const ViewEdge *edge)
{
    if (!view_edge_is_own(edge) || (edge->marks & MARK_BACK))
        return false;
    return view->kind == VIEW_ICFG ||
           (from->group && from->group == view->nodes.items[edge->to].group);
}

// Graphviz draws the two edges of such a loop side by side. Between the narrow blocks beside a
// listing, the arrowhead then covers the start of another edge.
static bool closes_loop_of_two(const View *view, const ViewNode *from, const ViewEdge *edge)
{
    const ViewNode *to = &view->nodes.items[edge->to];
    for (uint32_t i = 0; to + 1 == from && i < to->edges.count; i++) {
        if (to->edges.items[i].to == edge->to + 1)
            return true;
    }
    return false;
}

// A label on an edge that comes to lie level can make Graphviz fail. An `xlabel` is safe there,
// since it is placed after the layout.
static void write_layout_and_label(FILE *out, const View *view, const Plan *plan,
                                   const ViewNode *from, const ViewEdge *edge)
{
    bool ranks =
        ranks_its_ends(view, from, edge) && (!plan->is_side_by_side || view_edge_is_own(edge));
    if (!ranks)
        fputs(", constraint=false", out);
    else if (is_kept_straight(view, from, edge))
        fputs(", weight=4", out);
    // Within a narrow frame, the way back would lie on top of the way down.
    if (from->group && from->group == view->nodes.items[edge->to].group &&
        (edge->marks & MARK_BACK))
        fputs(", tailport=e, headport=e", out);
    else if (view->has_listing && closes_loop_of_two(view, from, edge))
        fputs(", tailport=w, headport=w", out);
    bool joins_dead_starts = (view->nodes.items[edge->to].marks & MARK_UNREACHABLE) &&
                             view_edge_is_own(edge) && &view->nodes.items[edge->to] < from;
    write_label(out, view, edge, ranks && !joins_dead_starts ? "label" : "xlabel");
}

void dot_write_edge(FILE *out, const View *view, const Plan *plan, uint32_t from, uint32_t index)
{
    const ViewNode *node = &view->nodes.items[from];
    const ViewEdge *edge = &node->edges.items[index];
    bool leads_up = plan->order && plan->order[edge->to] < plan->order[from];
    unsigned marks = (edge->marks & ~view->hidden_marks) |
                     ((node->marks | view->nodes.items[edge->to].marks) & MARK_HIDDEN);
    fputs("  ", out);
    dot_write_name(out, view, leads_up ? edge->to : from);
    fputs(" -> ", out);
    dot_write_name(out, view, leads_up ? from : edge->to);
    fputs(" [", out);
    write_identity(out, view, node, index);
    write_style(out, edge_style(edge, marks), leads_up);
    if (marks & (MARK_UNREACHABLE | MARK_NEVER_RAN | MARK_MISSING | MARK_WRONG))
        fprintf(out, ", fontcolor=\"%s\"", marks & MARK_UNREACHABLE ? DOT_GREY : DOT_RED);
    write_layout_and_label(out, view, plan, node, edge);
    fputs("];\n", out);
}

bool dot_has_legend(const View *view)
{
    return view->kind != VIEW_CFG || view->is_overlay;
}

static void write_sample(FILE *out, const EdgeStyle *style, const char *meaning)
{
    fprintf(out, "<td align=\"right\"><font face=\"" DOT_CODE_FONT "\" color=\"%s\">%s</font></td>",
            style->colour, style->sample);
    fprintf(out, "<td align=\"left\">%s&#160;&#160;</td>", meaning);
}

// A bit for each link that occurs, also hidden: the legend must not change as an overlay grows.
static unsigned links_in(const View *view, bool *has_back_edge)
{
    unsigned links = 0;
    for (uint32_t n = 0; n < view->nodes.count; n++) {
        const ViewNode *node = &view->nodes.items[n];
        for (uint32_t i = 0; i < node->edges.count; i++) {
            const ViewEdge *edge = &node->edges.items[i];
            if ((node->marks | edge->marks) & MARK_OMITTED)
                continue;
            links |= 1U << edge->link;
            *has_back_edge |= (edge->marks & ~view->hidden_marks & MARK_BACK) != 0;
        }
    }
    return links;
}

void dot_write_legend(FILE *out, const View *view)
{
    bool has_back_edge = false;
    unsigned links = links_in(view, &has_back_edge);
    fputs("\n    <tr><td><table border=\"1\" color=\"#b8b8b8\" style=\"rounded\" cellborder=\"0\">"
          "<tr><td><b>legend</b>&#160;&#160;</td>",
          out);
    if (view->kind != VIEW_CALLS)
        write_sample(out, &(EdgeStyle){.colour = "black", .sample = "───▶"}, "flow");
    if (has_back_edge)
        write_sample(out, &back_style, "back");
    for (Link link = LINK_CALL; link < LINK_COUNT; link++) {
        if (links & (1U << link))
            write_sample(out, &link_styles[link], link_name(link));
    }
    if (view->is_overlay) {
        write_sample(out, &(EdgeStyle){.colour = DOT_GREEN, .sample = "━━━▶"}, "new");
        write_sample(out, &(EdgeStyle){.colour = "black", .sample = "▬▬▬"}, "one block");
    }
    fputs("</tr></table></td></tr>", out);
}
