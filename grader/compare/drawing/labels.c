// Reads the nodes' labels together, because what one of them means depends on the others: `3` is a
// line in one drawing, and in another just the third node.
#include "grader/compare/drawing/row.h"

typedef struct {
    Row *rows;
    bool first_is_name; // its first row only names it
} Reading;

static bool is_border_or_join(const Row *row)
{
    return row->claims.count == 0 && (row->has_prose || row->says_nothing);
}

// Whether the first rows count the nodes off, from 0 or from 1.
static bool is_counted_off(const Drawing *drawing, const Reading *readings)
{
    uint32_t count = drawing->nodes.count, numbered = 0, highest = 0;
    bool *is_seen = ARENA_ARRAY(drawing->arena, bool, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        const Node *node = &drawing->nodes.items[i];
        const Row *first = &readings[i].rows[0];
        if (node->rows.count == 0 || (first->number == NO_INDEX && is_border_or_join(first)))
            continue;
        bool says_more = node->rows.count > 1 || !drawing->model->options.lines;
        if (first->number > count || is_seen[first->number] || !says_more)
            return false;
        is_seen[first->number] = true;
        highest = first->number > highest ? first->number : highest;
        numbered++;
    }
    return highest + is_seen[0] == numbered;
}

static bool quotes_code(const Drawing *drawing, const Reading *readings)
{
    for (uint32_t i = 0; i < drawing->nodes.count; i++) {
        for (uint32_t r = 0; r < drawing->nodes.items[i].rows.count; r++) {
            if (readings[i].rows[r].has_code && !readings[i].rows[r].is_bare)
                return true;
        }
    }
    return false;
}

static void find_names(const Drawing *drawing, Reading *readings)
{
    bool is_counted = is_counted_off(drawing, readings), has_code = quotes_code(drawing, readings);
    bool needs_lines = drawing->model->options.lines;
    for (uint32_t i = 0; i < drawing->nodes.count; i++) {
        const Node *node = &drawing->nodes.items[i];
        const Row *first = &readings[i].rows[0];
        bool is_number = first->number != NO_INDEX;
        bool is_optional = !needs_lines || node->rows.count > 1;
        readings[i].first_is_name =
            first->is_bare && ((is_number && is_counted) || (is_optional && !node->has_own_label) ||
                               (!is_number && !needs_lines && !has_code));
    }
}

static void gather_row(Drawing *drawing, Node *node, const Row *row, const char *text)
{
    for (uint32_t i = 0; i < row->claims.count; i++)
        VECTOR_PUSH(drawing->arena, &node->claims, row->claims.items[i]);
    if (!row->is_readable && !node->unreadable)
        node->unreadable = text;
    node->code_rows += row->has_code && !node->is_block;
}

// Gives whether the label says anything but a name.
static bool gather(Drawing *drawing, Node *node, const Reading *reading)
{
    bool says_nothing = false, has_prose = false;
    for (uint32_t i = 0; i < node->rows.count; i++) {
        const Row *row = &reading->rows[i];
        bool is_name = i == 0 && reading->first_is_name;
        if (!is_name)
            gather_row(drawing, node, row, node->rows.items[i]);
        node->is_exit |= row->says_exit;
        says_nothing |= row->says_nothing && !(is_name && row->number != NO_INDEX);
        has_prose |= row->has_prose || (is_name && !row->is_readable && node->has_own_label);
    }
    bool has_content = node->claims.count > 0 || node->unreadable || node->is_block;
    node->is_hollow |= says_nothing && !has_content;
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

// Some books keep a temporary where Ite stores or tests at once.
static void join_rows(const Drawing *drawing, const Node *node, Row *rows)
{
    for (uint32_t r = 0; r + 1 < node->rows.count; r++) {
        if (rows[r].is_readable && rows[r + 1].is_readable)
            continue;
        const char *text = row_joined(drawing, node->rows.items[r], node->rows.items[r + 1]);
        Row joined = text ? row_read(drawing, node, text) : (Row){0};
        if (joined.is_readable) {
            rows[r] = (Row){.is_readable = true, .number = NO_INDEX};
            rows[r + 1] = joined;
        }
    }
}

void drawing_read_labels(Drawing *drawing)
{
    Arena *arena = drawing->arena;
    Reading *readings = ARENA_ARRAY(arena, Reading, drawing->nodes.count);
    for (uint32_t i = 0; i < drawing->nodes.count; i++) {
        const Node *node = &drawing->nodes.items[i];
        readings[i].rows = ARENA_ARRAY(arena, Row, node->rows.count + 1);
        for (uint32_t r = 0; r < node->rows.count; r++)
            readings[i].rows[r] = row_read(drawing, node, node->rows.items[r]);
        join_rows(drawing, node, readings[i].rows);
    }
    find_names(drawing, readings);
    bool *says_something = ARENA_ARRAY(arena, bool, drawing->nodes.count);
    for (uint32_t i = 0; i < drawing->nodes.count; i++)
        says_something[i] = gather(drawing, &drawing->nodes.items[i], &readings[i]);
    find_junctions(drawing, says_something);
}
