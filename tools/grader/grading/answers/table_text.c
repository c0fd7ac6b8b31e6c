// Reads a table as `ite analyze` prints it, a spreadsheet saves it or a student types it:
//
//   f:                  a heading with a function's name starts its table
//   block  in  out      a line of titles gives the order of the columns
//   B0  {a, b}  {}      a row has a cell for each of them
//   B1: in = {b, a}     a cell with a label needs no order,
//       out = -         and may stand on a line of its own
//
// Any other line is a remark, such as the student's name. Nothing is guessed: where a row does not
// fit, or a remark could change the mark, the answer is left unread.
#include <string.h>
#include <strings.h>

#include "tools/grader/grading/answers/facts.h"
#include "tools/grader/grading/answers/titles.h"

enum { MOST_OTHER_BYTES = 1 << 20, MOST_BYTES_A_FACT = 64 };

typedef struct {
    uint32_t number; // 0 for none
    const char *text;
} Line;

typedef struct {
    Arena *arena;
    Marks *marks;
    const TableTask *task;
    TableAnswer answer;
    Table functions;
    Vocabulary **vocabularies; // for each function, once it is needed

    Line line;
    uint32_t function; // whose table this is; NO_INDEX in that of another analysis
    const char *block; // of the last row, which the next line may go on with
    Indexes header;    // empty until there is one
    BlockColumn block_column;
    bool has_rows, follows_row;

    Line possible_header; // a remark that could be the titles of the next unlabelled row
    Line possible_row;    // the first remark that could hold a cell which is missing
    Line possible_rest;   // the first remark right below a row, which could go on with it
    Line possible_order;  // the first remark that could give the columns another order
    Line tab_as_padding, tab_as_empty_cell;
} Reader;

static void give_up(Reader *reader, Line line, const char *why)
{
    marks_leave_unread(reader->marks, line.number, text_of(line.text), why);
}

static void remember(Line *first, Line line)
{
    if (!first->number)
        *first = line;
}

static bool is_asked_for(const Reader *reader)
{
    return reader->function != NO_INDEX && reader->task->tables[reader->function];
}

static const Vocabulary *vocabulary(Reader *reader)
{
    uint32_t f = is_asked_for(reader) ? reader->function : reader->task->first->function_index;
    if (!reader->vocabularies[f])
        reader->vocabularies[f] =
            vocabulary_new(reader->arena, reader->task->sharing, reader->task->tables[f],
                           &reader->answer.tables[f].blocks);
    return reader->vocabularies[f];
}

// Gives NULL where the cell is not asked for, or has no place.
static AnswerCell *find_cell(Reader *reader, uint32_t column)
{
    reader->has_rows = true;
    if (!is_asked_for(reader)) {
        remember(&reader->possible_row, reader->line);
        return NULL;
    }
    const Function *function = reader->task->cfg->functions.items[reader->function];
    uint32_t block =
        table_get(&reader->answer.tables[reader->function].blocks, text_of(reader->block));
    if (block == NO_INDEX)
        give_up(
            reader, reader->line,
            arena_format(reader->arena, "is about a block that %s does not have", function->name));
    if (block == NO_INDEX || !function->blocks.items[block].is_reachable ||
        column > reader->task->column_count)
        return NULL;
    return answer_cell(&reader->answer, reader->function, block, column);
}

static void read_cell(Reader *reader, uint32_t column, const char *text)
{
    AnswerCell *cell = find_cell(reader, column);
    if (column == UNKNOWN_COLUMN)
        remember(&reader->possible_row, reader->line);
    if (!cell)
        return;
    Names facts = {0};
    const char *strange = facts_read(reader->arena, vocabulary(reader),
                                     column % reader->task->column_count, text, &facts);
    AnswerCell given = cell_of(facts);
    if (strange)
        give_up(reader, (Line){reader->line.number, strange},
                "is not a fact about this program in a notation that is read");
    else if (cell->is_given && !cells_are_equal(*cell, given))
        give_up(reader, reader->line,
                "gives a cell again, and differently; keep only your final table");
    *cell = given;
}

// What may stand between a block and its first cell.
static const char *skip_lead_in(const char *text)
{
    text = skip_any(text, " :=");
    return skip_any(text + (strncmp(text, "->", 2) == 0 ? 2 : 0), " ");
}

