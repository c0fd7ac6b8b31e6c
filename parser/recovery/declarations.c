// Declarations as C, Java, JavaScript and Python write them: with types, or with other keywords.
#include "base/suggest.h"
#include "parser/recovery/mistake.h"

#define TYPE_WORDS "int|long|short|float|double|char|bool|boolean|void|string|String|unsigned"

static bool is_in_parameters(const Mistake *mistake)
{
    return matches(mistake, mistake->opener - 1, "func (") ||
           matches(mistake, mistake->opener - 2, "func NAME (");
}

bool keyword_as_name(Mistake *mistake)
{
    uint32_t stuck = mistake->stuck;
    Token *token = &mistake->tokens->items[stuck];
    bool wants_name = mistake->expected[TOKEN_NAME] && !mistake->expected[TOKEN_FLOAT];
    if (!wants_name || matches(mistake, stuck - 2, ") in") || !token_is_keyword(token->kind) ||
        starts_line(mistake, stuck) ||
        (matches(mistake, stuck - 1, "for") && !matches(mistake, stuck + 1, "in")))
        return false;
    const char *word = token_spelling(token->kind);
    if (!mistake->used_as_name[token->kind])
        explain(mistake, token->range,
                words(mistake, "`%s` is a keyword, and cannot be a name", word),
                token->kind == TOKEN_THIS && is_in_parameters(mistake)
                    ? "remove it: a method has `this` without declaring it"
                    : words(mistake, "choose another name, such as `%s_`", word));
    mistake->used_as_name[token->kind] = true;
    guess(mistake, stuck, stuck + 1, "name");
    return true;
}

// `retrun x;` is stuck at its second token, and `whiel (x) {` at its brace.
bool misspelt_keyword(Mistake *mistake)
{
    uint32_t start = mistake->start;
    bool is_stuck_early = mistake->stuck <= start + 1 && !starts_line(mistake, start + 1) &&
                          matches(mistake, start + 1, ANY_VALUE);
    if (!matches(mistake, start, "NAME") ||
        matches(mistake, start, TYPE_WORDS "|static|interface") ||
        !(is_stuck_early || matches(mistake, mistake->stuck, "{")))
        return false;
    Suggestion suggestion = {.typed = quote(mistake, start, start + 1)};
    for (TokenKind kind = TOKEN_BREAK; token_is_keyword(kind); kind++) {
        if (starts_statement(kind) || kind == TOKEN_FUNC)
            suggestion_offer(&suggestion, token_spelling(kind));
    }
    if (!suggestion.best || !suggestion.typed[1])
        return false;
    explain(mistake, token_at(mistake, start)->range,
            words(mistake, "`%s` is not a keyword", suggestion.typed),
            words(mistake, "did you mean `%s`?", suggestion.best));
    guess(mistake, start, start + 1, suggestion.best);
    return true;
}

// Passes `<...>`, `[]` and, after a word that surely is a type, `*`.
static uint32_t skip_type_suffixes(const Mistake *mistake, uint32_t index)
{
    bool is_surely_type = matches(mistake, index - 1, TYPE_WORDS);
    if (matches(mistake, index, "< NAME")) {
        while (matches(mistake, index, "<|,|NAME"))
            index++;
        if (!matches(mistake, index, ">|>>"))
            return NO_INDEX;
        index++;
    }
    while (matches(mistake, index, "[ ]"))
        index += 2;
    while (is_surely_type && matches(mistake, index, "*|&"))
        index++;
    return index;
}

// The name that ends `static int *name`, or `from` if no type stands there.
static uint32_t skip_type(const Mistake *mistake, uint32_t from)
{
    uint32_t name = from;
    while (matches(mistake, name, "NAME")) {
        uint32_t next = skip_type_suffixes(mistake, name + 1);
        if (!matches(mistake, next, "NAME") || starts_line(mistake, next))
            break;
        name = next;
    }
    return name;
}

static void explain_typed_function(Mistake *mistake, uint32_t from, uint32_t name)
{
    const char *hint = words(mistake, "write `func %s(...) { ... }`, with only names as parameters",
                             quote(mistake, name, name + 1));
    if (matches(mistake, name, "main"))
        hint = "a program needs no `main`: write its statements directly at file level";
    explain(mistake, range_of(mistake, from, name),
            "a function is declared with `func`, and without types", hint);
    guess(mistake, from, name, "func");
}

