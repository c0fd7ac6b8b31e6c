#include <inttypes.h>

#include "tools/orders/conflicts.h"
#include "tools/orders/report.h"

enum {
    PAGE_WIDTH = 100,
    GUTTER = 4,
    MOST_COMMON_LINES = 12,
    MOST_LINES = 100,
    DEEPEST_INDENT = 30
};

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

// The lines at the start that every outcome has, which say nothing about the order.
static uint32_t count_common_lines(const Exploration *exploration)
{
    Text first = exploration->outcomes.items[0].output;
    size_t common = exploration->outcomes.count > 1 ? first.length : 0;
    for (uint32_t i = 1; i < exploration->outcomes.count; i++) {
        Text other = exploration->outcomes.items[i].output;
        size_t same = 0;
        while (same < common && same < other.length && first.bytes[same] == other.bytes[same])
            same++;
        common = same;
    }
    uint32_t lines = 0;
    for (size_t i = 0; i < common; i++)
        lines += first.bytes[i] == '\n';
    return lines;
}

static void write_output(FILE *out, Text output, uint32_t common_lines)
{
    uint32_t skipped = common_lines > MOST_COMMON_LINES ? common_lines : 0, number = 0;
    if (skipped > 0)
        fprintf(out, "  (%" PRIu32 " lines as in every outcome)\n", skipped);
    if (output.length == 0)
        fputs("  (no output)\n", out);
    Buffer visible = {0};
    for (Text line; text_take_line(&output, &line);) {
        if (++number <= skipped || number > skipped + MOST_LINES)
            continue;
        buffer_clear(&visible);
        buffer_add_visible(&visible, line);
        fprintf(out, "  |%s%s\n", line.length ? " " : "", buffer_string(&visible));
    }
    buffer_free(&visible);
    if (number > skipped + MOST_LINES)
        fprintf(out, "  (%" PRIu32 " more; --format json has every line)\n",
                number - skipped - MOST_LINES);
}

static void write_causes(FILE *out, const char *lead, Conflicts conflicts)
{
    for (uint32_t i = 0; i < conflicts.count; i++) {
        const Conflict *conflict = &conflicts.items[i];
        fprintf(out, "  %s %" PRIu32 ":%" PRIu32 ", %s\n", lead, conflict->operation->at.line,
                conflict->operation->at.column, conflict->cause);
    }
}

static void write_outcome(FILE *out, const OrderOutcome *outcome, uint32_t number,
                          uint32_t common_lines)
{
    fprintf(out, "\noutcome %" PRIu32 ":%s", number,
            outcome->order_values.count ? "" : " left to right");
    for (uint32_t i = 0; i < outcome->order_values.count; i++)
        fprintf(out, " --order %s", outcome->order_values.items[i]);
    putc('\n', out);
    write_causes(out, "because at", outcome->causes);
    write_output(out, outcome->output, common_lines);
    if (!outcome->error)
        return;
    Buffer message = {0};
    buffer_add_visible(&message, text_of(outcome->error->message));
    fprintf(out, "  status %d at %" PRIu32 ":%" PRIu32 ": %s\n", run_end_status(outcome->end),
            outcome->error->at.line, outcome->error->at.column, buffer_string(&message));
    buffer_free(&message);
}

static const char *conclusion(const Exploration *exploration)
{
    if (!exploration->is_complete && exploration->never_ends)
        return "incomplete: the program did not end in any order tried, and a larger --budget "
               "tries more";
    if (!exploration->is_complete)
        return "incomplete: the budget ended first, and a larger --budget may find more";
    if (exploration->never_ends)
        return "the program did not end within its limits in any order tried";
    if (exploration->holds_some)
        return "no order gives another while --order holds some operations still";
    if (exploration->outcomes.count > 1)
        return "no order gives another";
    // Another order may fail elsewhere, which is the same outcome.
    return exploration->outcomes.items[0].error ? "every order gives this output and status"
                                                : "the order makes no difference";
}

void exploration_write_text(FILE *out, const Exploration *exploration)
{
    uint32_t count = exploration->outcomes.count;
    fprintf(out, "%" PRIu32 " outcome%s in %" PRIu64 " run%s; %s\n", count, plural(count),
            exploration->runs, plural(exploration->runs), conclusion(exploration));
    uint32_t common_lines = count_common_lines(exploration);
    for (uint32_t i = 0; i < count; i++)
        write_outcome(out, &exploration->outcomes.items[i], i + 1, common_lines);
}

const char *tree_node_text(Arena *arena, const Sources *sources, const TreeNode *node)
{
    Text quoted = text_of(quote_expression(arena, sources, node->node->range));
    return arena_copy(arena, quoted.bytes + 1, quoted.length - 2);
}

const char *numbered_step(Arena *arena, Step step)
{
    if (step.number == NO_INDEX)
        return step.text;
    return step.number == 0 ? arena_format(arena, "(+) %s", step.text)
                            : arena_format(arena, "(%" PRIu32 ") %s", step.number, step.text);
}

