// The values of numbers and strings. Each is read twice by the same code: by the scanner, to report
// what is wrong with it, and by the parser, for its value.
#include <ctype.h>
#include <string.h>

#include "lang/numbers.h"
#include "lexer/scan.h"

#define TWO_TO_THE_63 (UINT64_C(1) << 63)

static unsigned digit_value(char digit)
{
    return (unsigned)(digit <= '9' ? digit - '0' : (digit | 0x20) - 'a' + 10);
}

static bool is_hex(Text text)
{
    return text.length > 1 && text.bytes[1] == 'x';
}

// False where the number needs more than 64 bits.
static bool read_digits(Text digits, unsigned base, uint64_t *value)
{
    *value = 0;
    for (size_t i = 0; i < digits.length; i++) {
        unsigned digit = digit_value(digits.bytes[i]);
        if (*value >= UINT32_MAX && *value > (UINT64_MAX - digit) / base)
            return false;
        *value = *value * base + digit;
    }
    return true;
}

static bool read_integer(Text text, uint64_t *value)
{
    if (is_hex(text))
        return read_digits(text_slice(text, 2, text.length), 16, value);
    return read_digits(text, 10, value) && *value <= TWO_TO_THE_63;
}

bool token_needs_minus(const Token *token)
{
    uint64_t value;
    return token->kind == TOKEN_INTEGER && !is_hex(token->text) &&
           read_integer(token->text, &value) && value == TWO_TO_THE_63;
}

void report_large_integer(Diagnostics *diagnostics, Range range)
{
    Diagnostic *error = report_error(
        diagnostics, range, "this integer is too large: the largest is 9223372036854775807");
    add_hint(diagnostics, error, "add `.0` to make it a float, which is larger but less exact");
}

void scan_integer(Scan *scan)
{
    uint64_t value;
    scan_emit(scan, TOKEN_INTEGER);
    if (read_integer(scan->lexeme.text, &value))
        return;
    if (!is_hex(scan->lexeme.text)) {
        report_large_integer(scan->diagnostics, scan->lexeme.range);
        return;
    }
    Diagnostic *error = report_error(scan->diagnostics, scan->lexeme.range,
                                     "this integer is too large: an int has 64 bits");
    add_hint(scan->diagnostics, error, "write at most 16 hex digits");
}

void scan_float(Scan *scan)
{
    double value;
    scan_emit(scan, TOKEN_FLOAT);
    if (float_parse(scan->lexeme.text, &value))
        return;
    Diagnostic *error = report_error(scan->diagnostics, scan->lexeme.range,
                                     "this float is too large: the largest is about 1.8e308");
    add_hint(scan->diagnostics, error, "for infinity, write `1.0 / 0.0`");
}

enum { UNKNOWN_ESCAPE = -1, MALFORMED_CODE = -2, NO_CHARACTER = -3 };

// *offset is just after `\u`.
static int32_t read_code_point(Text text, size_t *offset)
{
    if (text.bytes[*offset] != '{')
        return MALFORMED_CODE;
    size_t start = ++*offset;
    while (isxdigit((unsigned char)text.bytes[*offset]))
        ++*offset;
    if (text.bytes[*offset] != '}')
        return MALFORMED_CODE;
    Text digits = text_slice(text, start, (*offset)++);
    uint64_t code;
    if (digits.length == 0)
        return MALFORMED_CODE;
    if (!read_digits(digits, 16, &code) || !is_unicode_character((int64_t)code))
        return NO_CHARACTER;
    return (int32_t)code;
}

// Moves *offset from a backslash to the end of its escape, and gives the character or the fault.
// The closing quote of `literal` stops every search.
static int32_t read_escape(Text literal, size_t *offset)
{
    ++*offset;
    switch (utf8_read(literal, offset)) {
    case 'n': return '\n';
    case 't': return '\t';
    case 'r': return '\r';
    case '\\': return '\\';
    case '"': return '"';
    case 'u': return read_code_point(literal, offset);
    default: return UNKNOWN_ESCAPE;
    }
}

static void report_escape(Scan *scan, int32_t fault, size_t from, size_t to)
{
    Diagnostics *diagnostics = scan->diagnostics;
    Text escape = text_slice(scan->lexeme.text, from, to);
    const char *problem = "is no escape that a string may hold";
    const char *hint = "write `\\\\` for a backslash; the other escapes are `\\n`, `\\t`, `\\r`, "
                       "`\\\"` and `\\u{HEX}`";
    if (fault == MALFORMED_CODE) {
        problem = "is an incomplete escape";
        hint = "put the character's number in hex between braces, as in `\\u{E9}`";
    } else if (fault == NO_CHARACTER) {
        problem = "is no Unicode character";
        hint = "characters go up to 10FFFF, without the surrogates D800 to DFFF";
    } else if (escape.bytes[1] == '\'') {
        hint = "write `'` without the backslash";
    }
    Diagnostic *error = report_error(diagnostics, scan_part(scan, from, to), "`%.*s` %s",
                                     TEXT_ARGUMENTS(escape), problem);
    add_hint(diagnostics, error, "%s", hint);
}

void scan_string(Scan *scan)
{
    Text literal = scan->lexeme.text;
    scan_emit(scan, TOKEN_STRING);
    for (size_t offset = 0; offset < literal.length;) {
        size_t start = offset;
        int32_t character = literal.bytes[offset] == '\\' ? read_escape(literal, &offset) : 0;
        if (character < 0) {
            report_escape(scan, character, start, offset);
            return;
        }
        offset += offset == start;
    }
}

// No escape is shorter than the UTF-8 of its character, so the literal's length is room enough.
static Text string_value(Arena *arena, Text literal)
{
    char *bytes = ARENA_ARRAY(arena, char, literal.length);
    size_t length = 0;
    for (size_t offset = 1; offset + 1 < literal.length;) {
        if (literal.bytes[offset] != '\\') {
            bytes[length++] = literal.bytes[offset++];
            continue;
        }
        int32_t character = read_escape(literal, &offset);
        if (character >= 0)
            length += utf8_write(character, bytes + length);
    }
    return (Text){bytes, length};
}

Constant token_constant(Arena *arena, const Token *token)
{
    uint64_t bits = 0;
    double real = 0;
    switch (token->kind) {
    case TOKEN_INTEGER:
        read_integer(token->text, &bits);
        return (Constant){.kind = CONSTANT_INT, .integer = (int64_t)bits};
    case TOKEN_FLOAT:
        float_parse(token->text, &real);
        return (Constant){.kind = CONSTANT_FLOAT, .real = real};
    case TOKEN_STRING:
        return (Constant){.kind = CONSTANT_STRING, .string = string_value(arena, token->text)};
    case TOKEN_NIL: return (Constant){.kind = CONSTANT_NIL};
    default: return (Constant){.kind = CONSTANT_BOOL, .boolean = token->kind == TOKEN_TRUE};
    }
}
