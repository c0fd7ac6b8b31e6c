#include "tools/heap/report/boxes.h"

#include "base/dot.h"

const BoxStyle root_style = {"black", DOT_GREEN, "#d3eee3"};
const BoxStyle mistake_style = {"black", "#9a7400", "#fbf0c4"};
const BoxStyle path_style = {"black", DOT_RED, "#fde3cf"};

const BoxStyle *fate_style(Fate fate)
{
    static const BoxStyle styles[] = {
        [FATE_LIVE] = {"black", DOT_BLUE, "#d6e9f6"},
        [FATE_GARBAGE] = {"#707070", "#a8a8a8", "#e6e6e6"},
        [FATE_FREED] = {DOT_PURPLE, DOT_PURPLE, "#f6e3f3"},
    };
    return &styles[fate];
}

void graph_begin(FILE *out, const HeapView *view, const char *remark)
{
    dot_begin(out, "heap");
    fprintf(out,
            "  graph [rankdir=LR, nodesep=0.22, ranksep=0.45, pad=0.15, labelloc=t, labeljust=l,\n"
            "    label=<<b>%s</b><br align=\"left\"/><font point-size=\"10\">%s"
            "<br align=\"left\"/>%s%s </font>>];\n"
            "  node [shape=plain];\n",
            view_title(view), view_totals(view), remark ? remark : "",
            remark ? "<br align=\"left\"/>" : "");
}

void box_begin(FILE *out, const char *id, const BoxStyle *style, const char *title,
               const char *detail)
{
    fprintf(out,
            "  \"%s\" [id=\"%s\", fontcolor=\"%s\", label=<<table border=\"1\" cellborder=\"0\" "
            "cellspacing=\"0\" cellpadding=\"3\" color=\"%s\">\n"
            "    <tr><td colspan=\"2\" port=\"head\" bgcolor=\"%s\"><b>",
            id, id, style->ink, style->edge, style->head);
    dot_html(out, text_of(title));
    fputs("</b>", out);
    if (detail) {
        fputs("<br/><font face=\"" DOT_LABEL_FONT "\" point-size=\"8\">", out);
        dot_html(out, text_of(detail));
        fputs("</font>", out);
    }
    fputs("</td></tr>\n", out);
}

void box_row(FILE *out, const char *label, const char *value, uint32_t port)
{
    fputs("    <tr><td align=\"left\">", out);
    dot_html(out, text_of(label));
    fprintf(out, "</td><td align=\"right\" port=\"p%u\">", port);
    dot_html(out, text_of(value ? value : "●"));
    fputs("</td></tr>\n", out);
}

void box_remark(FILE *out, const char *text)
{
    fputs("    <tr><td colspan=\"2\">", out);
    dot_html(out, text_of(text));
    fputs("</td></tr>\n", out);
}

void box_end(FILE *out)
{
    fputs("  </table>>];\n", out);
}
