// Reads the nodes' labels together, because what one of them means depends on the others: `3` is a
// line in one drawing, and in another just the third node. This is also where the lenient reading
// parts from the strict one. Each of its doubts comes from the labels alone, never from how they
// fit the program, so its message gives no answer away.
#include <string.h>

#include "tools/compare/labels/labels.h"

typedef enum { DOUBT_NUMBER, DOUBT_JOIN, DOUBT_ASIDE, DOUBT_POLARITY, DOUBT_HINT } DoubtKind;

typedef struct {
    Drawing *drawing;
    NodeRow **rows;   // by node
    bool quotes_code; // somewhere in the drawing
    uint32_t start;   // where the first rows count the nodes off, the lowest number; else NO_INDEX
    unsigned doubted; // a bit for each kind of doubt that has its message
} NodeReader;

// Keeps one message of each kind. Gives whether the label gets the benefit of the doubt.
PRINTF_LIKE(3) static bool doubt(NodeReader *reader, DoubtKind kind, const char *format, ...)
{
    Drawing *drawing = reader->drawing;
    va_list arguments;
    va_start(arguments, format);
    if (!(reader->doubted & 1U << kind))
        VECTOR_PUSH(drawing->arena, &drawing->doubts,
                    arena_vformat(drawing->arena, format, arguments));
    va_end(arguments);
    reader->doubted |= 1U << kind;
    return drawing->reading == READING_LENIENT;
}

// Two rows may be one operation: some books keep a temporary where Ite stores or tests at once, and
// a long row may be broken in two.
static void join_rows(const Drawing *drawing, const Node *node, NodeRow *rows)
{
    const char **texts = node->rows.items;
    for (uint32_t r = 0; !node->is_ours && !node->is_block && r + 1 < node->rows.count; r++) {
        bool are_read = rows[r].kind == ROW_READ && rows[r + 1].kind == ROW_READ, is_copy = false;
        const char *text = rows_joined(drawing, texts[r], texts[r + 1], &is_copy);
        if (are_read && !is_copy)
            continue;
        NodeRow joined = text ? row_read(drawing, node, text) : (NodeRow){.kind = ROW_PROSE};
        if (joined.kind != ROW_READ && !are_read && !strstr(texts[r], "//"))
            joined = row_read(drawing, node,
                              arena_format(drawing->arena, "%s %s", texts[r], texts[r + 1]));
        if (joined.kind == ROW_READ && joined.has_code) {
            rows[r] = (NodeRow){.number = NO_INDEX};
            rows[r + 1] = joined;
        }
    }
}

static uint32_t start_of_count(const NodeReader *reader)
{
    const Drawing *drawing = reader->drawing;
    uint32_t lowest = NO_INDEX, highest = 0;
    Table seen = {0};
    for (uint32_t i = 0; i < drawing->nodes.count; i++) {
        const Node *node = &drawing->nodes.items[i];
        const NodeRow *first = &reader->rows[i][0];
        uint32_t number = first->number;
        bool is_border = first->claims.count == 0 && (first->has_title || first->says_nothing);
        if (node->rows.count == 0 || (number == NO_INDEX && is_border))
            continue;
        uint32_t *user = table_at(drawing->arena, &seen, BYTES_OF(number));
        if (number == NO_INDEX || *user != NO_INDEX || node->is_ours || node->is_block ||
            (node->rows.count == 1 && drawing->model->options.lines))
            return NO_INDEX;
        *user = i;
        lowest = number < lowest ? number : lowest;
        highest = number > highest ? number : highest;
    }
    return highest - lowest + 1 == seen.count ? lowest : NO_INDEX;
}

// A count from 0 or 1 names the nodes, and so does `L1:` above code. A count from elsewhere may
// name them or list their lines, and so may a number that is the node's name in dot.
static bool first_row_is_name(NodeReader *reader, const Node *node, const NodeRow *rows)
{
    bool needs_lines = reader->drawing->model->options.lines;
    bool may_be_name = !needs_lines || node->rows.count > 1;
    uint32_t number = rows[0].number;
    if (!rows[0].is_bare)
        return false;
    if (number == NO_INDEX)
        return (may_be_name && !node->has_own_label) || (!needs_lines && !reader->quotes_code);
    const char *text = node->rows.items[0];
    bool is_jump_label = strchr("Ll", text[0]) && !strchr("Ii", text[1]) && strchr(text, ':');
    bool has_code = false;
    for (uint32_t r = 1; r < node->rows.count; r++)
        has_code |= rows[r].has_code || rows[r].kind > ROW_PROSE;
    if (reader->start <= 1 || (is_jump_label && has_code))
        return true;
    if (reader->start == NO_INDEX && (!may_be_name || (node->has_own_label && !is_jump_label)))
        return false;
    return doubt(reader, DOUBT_NUMBER,
                 "cannot tell whether numbers such as `%u` are lines or names of nodes; write "
                 "`line %u` for a line, and `B%u` for a name",
                 number, number, number);
}

