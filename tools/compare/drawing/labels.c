// Reads the nodes' labels together, because what one of them means depends on the others: `3` is a
// line in one drawing, and in another just the third node.
#include <string.h>

#include "tools/compare/drawing/row.h"

typedef struct {
    Row *rows;
    bool first_is_name; // its first row only names it
} NodeLabel;

static bool is_border_or_join(const Row *row)
{
    return row->claims.count == 0 && (row->has_prose || row->says_nothing);
}

// Where the first rows count the nodes off without a gap, gives the lowest number. Else NO_INDEX.
static uint32_t start_of_count(const Drawing *drawing, const NodeLabel *labels)
{
    uint32_t lowest = NO_INDEX, highest = 0;
    Table seen = {0};
    for (uint32_t i = 0; i < drawing->nodes.count; i++) {
        const Node *node = &drawing->nodes.items[i];
        const Row *first = &labels[i].rows[0];
        uint32_t number = first->number;
        if (node->rows.count == 0 || (number == NO_INDEX && is_border_or_join(first)))
            continue;
        bool says_more = node->rows.count > 1 || !drawing->model->options.lines;
        uint32_t *user =
            table_at(drawing->arena, &seen, (Text){(const char *)&number, sizeof number});
        if (number == NO_INDEX || *user != NO_INDEX || !says_more || node->is_ours ||
            node->is_block)
            return NO_INDEX;
        *user = i;
        lowest = number < lowest ? number : lowest;
        highest = number > highest ? number : highest;
    }
    return highest - lowest + 1 == seen.count ? lowest : NO_INDEX;
}

static bool quotes_code(const Drawing *drawing, const NodeLabel *labels)
{
    for (uint32_t i = 0; i < drawing->nodes.count; i++) {
        for (uint32_t r = 0; r < drawing->nodes.items[i].rows.count; r++) {
            if (labels[i].rows[r].has_code && !labels[i].rows[r].is_bare)
                return true;
        }
    }
    return false;
}

// A count from 0 or 1 names the nodes. A count from elsewhere may name them or list their lines,
// and so may a number that is the node's name in dot, and `L1:` without code.
static bool number_is_name(Drawing *drawing, const Node *node, const Row *rows, uint32_t start)
{
    bool has_code = false;
    for (uint32_t r = 1; r < node->rows.count; r++)
        has_code |= rows[r].has_code || rows[r].is_invented || rows[r].is_unclear;
    if (start <= 1 || (rows[0].is_jump_label && has_code))
        return true;
    bool is_optional = !drawing->model->options.lines || node->rows.count > 1;
    if (start == NO_INDEX && (!is_optional || (node->has_own_label && !rows[0].is_jump_label)))
        return false;
    drawing->is_ambiguous = true;
    if (!drawing->doubt)
        drawing->doubt = arena_format(drawing->arena,
                                      "cannot tell whether numbers such as `%u` are lines or names "
                                      "of nodes; write `line %u` for a line, and `B%u` for a name",
                                      rows[0].number, rows[0].number, rows[0].number);
    return drawing->reading == READING_LENIENT;
}

static void find_names(Drawing *drawing, NodeLabel *labels)
{
    uint32_t start = start_of_count(drawing, labels);
    bool has_code = quotes_code(drawing, labels), needs_lines = drawing->model->options.lines;
    for (uint32_t i = 0; i < drawing->nodes.count; i++) {
        const Node *node = &drawing->nodes.items[i];
        const Row *first = &labels[i].rows[0];
        bool is_optional = !needs_lines || node->rows.count > 1;
        if (first->is_bare && first->number != NO_INDEX)
            labels[i].first_is_name = number_is_name(drawing, node, labels[i].rows, start);
        else if (first->is_bare)
            labels[i].first_is_name =
                (is_optional && !node->has_own_label) || (!needs_lines && !has_code);
    }
}

static void gather_row(Drawing *drawing, Node *node, const Row *row, const char *text)
{
    for (uint32_t i = 0; i < row->claims.count; i++)
        VECTOR_PUSH(drawing->arena, &node->claims, row->claims.items[i]);
    const char **first = row->is_invented  ? &node->invented
                         : row->is_unclear ? &node->unclear
                                           : &node->prose;
    if (!row->is_readable && !*first)
        *first = text;
    node->code_rows += row->has_code && !node->is_block;
}

