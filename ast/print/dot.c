// The tree as a picture: the root at the top, and children from left to right in source order.
// Statements are shaded boxes, expressions rounded ones, and leaves stand bare.
#include <string.h>

#include "ast/print.h"
#include "ast/print/outline.h"
#include "base/dot.h"

enum { LONGEST_DETAIL = 60 };

static void write_detail(FILE *out, Text detail)
{
    size_t shown = 0;
    for (int count = 0; shown < detail.length && count < LONGEST_DETAIL; count++)
        utf8_read(detail, &shown);
    dot_html(out, text_slice(detail, 0, shown));
    fputs(shown < detail.length ? "…" : "", out);
}

static void write_entry(FILE *out, uint32_t index, const OutlineEntry *entry)
{
    static const char *const styles[] = {
        [ENTRY_STATEMENT] = "style=filled, fillcolor=\"#e8f1f8\"",
        [ENTRY_EXPRESSION] = "style=rounded",
        [ENTRY_LEAF] = "shape=plaintext",
    };
    fprintf(out, "  n%u [%s, tooltip=\"%u:%u\", label=<", index, styles[entry->style],
            entry->at.line, entry->at.column);
    if (entry->detail.length > 0) {
        fprintf(out, "<font point-size=\"9\" color=\"#555555\">%s</font><br/><b>", entry->kind);
        write_detail(out, entry->detail);
        fputs("</b>>];\n", out);
    } else {
        fprintf(out, "<b>%s</b>>];\n", entry->kind);
    }
}

static void write_edge(FILE *out, uint32_t index, const OutlineEntry *entry)
{
    fprintf(out, "  n%u -> n%u", entry->parent, index);
    bool is_obvious = !entry->role || !strcmp(entry->role, "left") || !strcmp(entry->role, "right");
    if (!is_obvious)
        fprintf(out, " [label=\" %s\"]", entry->role);
    fputs(";\n", out);
}

void ast_write_dot(FILE *out, AstRoots roots)
{
    Arena scratch = {0};
    Outline outline = ast_outline(&scratch, roots);
    dot_begin(out, "ast");
    fputs("  graph [ordering=out, nodesep=0.2, ranksep=0.25];\n"
          "  node [height=0.3, width=0.4, margin=\"0.1,0.04\"];\n"
          "  edge [dir=none, fontsize=9, fontcolor=\"" DOT_BLUE "\"];\n",
          out);
    for (uint32_t i = 0; i < outline.count; i++) {
        write_entry(out, i, &outline.items[i]);
        if (outline.items[i].parent != NO_INDEX)
            write_edge(out, i, &outline.items[i]);
    }
    dot_end(out);
    arena_free(&scratch);
}
