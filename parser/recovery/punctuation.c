// A bracket, comma or semicolon too few or too many. The parser is stuck at the token after the
// gap, often on another line, so the message points back to where the cause is.
#include "parser/recovery/mistake.h"

static Range gap_before_stuck(const Mistake *mistake)
{
    Range last = token_at(mistake, mistake->stuck - 1)->range;
    return range_at(last.file, last.end);
}

#define NO_FLOOR_DIVISION "`//` starts a comment; `/` on two ints already gives an int"

// The comment after the last token that fits, which may be meant as the rest of `n // 2`.
static Text comment_before_stuck(const Mistake *mistake)
{
    Range rest_of_line = gap_before_stuck(mistake);
    rest_of_line.end.column = UINT32_MAX;
    Text rest = text_trim(range_text(mistake->diagnostics->sources, rest_of_line));
    return text_starts_with(rest, "//") ? text_trim(text_slice(rest, 2, rest.length)) : text_of("");
}

static uint32_t count_byte(Text text, char byte)
{
    uint32_t count = 0;
    for (size_t i = 0; i < text.length; i++)
        count += text.bytes[i] == byte;
    return count;
}

static bool comment_holds_closer(const Mistake *mistake, TokenKind closer)
{
    Text comment = comment_before_stuck(mistake);
    return count_byte(comment, *token_spelling(closer)) >
           count_byte(comment, *token_spelling(closer - 1));
}

bool unclosed_bracket(Mistake *mistake)
{
    uint32_t stuck = mistake->stuck, opener = mistake->opener;
    TokenKind closer = kind_at(mistake, opener) + 1;
    bool is_past_end = starts_line(mistake, stuck) || matches(mistake, stuck, ";|{|}|)|]");
    if (!is_in_brackets(mistake) || !mistake->expected[closer] || !is_past_end)
        return false;
    // In `f([1, 2)` the `)` has an opener of its own, and in `f(1]` the `]` has none.
    if (!matches(mistake, stuck, ")|]") && find_closer(mistake, opener) != NO_INDEX)
        return false;
    int balance = 0;
    for (uint32_t i = mistake->start; i <= stuck || !starts_line(mistake, i); i++)
        balance += matches(mistake, i, "{|}") ? 0 : nesting_change(kind_at(mistake, i));
    bool is_mistyped = matches(mistake, stuck, ")|]") && balance <= 0;
    const char *spelling = token_spelling(closer);
    const char *hint =
        is_mistyped ? words(mistake, "write `%s` in place of the `%s`", spelling,
                            quote(mistake, stuck, stuck + 1))
                    : words(mistake, "add `%s` after the `%s` on line %u", spelling,
                            quote(mistake, stuck - 1, stuck), gap_before_stuck(mistake).start.line);
    explain_if_new(mistake, token_at(mistake, opener)->range,
                   words(mistake, "this `%s` is never closed", quote(mistake, opener, opener + 1)),
                   comment_holds_closer(mistake, closer) ? NO_FLOOR_DIVISION : hint);
    guess(mistake, stuck, stuck + is_mistyped, spelling);
    return true;
}

bool unopened_bracket(Mistake *mistake)
{
    uint32_t stuck = mistake->stuck;
    TokenKind kind = kind_at(mistake, stuck);
    bool is_open = kind == TOKEN_CLOSE_BRACE ? mistake->owner != NO_INDEX : is_in_brackets(mistake);
    if (nesting_change(kind) >= 0 || is_open)
        return false;
    const char *opening = token_spelling(kind - 1);
    explain_if_new(mistake, token_at(mistake, stuck)->range,
                   words(mistake, "this `%s` has no `%s` to close", token_spelling(kind), opening),
                   words(mistake, "remove it, or add the missing `%s` before it", opening));
    guess(mistake, stuck, stuck + 1, "");
    return true;
}

bool missing_comma(Mistake *mistake)
{
    uint32_t stuck = mistake->stuck;
    if (!is_in_brackets(mistake) || !mistake->expected[TOKEN_COMMA] ||
        !starts_operand(kind_at(mistake, stuck)))
        return false;
    explain_if_new(mistake, token_at(mistake, stuck)->range,
                   words(mistake, "something is missing between `%s` and `%s`",
                         quote(mistake, stuck - 1, stuck), quote(mistake, stuck, stuck + 1)),
                   matches(mistake, stuck - 1, "STRING NAME STRING")
                       ? "add a `,` or an operator; a quote inside a string is written `\\\"`"
                       : "add a `,` or an operator");
    guess(mistake, stuck, stuck, ",");
    return true;
}

static const char *semicolon_hint(const Mistake *mistake)
{
    Text comment = comment_before_stuck(mistake);
    if (text_ends_with(comment, ";"))
        return NO_FLOOR_DIVISION;
    bool may_divide =
        mistake->expected[TOKEN_SLASH] && comment.length > 0 && count_byte(comment, ' ') == 0;
    return words(mistake, "add `;` after `%s`%s",
                 quote(mistake, mistake->stuck - 1, mistake->stuck),
                 may_divide ? "; to divide write `/`, since `//` starts a comment" : "");
}

bool missing_semicolon(Mistake *mistake)
{
    uint32_t stuck = mistake->stuck;
    bool is_new_statement = starts_line(mistake, stuck) ||
                            starts_statement(kind_at(mistake, stuck)) ||
                            matches(mistake, stuck, "NAME (|:=|+=|-=");
    if (!mistake->expected[TOKEN_SEMICOLON] || stuck == mistake->start || !is_new_statement ||
        is_in_brackets(mistake) || kind_at(mistake, stuck) == TOKEN_OPEN_BRACE)
        return false;
    explain_if_new(mistake, gap_before_stuck(mistake), "missing `;` at the end of this statement",
                   semicolon_hint(mistake));
    if (starts_line(mistake, stuck))
        repair(mistake, stuck, stuck, ";");
    else
        guess(mistake, stuck, stuck, ";");
    return true;
}