// Gives whether the label says anything but a name.
static bool gather(Drawing *drawing, Node *node, const NodeLabel *label)
{
    bool says_nothing = false, has_prose = false;
    for (uint32_t i = 0; i < node->rows.count; i++) {
        const Row *row = &label->rows[i];
        bool is_name = i == 0 && label->first_is_name;
        if (!is_name)
            gather_row(drawing, node, row, node->rows.items[i]);
        node->is_exit |= row->says_exit;
        says_nothing |= row->says_nothing && !(is_name && row->number != NO_INDEX);
        has_prose |= row->has_prose;
        if (is_name && !row->is_readable && row->number == NO_INDEX && node->has_own_label)
            node->prose = node->rows.items[i];
    }
    bool has_code = node->claims.count > 0 || node->unclear || node->invented || node->is_block;
    bool has_content = has_code || node->prose;
    node->may_be_join = node->prose && !has_code && node->predecessors.count > 1;
    node->is_hollow |= (says_nothing && !has_content) ||
                       (node->may_be_join && drawing->reading == READING_LENIENT);
    drawing->is_ambiguous |= node->prose || node->unclear;
    return has_content || has_prose || node->is_implied;
}

// Among nodes that say what they hold, one that does not is a mere junction.
static void find_junctions(Drawing *drawing, const bool *says_something)
{
    uint32_t claiming = 0, blank = 0, plain = 0;
    for (uint32_t i = 0; i < drawing->nodes.count; i++) {
        const Node *node = &drawing->nodes.items[i];
        claiming += node->claims.count > 0;
        blank += node->is_blank;
        plain += !node->is_blank && !says_something[i];
    }
    for (uint32_t i = 0; drawing->model->form == FORM_DRAWN && i < drawing->nodes.count; i++) {
        Node *node = &drawing->nodes.items[i];
        node->is_hollow |= (node->is_blank && claiming + plain >= blank) ||
                           (!says_something[i] && claiming >= plain + blank);
    }
}

// Two rows may be one operation: some books keep a temporary where Ite stores or tests at once, and
// a long row may be broken in two.
static void join_rows(const Drawing *drawing, const Node *node, Row *rows)
{
    for (uint32_t r = 0; r + 1 < node->rows.count; r++) {
        if (rows[r].is_readable && rows[r + 1].is_readable)
            continue;
        const char *text = row_joined(drawing, node->rows.items[r], node->rows.items[r + 1]);
        Row joined = text ? row_read(drawing, node, text) : (Row){0};
        if (!joined.is_readable) {
            text =
                arena_format(drawing->arena, "%s %s", node->rows.items[r], node->rows.items[r + 1]);
            joined = row_read(drawing, node, text);
            joined.is_readable &= joined.has_code && !strstr(node->rows.items[r], "//");
        }
        if (joined.is_readable) {
            rows[r] = (Row){.is_readable = true, .number = NO_INDEX};
            rows[r + 1] = joined;
        }
    }
}

void drawing_read_labels(Drawing *drawing)
{
    Arena *arena = drawing->arena;
    NodeLabel *labels = ARENA_ARRAY(arena, NodeLabel, drawing->nodes.count);
    for (uint32_t i = 0; i < drawing->nodes.count; i++) {
        const Node *node = &drawing->nodes.items[i];
        labels[i].rows = ARENA_ARRAY(arena, Row, node->rows.count + 1);
        for (uint32_t r = 0; r < node->rows.count; r++)
            labels[i].rows[r] = row_read(drawing, node, node->rows.items[r]);
        join_rows(drawing, node, labels[i].rows);
    }
    find_names(drawing, labels);
    bool *says_something = ARENA_ARRAY(arena, bool, drawing->nodes.count);
    for (uint32_t i = 0; i < drawing->nodes.count; i++)
        says_something[i] = gather(drawing, &drawing->nodes.items[i], &labels[i]);
    find_junctions(drawing, says_something);
}