static bool read_labelled_cells(Reader *reader, const char *text)
{
    const Table *variables = &vocabulary(reader)->variables;
    const char *block = take_block(reader->arena, &text);
    CellLabel label = label_find(reader->arena, reader->task, variables, text);
    if (!label.start || skip_any(text, " \t:|,;.->") != label.start ||
        (!block && !label.block && !reader->block))
        return false;
    reader->block = block ? block : reader->block;
    while (label.start) {
        CellLabel next = label_find(reader->arena, reader->task, variables, label.end);
        const char *end = next.start ? next.start : label.end + strlen(label.end);
        while (end > label.end && strchr(" \t,;|", end[-1]))
            end--;
        if (next.start == label.end)
            give_up(reader, reader->line, "has nothing between two titles; write out each cell");
        reader->block = label.block ? label.block : reader->block;
        read_cell(reader, label.column, copy_trimmed(reader->arena, label.end, end));
        label = next;
    }
    return true;
}

// Without a title, the one column of a tree may hold parents or whole sets.
static Indexes columns_in_force(const Reader *reader)
{
    Indexes columns = reader->header;
    for (uint32_t c = 0; !reader->header.count && c < reader->task->column_count; c++)
        VECTOR_PUSH(reader->arena, &columns, c + (reader->task->first->tree != NULL));
    return columns;
}

// Tabs may also just line the cells up. That is certain where every title has a filled cell.
static void drop_padding(Reader *reader, Indexes *columns, Names *cells)
{
    Indexes titled = {0};
    Names filled = {0};
    for (uint32_t i = 0; i < columns->count; i++)
        if (columns->items[i] != UNTITLED_COLUMN)
            VECTOR_PUSH(reader->arena, &titled, columns->items[i]);
    for (uint32_t i = 0; i < cells->count; i++)
        if (*cells->items[i])
            VECTOR_PUSH(reader->arena, &filled, cells->items[i]);
    if (titled.count != filled.count) {
        if (filled.count > 0 && !*cells->items[0])
            remember(&reader->tab_as_empty_cell, reader->line);
        return;
    }
    if (cells->count > filled.count)
        remember(&reader->tab_as_padding, reader->line);
    *columns = titled;
    *cells = filled;
}

// The titles may or may not include one for the blocks.
static bool could_be_titles(Reader *reader, Line remark, uint32_t cell_count)
{
    if (!remark.number)
        return false;
    Fields line = fields_of(reader->arena, remark.text);
    if (line.divider != ' ')
        return line.fields.count > 1 && *line.fields.items[1];
    // Two words and then a gap are a name, unless they are set apart as columns are.
    uint32_t words = spaced_cells(reader->arena, remark.text).count;
    bool is_name = words == 2 && !reader->has_rows && remark.number + 1 < reader->line.number;
    return strstr(line.fields.items[0], "  ") || (words > 1 && words - cell_count <= 1 && !is_name);
}

static void read_cells(Reader *reader, Names cells, char divider)
{
    Indexes columns = columns_in_force(reader);
    while (cells.count > columns.count && !*VECTOR_LAST(&cells))
        cells.count--;
    if (divider == '\t')
        drop_padding(reader, &columns, &cells);
    bool has_children = !reader->header.count && reader->task->first->tree && cells.count == 2 &&
                        (divider == '|' || divider == '\t' || *cells.items[1] == '{');
    if (could_be_titles(reader, reader->possible_header, cells.count))
        give_up(reader, reader->possible_header, "stands where titles do, but names no column");
    else if (!reader->header.count && reader->possible_order.number)
        give_up(reader, reader->possible_order, "may give the columns' order; give them titles");
    else if (cells.count != columns.count && !has_children)
        give_up(reader, reader->line,
                "does not have one cell for each column; write an empty set as {}");
    reader->possible_header = (Line){0};
    for (uint32_t i = 0; i < columns.count && !reader->marks->unread; i++) {
        if (columns.items[i] == UNTITLED_COLUMN && *cells.items[i])
            give_up(reader, reader->line, "has a cell in a column without a title");
        read_cell(reader, columns.items[i], cells.items[i]);
    }
}

static Names cells_between_spaces(const Reader *reader, const char *text)
{
    Names cells = spaced_cells(reader->arena, text);
    bool ends_in_set = cells.count == 2 && *cells.items[1] == '{';
    if (columns_in_force(reader).count == 1 && !ends_in_set)
        return split_at(reader->arena, text, "");
    return cells;
}

static bool has_label_next(Reader *reader, Text rest)
{
    Text line = {0};
    while (text_take_line(&rest, &line) && text_trim(line).length == 0)
        continue;
    const char *text = copy_trimmed(reader->arena, line.bytes, line.bytes + line.length);
    text = skip_any(text, " -*");
    CellLabel label = label_find(reader->arena, reader->task, &vocabulary(reader)->variables, text);
    return label.start == text && !label.block;
}