SequenceColumn sequence_column(Arena *arena, const Sequence *sequence)
{
    SequenceColumn column = {.parts[PART_HEADING] = sequence->turns};
    if (sequence->turns.count == 0)
        VECTOR_PUSH(arena, &column.parts[PART_HEADING], "left to right");
    for (uint32_t i = 0; i < sequence->steps.count; i++)
        VECTOR_PUSH(arena, &column.parts[PART_STEPS],
                    numbered_step(arena, sequence->steps.items[i]));

    const char *value =
        sequence->value ? arena_format(arena, "gives %s", sequence->value) : "gives no value";
    VECTOR_PUSH(arena, &column.parts[PART_RESULT],
                sequence->outcome == NO_INDEX
                    ? value
                    : arena_format(arena, "%s; outcome %" PRIu32, value, sequence->outcome + 1));
    for (uint32_t i = 0; i < sequence->order_values.count; i++)
        VECTOR_PUSH(arena, &column.parts[PART_OPTIONS],
                    arena_format(arena, "--order %s", sequence->order_values.items[i]));
    return column;
}

static int width_of(const char *string)
{
    int width = 0;
    Text text = text_of(string);
    for (size_t offset = 0; offset < text.length; width++)
        utf8_read(text, &offset);
    return width;
}

static void write_side_by_side(FILE *out, const SequenceColumn *columns, uint32_t count,
                               ColumnPart part, int width)
{
    uint32_t rows = 0;
    for (uint32_t c = 0; c < count; c++)
        rows = columns[c].parts[part].count > rows ? columns[c].parts[part].count : rows;
    for (uint32_t row = 0; row < rows; row++) {
        int padding = 2;
        for (uint32_t c = 0; c < count; c++) {
            const Names *lines = &columns[c].parts[part];
            const char *cell = row < lines->count ? lines->items[row] : "";
            if (*cell)
                fprintf(out, "%*s%s", padding, "", cell);
            padding = (*cell ? 0 : padding) + width + GUTTER - width_of(cell);
        }
        putc('\n', out);
    }
}

static int widest_line(const SequenceColumn *column, int width)
{
    for (ColumnPart part = 0; part < PART_COUNT; part++) {
        for (uint32_t i = 0; i < column->parts[part].count; i++) {
            int line = width_of(column->parts[part].items[i]);
            width = line > width ? line : width;
        }
    }
    return width;
}

static void write_sequences(FILE *out, Arena *arena, const ExpressionOrders *orders)
{
    uint32_t count = orders->sequences.count;
    SequenceColumn *columns = ARENA_ARRAY(arena, SequenceColumn, count);
    int width = 0;
    for (uint32_t i = 0; i < count; i++) {
        columns[i] = sequence_column(arena, &orders->sequences.items[i]);
        width = widest_line(&columns[i], width);
    }
    fprintf(out, "\n%s%" PRIu32 " sequence%s of operations\n",
            orders->has_all_sequences ? "" : "the first ", count, plural(count));
    uint32_t per_row = width < PAGE_WIDTH / 2 ? PAGE_WIDTH / (uint32_t)(width + GUTTER) : 1;
    for (uint32_t first = 0; first < count; first += per_row) {
        for (ColumnPart part = 0; part < PART_COUNT; part++)
            write_side_by_side(out, columns + first,
                               count - first < per_row ? count - first : per_row, part, width);
        putc('\n', out);
    }
}

static void write_tree(FILE *out, Arena *arena, const Sources *sources,
                       const ExpressionOrders *orders)
{
    int width = width_of(tree_node_text(arena, sources, &orders->tree.items[0])) + GUTTER;
    fputs("dependencies by value: each node needs those under it\n", out);
    for (uint32_t i = 0; i < orders->tree.count; i++) {
        const TreeNode *node = &orders->tree.items[i];
        const char *text = tree_node_text(arena, sources, node);
        int indent = 2 * (node->depth < DEEPEST_INDENT ? (int)node->depth : DEEPEST_INDENT);
        int gap = width - indent - width_of(text);
        fprintf(out, "  %*s%s", indent, "", text);
        if (node->step.text)
            fprintf(out, "%*s%s", gap > 2 ? gap : 2, "", numbered_step(arena, node->step));
        putc('\n', out);
    }
}

void expression_orders_write_text(FILE *out, const Sources *sources, const ExpressionOrders *orders)
{
    Arena scratch = {0};
    write_tree(out, &scratch, sources, orders);
    fprintf(out, "\ndependencies by side effect%s\n",
            orders->exploration.conflicts.count ? "" : ": none");
    write_causes(out, "at", orders->exploration.conflicts);
    write_sequences(out, &scratch, orders);
    exploration_write_text(out, &orders->exploration);
    arena_free(&scratch);
}