// Gives whether the label says anything but a name.
static bool gather_rows(NodeReader *reader, Node *node, const NodeRow *rows)
{
    bool says_nothing = false, has_title = false, is_name = first_row_is_name(reader, node, rows);
    for (uint32_t r = 0; r < node->rows.count; r++, is_name = false) {
        const NodeRow *row = &rows[r];
        const char **firsts[] = {NULL, &node->prose, &node->unclear, &node->invented};
        // A lone word that only names a node is prose, unless it is the name in dot.
        bool is_word = row->number == NO_INDEX && node->has_own_label &&
                       (row->kind != ROW_READ || row->claims.count > 0);
        RowKind kind = !is_name ? row->kind : is_word ? ROW_PROSE : ROW_READ;
        if (kind != ROW_READ && !*firsts[kind])
            *firsts[kind] = node->rows.items[r];
        for (uint32_t i = 0; !is_name && i < row->claims.count; i++)
            VECTOR_PUSH(reader->drawing->arena, &node->claims, row->claims.items[i]);
        node->code_rows += !is_name && row->has_code && !node->is_block;
        node->is_entry |= row->says_entry;
        node->is_exit |= row->says_exit;
        says_nothing |= row->says_nothing && !(is_name && row->number != NO_INDEX);
        has_title |= row->has_title;
    }
    bool has_code = node->claims.count > 0 || node->unclear || node->invented || node->is_block;
    node->is_hollow |= says_nothing && !has_code && !node->prose;
    if (node->prose && !has_code && node->predecessors.count > 1 && node->successors.count == 1)
        node->is_hollow |= doubt(reader, DOUBT_JOIN,
                                 "cannot tell whether `%.200s` in `%s` stands for code; list the "
                                 "node's lines, or label it `join` if it has none",
                                 node->prose, node->name);
    return has_code || node->prose || has_title || node->is_implied;
}

// Among nodes that say what they hold, one that does not is a mere junction.
static void find_junctions(Drawing *drawing, const bool *says_something)
{
    uint32_t claiming = 0, blank = 0, named = 0;
    for (uint32_t i = 0; i < drawing->nodes.count; i++) {
        const Node *node = &drawing->nodes.items[i];
        claiming += node->claims.count > 0;
        blank += node->rows.count == 0 && !node->is_ours;
        named += (node->rows.count > 0 || node->is_ours) && !says_something[i];
    }
    for (uint32_t i = 0; drawing->model->form == FORM_DRAWN && i < drawing->nodes.count; i++) {
        Node *node = &drawing->nodes.items[i];
        node->is_hollow |= (node->rows.count == 0 && !node->is_ours && claiming + named >= blank) ||
                           (!says_something[i] && claiming >= named + blank);
    }
}

static void find_doubts(NodeReader *reader, Node *node)
{
    const Drawing *drawing = reader->drawing;
    bool is_loose = node->successors.count + node->predecessors.count == 0;
    bool is_unread = node->prose || node->unclear;
    bool is_remark = node->is_in_frame ||
                     (reader->quotes_code && !node->is_entry && !node->unclear && !node->invented);
    if ((is_remark && !node->claims.count) ||
        (is_loose && (is_unread || node->is_caption || node->is_in_frame)))
        node->is_aside =
            node->predecessors.count
                ? drawing->reading == READING_LENIENT
                : doubt(reader, DOUBT_ASIDE,
                        "cannot tell whether `%s` is part of the graph; give a title "
                        "`shape=note`, and put a key in `subgraph cluster_legend { ... }`",
                        node->name);
    bool has_truth = false;
    for (uint32_t i = 0; i < node->out.count; i++)
        has_truth |= drawing->arrows.items[node->out.items[i]].ways & WAYS_OF_IF;
    if (has_truth && !node->is_ours &&
        (is_unread || (drawing->model->has_negated_test && !node->code_rows)))
        node->has_open_polarity =
            doubt(reader, DOUBT_POLARITY,
                  "cannot tell which condition `T` and `F` refer to in nodes such as `%s`; copy "
                  "each condition into its node as code, as in `label=\"if !done\"`",
                  node->name);
}

// ---- Hints: text in a node that says which branch an arrow is -----------------------------------

static void hint_branch(NodeReader *reader, Arrow *arrow, const char *text, unsigned ways)
{
    const Node *nodes = reader->drawing->nodes.items;
    if (!doubt(reader, DOUBT_HINT,
               "cannot tell whether text such as `%.200s` labels the edge `%s` -> `%s`; leave such "
               "text out, and write `T` or `F` on the edge itself",
               text, nodes[arrow->from].name, nodes[arrow->to].name))
        arrow->hinted_ways = ways;
}

