// Draws an expression's tree over a table of its sequences. Values flow up the solid edges; a
// dashed edge joins two operands that depend on each other by a side effect.
#include <inttypes.h>
#include <string.h>

#include "base/dot.h"
#include "tools/orders/report.h"

// An operation has one tint in the tree and in every sequence, so the eye can follow it.
static const char *tint(Step step)
{
    static const char *const tints[] = {"#cfe5f5", "#fbe3ae", "#c4e9dc", "#f1d3e4",
                                        "#f8f3ad", "#dcd6f3", "#f7cdb3", "#e2e2e2"};
    if (step.number == 0 || step.number == NO_INDEX)
        return "white";
    return tints[(step.number - 1) % COUNT_OF(tints)];
}

static void write_node(FILE *out, Arena *arena, const Sources *sources, const TreeNode *node,
                       uint32_t index)
{
    fprintf(out, "  \"n%" PRIu32 "\" [style=\"rounded,filled\", fillcolor=\"%s\", label=<", index,
            tint(node->step));
    const char *text = tree_node_text(arena, sources, node);
    if (!node->step.text || strcmp(node->step.text, text) != 0) {
        fputs("<b>", out);
        dot_html(out, text_of(text));
        fputs(node->step.text ? "</b><br/>" : "</b>", out);
    }
    if (node->step.text)
        dot_html(out, text_of(numbered_step(arena, node->step)));
    fputs(">];\n", out);
    if (node->parent != NO_INDEX)
        fprintf(out, "  \"n%" PRIu32 "\" -> \"n%" PRIu32 "\" [dir=back];\n", node->parent, index);
}

static uint32_t index_in_tree(const ExpressionOrders *orders, const AstNode *node)
{
    uint32_t index = 0;
    while (index < orders->tree.count && orders->tree.items[index].node != node)
        index++;
    return index;
}

static void write_conflict(FILE *out, const ExpressionOrders *orders, const Conflict *conflict)
{
    uint32_t a = index_in_tree(orders, ordered_operand(conflict->operation, conflict->first));
    uint32_t b = index_in_tree(orders, ordered_operand(conflict->operation, conflict->second));
    if (a == orders->tree.count)
        return; // it stands in the body of a function expression, which is one node
    Buffer resource = {0};
    for (const char *next = conflict->resource; *next; next++)
        buffer_add(&resource, (Text){next, *next == '`' ? 0 : 1});
    fprintf(out,
            "  {rank=same; \"n%" PRIu32 "\" -> \"n%" PRIu32 "\" [dir=both, style=dashed, minlen=2, "
            "color=\"" DOT_RED "\", fontcolor=\"" DOT_RED "\", label=",
            a < b ? a : b, a < b ? b : a);
    dot_label(out, buffer_text(&resource));
    fputs("]}\n", out);
    buffer_free(&resource);
}

// Code that a heading quotes stands in the font of code.
static void write_heading(FILE *out, const char *heading)
{
    bool is_code = false;
    for (const char *next = heading; *next; is_code = !is_code) {
        size_t length = strcspn(next, "`");
        if (length > 0) {
            fputs(is_code ? "<b>" : "<font face=\"" DOT_LABEL_FONT "\">", out);
            dot_html(out, (Text){next, length});
            fputs(is_code ? "</b>" : "</font>", out);
        }
        next += length + (next[length] != '\0');
    }
}

static void write_row(FILE *out, const char *background, const char *font, const char *text)
{
    fprintf(out, "\n      <tr><td align=\"left\" bgcolor=\"%s\"><font %s>", background, font);
    dot_html(out, text_of(text));
    fputs("</font></td></tr>", out);
}

// All headings get as many lines, so that the operations of a row of sequences start level.
static void write_column(FILE *out, Arena *arena, const Sequence *sequence, uint32_t heading_lines)
{
    SequenceColumn column = sequence_column(arena, sequence);
    const Names *heading = &column.parts[PART_HEADING], *options = &column.parts[PART_OPTIONS];
    fputs("<td valign=\"top\"><table border=\"0\" cellspacing=\"1\" cellpadding=\"2\">", out);
    for (uint32_t i = 0; i < heading_lines; i++) {
        fputs("<tr><td align=\"left\">", out);
        write_heading(out, i < heading->count ? heading->items[i] : " ");
        fputs("</td></tr>", out);
    }
    for (uint32_t i = 0; i < sequence->steps.count; i++)
        write_row(out, tint(sequence->steps.items[i]), "color=\"black\"",
                  column.parts[PART_STEPS].items[i]);
    write_row(out, "white", "color=\"black\"", column.parts[PART_RESULT].items[0]);
    for (uint32_t i = 0; i < heading_lines; i++)
        write_row(out, "white", "point-size=\"9\" color=\"#6b6b6b\"",
                  i < options->count ? options->items[i] : " ");
    fputs("</table></td>", out);
}

static void write_sequences(FILE *out, Arena *arena, const ExpressionOrders *orders)
{
    uint32_t count = orders->sequences.count, heading_lines = 1;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t choices = orders->sequences.items[i].order_values.count;
        heading_lines = choices > heading_lines ? choices : heading_lines;
    }
    uint32_t per_row = count == 4 || count > 9 ? 4 : 3;
    fprintf(out,
            "  fontname=\"" DOT_CODE_FONT "\"; fontsize=11; label=<<table border=\"0\" "
            "cellborder=\"1\" cellspacing=\"8\" cellpadding=\"4\"><tr><td border=\"0\" "
            "colspan=\"%" PRIu32 "\"><font face=\"" DOT_LABEL_FONT "\">solid: by value &#160; "
            "<font color=\"" DOT_RED "\">dashed: by side effect</font>%s</font></td>",
            count < per_row ? count : per_row,
            orders->has_all_sequences ? "" : "<br/>only the first sequences are shown");
    for (uint32_t i = 0; i < count; i++) {
        fputs(i % per_row == 0 ? "</tr>\n    <tr>" : "", out);
        write_column(out, arena, &orders->sequences.items[i], heading_lines);
    }
    fputs("</tr></table>>;\n", out);
}

void expression_orders_write_dot(FILE *out, const Sources *sources, const ExpressionOrders *orders)
{
    Arena scratch = {0};
    dot_begin(out, "orders");
    fputs("  ordering=out; ranksep=0.35;\n", out);
    for (uint32_t i = 0; i < orders->tree.count; i++)
        write_node(out, &scratch, sources, &orders->tree.items[i], i);
    for (uint32_t i = 0; i < orders->exploration.conflicts.count; i++)
        write_conflict(out, orders, &orders->exploration.conflicts.items[i]);
    write_sequences(out, &scratch, orders);
    dot_end(out);
    arena_free(&scratch);
}
