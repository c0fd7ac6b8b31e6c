// Numbers, strings and comments as other languages write them, or left unfinished. Each is reported
// and then passed on as what was meant, so that the parser finds nothing more to complain about.
#include <stdlib.h>
#include <string.h>

#include "lexer/scan.h"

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
