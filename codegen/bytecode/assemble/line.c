#include "codegen/bytecode/assemble/line.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "codegen/bytecode/spelling.h"
#include "lang/numbers.h"

static bool is_space(int32_t character)
{
    return character == ' ' || character == '\t' || character == '\f' ||
           character == NO_BREAK_SPACE;
}

static bool is_digit(int32_t character)
{
    return character >= '0' && character <= '9';
}

static bool is_hex_digit(int32_t character)
{
    return character > 0 && character < 0x80 && isxdigit(character);
}

static bool is_literal_character(int32_t character)
{
    return is_name_character(character) || character == '-' || character == '+';
}

// The longest start of the text whose characters all belong.
static Text span(Text text, bool (*belongs)(int32_t))
{
    size_t length = 0;
    for (size_t next = 0; next < text.length && belongs(utf8_read(text, &next));)
        length = next;
    return text_slice(text, 0, length);
}

static void skip(Line *line, size_t length)
{
    for (size_t offset = 0; offset < length; line->position.column++)
        utf8_read(line->rest, &offset);
    line->rest = text_slice(line->rest, length, line->rest.length);
}

static void advance(Line *line, size_t length)
{
    line->taken.start = line->position;
    skip(line, length);
    line->taken.end = line->position;
    skip(line, span(line->rest, is_space).length);
}

void line_start(Line *line, Text text, uint32_t number)
{
    line->rest = text;
    line->position = (Position){number, 1};
    line->has_failed = false;
    advance(line, 0);
}

bool line_is_over(const Line *line)
{
    return line->rest.length == 0 || text_starts_with(line->rest, "//") ||
           text_starts_with(line->rest, ";");
}

Diagnostic *line_error(Line *line, Range range, const char *format, ...)
{
    bool is_first = !line->has_failed;
    line->has_failed = true;
    line->rest = text_of("");
    if (!is_first || !line->diagnostics)
        return NULL;
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(line->arena, format, arguments);
    va_end(arguments);
    return report_error(line->diagnostics, range, "%s", message);
}

void line_expected(Line *line, const char *what)
{
    Range here = range_at(line->taken.file, line->position);
    line_error(line, here, "expected %s", what);
}

bool accept_symbol(Line *line, const char *symbol)
{
    bool is_next = text_starts_with(line->rest, symbol);
    if (is_next)
        advance(line, strlen(symbol));
    return is_next;
}

bool accept_keyword(Line *line, const char *keyword)
{
    return text_starts_with(line->rest, keyword) &&
           span(line->rest, is_name_character).length == strlen(keyword) &&
           accept_symbol(line, keyword);
}

// Reads the escape behind a backslash. Gives its character, or NOT_UTF8.
static int32_t decode_escape(Text text, size_t *offset)
{
    static const char letters[] = "ntr\\\"", meanings[] = "\n\t\r\\\"";
    enum { MOST_DIGITS = 6 };
    Text rest = text_slice(text, *offset, text.length);
    const char *letter = rest.length && rest.bytes[0] ? strchr(letters, rest.bytes[0]) : NULL;
    if (letter) {
        ++*offset;
        return meanings[letter - letters];
    }
    if (!text_starts_with(rest, "u{"))
        return NOT_UTF8;
    Text digits = span(text_slice(rest, 2, rest.length), is_hex_digit);
    size_t brace = 2 + digits.length;
    if (digits.length == 0 || digits.length > MOST_DIGITS || brace == rest.length ||
        rest.bytes[brace] != '}')
        return NOT_UTF8;
    *offset += brace + 1;
    long code = strtol(digits.bytes, NULL, 16);
    return is_unicode_character(code) ? (int32_t)code : NOT_UTF8;
}

