// Characters that have no place in a program. Most come with text pasted from slides, and look like
// the right one or like nothing at all, so the message names them and says what to type.
#include "lexer/scan.h"

#define NOTHING TOKEN_END

typedef struct {
    int32_t first, last;
    const char *name;
    TokenKind meaning;
} LookAlike;

static const LookAlike look_alikes[] = {
    {0x00AC, 0x00AC, "a not sign", TOKEN_NOT},
    {0x00AD, 0x00AD, "a soft hyphen", NOTHING},
    {0x00B7, 0x00B7, "a middle dot", TOKEN_STAR},
    {0x00D7, 0x00D7, "a multiplication sign", TOKEN_STAR},
    {0x00F7, 0x00F7, "a division sign", TOKEN_SLASH},
    {0x2000, 0x200A, "a typographic space", NOTHING},
    {0x200B, 0x200B, "a zero-width space", NOTHING},
    {0x200C, 0x200D, "a zero-width joining mark", NOTHING},
    {0x200E, 0x200F, "a mark of writing direction", NOTHING},
    {0x2010, 0x2015, "a dash", TOKEN_MINUS},
    {0x2018, 0x201F, "a curly quote", TOKEN_STRING},
    {0x2028, 0x2029, "a Unicode line separator", NOTHING},
    {0x202A, 0x202E, "a mark of writing direction", NOTHING},
    {0x202F, 0x202F, "a narrow space", NOTHING},
    {0x205F, 0x2065, "an invisible character", NOTHING},
    {0x2066, 0x2069, "a mark of writing direction", NOTHING},
    {0x2190, 0x2190, "an arrow", TOKEN_ASSIGN},
    {0x2212, 0x2212, "a minus sign", TOKEN_MINUS},
    {0x2217, 0x2217, "an asterisk operator", TOKEN_STAR},
    {0x2227, 0x2227, "a logical and", TOKEN_AND},
    {0x2228, 0x2228, "a logical or", TOKEN_OR},
    {0x2254, 0x2254, "a colon-equals sign", TOKEN_ASSIGN},
    {0x2260, 0x2260, "a not-equal sign", TOKEN_NOT_EQUAL},
    {0x2264, 0x2264, "a less-or-equal sign", TOKEN_LESS_EQUAL},
    {0x2265, 0x2265, "a greater-or-equal sign", TOKEN_GREATER_EQUAL},
    {0x22C5, 0x22C5, "a dot operator", TOKEN_STAR},
    {0x3000, 0x3000, "an ideographic space", NOTHING},
    {0xFEFF, 0xFEFF, "a byte-order mark", NOTHING},
};

// U+FF01 to U+FF5E repeat ASCII for East Asian typesetting.
static TokenKind full_width_meaning(int32_t character)
{
    for (TokenKind kind = TOKEN_ASSIGN; kind < TOKEN_KIND_COUNT; kind++) {
        const char *spelling = token_spelling(kind);
        if (spelling[0] == character - 0xFF01 + '!' && !spelling[1])
            return kind;
    }
    return TOKEN_STRAY;
}

static LookAlike identify(int32_t character)
{
    for (size_t i = 0; i < COUNT_OF(look_alikes); i++) {
        if (character >= look_alikes[i].first && character <= look_alikes[i].last)
            return look_alikes[i];
    }
    if (is_control_character(character))
        return (LookAlike){.name = "a control character", .meaning = NOTHING};
    if (character >= 0xFF01 && character <= 0xFF5E)
        return (LookAlike){.name = "a full-width form", .meaning = full_width_meaning(character)};
    if (character == '\'' || character == '`')
        return (LookAlike){.name = "a lone quote", .meaning = TOKEN_STRING};
    return (LookAlike){.name = "a symbol", .meaning = TOKEN_STRAY};
}

const char *describe_character(Arena *arena, int32_t character)
{
    LookAlike found = identify(character);
    if (found.meaning == NOTHING)
        return arena_format(arena, "%s (U+%04X)", found.name, (unsigned)character);
    char bytes[UTF8_LONGEST];
    int length = (int)utf8_write(character, bytes);
    return arena_format(arena, "%s, `%.*s` (U+%04X)", found.name, length, bytes,
                        (unsigned)character);
}

// Gives the token that the character stands for.
static TokenKind report_character(Scan *scan, size_t offset)
{
    Diagnostics *diagnostics = scan->diagnostics;
    size_t end = offset;
    int32_t character = utf8_read(scan->lexeme.text, &end);
    TokenKind meaning = identify(character).meaning;
    Diagnostic *error = report_error(diagnostics, scan_part(scan, offset, end),
                                     "Ite does not know this character: %s",
                                     describe_character(diagnostics->arena, character));
    if (meaning == NOTHING)
        add_hint(diagnostics, error,
                 "it may be invisible in your editor: delete it, or retype the line");
    else if (meaning == TOKEN_STRING)
        add_hint(diagnostics, error,
                 "write a string between two straight double quotes: `\"text\"`");
    else if (meaning == TOKEN_STRAY)
        add_hint(diagnostics, error, "remove it: it may stand only in a string or a comment");
    else
        add_hint(diagnostics, error, "type `%s` in its place", token_spelling(meaning));
    return meaning;
}

void scan_foreign_character(Scan *scan)
{
    TokenKind meaning = report_character(scan, 0);
    if (meaning != NOTHING)
        scan_emit(scan, meaning == TOKEN_STRING ? TOKEN_STRAY : meaning);
}

// The token is the name as it looks.
void scan_name_with_invisible_character(Scan *scan)
{
    Token written = scan->lexeme;
    Buffer visible = {0};
    for (size_t offset = 0; offset < written.text.length;) {
        size_t start = offset;
        int32_t character = utf8_read(written.text, &offset);
        if (identify(character).meaning != NOTHING)
            buffer_add_character(&visible, character);
        else if (visible.length == start)
            report_character(scan, start);
    }
    scan_emit(scan, TOKEN_NAME);
    VECTOR_LAST(scan->tokens).text = buffer_finish(&visible, scan->diagnostics->arena);
}
