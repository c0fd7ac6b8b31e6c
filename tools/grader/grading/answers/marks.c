// One rule gives credit for every answer: the share of its parts that are right.
#include "tools/grader/grading/answers/marks.h"

#include <string.h>

#include "base/file.h"
#include "tools/grader/difference.h"

enum { SHOWN_MISTAKES = 5 };

void marks_add_mistake(Marks *marks, const char *what, Text given, Text expected)
{
    if (marks->mistakes++ >= SHOWN_MISTAKES)
        return;
    print_visible(marks->feedback, text_of(what));
    if (given.length) {
        fputs(": ", marks->feedback);
        print_visible(marks->feedback, given);
    }
    if (marks->shows_right && expected.length) {
        fputs("\n  expected: ", marks->feedback);
        print_visible(marks->feedback, expected);
    }
    fputc('\n', marks->feedback);
}

void marks_leave_unread(Marks *marks, uint32_t number, Text quoted, const char *why)
{
    if (marks->unread)
        return;
    Capture capture;
    FILE *out = capture_open(&capture);
    if (number)
        fprintf(out, "line %u: ", number);
    fputc('`', out);
    print_visible(out, text_trim(quoted));
    fprintf(out, "` %s", why);
    marks->unread = capture_close(&capture, marks->arena).bytes;
}

double marks_credit(const Marks *marks, const char *parts)
{
    if (marks->mistakes == 0)
        return 1;
    fprintf(marks->feedback, "%u of %u %s are right\n", marks->right, marks->total, parts);
    return (double)marks->right / marks->total;
}

// A spreadsheet may have put the line in quotes.
bool is_sheet_key(Text line)
{
    return text_starts_with(line, SHEET_KEY) || text_starts_with(line, "\"" SHEET_KEY);
}

// U+FF01 to U+FF5E are wide copies of `!` to `~`. Gives 0 where the text starts with none of them.
static char narrow_sign(Text text)
{
    const unsigned char *bytes = (const unsigned char *)text.bytes;
    if (text.length < 3 || bytes[0] != 0xEF || (bytes[1] != 0xBC && bytes[1] != 0xBD))
        return 0;
    int sign = ' ' + ((bytes[1] & 1) << 6 | (bytes[2] & 0x3F));
    return (char)(sign > ' ' && sign <= '~' ? sign : 0);
}

Text with_plain_signs(Arena *arena, Text text)
{
    static const char *const signs[][2] = {{"“", "\""}, {"”", "\""}, {"„", "\""},
                                           {"‘", "'"},  {"’", "'"},  {"−", "-"},
                                           {"–", "-"},  {"—", "-"},  {"│", "|"}};
    text = with_plain_spaces(arena, text);
    char *bytes = arena_allocate(arena, text.length + 1, 1);
    size_t length = 0;
    for (size_t i = 0; i < text.length; i++) {
        char narrow = narrow_sign(text_slice(text, i, text.length));
        if (narrow) {
            bytes[length++] = narrow;
            i += 2;
            continue;
        }
        bytes[length++] = text.bytes[i];
        for (size_t s = 0; text.bytes[i] == signs[0][0][0] && s < COUNT_OF(signs); s++) {
            if (text_starts_with(text_slice(text, i, text.length), signs[s][0])) {
                bytes[length - 1] = signs[s][1][0];
                i += strlen(signs[s][0]) - 1;
            }
        }
    }
    return (Text){bytes, length};
}
