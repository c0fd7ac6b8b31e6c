// A view as plain text:
//
//   function fib(n)
//   B0 (entry)
//       2  if n < 2
//          true -> B1
//          false -> B2
#include <inttypes.h>

#include "tools/draw/write.h"

static void add_tag(Buffer *tags, bool applies, const char *tag)
{
    if (applies)
        buffer_format(tags, "%s%s", tags->length ? ", " : "", tag);
}

static void add_count(Buffer *tags, uint64_t count)
{
    add_tag(tags, true, count ? "" : "never ran");
    if (count)
        buffer_format(tags, "×%" PRIu64, count);
}

static void add_mark_tags(Buffer *tags, const View *view, unsigned marks)
{
    add_tag(tags, marks & MARK_BACK, marks & MARK_RETREATING ? "retreating" : "back");
    add_tag(tags, marks & MARK_NEW, "new");
    add_tag(tags, marks & MARK_CHOSEN, view->path.count ? "on the path" : "chosen");
    add_tag(tags, marks & MARK_WRONG, "unexpected");
    add_tag(tags, marks & MARK_MISSING, "missing");
}

void node_write_tags(Buffer *buffer, const View *view, const ViewNode *node, bool for_picture)
{
    add_tag(buffer, node->role, node->role);
    add_tag(buffer, node->marks & ~view->hidden_marks & MARK_UNREACHABLE,
            view->kind == VIEW_CALLS ? "never called" : "unreachable");
    if (view->has_counts && !(node->marks & MARK_UNREACHABLE))
        add_count(buffer, node->count);
    if (for_picture)
        return;
    add_mark_tags(buffer, view, node->marks);
    add_tag(buffer, node->group, "in maximal ");
    buffer_add_string(buffer, node->group ? node->group : "");
}

// Ends a line of the listing: its tags in parentheses, and nothing that a terminal would act on.
static void print_line(FILE *out, Buffer *line, Buffer *tags)
{
    if (tags && tags->length)
        buffer_format(line, " (%s)", buffer_string(tags));
    Buffer visible = {0};
    buffer_add_visible(&visible, buffer_text(line));
    fprintf(out, "%s\n", buffer_string(&visible));
    buffer_free(&visible);
    buffer_free(line);
    if (tags)
        buffer_free(tags);
}

static void print_sentence(FILE *out, const char *prefix, const char *text)
{
    Buffer line = {0};
    buffer_format(&line, "%s%s", prefix, text);
    print_line(out, &line, NULL);
}

static void print_heading(FILE *out, const View *view, const ViewNode *node)
{
    Buffer line = {0}, tags = {0};
    buffer_add_string(&line, node->id);
    for (uint32_t i = 0; i < node->merged.count; i++)
        buffer_format(&line, "+%s", node->merged.items[i]);
    if (node->title)
        buffer_format(&line, " %s", node->title);
    node_write_tags(&tags, view, node, false);
    print_line(out, &line, &tags);
}

static void print_code_line(FILE *out, const ViewNode *node, const ViewLine *code)
{
    Buffer line = {0}, tags = {0};
    if (code->at.line)
        buffer_format(&line, "%5u  ", code->at.line);
    else
        buffer_add_string(&line, "       ");
    buffer_format(&line, code->is_remark ? "// %s" : "%s", code->text);
    if (code->note)
        buffer_format(&line, "  // %s", code->note);
    add_tag(&tags, (code->marks & MARK_NEVER_RAN) && node->count > 0, "never ran");
    print_line(out, &line, &tags);
}

static void print_edge(FILE *out, const View *view, uint32_t from, const ViewEdge *edge)
{
    Buffer line = {0}, tags = {0};
    buffer_add_string(&line, "       ");
    size_t indent = line.length;
    view_edge_write_label(&line, edge);
    buffer_format(&line, "%s-> %s", line.length > indent ? " " : "",
                  view_name_from(view, from, edge->to));
    if (edge->at > 0)
        buffer_format(&line, " at operation %u", edge->at);
    add_tag(&tags, edge->note, edge->note);
    if (view_counts_edge(view, edge) && !(edge->marks & MARK_UNREACHABLE))
        add_count(&tags, edge->count);
    add_mark_tags(&tags, view, edge->marks & ~(edge->note ? MARK_MISSING : 0U));
    print_line(out, &line, &tags);
}

static void print_notes(FILE *out, const Names *notes)
{
    for (uint32_t i = 0; i < notes->count; i++)
        print_sentence(out, "       | ", notes->items[i]);
}

static void print_node(FILE *out, const View *view, uint32_t index)
{
    const ViewNode *node = &view->nodes.items[index];
    print_heading(out, view, node);
    print_notes(out, &node->notes[NOTE_TOP]);
    for (uint32_t i = 0; !view->is_brief && i < node->lines.count; i++) {
        if (!(node->lines.items[i].marks & (MARK_HIDDEN | MARK_OMITTED)))
            print_code_line(out, node, &node->lines.items[i]);
    }
    for (uint32_t i = 0; i < node->edges.count; i++) {
        if (view_shows_edge(view, &node->edges.items[i]))
            print_edge(out, view, index, &node->edges.items[i]);
    }
    print_notes(out, &node->notes[NOTE_BOTTOM]);
}

void view_write_text(FILE *out, const View *view)
{
    const char *gap = "";
    for (uint32_t c = 0; c < view->clusters.count; c++) {
        const ViewCluster *cluster = &view->clusters.items[c];
        if (!view_shows_cluster(view, cluster))
            continue;
        fputs(gap, out);
        gap = "\n";
        if (cluster->name)
            print_sentence(out, "function ", cluster->title ? cluster->title : cluster->name);
        for (uint32_t i = 0; i < cluster->node_count; i++) {
            if (view_shows_node(view, cluster->first_node + i))
                print_node(out, view, cluster->first_node + i);
        }
    }
    fputs(view->captions.count ? gap : "", out);
    for (uint32_t i = 0; i < view->captions.count; i++)
        print_sentence(out, "", view->captions.items[i]);
}