static Text take_string(Line *line)
{
    Buffer string = {0};
    const char *fault = "the string has no closing quote";
    size_t offset = 1;
    while (fault && offset < line->rest.length) {
        int32_t character = utf8_read(line->rest, &offset);
        bool is_escape = character == '\\';
        if (character == '"') {
            fault = NULL;
            break;
        }
        character = is_escape ? decode_escape(line->rest, &offset) : character;
        if (character == NOT_UTF8) {
            fault = "a string's escapes are \\n \\t \\r \\\\ \\\" and \\u{HEX}";
            break;
        }
        buffer_add_character(&string, character);
    }
    advance(line, offset);
    if (fault)
        line_error(line, line->taken, "%s", fault);
    return buffer_finish(&string, line->arena);
}

bool accept_word(Line *line, Word *word)
{
    Text text = span(line->rest, is_name_character);
    if (text_starts_with(line->rest, "\"")) {
        text = take_string(line);
        if (strlen(text.bytes) != text.length)
            line_error(line, line->taken, "a name cannot hold a NUL");
    } else if (text.length > 0) {
        advance(line, text.length);
    } else {
        return false;
    }
    *word = (Word){arena_copy(line->arena, text.bytes, text.length), line->taken};
    return true;
}

bool accept_number(Line *line, uint32_t *number)
{
    Text digits = span(line->rest, is_digit);
    if (digits.length == 0)
        return false;
    advance(line, digits.length);
    int64_t value = 0;
    if (!int_parse(digits, &value) || value > UINT32_MAX)
        line_error(line, line->taken, "the number is too large");
    *number = (uint32_t)value;
    return true;
}

void take_symbol(Line *line, const char *symbol)
{
    if (!accept_symbol(line, symbol))
        line_expected(line, arena_format(line->arena, "`%s`", symbol));
}

Word take_word(Line *line, const char *what)
{
    Word word = {"", line->taken};
    if (!accept_word(line, &word))
        line_expected(line, what);
    return word;
}

uint32_t take_number(Line *line, const char *what)
{
    uint32_t number = 0;
    if (!accept_number(line, &number))
        line_expected(line, what);
    return number;
}

static bool hex_parse(Text text, int64_t *value)
{
    enum { MOST_DIGITS = 16 };
    if (!text_starts_with(text, "0x"))
        return false;
    Text digits = span(text_slice(text, 2, text.length), is_hex_digit);
    if (digits.length == 0 || digits.length > MOST_DIGITS || digits.length + 2 != text.length)
        return false;
    *value = (int64_t)strtoull(digits.bytes, NULL, 16);
    return true;
}

static Constant take_numeric_constant(Line *line)
{
    Text text = span(line->rest, is_literal_character);
    const char *arrow = memchr(text.bytes, '>', text.length); // `case 1->one`
    if (arrow && arrow > text.bytes)
        text.length = (size_t)(arrow - text.bytes) - 1;
    Text unsigned_part = text_slice(text, text_starts_with(text, "-"), text.length);
    bool is_whole = text.length > 0 && span(unsigned_part, is_digit).length == unsigned_part.length;

    Constant constant = {.kind = CONSTANT_INT};
    if (!int_parse(text, &constant.integer) && !hex_parse(text, &constant.integer)) {
        constant.kind = CONSTANT_FLOAT;
        if (is_whole || !float_parse_written(text, &constant.real)) {
            line_expected(line, is_whole ? "an int that fits 64 bits"
                                         : "a number, a string, `true`, `false`, `nil` or `done`");
            return (Constant){.kind = CONSTANT_NIL};
        }
    }
    advance(line, text.length);
    return constant;
}

Constant take_constant(Line *line)
{
    if (text_starts_with(line->rest, "\""))
        return (Constant){.kind = CONSTANT_STRING, .string = take_string(line)};
    if (accept_keyword(line, "nil"))
        return (Constant){.kind = CONSTANT_NIL};
    if (accept_keyword(line, "done"))
        return (Constant){.kind = CONSTANT_DONE};
    bool is_true = accept_keyword(line, "true");
    if (is_true || accept_keyword(line, "false"))
        return (Constant){.kind = CONSTANT_BOOL, .boolean = is_true};
    return take_numeric_constant(line);
}
