// The lines are paired as `diff` pairs them, by a longest common subsequence, so a line that was
// left out costs that line and not all that follow it.
#include "tools/grader/grading/answers/output.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

#include "base/table.h"
#include "tools/grader/difference.h"
#include "tools/grader/grading/answers/fields.h"

// The subsequence takes a table with an entry for each pair of lines.
enum { MOST_PAIRS = 16 << 20 };

typedef struct {
    Text text;
    uint32_t number; // in its file
    uint32_t kind;   // the same for equal lines
} Line;

typedef VECTOR(Line) Lines;

static Lines lines_of(Arena *arena, Table *kinds, Text text)
{
    Lines lines = {0};
    text = with_plain_signs(arena, text);
    uint32_t number = 1;
    for (Text line; text_take_line(&text, &line); number++) {
        line = without_trailing_spaces(line);
        if (is_sheet_key(line) || (lines.count == 0 && line.length == 0))
            continue;
        uint32_t *kind = table_at(arena, kinds, line);
        if (*kind == NO_INDEX)
            *kind = (uint32_t)kinds->count;
        VECTOR_PUSH(arena, &lines, (Line){line, number, *kind});
    }
    while (lines.count && VECTOR_LAST(&lines).text.length == 0)
        lines.count--;
    return lines;
}

// Entry (e, g) is the length of the longest common subsequence of the expected lines from e on and
// the given lines from g on. Gives NULL where there are too many pairs.
static uint16_t *common_lengths(Arena *arena, Lines expected, Lines given)
{
    size_t width = (size_t)given.count + 1;
    if (((uint64_t)expected.count + 1) * width > MOST_PAIRS)
        return NULL;
    uint16_t *lengths = ARENA_ARRAY(arena, uint16_t, (expected.count + 1) * width);
    for (size_t e = expected.count; e-- > 0;) {
        for (size_t g = given.count; g-- > 0;) {
            uint16_t *here = &lengths[e * width + g];
            if (expected.items[e].kind == given.items[g].kind)
                *here = (uint16_t)(here[width + 1] + 1);
            else
                *here = here[width] > here[1] ? here[width] : here[1];
        }
    }
    return lengths;
}

static void tell_of_line(Marks *marks, const Line *given, const char *what, Text expected)
{
    marks_add_mistake(marks, arena_format(marks->arena, "line %u %s", given->number, what),
                      given->text, expected);
}

// Where the lines differ, each step keeps the longest subsequence within reach. Without the table
// of lengths, the lines are paired in order.
static void pair_lines(Marks *marks, Lines expected, Lines given, uint32_t last_number)
{
    const uint16_t *lengths = common_lengths(marks->arena, expected, given);
    size_t width = (size_t)given.count + 1;
    for (size_t e = 0, g = 0; e < expected.count || g < given.count;) {
        const uint16_t *here = lengths ? &lengths[e * width + g] : NULL;
        bool has_both = e < expected.count && g < given.count;
        if (has_both && expected.items[e].kind == given.items[g].kind) {
            marks->right++;
            e++;
            last_number = given.items[g++].number;
        } else if (has_both && (!here || here[width + 1] == *here)) {
            tell_of_line(marks, &given.items[g], "is wrong", expected.items[e++].text);
            last_number = given.items[g++].number;
        } else if (has_both ? here[1] == *here : g < given.count) {
            tell_of_line(marks, &given.items[g], "does not belong", (Text){0});
            last_number = given.items[g++].number;
        } else {
            marks_add_mistake(
                marks,
                last_number
                    ? arena_format(marks->arena, "a line is missing after line %u", last_number)
                    : "a line is missing at the start",
                (Text){0}, expected.items[e++].text);
        }
    }
}

static void note_bytes(bool *is_known, Text text)
{
    for (size_t i = 0; i < text.length; i++)
        is_known[(unsigned char)text.bytes[i]] = true;
}

