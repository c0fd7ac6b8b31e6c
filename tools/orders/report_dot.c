// Draws an expression's tree over a table of its sequences. Values flow up the solid edges; a
// dashed edge joins two operands that depend on each other by a side effect.
#include <inttypes.h>
#include <string.h>

#include "base/dot.h"
#include "tools/orders/report.h"

enum { COLUMNS_PER_ROW = 4 };

static void write_node(FILE *out, Arena *arena, const Sources *sources, const TreeNode *node,
                       uint32_t index)
{
    const char *text = tree_node_text(arena, sources, node);
    fprintf(out, "  \"n%" PRIu32 "\" [style=rounded, label=<", index);
    dot_html(out, text_of(text));
    if (node->operation && strcmp(node->operation, text) != 0) {
        fputs("<br/><font color=\"" DOT_BLUE "\">", out);
        dot_html(out, text_of(node->operation));
        fputs("</font>", out);
    }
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

static void write_column(FILE *out, Names lines)
{
    fputs("<td valign=\"top\" balign=\"left\" align=\"left\">", out);
    for (uint32_t i = 0; i < lines.count; i++) {
        bool is_operation = i > 0 && i + 1 < lines.count;
        fputs(is_operation ? "<font color=\"" DOT_BLUE "\">" : "", out);
        dot_html(out, text_of(lines.items[i]));
        fputs(is_operation ? "</font><br/>" : "<br/>", out);
    }
    fputs("</td>", out);
}

static void write_sequences(FILE *out, Arena *arena, const ExpressionOrders *orders)
{
    uint32_t count = orders->sequences.count;
    fprintf(out,
            "  fontname=\"" DOT_CODE_FONT "\"; fontsize=11; label=<<table border=\"0\" "
            "cellborder=\"1\" cellspacing=\"8\" cellpadding=\"6\"><tr><td border=\"0\" "
            "colspan=\"%" PRIu32 "\"><font face=\"" DOT_LABEL_FONT "\">solid: by value &#160; "
            "<font color=\"" DOT_RED "\">dashed: by side effect</font>%s</font></td>",
            count < COLUMNS_PER_ROW ? count : COLUMNS_PER_ROW,
            orders->has_all_sequences ? "" : "<br/>only the first sequences are shown");
    for (uint32_t i = 0; i < count; i++) {
        fputs(i % COLUMNS_PER_ROW == 0 ? "</tr>\n    <tr>" : "", out);
        write_column(out, sequence_column(arena, &orders->sequences.items[i]));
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
