// Operators of other languages whose hint depends on the tokens around them.
#include "parser/recovery/mistake.h"

// In `not x`, the parser takes `not` for a name, and is stuck at what follows.
bool word_not(Mistake *mistake)
{
    uint32_t word = mistake->stuck - 1;
    if (!matches(mistake, word, "not") || !starts_operand(kind_at(mistake, mistake->stuck)))
        return false;
    explain(mistake, token_at(mistake, word)->range, "`not` is not an operator in Ite",
            "write `!`; it binds tightly, so `not a < b` is `!(a < b)`");
    repair(mistake, word, word + 1, "!");
    return true;
}

static bool is_in_condition(const Mistake *mistake)
{
    uint32_t start = mistake->start;
    if (matches(mistake, start, "for (")) {
        uint32_t semicolons = 0;
        for (uint32_t i = start; i < mistake->stuck; i++)
            semicolons += kind_at(mistake, i) == TOKEN_SEMICOLON;
        return semicolons == 1;
    }
    return matches(mistake, start, "if|else|while|do|return|assert") ||
           matches(mistake, mistake->opener - 1, "ite (");
}

static bool is_in_call(const Mistake *mistake)
{
    return matches(mistake, mistake->opener - 1, "NAME (") &&
           matches(mistake, mistake->stuck - 2, "(|, NAME");
}

bool equals_sign(Mistake *mistake)
{
    uint32_t stuck = mistake->stuck + matches(mistake, mistake->stuck, ": =");
    Range range = token_at(mistake, stuck)->range;
    if (!matches(mistake, stuck, "="))
        return false;
    if (matches(mistake, stuck - 1, ":|<|>|!|+|-|*|/")) {
        explain(mistake, range_of(mistake, stuck - 1, stuck + 1),
                "a space splits this operator in two",
                words(mistake, "write `%s=`", quote(mistake, stuck - 1, stuck)));
        guess(mistake, stuck - 1, stuck + 1, ":=");
    } else if (!mistake->expected[TOKEN_ASSIGN]) {
        return false;
    } else if (matches(mistake, stuck + 1, "<")) {
        explain(mistake, range_of(mistake, stuck, stuck + 2), "`=<` is the wrong way round",
                "write `<=`");
        repair(mistake, stuck, stuck + 2, "<=");
    } else if (is_in_condition(mistake)) {
        explain(mistake, range, "`=` does not compare in Ite",
                "write `==` to compare; `:=` assigns");
        repair(mistake, stuck, stuck + 1, "==");
    } else if (is_in_call(mistake)) {
        explain(mistake, range, "`=` cannot name an argument",
                "pass the value alone, in its position; or, to compare, write `==`");
        guess(mistake, stuck, stuck + 1, "==");
    } else {
        explain(mistake, range, "`=` does not assign in Ite",
                "write `:=` to assign; `==` compares");
        repair(mistake, stuck, stuck + 1, ":=");
    }
    return true;
}

// The `i` of `i++` or `++i`, with the objects that it is a field of.
static const char *incremented_place(const Mistake *mistake, bool is_postfix)
{
    uint32_t from = is_postfix ? mistake->stuck - 1 : mistake->stuck + 1, to = from + 1;
    if (!matches(mistake, from, "NAME|this"))
        return "x";
    while (matches(mistake, from - 2, "NAME|this ."))
        from -= 2;
    while (matches(mistake, to, ". NAME"))
        to += 2;
    return matches(mistake, to, "[") ? "x" : quote(mistake, from, to);
}

bool increment(Mistake *mistake)
{
    uint32_t stuck = mistake->stuck;
    if (!matches(mistake, stuck, "++|--"))
        return false;
    char sign = token_at(mistake, stuck)->text.bytes[0];
    bool is_postfix = mistake->expected[TOKEN_DOT];
    bool is_infix = is_postfix && starts_operand(kind_at(mistake, stuck + 1)) &&
                    !starts_line(mistake, stuck + 1);
    const char *hint =
        words(mistake, "write `%s %c= 1`", incremented_place(mistake, is_postfix), sign);
    if (is_infix)
        hint = sign == '-' ? "to subtract a negative number, put a space: `a - -b`"
                           : "one `+` adds numbers, and joins strings or lists";
    explain(mistake, token_at(mistake, stuck)->range,
            words(mistake, "Ite has no `%c%c` operator", sign, sign), hint);
    repair(mistake, stuck, stuck + 1, is_infix ? "+" : "");
    return true;
}

// After a value, only a comparison that follows another is refused.
bool chained_comparison(Mistake *mistake)
{
    uint32_t stuck = mistake->stuck;
    if (!mistake->expected[TOKEN_PLUS] || !matches(mistake, stuck, "==|!=|<|<=|>|>="))
        return false;
    explain_if_new(mistake, token_at(mistake, stuck)->range, "comparisons cannot be chained",
                   "join two comparisons with `&&`, as in `a < b && b < c`");
    repair(mistake, stuck, stuck + 1, "&&");
    return true;
}
