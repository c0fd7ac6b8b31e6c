// Reads a table as `ite analyze` prints it, or as a student types it:
//
//   f:                         a line that ends in a function's name starts its table
//   B0  {a, b}  {}             a line that starts with a block is a row
//   B1: in = {b, a} | out = -  other lines are remarks
#include <string.h>

#include "grader/difference.h"
#include "grader/grading/answers/analysis_rows.h"

static const char separators[] = " \t|:;,=";

// The length up to the first of `ends` that is outside a string.
static size_t span_until(const char *text, const char *ends)
{
    size_t length = 0;
    for (bool is_quoted = false; text[length] && (is_quoted || !strchr(ends, text[length]));
         length++) {
        if (text[length] == '"')
            is_quoted = !is_quoted;
        else if (is_quoted && text[length] == '\\' && text[length + 1])
            length++;
    }
    return length;
}

static const char *take_word(Arena *arena, const char **rest)
{
    *rest += strspn(*rest, separators);
    size_t length = strcspn(*rest, " \t|:;,={");
    *rest += length;
    return arena_copy(arena, *rest - length, length);
}

static Names take_set(Arena *arena, const char **rest)
{
    Names items = {0};
    while (**rest && **rest != '}') {
        size_t length = span_until(++*rest, ",}");
        if (text_trim((Text){*rest, length}).length)
            VECTOR_PUSH(arena, &items, arena_copy(arena, *rest, length));
        *rest += length;
    }
    *rest += **rest == '}';
    return items;
}

// False where the line has ended.
static bool take_cell(Arena *arena, const char **rest, const Column *column, Names *items)
{
    const char *word = take_word(arena, rest);
    if (strcmp(word, column->title) == 0 && (*rest)[strspn(*rest, separators)])
        word = take_word(arena, rest);
    *items = (Names){0};
    if (!*word && **rest != '{')
        return false;
    if (!*word)
        *items = take_set(arena, rest);
    else if (strcmp(word, "-") != 0 && strcmp(word, "∅") != 0)
        VECTOR_PUSH(arena, items, word);
    return true;
}

static bool is_block_id(const char *word)
{
    return word[0] == 'B' && word[1] && !word[1 + strspn(word + 1, "0123456789")];
}

static const char *last_word(Arena *arena, Text line)
{
    line = text_trim(line);
    line.length -= text_ends_with(line, ":");
    const char *text = arena_copy(arena, line.bytes, line.length), *space = strrchr(text, ' ');
    return space ? space + 1 : text;
}

// A heading is the name alone, or follows `of`, `func` or `function`.
static bool is_heading(Arena *arena, Text line, const char *name)
{
    line = text_trim(line);
    const char *before = last_word(
        arena, text_slice(line, 0, line.length - strlen(name) - text_ends_with(line, ":")));
    return !*before || strcmp(before, "of") == 0 || strcmp(before, "func") == 0 ||
           strcmp(before, "function") == 0 || *before == '#';
}

Rows analysis_rows_read_text(Arena *arena, const AnalysisForm *form, Text text)
{
    Table functions = {0};
    for (uint32_t f = 0; f < form->cfg->functions.count; f++)
        *table_at(arena, &functions, text_of(form->cfg->functions.items[f]->name)) = f;
    RowBuilder builder = row_builder(arena, form);
    uint32_t function = form->function == NO_INDEX ? 0 : form->function;
    text = with_plain_spaces(arena, text);
    for (Text line; text_take_line(&text, &line);) {
        const char *rest = arena_copy(arena, line.bytes, line.length);
        const char *first = take_word(arena, &rest), *last = last_word(arena, line);
        uint32_t named = table_get(&functions, text_of(last));
        if (!is_block_id(first)) {
            function = named != NO_INDEX && is_heading(arena, line, last) ? named : function;
            continue;
        }
        Names items;
        for (uint32_t c = 0;
             c < form->columns.count && take_cell(arena, &rest, &form->columns.items[c], &items);
             c++)
            row_add_cell(&builder, &form->columns.items[c], items);
        row_end(&builder, form->cfg->functions.items[function]->name, first);
    }
    return builder.rows;
}