static void explain_typed_variable(Mistake *mistake, uint32_t from, uint32_t name)
{
    bool has_value = matches(mistake, name + 1, "=|:=");
    bool has_size = matches(mistake, name + 1, "[");
    const char *value = has_size ? " := list(length, 0)" : has_value ? " := ..." : "";
    const char *message = matches(mistake, from, "let|const|auto|val|local")
                              ? "a variable is declared with `var`"
                              : "a variable is declared with `var`, and without a type";
    explain(mistake, range_of(mistake, from, name), message,
            words(mistake, "write `var %s%s;`", quote(mistake, name, name + 1), value));
    if (has_size || (has_value && is_in_class_body(mistake))) {
        drop_statement(mistake);
        return;
    }
    if (has_value)
        repair(mistake, name + 1, name + 2, ":=");
    repair(mistake, from, name, "var");
}

bool typed_declaration(Mistake *mistake)
{
    uint32_t from = mistake->start + (matches(mistake, mistake->start, "for (") ? 2 : 0);
    uint32_t name = skip_type(mistake, from);
    if (name == from || mistake->stuck > name + 1)
        return false;
    bool has_body = matches(mistake, find_closer(mistake, name + 1), ") {");
    if (matches(mistake, name + 1, "(") && (has_body || matches(mistake, name - 1, TYPE_WORDS)))
        explain_typed_function(mistake, from, name);
    else if (matches(mistake, name + 1, "=|:=|;|,|["))
        explain_typed_variable(mistake, from, name);
    else
        return false;
    return true;
}

static bool typed_result(Mistake *mistake)
{
    uint32_t stuck = mistake->stuck;
    uint32_t type = stuck + matches(mistake, stuck, "->|:");
    if (!matches(mistake, mistake->start, "func NAME") || !mistake->expected[TOKEN_OPEN_BRACE] ||
        !matches(mistake, type, "NAME {|:") || starts_line(mistake, type))
        return false;
    explain_if_new(mistake, range_of(mistake, stuck, type + 1),
                   "a function does not declare the type of its result", "remove this");
    guess(mistake, stuck, type + 1, "");
    return true;
}

bool decorated_parameters(Mistake *mistake)
{
    uint32_t stuck = mistake->stuck;
    uint32_t closer = is_in_parameters(mistake) ? find_closer(mistake, mistake->opener) : NO_INDEX;
    if (closer == NO_INDEX)
        return typed_result(mistake);
    Range range = token_at(mistake, stuck)->range;
    if (matches(mistake, stuck, "=|:="))
        explain_if_new(mistake, range, "a parameter cannot have a default value",
                       "remove it, and pass the value in every call");
    else if (matches(mistake, stuck, ":") || matches(mistake, stuck - 1, TYPE_WORDS))
        explain_if_new(mistake, range_of(mistake, stuck - 1, stuck + 1), "a parameter has no type",
                       "write only the names, as in `func add(a, b)`");
    else
        explain_if_new(mistake, range, "parameters are just names, with commas between them",
                       "write them as in `func add(a, b)`");
    guess(mistake, mistake->opener + 1, closer, "");
    return true;
}

bool foreign_class_head(Mistake *mistake)
{
    uint32_t head = mistake->start + 2;
    if (!matches(mistake, mistake->start, "class|interface NAME"))
        return false;
    // Python's colon passes for the one before the bases, and the next line for a base.
    if (matches(mistake, head, ":") && starts_line(mistake, head + 1) &&
        mistake->stuck <= head + 2) {
        mistake->stuck = head;
        return enclose_indented_block(mistake);
    }
    uint32_t body = find_in_line(mistake, head, "{|:");
    if (mistake->stuck != head || !matches(mistake, head, "(|extends|implements") ||
        body == NO_INDEX)
        return false;
    const char *base =
        matches(mistake, head + 1, "NAME") ? quote(mistake, head + 1, head + 2) : "Base";
    explain(mistake, range_of(mistake, head, body),
            words(mistake, "%s names its bases after a `:`",
                  matches(mistake, mistake->start, "class") ? "a class" : "an interface"),
            words(mistake, "write `%s %s : %s { ... }`", quote(mistake, head - 2, head - 1),
                  quote(mistake, head - 1, head), base));
    guess(mistake, head, body, "");
    return true;
}
