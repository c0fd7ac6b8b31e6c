// A cell belongs to the column that its title names, or else to the next one. All these say the
// same:
//
//   B1  {a, b}  {}        B1: OUT = -, IN = {b a}        b1 | a, b | ∅        in[B1] = a, b  out =
//   -
#include "grader/grading/answers/cells.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

typedef struct {
    Arena *arena;
    const AnalysisForm *form;
    const char *rest;
    bool has_dividers; // else only spaces part the cells
    TypedLine line;
} Reader;

static bool is_word_byte(char byte)
{
    return isalnum((unsigned char)byte) || (unsigned char)byte > 127 ||
           (byte && strchr("_#@", byte));
}

static const char *skip(const char *text, const char *bytes)
{
    return text + strspn(text, bytes);
}

// 0 unless the text starts with `B3` or `b3`.
static size_t block_id_length(const char *text)
{
    size_t digits = toupper((unsigned char)*text) == 'B' ? strspn(text + 1, "0123456789") : 0;
    return digits > 0 && !is_word_byte(text[1 + digits]) ? 1 + digits : 0;
}

static const char *block_id(Arena *arena, const char *text)
{
    return arena_format(arena, "B%.*s", (int)block_id_length(text) - 1, text + 1);
}

// The column whose title starts the text, or NO_INDEX. A title introduces something, and since a
// variable may be called `out` too, that one needs a sign.
static uint32_t titled_column(const AnalysisForm *form, const char *text)
{
    for (uint32_t c = 0; c < form->columns.count; c++) {
        const char *title = form->columns.items[c].title;
        size_t length = strlen(title);
        if (strncasecmp(text, title, length) != 0 || is_word_byte(text[length]))
            continue;
        char next = *skip(text + length, " ");
        if (strcmp(title, "out") == 0 ? next && strchr("=:{[(", next) : !strchr("|;,\t", next))
            return c;
    }
    return NO_INDEX;
}

// Past one byte, or one whole string.
static const char *next_piece(const char *text)
{
    if (*text++ != '"')
        return text;
    while (*text && *text != '"')
        text += 1 + (text[0] == '\\' && text[1]);
    return text + (*text == '"');
}

static const char *find_any(const char *text, const char *bytes)
{
    while (!strchr(bytes, *text))
        text = next_piece(text);
    return text;
}

static bool is_nothing(const Column *column, const char *item)
{
    static const char *const signs[] = {"", "-", "–", "—", "∅", "Ø", "ø"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (strcmp(item, signs[i]) == 0)
            return true;
    return column->kind == CELL_NAME && strcasecmp(item, "none") == 0;
}

static void add_item(Arena *arena, const Column *column, Names *items, Text text)
{
    text = text_trim(text);
    const char *item = arena_copy(arena, text.bytes, text.length);
    bool holds_blocks = column->kind == CELL_NAME || strcmp(column->title, "frontier") == 0;
    if (holds_blocks && text.length > 0 && block_id_length(item) == text.length)
        item = block_id(arena, item);
    if (!is_nothing(column, item))
        VECTOR_PUSH(arena, items, item);
}

// Commas part the items. So do spaces, unless there is an operator or a string between them.
static Names split_items(Arena *arena, const Column *column, const char *start, const char *end)
{
    Names items = {0};
    const char *text = arena_copy(arena, start, (size_t)(end - start)), *plain = text;
    while (is_word_byte(*plain) || (*plain && strchr(" ,:", *plain)))
        plain++;
    while (*text) {
        const char *stop = find_any(text, *plain ? "," : ", ");
        add_item(arena, column, &items, (Text){text, (size_t)(stop - text)});
        text = stop + (*stop != '\0');
    }
    return items;
}

static const char *end_of_bare_cell(const Reader *reader, const Column *column)
{
    const char *next = reader->rest;
    if (column->kind != CELL_SET)
        return find_any(next, " \t|;,{");
    while (!strchr("\t|;{", *next)) {
        const char *after = skip(next, " ,");
        if (after > next && titled_column(reader->form, after) != NO_INDEX)
            break;
        if (after > next && !reader->has_dividers && !memchr(next, ',', (size_t)(after - next)))
            break;
        next = after > next ? after : next_piece(next);
    }
    return next;
}

// Also the block of `in[B1]` or `idom(B1)`.
static void skip_title(Reader *reader, const Column *column)
{
    const char *next = skip(reader->rest + strlen(column->title), " ");
    if ((*next == '[' || *next == '(') && block_id_length(next + 1)) {
        reader->line.block = block_id(reader->arena, next + 1);
        next = skip(next + 1 + block_id_length(next + 1), "])");
    }
    reader->rest = skip(next, " \t:=");
    reader->has_dividers = true;
}

static void read_cell(Reader *reader, uint32_t index)
{
    const Column *column = &reader->form->columns.items[index];
    bool is_braced = *reader->rest == '{';
    const char *start = reader->rest + is_braced;
    const char *end = is_braced ? find_any(start, "}") : end_of_bare_cell(reader, column);
    VECTOR_PUSH(reader->arena, &reader->line.cells,
                (Cell){index, split_items(reader->arena, column, start, end)});
    reader->rest = end + (*end == '}');
}

// Takes one `|` at most, since nothing between two of them is an empty cell.
static void skip_to_cell(Reader *reader)
{
    static const char gap[] = " \t:;,=";
    reader->rest = skip(reader->rest, gap);
    reader->rest = skip(reader->rest + (*reader->rest == '|'), gap);
}

TypedLine typed_line_read(Arena *arena, const AnalysisForm *form, Text line)
{
    const char *text = skip(arena_copy(arena, line.bytes, line.length), " \t|");
    size_t id_length = block_id_length(text);
    if (id_length == 0 && titled_column(form, text) == NO_INDEX)
        return (TypedLine){0};
    Reader reader = {arena, form, text + id_length,
                     .has_dividers = form->columns.count == 1 || strpbrk(text, "|;\t"),
                     .line.block = id_length ? block_id(arena, text) : NULL};
    for (uint32_t column = 0; reader.line.cells.count < form->columns.count; column++) {
        skip_to_cell(&reader);
        uint32_t titled = titled_column(form, reader.rest);
        column = titled != NO_INDEX ? titled : column;
        if (!*reader.rest || column == form->columns.count)
            break;
        if (titled != NO_INDEX)
            skip_title(&reader, &form->columns.items[column]);
        read_cell(&reader, column);
    }
    return reader.line;
}
