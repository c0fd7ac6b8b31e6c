// For a mistake that no rule knows: say what the grammar allows at that point, and leave out the
// statement.
#include "parser/recovery/mistake.h"

// After a value any operator may follow, which is seldom what is missing.
static bool is_worth_listing(const Mistake *mistake, TokenKind kind)
{
    bool continues_value = token_is_operator(kind) || kind == TOKEN_OPEN_PAREN ||
                           kind == TOKEN_OPEN_BRACKET || kind == TOKEN_DOT;
    bool replaces_semicolon = kind == TOKEN_END || kind == TOKEN_CLOSE_BRACE ||
                              (kind == TOKEN_COLON && mistake->expected[TOKEN_DOT]);
    return mistake->expected[kind] && !(mistake->expected[TOKEN_PLUS] && continues_value) &&
           !(mistake->expected[TOKEN_SEMICOLON] && replaces_semicolon);
}

static const char *list_expected(const Mistake *mistake)
{
    const char *list = NULL, *last = mistake->expected[TOKEN_PLUS] ? "an operator" : NULL;
    for (TokenKind kind = 0; kind < TOKEN_KIND_COUNT; kind++) {
        if (!is_worth_listing(mistake, kind))
            continue;
        list = list ? words(mistake, "%s, %s", list, last) : last;
        last = kind < TOKEN_BREAK ? token_spelling(kind)
                                  : words(mistake, "`%s`", token_spelling(kind));
    }
    return list ? words(mistake, "%s or %s", list, last) : last;
}

static const char *describe_expected(const Mistake *mistake)
{
    if (mistake->expected[TOKEN_WHILE] && mistake->expected[TOKEN_FLOAT])
        return "a statement";
    return mistake->expected[TOKEN_FLOAT] ? "a value" : list_expected(mistake);
}

// The form of the statement that the parser was in.
static const char *general_hint(const Mistake *mistake)
{
    static const char *const forms[TOKEN_KIND_COUNT] = {
        [TOKEN_VAR] = "var name := value;",
        [TOKEN_FUNC] = "func name(a, b) { ... }",
        [TOKEN_CLASS] = "class Name : Base { ... }",
        [TOKEN_INTERFACE] = "interface Name : Base { func name(a, b); }",
        [TOKEN_STATIC] = "static var name := constant;` or `static func name(a, b) { ... }",
        [TOKEN_IF] = "if condition { ... } else { ... }",
        [TOKEN_ELSE] = "else if condition { ... }",
        [TOKEN_WHILE] = "while condition { ... }",
        [TOKEN_DO] = "do { ... } while condition;",
        [TOKEN_FOR] = "for (start; condition; next) { ... }` or `for item in items { ... }",
        [TOKEN_SWITCH] = "switch value { case 1: ... default: ... }",
        [TOKEN_CASE] = "case 1, 2: statements",
        [TOKEN_DEFAULT] = "default: statements",
        [TOKEN_GOTO] = "goto label;",
    };
    uint32_t stuck = mistake->stuck;
    const char *form = forms[kind_at(mistake, mistake->start)];
    if (is_in_class_body(mistake) && stuck == mistake->start)
        return "a class holds only fields, `var x, y;`, and methods, `func name() { ... }`";
    if (is_in_interface_body(mistake))
        return "an interface holds only methods without bodies: `func name(a, b);`";
    if (kind_at(mistake, stuck) == TOKEN_STRAY || stuck == mistake->start)
        return words(mistake, "remove the `%s`, or add what is missing before it",
                     quote(mistake, stuck, stuck + 1));
    if (mistake->expected[TOKEN_FLOAT] && stuck > mistake->start + 1)
        return words(mistake, "write a value there, or remove the `%s`",
                     quote(mistake, stuck - 1, stuck));
    if (form && (!is_in_brackets(mistake) || mistake->opener == mistake->start + 1))
        return words(mistake, "the form is `%s`", form);
    return "look for a missing or extra character just before this point";
}