static bool read_row(Reader *reader, Fields line, Text following)
{
    const char *rest = skip_any(line.fields.items[0], " -*#");
    const char *block = take_block(reader->arena, &rest);
    if (!block)
        return false;
    reader->block = block;
    rest = skip_lead_in(rest);
    Names cells = {0};
    if (line.divider == ' ')
        cells = cells_between_spaces(reader, rest);
    else if (*rest)
        VECTOR_PUSH(reader->arena, &cells, rest);
    for (uint32_t i = 1; i < line.fields.count; i++)
        VECTOR_PUSH(reader->arena, &cells, line.fields.items[i]);
    // A block alone heads the labelled cells below it, or else has an empty cell.
    bool is_head = line.divider == ' ' && !*rest &&
                   (cells.count == 0 || (following.length && has_label_next(reader, following)));
    if (is_asked_for(reader) && !is_head)
        read_cells(reader, cells, line.divider);
    else
        find_cell(reader, OTHER_COLUMN);
    return true;
}

static bool names_another_analysis(const TableTask *task, const char *heading)
{
    for (size_t i = 0; analysis_at(i); i++) {
        const char *title = analysis_at(i)->title;
        if (analysis_at(i) != task->analysis && strncasecmp(heading, title, strlen(title)) == 0 &&
            strncmp(heading + strlen(title), " of ", strlen(" of ")) == 0)
            return true;
    }
    return false;
}

// A heading is a function's name: alone, or after `of`, `for`, `func` or `function`. Parameters
// and a colon may follow. Gives the function, or NO_INDEX.
static uint32_t heading_function(const Reader *reader, const char *text)
{
    static const char *const before[] = {"of", "for", "func", "function", "function:"};
    text = skip_any(text, " \t#/\"");
    size_t length = strcspn(text, "(");
    while (length > 0 && strchr(" \t:,;\"", text[length - 1]))
        length--;
    Names words = split_at(reader->arena, copy_trimmed(reader->arena, text, text + length), " ");
    bool is_heading = words.count == 1;
    for (size_t i = 0; words.count > 1 && i < COUNT_OF(before); i++)
        is_heading |= strcasecmp(words.items[words.count - 2], before[i]) == 0;
    if (!is_heading || strchr(text, '='))
        return NO_INDEX;
    return table_get(&reader->functions, text_of(VECTOR_LAST(&words)));
}

static void read_remark(Reader *reader, const char *text)
{
    Names facts = {0};
    if (reader->follows_row && is_asked_for(reader)) {
        remember(&reader->possible_rest, reader->line);
        if (!facts_read(reader->arena, vocabulary(reader), 0, skip_any(text, " \t"), &facts))
            give_up(reader, reader->line, "stands in no row");
    }
    if (reader->has_rows && is_asked_for(reader) &&
        speaks_of_cell(reader->arena, reader->task, text))
        give_up(reader, reader->line,
                "is no row, but speaks of a cell; put it in the table or after //");
    if (names_columns_out_of_order(reader->arena, reader->task, text))
        remember(&reader->possible_order, reader->line);
    if (!strpbrk(text, "0123456789{:") && *find_any(text, " \t|,;"))
        reader->possible_header = reader->line;
    if (reader->has_rows || reader->header.count || strpbrk(text, "{[|=\t"))
        remember(&reader->possible_row, reader->line);
}

// Without Markdown's marks for bold text and code, and without a comment at its end.
static const char *cleaned(Arena *arena, Text line)
{
    const char *text = line.length ? arena_copy(arena, line.bytes, line.length) : "";
    char *clean = arena_allocate(arena, line.length + 1, 1), *end = clean;
    bool has_text = false;
    for (const char *next; *text; text = next) {
        next = *text == '"' ? skip_piece(text) : text + 1 + (strncmp(text, "**", 2) == 0);
        if (has_text && (end[-1] == ' ' || end[-1] == '\t') &&
            (strncmp(text, "# ", 2) == 0 || strncmp(text, "//", 2) == 0))
            break;
        if (*text == '`' || strncmp(text, "**", 2) == 0)
            continue;
        has_text |= is_word_byte(*text) && *text != '#';
        memcpy(end, text, (size_t)(next - text));
        end += next - text;
    }
    return clean;
}

// A rule, as under Markdown's titles, is neither a row nor a gap.
static bool is_rule(const char *text)
{
    return !*skip_any(text, " \t|+-=:") && strpbrk(text, "-=");
}

