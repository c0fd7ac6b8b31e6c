// A cell belongs to the column that its title names, or else to the next one. All these say the
// same:
//
//   B1  {a, b}  {}        B1: OUT = -, IN = {b a}        b1 | a, b | ∅        in[B1] = a, b  out =
//   -
#include "grader/grading/answers/cells.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "grader/grading/answers/titles.h"

typedef struct {
    Arena *arena;
    const AnalysisForm *form;
    const char *rest;
    char divider;      // `|` or a tab, where nothing between two of them is an empty cell; or 0
    bool has_dividers; // else only spaces part the cells
    TypedLine line;
} Reader;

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

// A title introduces something, and one that could be a variable needs a sign after it.
static Title introducing_title(const AnalysisForm *form, const char *text)
{
    Title title = title_at(form, text);
    char next = *skip(text + title.length, " ");
    bool introduces =
        title.could_be_variable ? next && strchr("=:{[(", next) : !strchr("|;,\t", next);
    return introduces ? title : (Title){.column = NO_INDEX};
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

static bool holds_blocks(const Column *column)
{
    return column->kind == CELL_NAME || strcmp(column->title, "frontier") == 0;
}

static bool is_nothing(const Column *column, const char *item)
{
    static const char *const signs[] = {"", "-", "–", "—", "∅", "Ø", "ø", "n/a"};
    static const char *const words[] = {"none", "null", "nil", "entry", "exit", "empty"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (strcasecmp(item, signs[i]) == 0)
            return true;
    for (size_t i = 0; holds_blocks(column) && i < COUNT_OF(words); i++)
        if (strcasecmp(item, words[i]) == 0)
            return true;
    return false;
}

// `k := 2`, `k: 2` and `k -> 2` are the constant `k = 2`. No other fact has such a sign there.
static const char *with_equals_sign(Arena *arena, const char *item)
{
    static const char *const signs[] = {":=", ":", "->", "→", "↦"};
    size_t name = strcspn(item, " :-@");
    const char *sign = skip(item + name, " ");
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (text_starts_with(text_of(sign), signs[i]))
            return arena_format(arena, "%.*s=%s", (int)name, item, sign + strlen(signs[i]));
    return item;
}

static void add_item(Arena *arena, const Column *column, Names *items, Text text)
{
    text = text_trim(text);
    const char *item = arena_copy(arena, text.bytes, text.length);
    if (holds_blocks(column) && text.length > 0 && block_id_length(item) == text.length)
        item = block_id(arena, item);
    if (!is_nothing(column, item))
        VECTOR_PUSH(arena, items, with_equals_sign(arena, item));
}

// Commas part the items. So do spaces, unless there is an operator or a string between them.
static Names split_items(Arena *arena, const Column *column, const char *start, const char *end)
{
    Names items = {0};
    const char *text = arena_copy(arena, start, (size_t)(end - start)), *plain = text;
    const char *between = strchr(text, '@') ? " ,;:" : " ,;"; // a definition is `x@B1:0`
    while (((unsigned char)*plain < 0xE0 && is_word_byte(*plain)) ||
           (*plain && strchr(between, *plain)))
        plain++;
    while (*text) {
        const char *stop = find_any(text, *plain ? ",;" : ",; ");
        add_item(arena, column, &items, (Text){text, (size_t)(stop - text)});
        text = stop + (*stop != '\0');
    }
    return items;
}

static const char *end_of_bare_cell(const Reader *reader, const Column *column)
{
    const char *next = reader->rest;
    // All that is offered counts, up to a further column or a remark.
    bool is_alone = reader->form->columns.count == 1;
    if (column->kind != CELL_SET && !is_alone)
        return find_any(next, " \t|;,{");
    while (!strchr(is_alone ? "\t|{(#" : "\t|;{", *next)) {
        const char *after = skip(next, " ,");
        if (after > next && introducing_title(reader->form, after).column != NO_INDEX)
            break;
        if (after > next && !reader->has_dividers && !memchr(next, ',', (size_t)(after - next)))
            break;
        next = after > next ? after : next_piece(next);
    }
    return next;
}

// Also the block of `in[B1]` or `idom(B1)`.
static void skip_title(Reader *reader, Title title)
{
    const char *next = skip(reader->rest + title.length, " ");
    if ((*next == '[' || *next == '(') && block_id_length(next + 1)) {
        reader->line.block = block_id(reader->arena, next + 1);
        next = skip(next + 1 + block_id_length(next + 1), "])");
    }
    reader->rest = skip(next, " \t:=");
    reader->has_dividers = true;
}

static void read_cell(Reader *reader, uint32_t index)
{
    const Column *column = &reader->form->columns.items[index == OTHER_COLUMN ? 0 : index];
    bool is_braced = *reader->rest == '{';
    const char *start = reader->rest + is_braced;
    const char *end = is_braced ? find_any(start, "}") : end_of_bare_cell(reader, column);
    if (index != OTHER_COLUMN)
        VECTOR_PUSH(reader->arena, &reader->line.cells,
                    (Cell){index, split_items(reader->arena, column, start, end)});
    reader->rest = end + (*end == '}');
}

// Takes one divider at most. Gives whether a cell follows, though it may be empty.
static bool skip_to_cell(Reader *reader)
{
    const char *gap = reader->divider == '\t' ? " :;,=" : " \t:;,=";
    const char *start = reader->rest, *next = skip(start, gap);
    next += text_starts_with(text_of(next), "->") ? 2 : 0;
    bool is_divided = *next && *next == reader->divider;
    reader->rest = skip(next + is_divided, gap);
    return *reader->rest || is_divided ||
           (reader->form->columns.count == 1 && reader->line.cells.count == 0);
}

// Tabs may also just line the cells up, and then there can be more of them than cells.
static char divider_of(const char *text, Indexes header)
{
    uint32_t tabs = 0;
    for (const char *next = text; *next; next++)
        tabs += *next == '\t';
    return strchr(text, '|') ? '|' : tabs == header.count ? '\t' : '\0';
}

Indexes header_read(Arena *arena, const AnalysisForm *form, Text line)
{
    Indexes columns = {0};
    const char *next = skip(arena_copy(arena, line.bytes, line.length), " \t|");
    if (title_at(form, next).column == NO_INDEX && !block_id_length(next))
        next += strcspn(next, " \t|,"); // the title of the blocks themselves
    while (*(next = skip(next, " \t|,"))) {
        Title title = title_at(form, next);
        if (title.column == NO_INDEX)
            return (Indexes){0};
        VECTOR_PUSH(arena, &columns, title.column);
        next += title.length;
        if (*next && strchr("[(", *next) && next[1] && next[2] && strchr("])", next[2]))
            next += strlen("[B]");
    }
    return columns.count >= form->columns.count ? columns : (Indexes){0};
}

TypedLine typed_line_read(Arena *arena, const AnalysisForm *form, Indexes header, Text line)
{
    const char *text = skip(arena_copy(arena, line.bytes, line.length), " \t|-*");
    size_t id_length = block_id_length(text);
    if (id_length == 0 && introducing_title(form, text).column == NO_INDEX)
        return (TypedLine){0};
    Reader reader = {arena,
                     form,
                     text + id_length,
                     divider_of(text, header),
                     .has_dividers = form->columns.count == 1 || strpbrk(text, "|;\t"),
                     .line.block = id_length ? block_id(arena, text) : NULL};
    for (uint32_t place = 0; reader.line.cells.count < form->columns.count && skip_to_cell(&reader);
         place++) {
        Title title = introducing_title(form, reader.rest);
        if (title.column != NO_INDEX)
            skip_title(&reader, title);
        else if (place >= header.count || (!*reader.rest && !id_length))
            break;
        read_cell(&reader, title.column != NO_INDEX ? title.column : header.items[place]);
    }
    return reader.line;
}