// A node that starts with `else` is such a hint, and so is the label after an empty node.
static void read_hint_at_head(NodeReader *reader, Arrow *arrow)
{
    const Drawing *drawing = reader->drawing;
    const Node *head = &drawing->nodes.items[arrow->to];
    if (head->predecessors.count != 1 || drawing->nodes.items[arrow->from].successors.count < 2)
        return;
    const char *text = head->rows.count && !head->is_ours ? head->rows.items[0] : "";
    Words words = words_of_label(drawing->arena, text);
    words.count -= word_is(words, words.count - 1, ":");
    const Arrow *onward = head->out.count == 1 ? &drawing->arrows.items[head->out.items[0]] : NULL;
    if (words.count == 1 && word_is(words, 0, "then else true false yes no default") &&
        (head->has_own_label || word_is(words, 0, "then else")) &&
        (!head->code_rows || head->rows.count > 1))
        hint_branch(reader, arrow, text, ways_of_label(words));
    else if (head->is_hollow && !arrow->label && onward && onward->label && !onward->is_exact)
        hint_branch(reader, arrow, onward->label, onward->ways | WAY(EDGE_NEXT));
}

// The name by which a `goto` in another node would know this one: `B3`, `L3` or `8`.
static Text title_of(const Drawing *drawing, const Node *node)
{
    Words words = words_of_label(drawing->arena, node->rows.count ? node->rows.items[0] : "");
    uint32_t first = word_is(words, 0, "( [");
    return first < words.count ? words.items[first].text : text_of("");
}

// In `if i < n goto B3`, the arrow to `B3` is the true one.
static void read_jump_target(NodeReader *reader, Node *node, const NodeRow *row, const char *text,
                             const Table *titles)
{
    Drawing *drawing = reader->drawing;
    bool has_title = table_get(titles, row->target) == 1, has_arrow = false;
    for (uint32_t i = 0; i < node->out.count; i++) {
        Arrow *arrow = &drawing->arrows.items[node->out.items[i]];
        const Node *head = &drawing->nodes.items[arrow->to];
        if (!text_equals(row->target, has_title ? title_of(drawing, head) : text_of(head->name)))
            continue;
        has_arrow = true;
        if (row->ways_to_target && node->successors.count > 1)
            hint_branch(reader, arrow, text, row->ways_to_target);
    }
    if (!has_arrow && table_get(titles, row->target) != NO_INDEX && !node->unclear)
        node->unclear = text;
}

static void read_hints(NodeReader *reader)
{
    Drawing *drawing = reader->drawing;
    Table titles = {0}; // 1 for a title, and 0 for a mere name in dot
    for (uint32_t n = 0; n < drawing->nodes.count; n++)
        *table_at(drawing->arena, &titles, text_of(drawing->nodes.items[n].name)) = 0;
    for (uint32_t n = 0; n < drawing->nodes.count; n++)
        *table_at(drawing->arena, &titles, title_of(drawing, &drawing->nodes.items[n])) = 1;
    for (uint32_t i = 0; i < drawing->arrows.count; i++)
        read_hint_at_head(reader, &drawing->arrows.items[i]);
    for (uint32_t n = 0; n < drawing->nodes.count; n++) {
        Node *node = &drawing->nodes.items[n];
        for (uint32_t r = 0; r < node->rows.count; r++) {
            if (reader->rows[n][r].target.bytes)
                read_jump_target(reader, node, &reader->rows[n][r], node->rows.items[r], &titles);
        }
    }
}

void read_node_labels(Drawing *drawing)
{
    Arena *arena = drawing->arena;
    Node *nodes = drawing->nodes.items;
    NodeReader reader = {drawing, .rows = ARENA_ARRAY(arena, NodeRow *, drawing->nodes.count)};
    for (uint32_t i = 0; i < drawing->nodes.count; i++) {
        NodeRow *rows = reader.rows[i] = ARENA_ARRAY(arena, NodeRow, nodes[i].rows.count + 1);
        for (uint32_t r = 0; r < nodes[i].rows.count; r++)
            rows[r] = row_read(drawing, &nodes[i], nodes[i].rows.items[r]);
        join_rows(drawing, &nodes[i], rows);
        for (uint32_t r = 0; r < nodes[i].rows.count; r++)
            reader.quotes_code |= rows[r].has_code && !rows[r].is_bare;
    }
    reader.start = start_of_count(&reader);
    bool *says_something = ARENA_ARRAY(arena, bool, drawing->nodes.count);
    for (uint32_t i = 0; i < drawing->nodes.count; i++) {
        says_something[i] = gather_rows(&reader, &nodes[i], reader.rows[i]);
        find_doubts(&reader, &nodes[i]);
    }
    find_junctions(drawing, says_something);
    read_hints(&reader);
}