static void read_line(Reader *reader, const char *text, Text following)
{
    BlockColumn titled = block_column_of(reader->arena, text);
    const char *turned =
        with_block_first(reader->arena, text, titled.index ? titled : reader->block_column);
    Fields line = fields_of(reader->arena, turned ? turned : text);
    bool is_row = false, is_remark = false;
    uint32_t function = heading_function(reader, text);
    const char *start = skip_any(text, " \t|-*");
    if (function != NO_INDEX) {
        bool is_other = names_another_analysis(reader->task, skip_any(text, " \t#/\""));
        reader->function = is_other ? NO_INDEX : function;
        reader->block = NULL;
    } else if (line.fields.count > 0) {
        is_row = read_labelled_cells(reader, start) || read_row(reader, line, following);
        if (is_row && reader->block_column.index && !turned)
            give_up(reader, reader->line, "does not have its block in the column of blocks");
        // A sentence about a cell may hold every title. In `DF(B1)`, the block is part of one.
        bool is_sentence = !is_row && reader->has_rows && !strpbrk(text, "[(") &&
                           speaks_of_cell(reader->arena, reader->task, text);
        Indexes header =
            is_row || is_sentence ? (Indexes){0} : header_read(reader->arena, reader->task, line);
        if (header.count > 0 && reader->function != NO_INDEX) {
            reader->header = header;
            reader->block_column = titled;
            reader->possible_header = (Line){0};
        }
        is_remark = !is_row && header.count == 0 && *start != '#' && strncmp(start, "//", 2) != 0;
    }
    if (is_remark)
        read_remark(reader, text);
    reader->follows_row = is_row;
}

// Rows above any heading belong to the top level, unless they can be about only one function.
static uint32_t first_function(Reader *reader, Text text)
{
    const TableTask *task = reader->task;
    uint32_t asked = 0;
    for (uint32_t f = 0; f < task->cfg->functions.count; f++)
        asked += task->tables[f] != NULL;
    for (Text line; task->function == NO_INDEX && text_take_line(&text, &line);)
        if (heading_function(reader, cleaned(reader->arena, line)) != NO_INDEX)
            return 0;
    return asked == 1 ? task->first->function_index : 0;
}

static void finish(Reader *reader, Line first_line)
{
    if (reader->task->first->tree)
        tell_sets_from_parents(reader->marks, &reader->answer);
    if (reader->tab_as_padding.number && reader->tab_as_empty_cell.number)
        give_up(reader, reader->tab_as_empty_cell,
                "may have an empty cell or only more tabs; write an empty set as {}");
    if (reader->marks->unread)
        return;
    uint32_t missing = table_mark(reader->marks, &reader->answer);
    if (!reader->has_rows)
        remember(&reader->possible_row, first_line);
    if (missing > 0 && reader->possible_row.number)
        give_up(reader, reader->possible_row,
                reader->has_rows ? "was not read in full, and the table lacks cells"
                                 : "is no row, which starts with a block's name such as B0");
    else if (reader->marks->mistakes > 0 && reader->possible_rest.number)
        give_up(reader, reader->possible_rest, "is no row, but may belong to the one above");
}

static size_t longest_answer(const TableTask *task)
{
    size_t facts = 0;
    for (uint32_t f = 0; f < task->cfg->functions.count; f++)
        for (uint32_t r = 0; task->tables[f] && r < task->tables[f]->rows.count; r++)
            for (uint32_t c = 0; c < task->column_count; c++)
                facts +=
                    task->tables[f]->columns.items[c].cells[task->tables[f]->rows.items[r]].count;
    return MOST_OTHER_BYTES + facts * MOST_BYTES_A_FACT;
}

void table_mark_text(Marks *marks, const TableTask *task, Text text)
{
    Arena *arena = marks->arena;
    if (text.length > longest_answer(task)) {
        marks_leave_unread(marks, 0, text, "starts a file that is far longer than any table");
        return;
    }
    Reader reader = {arena, marks, task, table_answer(arena, task),
                     .vocabularies = ARENA_ARRAY(arena, Vocabulary *, task->cfg->functions.count)};
    for (uint32_t f = 0; f < task->cfg->functions.count; f++)
        *table_at(arena, &reader.functions, text_of(task->cfg->functions.items[f]->name)) = f;
    text = with_plain_signs(arena, text);
    reader.function = first_function(&reader, text);
    Line first_line = {0};
    for (Text line; !marks->unread && text_take_line(&text, &line);) {
        reader.line = (Line){reader.line.number + 1, cleaned(arena, line)};
        if (is_sheet_key(line))
            continue;
        if (text_trim(line).length > 0)
            remember(&first_line, reader.line);
        if (!is_rule(reader.line.text))
            read_line(&reader, reader.line.text, text);
    }
    finish(&reader, first_line);
}
