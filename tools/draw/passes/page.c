// The page that steps through the passes. Each pass is a radio button followed by its section, and
// the style shows the section of the checked one. So the arrow keys work, and no script is needed.
#include <inttypes.h>
#include <string.h>

#include "base/file.h"
#include "tools/draw/passes.h"

// In lines of a picture. Past these, a graph is shown as text, which needs no layout.
enum { MOST_IN_A_PICTURE = 300, MOST_IN_ALL_PICTURES = 8000 };

static const char style[] = {
#include "web/passes/passes.css.inc"
};

typedef struct {
    FILE *out;
    const PassStory *story;
    Graphviz graphviz;
    size_t drawn;
    const char *warning;
} PassPage;

// With `has_code`, what stands between backquotes is set as code.
static void write_escaped(FILE *out, const char *text, bool has_code)
{
    Buffer visible = {0};
    buffer_add_visible(&visible, text_of(text));
    bool is_in_code = false;
    for (const char *next = buffer_string(&visible); *next; next++) {
        if (*next == '`' && has_code && (is_in_code || strchr(next + 1, '`')))
            fputs((is_in_code = !is_in_code) ? "<code>" : "</code>", out);
        else if (strchr("<>&\"", *next))
            fprintf(out, "&#%d;", *next);
        else
            putc(*next, out);
    }
    buffer_free(&visible);
}

static void write_listing(FILE *out, const View *view)
{
    fputs("<pre>", out);
    for (uint32_t n = 0; n < view->nodes.count; n++) {
        const ViewNode *node = &view->nodes.items[n];
        fputs("<b>", out);
        write_escaped(out, node->id, false);
        fputs("</b>\n", out);
        for (uint32_t i = 0; i < node->lines.count; i++) {
            const ViewLine *line = &node->lines.items[i];
            fprintf(out, "  %s%s", line->marks ? "<mark>" : "", line->is_remark ? "// " : "");
            write_escaped(out, line->text, false);
            fputs(line->marks ? "</mark>\n" : "\n", out);
        }
        for (uint32_t e = 0; e < node->edges.count; e++) {
            Buffer edge = {0};
            view_edge_write_label(&edge, &node->edges.items[e]);
            buffer_format(&edge, "%s-> %s", edge.length ? " " : "",
                          view->nodes.items[node->edges.items[e].to].id);
            fputs("  ", out);
            write_escaped(out, buffer_string(&edge), false);
            fputs("\n", out);
            buffer_free(&edge);
        }
    }
    fputs("</pre>", out);
}

static bool write_svg(PassPage *page, const View *view)
{
    size_t weight = 0;
    for (uint32_t n = 0; n < view->nodes.count; n++)
        weight += 2 + view->nodes.items[n].lines.count + view->nodes.items[n].edges.count;
    if (page->warning || weight > MOST_IN_A_PICTURE || page->drawn + weight > MOST_IN_ALL_PICTURES)
        return false;
    page->drawn += weight;
    Arena *arena = page->story->arena;
    Capture dot;
    view_write_dot_in_rows(capture_open(&dot), view);
    GraphvizResult result = page->graphviz(arena, capture_close(&dot, arena), "dot", "svg");
    if (result.end != GRAPHVIZ_DONE) {
        page->warning = arena_format(arena, "the page shows graphs as text: %s", result.problem);
        return false;
    }
    const char *svg = strstr(arena_copy(arena, result.output.bytes, result.output.length), "<svg");
    return svg && fputs(svg, page->out) >= 0;
}

static void write_figure(PassPage *page, const char *kind, const char *caption, const View *view)
{
    fprintf(page->out, "<figure class=\"%s\"><figcaption>%s</figcaption>\n", kind, caption);
    if (!write_svg(page, view))
        write_listing(page->out, view);
    fputs("</figure>\n", page->out);
}

static void write_remarks(FILE *out, const Remarks *remarks)
{
    fputs("<div class=\"reasons\">", out);
    for (uint32_t i = 0; i < remarks->count; i++) {
        Remark remark = remarks->items[i];
        if (i == 0 || remark.is_change != remarks->items[i - 1].is_change)
            fprintf(out, "<h3>%s</h3>\n", remark.is_change ? "Changed" : "Left alone");
        fprintf(out, "<p class=\"%s\">", remark.is_change ? "change" : "refusal");
        write_escaped(out, remark.sentence, true);
        if (remark.at.line)
            fprintf(out, " <small>line&nbsp;%" PRIu32 "</small>", remark.at.line);
        fputs("</p>\n", out);
    }
    fputs("</div>\n", out);
}

static void write_episode(PassPage *page, uint32_t record, Episode episode)
{
    const PassStory *story = page->story;
    uint32_t before = record > 0 ? record - 1 : 0;
    const View *after = story_view(story, record, before, episode.function, MARK_CHOSEN);
    fputs("<h2>", page->out);
    write_escaped(page->out, after->clusters.items[0].title, false);
    fputs("</h2>\n<article>\n", page->out);
    if (episode.remarks.count > 0)
        write_remarks(page->out, &episode.remarks);
    if (record > 0 && episode.has_changed) {
        write_figure(page, "before", "Before: what goes is red",
                     story_view(story, before, record, episode.function, MARK_WRONG));
        write_figure(page, "after", "After: what is new is yellow", after);
    } else {
        write_figure(page, "same", record > 0 ? "Unchanged" : "As it comes", after);
    }
    fputs("</article>\n", page->out);
}

static void write_pass(PassPage *page, uint32_t record)
{
    const PassStory *story = page->story;
    Episodes episodes = story_episodes(story, record);
    bool has_changed = false;
    for (uint32_t i = 0; i < episodes.count; i++)
        has_changed |= episodes.items[i].has_changed;
    fprintf(page->out,
            "<input type=\"radio\" name=\"pass\" id=\"pass-%" PRIu32 "\"%s>\n"
            "<label for=\"pass-%" PRIu32 "\"%s>%s</label>\n"
            "<section>\n<p class=\"summary\"><b>%s</b>: %s.%s</p>\n",
            record, record == 0 ? " checked" : "", record, has_changed ? "" : " class=\"idle\"",
            story_heading(story, record), story_heading(story, record),
            story_summary(story, record), has_changed ? "" : " Here it changes nothing.");
    for (uint32_t i = 0; i < episodes.count; i++)
        write_episode(page, record, episodes.items[i]);
    fputs("</section>\n", page->out);
}

const char *story_write_html(FILE *out, const PassStory *story, const char *title,
                             Graphviz graphviz)
{
    PassPage page = {.out = out, .story = story, .graphviz = graphviz};
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>",
          out);
    write_escaped(out, title, false);
    fprintf(out, ", pass by pass</title>\n<style>\n%s</style>\n<h1>", style);
    write_escaped(out, title, false);
    fputs(" <small>Choose a pass; the arrow keys then step through them.</small></h1>\n<main>\n",
          out);
    for (uint32_t record = 0; record < story->records->count; record++)
        write_pass(&page, record);
    fputs("</main>\n</html>\n", out);
    return page.warning;
}
