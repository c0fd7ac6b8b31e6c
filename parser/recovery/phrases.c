// Habits from other languages that the tokens on both sides of the stuck one give away.
#include "parser/recovery/mistake.h"

typedef bool Condition(const Mistake *mistake);

static bool wants_value(const Mistake *mistake)
{
    return mistake->expected[TOKEN_FLOAT] && !mistake->expected[TOKEN_IF] &&
           !starts_line(mistake, mistake->stuck);
}

static bool follows_value(const Mistake *mistake)
{
    return mistake->expected[TOKEN_DOT] && !starts_line(mistake, mistake->stuck);
}

static bool wants_case(const Mistake *mistake)
{
    return mistake->expected[TOKEN_CASE] && !mistake->expected[TOKEN_IF] &&
           !mistake->expected[TOKEN_SEMICOLON];
}

static bool is_in_case(const Mistake *mistake)
{
    return kind_at(mistake, mistake->start) == TOKEN_CASE && mistake->stuck > mistake->start &&
           find_in_line(mistake, mistake->stuck, ":") != NO_INDEX;
}

static bool is_between_members(const Mistake *mistake)
{
    return is_in_class_body(mistake) && mistake->stuck == mistake->start;
}

static bool is_among_fields(const Mistake *mistake)
{
    return is_in_class_body(mistake) && kind_at(mistake, mistake->start) == TOKEN_VAR;
}

static bool is_at_statement(const Mistake *mistake)
{
    return mistake->stuck == mistake->start && !is_in_class_body(mistake);
}

static bool is_in_square_brackets(const Mistake *mistake)
{
    return kind_at(mistake, mistake->opener) == TOKEN_OPEN_BRACKET && follows_value(mistake);
}

static bool is_in_for_head(const Mistake *mistake)
{
    return matches(mistake, mistake->opener - 1, "for (");
}

static bool is_in_ite(const Mistake *mistake)
{
    return matches(mistake, mistake->opener - 1, "ite (");
}

static bool is_in_return(const Mistake *mistake)
{
    return matches(mistake, mistake->start, "return|yield") && follows_value(mistake);
}

static bool is_in_parentheses(const Mistake *mistake)
{
    return mistake->expected[TOKEN_CLOSE_PAREN] && follows_value(mistake);
}

static bool is_conditional_value(const Mistake *mistake)
{
    return follows_value(mistake) && find_in_line(mistake, mistake->stuck, "else") <
                                         find_in_line(mistake, mistake->stuck, "{");
}

typedef struct {
    const char *before, *from; // patterns for the tokens before the stuck one, and from it on
    Condition *condition;      // or NULL
    const char *replacement;
    const char *message, *hint;
} Phrase;

#define ITE_HINT "write `ite(condition, a, b)`"
#define LAMBDA_HINT "write `func(x) { return x + 1; }`"
#define STATIC_HINT "write `static var name := constant;` or `static func name(a, b) { ... }`"
#define SUPER_HINT "write `super.method(...)`, or `super.init(...)`; a field is `this.name`"

// An operator's hint is certain, so these leave names worth resolving.
static const Phrase operators[] = {
    {"", "and", follows_value, "&&", "`and` is not an operator in Ite", "write `&&`"},
    {"", "or", follows_value, "||", "`or` is not an operator in Ite", "write `||`"},
    {"", "mod", follows_value, "%", "`mod` is not an operator in Ite", "write `%`"},
    {"", "is", follows_value, "==", "`is` is not an operator in Ite",
     "write `==`, or `!=` for `is not`"},
    {"", "===", follows_value, "==", "`===` is not an operator in Ite", "write `==`"},
    {"", "!==|<>", follows_value, "!=", "\"not equal\" is spelt `!=`", "write `!=`"},
    {"NAME|this", "-> NAME", follows_value, ".", "`->` is not an operator in Ite",
     "write `.` to reach a field or method"},
    {"", "&=|^=|<<=|>>=", follows_value, ":=", "the bit operators have no assigning form",
     "write it out, as in `x := x & mask`"},
};

