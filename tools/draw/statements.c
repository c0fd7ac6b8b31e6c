// Shows a block's operations as the statements that they came from: `s += x * 2` in place of
// `t1 := x * 2` and `s := s + t1`. A statement stands for the operations that lie within its range.
// Where those are spread over several blocks, as in `x := ite(c, a, b)`, no block holds the
// statement, so the operations stay.
#include <stdlib.h>

#include "tools/draw/view.h"

typedef VECTOR(Position) Positions;

static int compare_positions(const void *a, const void *b)
{
    return position_compare(*(const Position *)a, *(const Position *)b);
}

static Positions sorted_operation_starts(Arena *arena, const Function *function)
{
    Positions starts = {0};
    for (uint32_t b = 0; b < function->blocks.count; b++) {
        const Block *block = &function->blocks.items[b];
        for (uint32_t i = 0; i < block->operations.count; i++) {
            // The `return` that nobody wrote points at the last character, but is no part of it.
            const Operation *operation = block->operations.items[i];
            if (operation->kind != OP_RETURN || !operation->is_implicit)
                VECTOR_PUSH(arena, &starts, operation->range.start);
        }
    }
    if (starts.count > 1)
        qsort(starts.items, starts.count, sizeof(Position), compare_positions);
    return starts;
}

static uint32_t count_before(const Positions *starts, Position position)
{
    uint32_t low = 0, high = starts->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (position_compare(starts->items[middle], position) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// The source has no name for a temporary, so its store is only a part of some statement.
static bool ends_a_statement(const Function *function, const Operation *operation)
{
    if (!operation || operation->is_implicit || !range_is_known(operation->range))
        return false;
    return operation->result.kind != OPERAND_VARIABLE ||
           function->variables.items[operation->result.index].kind != VARIABLE_TEMPORARY;
}

static Range statement_range(const Operation *operation)
{
    if (operation->kind == OP_SWITCH || operation->kind == OP_ITERATE)
        return operation->operands[0].range;
    return range_is_known(operation->store_range) ? operation->store_range : operation->range;
}

static bool is_declaration(const Cfg *cfg, const Function *function, Operand place)
{
    if (place.kind == OPERAND_GLOBAL)
        return range_equals(place.range, cfg->globals.items[place.index].range);
    return place.kind == OPERAND_VARIABLE &&
           range_equals(place.range, function->variables.items[place.index].range);
}

// What the range leaves out.
static const char *keyword_before(const Cfg *cfg, const Function *function,
                                  const Operation *operation)
{
    switch (operation->kind) {
    case OP_IF: return "if";
    case OP_SWITCH: return "switch";
    case OP_ITERATE: return "iterate";
    case OP_NEXT: return "";
    default: return is_declaration(cfg, function, operation->result) ? "var" : "";
    }
}

// On one line, or NULL where a comment would then swallow the rest.
static const char *statement_text(const View *view, const Function *function,
                                  const Operation *operation)
{
    Text rest = range_text(view->cfg->sources, statement_range(operation));
    Buffer text = {0};
    buffer_add_string(&text, keyword_before(view->cfg, function, operation));
    for (Text line; text_take_line(&rest, &line);) {
        for (size_t i = 0; rest.length > 0 && i + 1 < line.length; i++) {
            if (line.bytes[i] == '/' && line.bytes[i + 1] == '/') {
                buffer_free(&text);
                return NULL;
            }
        }
        buffer_add_string(&text, text.length > 0 ? " " : "");
        buffer_add(&text, text_trim(line));
    }
    Text whole = buffer_finish(&text, view->arena);
    return arena_copy(view->arena, whole.bytes, whole.length - text_ends_with(whole, ";"));
}

// How many lines, ending with `last`, make up a statement; 0 if they do not.
static uint32_t statement_length(const ViewNode *node, uint32_t last, const Positions *starts)
{
    const Operation *ending = node->lines.items[last].operation;
    if (ending->kind == OP_NEXT)
        return 1; // the head of a loop is shown whole, though its `iterate` has gone before
    Range range = statement_range(ending);
    uint32_t within = count_before(starts, range.end) - count_before(starts, range.start);
    uint32_t length = within + (position_compare(ending->range.start, range.start) < 0);
    if (length > last + 1)
        return 0;
    for (uint32_t i = last + 1 - length; i <= last; i++) {
        const Operation *part = node->lines.items[i].operation;
        // The body of a function has a graph of its own.
        if (!part || part->kind == OP_CLOSURE || (i < last && !range_contains(range, part->range)))
            return 0;
    }
    return length;
}

// It goes backwards, since a statement is known by its last operation.
static void show_statements(View *view, ViewNode *node, const Function *function,
                            const Positions *starts)
{
    uint32_t kept = node->lines.count;
    for (uint32_t end = node->lines.count; end > 0;) {
        ViewLine line = node->lines.items[end - 1];
        uint32_t length = ends_a_statement(function, line.operation)
                              ? statement_length(node, end - 1, starts)
                              : 0;
        const char *text = length > 0 ? statement_text(view, function, line.operation) : NULL;
        if (text) {
            line.text = text;
            line.absorbed = length - 1;
            line.at = statement_range(line.operation).start;
        }
        end -= text ? length : 1;
        node->lines.items[--kept] = line;
    }
    for (uint32_t i = kept; i < node->lines.count; i++)
        node->lines.items[i - kept] = node->lines.items[i];
    node->lines.count -= kept;
}

void view_show_statements(View *view)
{
    for (uint32_t c = 0; c < view->clusters.count; c++) {
        const ViewCluster *cluster = &view->clusters.items[c];
        const Function *function = view->cfg->functions.items[cluster->function];
        Positions starts = sorted_operation_starts(view->arena, function);
        for (uint32_t i = 0; i < cluster->node_count; i++)
            show_statements(view, &view->nodes.items[cluster->first_node + i], function, &starts);
    }
}
