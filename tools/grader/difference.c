// Only the first difference is shown: later ones mostly follow from it, and a full listing would
// hand a student the whole answer.
#include "tools/grader/difference.h"

#include <string.h>

#include "base/text.h"

enum { CONTEXT_LINES = 2, SHOWN_BYTES = 160 };

typedef struct {
    size_t number; // of the line, from 1
    bool has_expected, has_actual;
    Text expected, actual;
    Text expected_rest;          // from that line on
    Text context[CONTEXT_LINES]; // line n is at n % CONTEXT_LINES
} Difference;

Text without_trailing_spaces(Text line)
{
    while (text_ends_with(line, " ") || text_ends_with(line, "\t") || text_ends_with(line, "\r"))
        line.length--;
    return line;
}

Text with_plain_spaces(Arena *arena, Text text)
{
    char *bytes = arena_allocate(arena, text.length + 1, 1);
    size_t length = 0;
    for (size_t i = 0; i < text.length; i++) {
        bool is_no_break = text_starts_with(text_slice(text, i, text.length), NO_BREAK_SPACE);
        bytes[length++] = (char)(is_no_break ? ' ' : text.bytes[i]);
        i += is_no_break;
    }
    return (Text){bytes, length};
}

bool take_output_line(Text *rest, Text *line)
{
    if (rest->length == 0)
        return false;
    const char *newline = memchr(rest->bytes, '\n', rest->length);
    size_t length = newline ? (size_t)(newline - rest->bytes) : rest->length;
    *line = text_slice(*rest, 0, length);
    *rest = text_slice(*rest, newline ? length + 1 : length, rest->length);
    return true;
}

static bool lines_agree(Text expected, Text actual, bool is_exact)
{
    if (!is_exact)
        return text_equals(without_trailing_spaces(expected), without_trailing_spaces(actual));
    return text_equals(expected, actual) ||
           (text_ends_with(expected, "\r") &&
            text_equals(text_slice(expected, 0, expected.length - 1), actual));
}

static bool find_difference(Text expected, Text actual, bool is_exact, Difference *found)
{
    for (*found = (Difference){.number = 1};; found->number++) {
        found->expected_rest = expected;
        found->has_expected = take_output_line(&expected, &found->expected);
        found->has_actual = take_output_line(&actual, &found->actual);
        if (!found->has_expected || !found->has_actual)
            return found->has_expected || found->has_actual;
        if (!lines_agree(found->expected, found->actual, is_exact))
            return true;
        found->context[found->number % CONTEXT_LINES] = found->actual;
    }
}

// Spaces after the last newline make no further line.
static Text without_blank_tail(Text text, bool is_exact)
{
    Text trimmed = without_trailing_spaces(text);
    return !is_exact && (trimmed.length == 0 || text_ends_with(trimmed, "\n")) ? trimmed : text;
}

bool outputs_agree(Text expected, Text actual, bool is_exact)
{
    Difference found;
    if (is_exact && text_ends_with(expected, "\n") != text_ends_with(actual, "\n"))
        return false;
    return !find_difference(expected, actual, is_exact, &found) ||
           !find_difference(without_blank_tail(expected, is_exact),
                            without_blank_tail(actual, is_exact), is_exact, &found);
}

static size_t character_start(Text text, size_t offset)
{
    while (offset > 0 && offset < text.length && (text.bytes[offset] & 0xC0) == 0x80)
        offset--;
    return offset;
}

void print_visible(FILE *out, Text text)
{
    bool is_long = text.length > SHOWN_BYTES;
    Buffer shown = {0};
    buffer_add_visible(&shown,
                       is_long ? text_slice(text, 0, character_start(text, SHOWN_BYTES)) : text);
    fprintf(out, "%s%s", buffer_string(&shown), is_long ? "..." : "");
    buffer_free(&shown);
}

// Long lines are shown from a little before the place where they part.
static size_t hidden_prefix(const Difference *found)
{
    size_t same = 0;
    while (found->has_expected && found->has_actual && same < found->expected.length &&
           same < found->actual.length && found->expected.bytes[same] == found->actual.bytes[same])
        same++;
    return same < SHOWN_BYTES / 2 ? 0 : character_start(found->actual, same - SHOWN_BYTES / 4);
}

static void print_side(FILE *out, const char *title, bool has_line, Text line, size_t hidden)
{
    fprintf(out, "  %8s: ", title);
    if (!has_line) {
        fputs("(the end of the output)\n", out);
        return;
    }
    bool needs_quotes = line.length == 0 || text_ends_with(line, " ");
    fprintf(out, "%s%s", needs_quotes ? "\"" : "", hidden ? "..." : "");
    print_visible(out, text_slice(line, hidden, line.length));
    fputs(needs_quotes ? "\"\n" : "\n", out);
}

static bool differs_by_no_break_spaces(const Difference *found)
{
    Arena scratch = {0};
    bool differs = found->has_expected && found->has_actual &&
                   text_equals(with_plain_spaces(&scratch, found->expected),
                               with_plain_spaces(&scratch, found->actual));
    arena_free(&scratch);
    return differs;
}

// What an editor may have done to the expected text. A program could mean either, so it counts.
static void print_likely_cause(FILE *out, Text expected, const Difference *found)
{
    if (!found->has_actual && text_trim(found->expected_rest).length == 0)
        fputs("  the expected output ends in blank lines, and only those are missing\n", out);
    else if (text_ends_with(expected, "\r") && !memchr(expected.bytes, '\n', expected.length))
        fputs("  the expected output ends its lines in CR alone; save it with LF or CRLF\n", out);
    else if (differs_by_no_break_spaces(found))
        fputs("  one has a no-break space (U+00A0) where the other has a space\n", out);
}

void print_difference(FILE *out, Text expected, Text actual, bool is_exact)
{
    Difference found;
    if (!find_difference(expected, actual, is_exact, &found)) {
        fprintf(out, "the output should %send in a newline\n",
                text_ends_with(expected, "\n") ? "" : "not ");
        return;
    }
    fprintf(out, "line %zu of the output differs\n", found.number);
    size_t first = found.number > CONTEXT_LINES ? found.number - CONTEXT_LINES : 1;
    for (size_t number = first; number < found.number; number++) {
        fprintf(out, "  %8zu: ", number);
        print_visible(out, found.context[number % CONTEXT_LINES]);
        fputc('\n', out);
    }
    if (!is_exact) {
        found.expected = without_trailing_spaces(found.expected);
        found.actual = without_trailing_spaces(found.actual);
    }
    size_t hidden = hidden_prefix(&found);
    print_side(out, "expected", found.has_expected, found.expected, hidden);
    print_side(out, "printed", found.has_actual, found.actual, hidden);
    print_likely_cause(out, expected, &found);
}
