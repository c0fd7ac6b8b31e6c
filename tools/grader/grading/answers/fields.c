// The separator of fields is found anew for each line, so a table may mix Markdown, a spreadsheet's
// rows and plain columns.
#include "tools/grader/grading/answers/fields.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "tools/grader/grading/answers/csv.h"

const char *skip_any(const char *text, const char *bytes)
{
    return text + strspn(text, bytes);
}

static const char *skip_byte_or_string(const char *text)
{
    if (*text++ != '"')
        return text;
    while (*text && *text != '"')
        text += 1 + (text[0] == '\\' && text[1]);
    return text + (*text == '"');
}

const char *skip_piece(const char *text)
{
    int depth = 0;
    do {
        depth += (strchr("{[(", *text) != NULL) - (strchr("}])", *text) != NULL);
        text = skip_byte_or_string(text);
    } while (*text && depth > 0);
    return text;
}

const char *find_any(const char *text, const char *bytes)
{
    while (!strchr(bytes, *text))
        text = skip_piece(text);
    return text;
}

const char *copy_trimmed(Arena *arena, const char *start, const char *end)
{
    Text text = text_trim((Text){start, (size_t)(end - start)});
    return text.length ? arena_copy(arena, text.bytes, text.length) : "";
}

Names split_at(Arena *arena, const char *text, const char *dividers)
{
    Names parts = {0};
    for (const char *end;; text = end + 1) {
        end = find_any(text, dividers);
        VECTOR_PUSH(arena, &parts, copy_trimmed(arena, text, end));
        if (!*end)
            return parts;
    }
}

// Arrows and the signs of mathematics start with the byte 0xE2 in UTF-8.
bool is_word_byte(char byte)
{
    unsigned char code = (unsigned char)byte;
    return isalnum(code) || byte == '_' || byte == '#' || (code > 127 && code != 0xE2);
}

const char *take_block(Arena *arena, const char **text)
{
    const char *next = *text;
    if (strncasecmp(next, "block", strlen("block")) == 0)
        next = skip_any(next + strlen("block"), " ");
    for (int letters = 0; letters < 2 && toupper((unsigned char)*next) == 'B'; letters++)
        next++;
    const char *end = skip_any(next, "0123456789");
    if (next == *text || end == next || is_word_byte(*end) || *end == '@')
        return NULL;
    *text = end;
    return arena_format(arena, "B%.*s", (int)(end - next), next);
}

// A comma also stands inside sets, so it divides fields only where the first is a lone name.
static char divider_of(Arena *arena, const char *line)
{
    if (*find_any(line, "|"))
        return '|';
    const char *rest = skip_any(line, " \t");
    bool is_row = take_block(arena, &rest) != NULL;
    const char *next = is_row ? skip_any(rest, " ") : find_any(rest, "\t,;");
    if (*next == ',' || *next == ';')
        return *next;
    return *find_any(rest, "\t") ? '\t' : ' ';
}

// A spreadsheet quotes a field that holds the divider, where a person relies on brackets.
static bool has_bare_brackets(const char *line)
{
    return *find_any(line, "{[(") && !strchr(line, '"');
}

Fields fields_of(Arena *arena, const char *line)
{
    char divider = divider_of(arena, line);
    Names fields;
    if (divider == ' ')
        fields = split_at(arena, line, "");
    else if (divider == '|' || (divider != '\t' && has_bare_brackets(line)))
        fields = split_at(arena, line, (char[]){divider, '\0'});
    else
        fields = csv_fields(arena, line, divider);
    // Markdown closes a row with the bar that it opens it with.
    if (divider == '|' && !*fields.items[0] && !*VECTOR_LAST(&fields))
        fields.count--;
    while (fields.count > 0 && !*fields.items[0])
        fields = (Names){fields.items + 1, fields.count - 1, fields.count - 1};
    return (Fields){fields, divider};
}

static bool is_block_title(const char *field)
{
    static const char *const titles[] = {"block", "basic block", "bb", "node"};
    field += *field == '"';
    size_t length = strcspn(field, "\"");
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        if (length == strlen(titles[i]) && strncasecmp(field, titles[i], length) == 0)
            return true;
    return false;
}

BlockColumn block_column_of(Arena *arena, const char *line)
{
    char divider = divider_of(arena, line);
    Names fields = split_at(arena, line, (char[]){divider, '\0'});
    bool follows_title = false;
    for (uint32_t i = 0; divider != ' ' && i < fields.count; i++) {
        if (is_block_title(fields.items[i]))
            return follows_title ? (BlockColumn){i, divider, *skip_any(line, " ") == '|'}
                                 : (BlockColumn){0};
        follows_title |= *fields.items[i] != '\0';
    }
    return (BlockColumn){0};
}

const char *with_block_first(Arena *arena, const char *line, BlockColumn column)
{
    Names fields = split_at(arena, line, (char[]){column.divider, '\0'});
    if (column.index == 0 || column.index >= fields.count)
        return NULL;
    const char *moved = fields.items[column.index], *rest = skip_any(moved, "\"");
    if (!is_block_title(moved) && (!take_block(arena, &rest) || *skip_any(rest, "\"")))
        return NULL;
    uint32_t first = column.has_opening_bar && !*fields.items[0];
    Buffer text = {0};
    buffer_format(&text, "%s%s", first ? "|" : "", moved);
    for (uint32_t i = first; i < fields.count; i++)
        if (i != column.index)
            buffer_format(&text, "%c%s", column.divider, fields.items[i]);
    return buffer_finish(&text, arena).bytes;
}

Names spaced_cells(Arena *arena, const char *text)
{
    if (*find_any(text, ";"))
        return split_at(arena, text, ";");
    Names cells = {0};
    while (*(text = skip_any(text, " ,"))) {
        const char *end = skip_piece(text);
        if (!strchr("{[", *text)) {
            end = find_any(text, " {");
            while (*end == ' ' && (end[-1] == ',' || *skip_any(end, " ") == ','))
                end = find_any(skip_any(end, " "), " {");
        }
        VECTOR_PUSH(arena, &cells, copy_trimmed(arena, text, end));
        text = end;
    }
    return cells;
}