bool unexpected_token(Mistake *mistake)
{
    uint32_t stuck = mistake->stuck;
    bool is_inside = stuck > mistake->start;
    const char *after =
        is_inside ? words(mistake, " after `%s`", quote(mistake, stuck - 1, stuck)) : "";
    const char *found = kind_at(mistake, stuck) == TOKEN_END
                            ? token_spelling(TOKEN_END)
                            : words(mistake, "`%s`", quote(mistake, stuck, stuck + 1));
    explain_if_new(
        mistake, token_at(mistake, stuck - (is_inside && starts_line(mistake, stuck)))->range,
        words(mistake, "expected %s%s, but found %s", describe_expected(mistake), after, found),
        general_hint(mistake));
    drop_statement(mistake);
    return true;
}

// What stands in for a head that is dropped, so that its body and its `else` still fit.
static const char *plain_head(const Mistake *mistake)
{
    if (is_in_class_body(mistake))
        return "func name ( )";
    if (is_in_interface_body(mistake))
        return NULL;
    switch (kind_at(mistake, mistake->start)) {
    case TOKEN_INTERFACE: return mistake->owner == NO_INDEX ? "interface name" : NULL;
    case TOKEN_ELSE: return "else if true";
    case TOKEN_SWITCH: return "switch true";
    case TOKEN_CLASS: return mistake->owner == NO_INDEX ? "class name" : NULL;
    default: return "if true";
    }
}

// A `{` after a value or a `)` opens the statement's body. Any other is part of the mistake.
static bool opens_body(const Mistake *mistake, uint32_t index)
{
    bool has_head = matches(mistake, mistake->start, "if|else|while|for|switch|func|class") ||
                    kind_at(mistake, mistake->start) == TOKEN_INTERFACE ||
                    matches(mistake, mistake->start, "static func");
    if (kind_at(mistake, index) == TOKEN_COLON)
        return has_head && starts_line(mistake, index + 1);
    return kind_at(mistake, index) == TOKEN_OPEN_BRACE && plain_head(mistake) &&
           (has_head ||
            (matches(mistake, mistake->start, "NAME") && matches(mistake, index - 1, "NAME|)")));
}

// Whether a line begins a new statement, although the last one did not end in `;`.
static bool begins_anew(const Mistake *mistake, uint32_t index, int brackets)
{
    if (index == mistake->start || !starts_line(mistake, index))
        return false;
    return starts_statement(kind_at(mistake, index)) || matches(mistake, index, "func NAME") ||
           (brackets <= 0 && !matches(mistake, index, "{") &&
            (matches(mistake, index - 1, ANY_VALUE "|)|]|}") || index == mistake->stuck));
}

// The first token that is not dropped: one that opens the body, or the one after the statement.
static uint32_t end_of_dropped(const Mistake *mistake, bool *has_body)
{
    bool is_for = matches(mistake, mistake->start, "for");
    bool is_label = matches(mistake, mistake->start, "case|default|public|private|protected");
    int braces = 0, brackets = 0;
    uint32_t i = mistake->start;
    for (; kind_at(mistake, i) != TOKEN_END; i++) {
        TokenKind kind = kind_at(mistake, i);
        if (i >= mistake->stuck && braces == 0) {
            if (kind == TOKEN_CLOSE_BRACE || begins_anew(mistake, i, brackets))
                break;
            if ((*has_body = opens_body(mistake, i)))
                break;
            bool ends_inside = (is_for || brackets > 0) && !starts_line(mistake, i + 1);
            if ((kind == TOKEN_SEMICOLON && !ends_inside) || (kind == TOKEN_COLON && is_label))
                return i + 1;
        }
        *(matches(mistake, i, "{|}") ? &braces : &brackets) += nesting_change(kind);
    }
    return i;
}

void drop_statement(Mistake *mistake)
{
    uint32_t start = mistake->start;
    bool has_body = false;
    uint32_t end = end_of_dropped(mistake, &has_body);
    const char *replacement = "";
    if (has_body && !(start == mistake->stuck && matches(mistake, start, "{|:")))
        replacement = plain_head(mistake) ? plain_head(mistake) : "if true";
    else if (matches(mistake, mistake->owner, "switch") && !matches(mistake, start, "else"))
        replacement = "default :";
    else if (start == end && kind_at(mistake, end) != TOKEN_END)
        end++;
    guess(mistake, start, end, replacement);
}

void replace_or_drop(Mistake *mistake, uint32_t index, const char *replacement)
{
    if (replacement == DROP)
        drop_statement(mistake);
    else
        guess(mistake, index, index + 1, replacement);
}
