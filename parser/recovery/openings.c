// Habits from other languages that the first tokens of a statement give away. To teach the compiler
// another, add a row here and a program to tests/data/messages/.
#include "parser/recovery/mistake.h"

typedef struct {
    const char *pattern; // of the first tokens of a statement
    const char *replacement;
    const char *message, *hint;
} Opening;

#define EXCEPTIONS_HINT "test with `if` beforehand, or stop with `assert(condition, message)`"
#define FOR_IN_HINT "write `for item in items { ... }`"
#define FOR_HINT "write it as in `for (var i := 0; i < n; i += 1) { ... }`"

#define NO_MODIFIERS "Ite has no modifiers such as `public` or `final`"

static const Opening openings[] = {
    {"elif|elsif|elseif", "else if", "Ite spells this `else if`",
     "write `else if condition { ... }`"},
    {"def|function|fn|fun|proc NAME (", "func", "a function is declared with `func`",
     "write `func name(a, b) { ... }`, with braces around its body"},
    {"import|using|package|include|require NAME|STRING", DROP,
     "Ite has no imports: a program is one file",
     "remove this line: the built-ins are always there"},
    {"from NAME import", DROP, "Ite has no imports: a program is one file",
     "remove this line: the built-ins are always there"},
    {"try {|:", "if true", "Ite has no exceptions", EXCEPTIONS_HINT},
    {"throw|raise NAME|STRING|new", DROP, "Ite has no exceptions", EXCEPTIONS_HINT},
    {"global|nonlocal NAME", DROP, "a function needs no declaration to use an outer variable",
     "remove this line, and just assign with `:=`"},
    {"struct NAME {", "class", "Ite has classes, but no structs",
     "write `class Name { var a, b; }`"},
    {"public|private|protected|final|abstract class|interface|func|var", "", NO_MODIFIERS,
     "remove this word"},
    {"public|private|protected|final static func|var", "", NO_MODIFIERS, "remove this word"},
    {"static class", "", "only a member of a class can be `static`", "remove this word"},
    {"public|private|protected :", DROP, NO_MODIFIERS,
     "remove it: every field and method is public"},
    {"print|write " ANY_VALUE, DROP, "a call needs parentheses around its arguments",
     "write it as in `print(value);`"},
    {"func (", "func name", "a function that is a statement needs a name",
     "write `func name(a, b) { ... }`"},
    {"foreach", DROP, "Ite spells this loop `for`", FOR_IN_HINT},
    {"for ( NAME NAME :|in|of", DROP, "the variable of `for ... in` takes no type", FOR_IN_HINT},
    {"for ( var NAME :|in|of", DROP, "`for ... in` declares its variable without `var`",
     FOR_IN_HINT},
    {"for var NAME in", DROP, "`for ... in` declares its variable without `var`", FOR_IN_HINT},
    {"for ( NAME :|of", DROP, "this loop needs `in`", FOR_IN_HINT},
    {"for NAME , NAME", DROP, "`for ... in` has just one variable",
     "loop over the indexes, `for i in range(len(items))`, or over `keys(table)`"},
    {"for NAME :=|=", DROP, "the three parts of this `for` need parentheses", FOR_HINT},
    {"for var|;", DROP, "the three parts of this `for` need parentheses", FOR_HINT},
    {"for {", DROP, "`for` needs a head", "for an endless loop, write `while true { ... }`"},
    {"NAME , NAME :=|=", DROP, "an assignment has just one place",
     "assign one at a time; to swap, write `var t := a; a := b; b := t;`"},
};

// The `try` before it has been reported.
static bool exception_handler(Mistake *mistake)
{
    if (kind_at(mistake, mistake->start - 1) != TOKEN_CLOSE_BRACE ||
        !matches(mistake, mistake->start, "catch|except|finally") ||
        mistake->diagnostics->error_count == 0)
        return false;
    uint32_t body = find_in_line(mistake, mistake->start, "{|:");
    if (body != NO_INDEX)
        guess(mistake, mistake->start, body, "if true");
    return body != NO_INDEX;
}

bool known_opening(Mistake *mistake)
{
    uint32_t start = mistake->start;
    for (const Opening *row = openings; row < openings + COUNT_OF(openings); row++) {
        if (!matches(mistake, start, row->pattern))
            continue;
        uint32_t shown = kind_at(mistake, start) == TOKEN_FOR ? mistake->stuck : start;
        explain(mistake, token_at(mistake, shown)->range, row->message, row->hint);
        replace_or_drop(mistake, start, row->replacement);
        return true;
    }
    return exception_handler(mistake);
}