static const Phrase phrases[] = {
    {"*", "/", NULL, DROP, "this `*/` closes no comment",
     "comments do not nest: the first `*/` ends one, however many `/*` it holds"},
    {"", "?", follows_value, DROP, "Ite has no `? :` operator", ITE_HINT},
    {"", "if", is_conditional_value, DROP, "Ite has no `a if condition else b`", ITE_HINT},
    {":=|return|(|,", "if", wants_value, DROP, "`if` is a statement, and has no value", ITE_HINT},
    {"", ")|,", is_in_ite, DROP, "`ite` takes a condition and exactly two values", ITE_HINT},
    {"seq (", ")", NULL, DROP, "`seq` needs at least one expression",
     "write `seq(first, ..., last)`"},
    {"", "not in", follows_value, DROP, "`in` belongs only to `for` loops",
     "to look for a key, write `!has(table, key)`; search a list with a loop"},
    {"", "in", follows_value, DROP, "`in` belongs only to `for` loops",
     "to look for a key, write `has(table, key)`; search a list with a loop"},
    {"", "instanceof", follows_value, DROP, "Ite has no `instanceof`",
     "write `type(x) == \"Name\"`"},
    {"lambda", "NAME|:", NULL, DROP, "a function without a name starts with `func`", LAMBDA_HINT},
    {"", "=>|->", NULL, DROP, "Ite has no arrow",
     "a function is `func(x) { return x + 1; }`, and \"at least\" is `>=`"},
    {"(|:= function ( NAME )", "{", NULL, DROP, "a function without a name starts with `func`",
     LAMBDA_HINT},
    {"", "..|...|..=", NULL, DROP, "Ite has no `..`",
     "for the integers from a up to b, write `range(a, b)`"},
    {"INTEGER .", "", NULL, DROP, "a float needs a digit after its point", "write it as in `1.0`"},
    {"f", "STRING", NULL, DROP, "Ite has no f-strings",
     "join the parts, as in `\"n = \" + str(n)`, or write `print(\"n =\", n)`"},
    {"( int|float|double|long|char )", ANY_VALUE, NULL, DROP, "Ite has no casts",
     "convert with `int(x)`, `float(x)` or `str(x)`"},
    {":=|return|(|,|[", "{", wants_value, DROP, "braces make a block, not a list or a map",
     "write a list as `[1, 2]`; make a map with `map()`, and fill it with `table[key] := value`"},
    {"", ":", is_in_square_brackets, DROP, "Ite has no `[from:to]`",
     "write `slice(items, from, to)`"},
    {"NAME [", ":", NULL, DROP, "Ite has no `[from:to]`", "write `slice(items, from, to)`"},
    {"", "for", is_in_square_brackets, DROP, "Ite has no list comprehensions",
     "start with `[]`, and `push` to it in a `for` loop"},
    {"", ",", is_in_square_brackets, DROP, "an index is a single value", "write `grid[i][j]`"},
    {"new NAME", "[", NULL, DROP, "`new` makes only instances of classes",
     "for a list of n zeros, write `list(n, 0)`"},
    {"var NAME", "[", NULL, DROP, "a variable is declared without a size",
     "for a list of n zeros, write `var items := list(n, 0);`"},
    {"new NAME", "", NULL, DROP, "`new` needs parentheses right after the class's name",
     "write `new Name()`, with the arguments of `init` inside"},
    {"super", "", NULL, DROP, "`super` can only call a method", SUPER_HINT},
    {"super . NAME", "", NULL, DROP, "`super` can only call a method", SUPER_HINT},
    {"var|, NAME", ":=|=", is_among_fields, DROP,
     "a field has no initial value: it starts as `nil`",
     "set it in the method `init`: `func init() { this.name := value; }`"},
    {"var NAME", ": NAME", NULL, DROP, "a variable is declared without a type",
     "write `var name := value;`"},
    {"", "NAME (", is_between_members, DROP, "a method starts with `func`",
     "write `func name(...) { ... }`; the one that `new` calls is `func init(...)`"},
    {"", "static NAME", is_between_members, DROP, "`static` must be followed by `var` or `func`",
     STATIC_HINT},
    {"var|func static", "NAME", is_in_class_body, DROP, "`static` comes before `var` or `func`",
     STATIC_HINT},
    {"", ";", is_between_members, "", "no `;` follows a method", "remove it"},
    {"", "class", is_at_statement, DROP, "a class cannot stand inside a block or function",
     "move it to file level"},
    {"", "interface NAME", is_at_statement, DROP,
     "an interface cannot stand inside a block or function", "move it to file level"},
    {"", "static var|func", is_at_statement, "", "only a member of a class can be `static`",
     "remove this word, or move the declaration into a class"},
    {")", "{", is_in_interface_body, DROP, "a method of an interface has no body",
     "write `func name(...);` here, and the body in each class"},
    {") in", "", NULL, DROP, "`in` needs the name of a variable that holds a pool",
     "put the pool into a variable first, as in `var p := this.pool;`"},
    {"", "case|default", is_at_statement, DROP, "this arm is not directly inside a `switch`",
     "write `switch value { case 1: ... default: ... }`"},
    {"", "", wants_case, DROP, "the body of a `switch` must begin with `case` or `default`",
     "put this statement into an arm, or before the `switch`"},
    {"", "NAME|FLOAT|(|+|-|*|<|>|<=|>=", is_in_case, DROP,
     "a `case` takes only literals: integers, strings, `true`, `false` or `nil`",
     "list them, as in `case 1, 2:`; for any other test, use `if` and `else if`"},
    {"break|continue", "NAME ;", NULL, "", "`break` and `continue` take no label",
     "to leave an outer loop, `goto` a label after it"},
    {"yield", ";|}", NULL, DROP, "`yield` needs a value", "write `yield nil;` if any will do"},
    {":=|(|,", "yield", wants_value, DROP, "`yield` is a statement, and has no value",
     "write `yield value;` by itself"},
    {"", ",", is_in_for_head, DROP, "the parts of `for` are separated by `;`",
     "write `for (start; condition; next)`; to do two things in one part, write `seq(a, b)`"},
    {"", ",", is_in_return, DROP, "a function gives just one value at a time",
     "put them in a list: `[a, b]`"},
    {"", ",", is_in_parentheses, DROP, "Ite has no tuples, and no comma operator",
     "write a list, `[a, b]`; or, to evaluate one after the other, `seq(a, b)`"},
    {"}", "until", NULL, "while", "a `do` loop ends with `while`",
     "write `while` and the opposite condition"},
};

