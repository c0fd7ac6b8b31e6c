// The scanner has patterns for what is not Ite too, so that it can say what to write instead. A
// correct program never comes here.
#include <stdlib.h>
#include <string.h>

#include "lexer/scan.h"

// ---- Stray characters ---------------------------------------------------------------------------
// Characters that have no place in a program. Most come with text pasted from slides, and look like
// the right one or like nothing at all, so the message names them and says what to type.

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

// ---- Literals and comments ----------------------------------------------------------------------
// Numbers, strings and comments as other languages write them, or left unfinished. Each is reported
// and then passed on as what was meant, so that the parser finds nothing more to complain about.

enum { LONGEST_QUOTATION = 40 };

static void report(Scan *scan, Range range, const char *message, const char *hint)
{
    add_hint(scan->diagnostics, report_error(scan->diagnostics, range, "%s", message), "%s", hint);
}

// "write `BEFORE TEXT AFTER`", or the same without a text that is too long to repeat.
static const char *rewrite(Scan *scan, const char *before, Text text, const char *after)
{
    if (text.length > LONGEST_QUOTATION)
        text = text_of("...");
    return arena_format(scan->diagnostics->arena, "write `%s%.*s%s`", before, TEXT_ARGUMENTS(text),
                        after);
}

void scan_malformed_number(Scan *scan)
{
    Text text = scan->lexeme.text;
    Range range = scan->lexeme.range;
    size_t digits = strspn(text.bytes, "0123456789.");
    digits = digits < text.length ? digits : text.length;
    Text suffix = text_slice(text, digits, text.length);
    if (text.bytes[0] == '.')
        report(scan, range, "a float needs a digit before its point", rewrite(scan, "0", text, ""));
    else if (text.bytes[0] == '0' && strchr("xXbBoO", text.bytes[1]))
        report(scan, range, "an integer is written in decimal, or in hex after `0x`",
               "write it like `255` or `0xFF`; the hex digits are 0 to 9 and A to F");
    else if (strspn(suffix.bytes, "_0123456789") >= suffix.length)
        report(scan, range, "a number cannot hold `_`", "write its digits without a separator");
    else if (strspn(suffix.bytes, "lLuUfFdD") >= suffix.length)
        report(scan, range, "a number takes no letter for its type",
               rewrite(scan, "", text_slice(text, 0, digits), ""));
    else
        report(scan, range, "this is neither a number nor a name, which cannot start with a digit",
               "to multiply, write the `*`, as in `2 * x`; in a name, put a letter first");
    scan_emit(scan, TOKEN_FLOAT);
}

// The offset at which the last character starts.
static size_t last_character(Text text)
{
    size_t offset = text.length - 1;
    while ((text.bytes[offset] & 0xC0) == 0x80)
        offset--;
    return offset;
}

static void report_curly_quote(Scan *scan, Range range, int32_t quote, const char *hint)
{
    Arena *arena = scan->diagnostics->arena;
    report(scan, range,
           arena_format(arena, "a string needs straight quotes, but this is %s",
                        describe_character(arena, quote)),
           hint);
}

// Between single quotes, back quotes or curly quotes.
void scan_foreign_string(Scan *scan)
{
    Text text = scan->lexeme.text;
    size_t start = 0;
    int32_t quote = utf8_read(text, &start);
    const char *hint = rewrite(scan, "\"", text_slice(text, start, last_character(text)), "\"");
    if (quote == '\'' || quote == '`')
        report(scan, scan->lexeme.range, "a string, even of one character, needs double quotes",
               hint);
    else
        report_curly_quote(scan, scan->lexeme.range, quote, hint);
    scan_emit(scan, TOKEN_STRING);
}

// Shortens the lexeme to where the string was probably meant to end: `print("hi);` keeps its `);`.
void scan_unclosed_string(Scan *scan)
{
    Text text = scan->lexeme.text;
    while (text.length > 1 && strchr(" \t)];{}", text.bytes[text.length - 1]))
        text.length--;
    scan_shorten(scan, text.length);
    size_t last = last_character(text), end = last;
    int32_t character = utf8_read(text, &end);
    if (character == 0x201C || character == 0x201D)
        report_curly_quote(scan, scan_part(scan, last, end), character, "type `\"` in its place");
    else
        report(scan, scan->lexeme.range, "this string is never closed",
               "end it with `\"` on the same line; `\\n` in a string starts a new line");
    scan_emit(scan, TOKEN_STRING);
}

void scan_unclosed_comment(Scan *scan)
{
    report(scan, scan->lexeme.range, "this comment is never closed", "end it with `*/`");
    scan->gave_up = true;
}

void scan_hash_comment(Scan *scan)
{
    Text text = scan->lexeme.text;
    if (text.bytes == scan->text.bytes && text_starts_with(text, "#!"))
        return;
    if (text_starts_with(text, "#include") || text_starts_with(text, "#define"))
        report(scan, scan->lexeme.range, "Ite has no preprocessor",
               text.bytes[1] == 'i' ? "remove this line: the built-ins are always there"
                                    : "use a variable, as in `var size := 10;`");
    else
        report(scan, scan_part(scan, 0, 1), "`#` does not start a comment in Ite",
               "write `//` instead");
}

void scan_triple_quotes(Scan *scan)
{
    report(scan, scan_part(scan, 0, 3), "Ite has no strings in triple quotes",
           "write a comment as `/* ... */`, and a string on one line with `\\n` in it");
    const Tokens *tokens = scan->tokens;
    TokenKind before = tokens->count ? VECTOR_LAST(tokens).kind : TOKEN_END;
    if (token_is_operator(before) || before == TOKEN_STRAY || before == TOKEN_OPEN_PAREN ||
        before == TOKEN_COMMA || before == TOKEN_RETURN)
        scan_emit(scan, TOKEN_STRING);
}