// No slip in running a program by hand brings in a sign that is in none of its values or strings.
// Such a sign belongs to something around the output: a title, a prompt, a remark or markup.
static void check_signs(Marks *marks, Text source, Lines expected, Lines given)
{
    bool is_known[UCHAR_MAX + 1] = {0};
    note_bytes(is_known, text_of("+-.,[]\"'_"));
    for (uint32_t i = 0; i < expected.count; i++)
        note_bytes(is_known, expected.items[i].text);
    for (const char *quote = strchr(source.bytes, '"'); quote;) {
        const char *end = skip_piece(quote);
        note_bytes(is_known, (Text){quote, (size_t)(end - quote)});
        quote = strchr(end, '"');
    }
    for (uint32_t i = 0; i < given.count && !marks->unread; i++) {
        Line line = given.items[i];
        for (size_t k = 0; k < line.text.length && !marks->unread; k++) {
            unsigned char sign = (unsigned char)line.text.bytes[k];
            if (ispunct(sign) && !is_known[sign])
                marks_leave_unread(marks, line.number, line.text,
                                   arena_format(marks->arena,
                                                "has the sign %c, so it may be more than output",
                                                sign));
        }
    }
}

static bool is_indented(Lines lines)
{
    for (uint32_t i = 0; i < lines.count; i++)
        if (lines.items[i].text.length && !isblank((unsigned char)*lines.items[i].text.bytes))
            return false;
    return lines.count > 0;
}

// One blank line is no pattern yet, but an extra line.
static bool is_double_spaced(Lines lines)
{
    for (uint32_t i = 1; i < lines.count; i += 2)
        if (lines.items[i].text.length)
            return false;
    return lines.count > 3;
}

static uint32_t word_count(Text line)
{
    uint32_t count = 0;
    for (size_t i = 0; i < line.length; i++)
        count += !strchr(" \t,", line.bytes[i]) && (i == 0 || strchr(" \t,", line.bytes[i - 1]));
    return count;
}

// Whether the answer is one line, with more words than any of the several that are printed.
static bool is_run_together(Lines expected, Lines given)
{
    if (given.count != 1 || expected.count < 2)
        return false;
    uint32_t words = word_count(given.items[0].text);
    for (uint32_t i = 0; i < expected.count; i++)
        if (word_count(expected.items[i].text) >= words)
            return false;
    return true;
}

// What was done to every line may be an editor's work and not the student's answer.
static void check_layout(Marks *marks, Lines expected, Lines given)
{
    if (given.count == 0)
        return;
    if (is_indented(given) && !is_indented(expected))
        marks_leave_unread(marks, given.items[0].number, given.items[0].text,
                           "is indented, and so is every other line");
    if (is_double_spaced(given) && !is_double_spaced(expected))
        marks_leave_unread(marks, given.items[0].number, given.items[0].text,
                           "has a blank line after it, and so has every other line");
    if (is_run_together(expected, given))
        marks_leave_unread(marks, given.items[0].number, given.items[0].text,
                           "may be several lines written as one");
}

void output_mark(Marks *marks, Text source, Text expected_text, Text given_text)
{
    Table kinds = {0};
    Lines expected = lines_of(marks->arena, &kinds, expected_text);
    Lines given = lines_of(marks->arena, &kinds, given_text);
    check_signs(marks, source, expected, given);
    check_layout(marks, expected, given);
    marks->total = expected.count > given.count ? expected.count : given.count;
    // The lines that agree at either end need no table.
    uint32_t last_number = 0;
    for (; expected.count && given.count; expected.count--, given.count--, marks->right++) {
        if (expected.items[0].kind == given.items[0].kind) {
            last_number = given.items++->number;
            expected.items++;
        } else if (VECTOR_LAST(&expected).kind != VECTOR_LAST(&given).kind) {
            break;
        }
    }
    pair_lines(marks, expected, given, last_number);
}