static const Phrase *find_phrase(Mistake *mistake, const Phrase *rows, size_t count)
{
    uint32_t stuck = mistake->stuck;
    for (const Phrase *row = rows; row < rows + count; row++) {
        uint32_t from = stuck - pattern_length(row->before);
        if (from > stuck || !matches(mistake, from, row->before) ||
            !matches(mistake, stuck, row->from) || (row->condition && !row->condition(mistake)))
            continue;
        // Where any token would be wrong, the fault lies with those before it.
        Range range = *row->from || !*row->before ? token_at(mistake, stuck)->range
                                                  : range_of(mistake, from, stuck);
        if (*row->from)
            explain(mistake, range, row->message, row->hint);
        else
            explain_if_new(mistake, range, row->message, row->hint);
        return row;
    }
    return NULL;
}

bool known_phrase(Mistake *mistake)
{
    uint32_t stuck = mistake->stuck;
    const Phrase *row = find_phrase(mistake, operators, COUNT_OF(operators));
    if (row) {
        repair(mistake, stuck, stuck + 1 + matches(mistake, stuck, "is not"), row->replacement);
        return true;
    }
    row = find_phrase(mistake, phrases, COUNT_OF(phrases));
    if (row)
        replace_or_drop(mistake, stuck, row->replacement);
    return row != NULL;
}
