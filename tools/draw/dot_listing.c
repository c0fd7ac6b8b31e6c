// A function's listing beside its graph. The listing is a column of pieces, with a dashed line and
// its reason at each cut, and each block stands level with its piece.
#include <string.h>

#include "base/dot.h"
#include "tools/draw/write.h"

enum { COLUMNS = 44, LINES_OF_TEXT = 6, CHARACTER_WIDTH = 7 };

static void write_piece_name(FILE *out, uint32_t node)
{
    fprintf(out, "piece_%u", node);
}

static void write_piece(FILE *out, const View *view, uint32_t index, size_t columns)
{
    const ViewNode *node = &view->nodes.items[index];
    fputs("    ", out);
    write_piece_name(out, index);
    fprintf(out,
            " [shape=plaintext, margin=0, class=\"piece\", label=<<table border=\"0\" "
            "cellspacing=\"0\" cellpadding=\"1\">\n"
            "      <tr><td width=\"%zu\" align=\"left\" balign=\"left\" border=\"1\" "
            "sides=\"t\"" DOT_DASHED_BORDER DOT_RED
            "\" cellpadding=\"3\"><font face=\"" DOT_LABEL_FONT
            "\" point-size=\"10\" color=\"" DOT_RED "\">",
            columns * CHARACTER_WIDTH);
    dot_write_wrapped(out, node->cut, COLUMNS, LINES_OF_TEXT);
    fputs("</font></td></tr>", out);
    for (uint32_t i = 0; i < node->lines.count; i++) {
        fputs("\n      <tr><td align=\"left\">", out);
        dot_write_wrapped(out, node->lines.items[i].text, COLUMNS, LINES_OF_TEXT);
        fputs("</td></tr>", out);
    }
    fputs("</table>>];\n", out);
}

static size_t widest_text(const View *view, uint32_t first, uint32_t end)
{
    size_t widest = 0;
    for (uint32_t n = first; n < end; n++) {
        const ViewNode *node = &view->nodes.items[n];
        for (uint32_t i = 0; i <= node->lines.count; i++) {
            size_t width =
                strnlen(i < node->lines.count ? node->lines.items[i].text : node->cut, COLUMNS);
            widest = width > widest ? width : widest;
        }
    }
    return widest;
}

void dot_write_listing(FILE *out, const View *view, const ViewCluster *cluster)
{
    uint32_t first = cluster->first_node, end = first + cluster->node_count;
    size_t columns = widest_text(view, first, end);
    fprintf(out,
            "    subgraph cluster_listing_%u {\n"
            "    class=\"listing\"; style=filled; color=\"#fbf7e8\"; margin=8; label=\"\";\n",
            first);
    for (uint32_t n = first; n < end; n++) {
        write_piece(out, view, n, columns);
        if (n > first)
            fprintf(out, "    piece_%u -> piece_%u [style=invis, weight=100];\n", n - 1, n);
    }
    fputs("    }\n", out);
}

void dot_write_levels(FILE *out, const View *view, const ViewCluster *cluster)
{
    for (uint32_t n = cluster->first_node; n < cluster->first_node + cluster->node_count; n++) {
        fputs("  {rank=same; ", out);
        write_piece_name(out, n);
        fputs("; ", out);
        dot_write_name(out, view, n);
        fputs("}\n", out);
    }
}
