// A title is known by its letters alone, without the name of the analysis before it and the `[B]`
// after it. So `LiveOut(b)`, `live-out` and `OUT` all name the column `out`.
#include "tools/grader/grading/answers/titles.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_LABEL = 40 };

// Each word, and Ite's own title for it.
static const char *const synonyms[][2] = {
    {"ipdom", "idom"},
    {"ipostdom", "idom"},
    {"immediatedominator", "idom"},
    {"immediatepostdominator", "idom"},
    {"df", "frontier"},
    {"header", "loop"},
    {"loopheader", "loop"},
    {"loopdepth", "depth"},
};
static const char *const whole_sets[] = {
    "dom", "pdom", "postdom", "dominator", "dominators", "postdominator", "postdominators"};
static const char *const companions[] = {"gen", "kill", "use", "def", "children"};
static const char *const prefixes[] = {"live", "reach", "avail", "dominance"};

static bool is_among(Text word, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (text_equals(word, text_of(words[i])))
            return true;
    return false;
}

static Text letters_of(Arena *arena, const char *title)
{
    size_t end = strcspn(title, "[("), length = 0;
    char *letters = arena_allocate(arena, end + 1, 1);
    for (size_t i = 0; i < end; i++)
        if (!strchr(" -_*`:.", title[i]))
            letters[length++] = (char)tolower((unsigned char)title[i]);
    return (Text){letters, length};
}

static Text without_prefix(const TableTask *task, Text word)
{
    if (text_starts_with(word, task->analysis->name))
        return text_slice(word, strlen(task->analysis->name), word.length);
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (text_starts_with(word, prefixes[i]))
            return text_slice(word, strlen(prefixes[i]), word.length);
    return word;
}

static uint32_t column_called(Arena *arena, const TableTask *task, Text word)
{
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        if (text_equals(word, text_of(synonyms[i][0])))
            word = text_of(synonyms[i][1]);
    for (uint32_t c = 0; c < task->column_count; c++)
        if (text_equals(word, letters_of(arena, task->first->columns.items[c].title)))
            return c;
    if (task->first->tree && is_among(word, whole_sets, COUNT_OF(whole_sets)))
        return task->column_count;
    return is_among(word, companions, COUNT_OF(companions)) ? OTHER_COLUMN : UNKNOWN_COLUMN;
}

static uint32_t title_column(Arena *arena, const TableTask *task, const char *title)
{
    Text word = letters_of(arena, title);
    uint32_t column = column_called(arena, task, word);
    if (column == UNKNOWN_COLUMN)
        column = column_called(arena, task, without_prefix(task, word));
    return *title ? column : UNTITLED_COLUMN;
}

// A word such as the `live` of `live in`, which is only a part of a title.
static bool is_prefix(Arena *arena, const TableTask *task, const char *word)
{
    return title_column(arena, task, word) >= UNTITLED_COLUMN &&
           without_prefix(task, letters_of(arena, word)).length == 0;
}

// Between spaces, one title could as well be a word of a sentence, so all must be there.
Indexes header_read(Arena *arena, const TableTask *task, Fields line)
{
    bool is_spaced = line.divider == ' ';
    Names titles = is_spaced ? split_at(arena, line.fields.items[0], " ") : line.fields;
    // In "the in and out sets:", the other words are no columns.
    Text last = text_of(VECTOR_LAST(&titles));
    bool is_sentence = is_spaced && (text_ends_with(last, ":") || text_ends_with(last, "."));
    Indexes columns = {0};
    uint32_t asked = 0;
    for (uint32_t i = 0; i < titles.count; i++) {
        uint32_t column = title_column(arena, task, titles.items[i]);
        bool is_corner =
            column == UNKNOWN_COLUMN && (is_spaced ? columns.count == 0 || is_sentence : i == 0);
        if (is_corner || (is_spaced && is_prefix(arena, task, titles.items[i])))
            continue;
        VECTOR_PUSH(arena, &columns, column);
        asked += column <= task->column_count;
    }
    while (columns.count > 0 && VECTOR_LAST(&columns) == UNTITLED_COLUMN)
        columns.count--;
    return asked >= (is_spaced ? task->column_count : 1) ? columns : (Indexes){0};
}

static const char *word_end(const char *text)
{
    for (int length = 0; length < LONGEST_LABEL && (is_word_byte(*text) || *text == '-'); length++)
        text++;
    return text;
}

bool names_columns_out_of_order(Arena *arena, const TableTask *task, const char *remark)
{
    uint32_t first = NO_INDEX;
    while (*remark) {
        const char *end = word_end(remark);
        uint32_t column = title_column(arena, task, copy_trimmed(arena, remark, end));
        if (column < task->column_count && first == NO_INDEX)
            first = column;
        else if (column < task->column_count && column < first)
            return true;
        remark = end + (end == remark);
    }
    return false;
}

// What `ite analyze` adds below a table does not count: `Loop B1: ...` starts with a title, and in
// `x@B1:0` the block is part of a fact.
bool speaks_of_cell(Arena *arena, const TableTask *task, const char *remark)
{
    bool has_block = false, has_column = false;
    for (const char *word = remark, *end; *word; word = end + (end == word)) {
        end = word_end(word);
        const char *rest = word;
        bool is_column =
            title_column(arena, task, copy_trimmed(arena, word, end)) < task->column_count;
        if (is_column && word == remark)
            return false;
        has_column |= is_column;
        has_block |= (word == remark || word[-1] != '@') && take_block(arena, &rest);
    }
    return has_block && has_column;
}

static CellLabel label_at(Arena *arena, const TableTask *task, const Table *variables,
                          const char *text)
{
    const char *next = word_end(text), *title = copy_trimmed(arena, text, next);
    bool is_variable = table_get(variables, text_of(title)) != NO_INDEX;
    if (*next == ' ' && !is_variable && is_prefix(arena, task, title)) {
        next = word_end(next + 1);
        title = copy_trimmed(arena, text, next);
    }
    CellLabel label = {.column = title_column(arena, task, title), .start = text};
    if (label.column == UNKNOWN_COLUMN)
        return (CellLabel){0};
    if (*next == '[' || *next == '(') {
        const char *inside = next + 1;
        label.block = take_block(arena, &inside);
        if (label.block && (*inside == ']' || *inside == ')'))
            next = inside + 1;
        else
            return (CellLabel){0};
    }
    next = skip_any(next, " \t");
    label.end = skip_any(skip_any(next, ":="), " \t");
    bool has_sign = label.end > next, has_set = *label.end == '{' || *label.end == '[';
    if (is_variable && label.column == OTHER_COLUMN ? has_sign && has_set
                                                    : has_sign || (has_set && !is_variable))
        return label;
    return (CellLabel){0};
}

CellLabel label_find(Arena *arena, const TableTask *task, const Table *variables, const char *text)
{
    for (const char *next = text; *next; next = skip_piece(next)) {
        if (!isalpha((unsigned char)*next) || (next > text && is_word_byte(next[-1])))
            continue;
        CellLabel label = label_at(arena, task, variables, next);
        if (label.start)
            return label;
    }
    return (CellLabel){0};
}
