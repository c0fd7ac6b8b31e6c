// The two things that a rule does: explain a mistake, and edit the tokens.
#include <string.h>

#include "parser/recovery/mistake.h"

enum { LONGEST_QUOTATION = 40, LONGEST_REPLACEMENT = 8 };

Range range_of(const Mistake *mistake, uint32_t from, uint32_t to)
{
    return range_between(token_at(mistake, from)->range, token_at(mistake, to - 1)->range);
}

const char *words(const Mistake *mistake, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vformat(mistake->diagnostics->arena, format, arguments);
    va_end(arguments);
    return text;
}

const char *quote(const Mistake *mistake, uint32_t from, uint32_t to)
{
    Range range = range_of(mistake, from, to);
    Text text = to == from + 1 ? token_at(mistake, from)->text
                               : range_text(mistake->diagnostics->sources, range);
    if (range.start.line != range.end.line || text.length > LONGEST_QUOTATION)
        return "...";
    return words(mistake, "%.*s", TEXT_ARGUMENTS(text));
}

static uint32_t stuck_line(const Mistake *mistake)
{
    return token_at(mistake, mistake->stuck)->range.start.line;
}

void explain(Mistake *mistake, Range range, const char *message, const char *hint)
{
    bool is_doubtful =
        stuck_line(mistake) == mistake->guessed_line || range.start.line == mistake->guessed_line;
    if (!is_doubtful)
        report_error(mistake->diagnostics, range, "%s", message)->hint = hint;
}

// From the start of the statement, or of its last line, to the end of that line. A stuck token that
// starts a line is left out: what is wrong there belongs to the next statement.
static Range suspect_range(const Mistake *mistake)
{
    uint32_t last = mistake->stuck - (mistake->stuck > mistake->start), first = last;
    while (first > mistake->start && !starts_line(mistake, first))
        first--;
    while (!starts_line(mistake, last + 1))
        last++;
    return range_of(mistake, first, last + 1);
}

static bool follows_other_mistake(const Mistake *mistake)
{
    for (uint32_t i = mistake->start; i <= mistake->stuck; i++) {
        if (mistake->used_as_name[kind_at(mistake, i)])
            return true;
    }
    Range suspect = suspect_range(mistake);
    const Diagnostics *diagnostics = mistake->diagnostics;
    for (uint32_t i = 0; i < diagnostics->list.count; i++) {
        const Diagnostic *earlier = diagnostics->list.items[i];
        if (earlier->range.file == suspect.file &&
            position_compare(earlier->range.end, suspect.start) > 0 &&
            position_compare(earlier->range.start, suspect.end) < 0)
            return true;
    }
    return false;
}

void explain_if_new(Mistake *mistake, Range range, const char *message, const char *hint)
{
    if (!follows_other_mistake(mistake))
        explain(mistake, range, message, hint);
}

static TokenKind kind_of_spelling(Text spelling)
{
    for (TokenKind kind = TOKEN_BREAK; kind < TOKEN_KIND_COUNT; kind++) {
        if (text_equals(text_of(token_spelling(kind)), spelling))
            return kind;
    }
    return TOKEN_NAME;
}

// New tokens stand where the old ones did, or else take no room at the end of the one before.
void repair(Mistake *mistake, uint32_t from, uint32_t to, const char *replacement)
{
    Range range = to > from ? range_of(mistake, from, to) : token_at(mistake, from - 1)->range;
    if (to == from)
        range.start = range.end;
    Token added[LONGEST_REPLACEMENT];
    uint32_t count = pattern_length(replacement);
    for (uint32_t i = 0; i < count; i++) {
        Text spelling = {replacement, strcspn(replacement, " ")};
        added[i] = (Token){kind_of_spelling(spelling), range, spelling};
        replacement += spelling.length + 1;
    }
    tokens_splice(mistake->tokens, from, to - from, added, count);
}

void guess(Mistake *mistake, uint32_t from, uint32_t to, const char *replacement)
{
    mistake->is_certain = false;
    // What is missing at the end of one line is noticed on the next.
    bool is_late = mistake->stuck > mistake->start && starts_line(mistake, mistake->stuck);
    mistake->guessed_line = token_at(mistake, mistake->stuck - is_late)->range.start.line;
    repair(mistake, from, to, replacement);
}
