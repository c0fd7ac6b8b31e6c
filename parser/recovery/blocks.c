// Braces that are missing. The grammar notices only much later, or cannot tell where the block was
// to end; but the indentation shows what the author had in mind.
#include "parser/recovery/mistake.h"

static uint32_t column_at(const Mistake *mistake, uint32_t index)
{
    return token_at(mistake, index)->range.start.column;
}

// How many more `{` than `}` the rest of the file has.
static int64_t brace_surplus(const Mistake *mistake)
{
    int64_t surplus = 0;
    for (uint32_t i = mistake->first; i < mistake->tokens->count; i++) {
        TokenKind kind = kind_at(mistake, i);
        surplus += (kind == TOKEN_OPEN_BRACE) - (kind == TOKEN_CLOSE_BRACE);
    }
    return surplus;
}

typedef struct {
    uint32_t brace, indentation; // of the brace's line
    bool is_indented;            // a line of its body stands further right
} OpenBlock;

// Labels and the arms of a switch often stand further left than their block.
static bool seems_outside(const Mistake *mistake, const OpenBlock *block, uint32_t index)
{
    uint32_t column = column_at(mistake, index);
    if (matches(mistake, index, "case|default") || matches(mistake, index, "NAME :"))
        return false;
    if (kind_at(mistake, index) == TOKEN_CLOSE_BRACE)
        return block->is_indented && column < block->indentation;
    return block->is_indented && column <= block->indentation;
}

// Finds the first line, up to the stuck token, that stands left of a block which is still open.
static bool find_outdented_line(const Mistake *mistake, uint32_t *brace, uint32_t *line_start)
{
    Arena scratch = {0};
    VECTOR(OpenBlock) open = {0};
    uint32_t indentation = 1, i = mistake->first;
    for (; i <= mistake->stuck; i++) {
        indentation = starts_line(mistake, i) ? column_at(mistake, i) : indentation;
        if (starts_line(mistake, i) && open.count > 0) {
            OpenBlock *block = &VECTOR_LAST(&open);
            if (seems_outside(mistake, block, i)) {
                *brace = block->brace;
                *line_start = i;
                break;
            }
            block->is_indented |= indentation > block->indentation;
        }
        if (kind_at(mistake, i) == TOKEN_OPEN_BRACE)
            VECTOR_PUSH(&scratch, &open, (OpenBlock){i, indentation, false});
        else if (kind_at(mistake, i) == TOKEN_CLOSE_BRACE && open.count > 0)
            open.count--;
    }
    arena_free(&scratch);
    return i <= mistake->stuck;
}

bool unclosed_brace(Mistake *mistake)
{
    if (!mistake->expected[TOKEN_CLOSE_BRACE] || brace_surplus(mistake) <= 0)
        return false;
    uint32_t brace = mistake->opener, end = mistake->stuck;
    bool is_outside =
        kind_at(mistake, end) == TOKEN_END || matches(mistake, end, "else|class|case|default|)");
    bool is_outdented =
        (is_outside || is_in_class_body(mistake)) && find_outdented_line(mistake, &brace, &end);
    if (!is_outside && !is_outdented)
        return false;
    uint32_t last_line = token_at(mistake, end - 1)->range.end.line;
    const char *hint = starts_line(mistake, end)
                           ? words(mistake, "add a `}`, probably after line %u", last_line)
                           : words(mistake, "add a `}` before the `%s` on line %u",
                                   quote(mistake, end, end + 1), last_line);
    explain(mistake, token_at(mistake, brace)->range, "this `{` is never closed", hint);
    guess(mistake, end, end, "}");
    return true;
}

static uint32_t head_indentation(const Mistake *mistake)
{
    uint32_t first = mistake->start;
    while (!starts_line(mistake, first))
        first--;
    return column_at(mistake, first);
}

// A body without braces is its first line, and the lines after it that stand right of its head.
static uint32_t end_of_bare_body(const Mistake *mistake, uint32_t body)
{
    uint32_t indentation = head_indentation(mistake), i = body;
    for (int depth = 0; kind_at(mistake, i) != TOKEN_END; i++) {
        bool is_outside = starts_line(mistake, i) ? column_at(mistake, i) <= indentation
                                                  : matches(mistake, i - 1, "; else");
        if (i > body && depth == 0 && is_outside)
            break;
        depth += nesting_change(kind_at(mistake, i));
        if (depth < 0)
            break;
    }
    return i;
}

// "`if`", "`while`", "a function", ...
static const char *head_name(const Mistake *mistake)
{
    uint32_t start = mistake->start + matches(mistake, mistake->start, "else if");
    if (matches(mistake, start, "if|else|while|for|do|switch"))
        return words(mistake, "`%s`", token_spelling(kind_at(mistake, start)));
    if (kind_at(mistake, start) == TOKEN_INTERFACE)
        return "an interface";
    return kind_at(mistake, start) == TOKEN_CLASS ? "a class" : "a function";
}

// The stuck token is a `:`, `then` or `do` that stands for the `{`.
bool enclose_indented_block(Mistake *mistake)
{
    uint32_t stuck = mistake->stuck;
    bool has_braces = kind_at(mistake, stuck + 1) == TOKEN_OPEN_BRACE;
    explain_if_new(mistake, token_at(mistake, stuck)->range,
                   words(mistake, "the body of %s goes in braces, without `%s`", head_name(mistake),
                         quote(mistake, stuck, stuck + 1)),
                   has_braces
                       ? "remove it"
                       : "write `{` here and `}` after the body: indentation means nothing in Ite");
    if (!has_braces) {
        uint32_t end = end_of_bare_body(mistake, stuck + 1);
        guess(mistake, end, end + matches(mistake, end, "end"), "}");
    }
    guess(mistake, stuck, stuck + 1, has_braces ? "" : "{");
    return true;
}

static void explain_semicolon_for_body(Mistake *mistake)
{
    uint32_t stuck = mistake->stuck;
    bool has_body = kind_at(mistake, stuck + 1) == TOKEN_OPEN_BRACE;
    const char *hint = has_body ? "remove the `;`" : "put the body between `{` and `}`";
    if (!has_body && kind_at(mistake, mistake->start) == TOKEN_FUNC)
        hint = "give it one, or remove this line: a function can be called before it is declared";
    explain_if_new(
        mistake, token_at(mistake, stuck)->range,
        words(mistake, "this `;` stands where the body of %s should", head_name(mistake)), hint);
    guess(mistake, stuck, stuck + 1, has_body ? "" : "{ }");
}

static void enclose_bare_body(Mistake *mistake)
{
    uint32_t stuck = mistake->stuck, end = end_of_bare_body(mistake, stuck);
    if (kind_at(mistake, end) == TOKEN_CLOSE_BRACE && brace_surplus(mistake) < 0) {
        Range head = token_at(mistake, stuck - 1)->range;
        explain_if_new(mistake, range_at(head.file, head.end),
                       words(mistake, "the body of %s lacks its `{`", head_name(mistake)),
                       "add `{` here");
    } else {
        explain_if_new(
            mistake, token_at(mistake, end > stuck ? stuck : stuck - 1)->range,
            words(mistake, "the body of %s needs braces, even around one statement",
                  head_name(mistake)),
            words(mistake, "write `{ %s }`", end > stuck ? quote(mistake, stuck, end) : "..."));
        guess(mistake, end, end, "}");
    }
    guess(mistake, stuck, stuck, "{");
}

// At the start of a statement a `{` is expected too, but there so is a `;`.
bool missing_braces(Mistake *mistake)
{
    uint32_t stuck = mistake->stuck;
    if (!mistake->expected[TOKEN_OPEN_BRACE] || mistake->expected[TOKEN_SEMICOLON])
        return false;
    bool precedes_block = !starts_line(mistake, stuck) &&
                          !starts_statement(kind_at(mistake, stuck)) &&
                          find_in_line(mistake, stuck, "{") < find_in_line(mistake, stuck, ";");
    if (matches(mistake, stuck, ":|then|do|begin")) {
        enclose_indented_block(mistake);
    } else if (matches(mistake, stuck, ";")) {
        explain_semicolon_for_body(mistake);
    } else if (precedes_block && matches(mistake, stuck - 1, "else")) {
        explain(mistake, token_at(mistake, stuck)->range, "`else` takes no condition",
                "write `else if` to test another one");
        guess(mistake, stuck, stuck, "if");
    } else if (precedes_block || kind_at(mistake, stuck) == TOKEN_STRAY) {
        return false;
    } else {
        enclose_bare_body(mistake);
    }
    return true;
}

bool orphaned_else(Mistake *mistake)
{
    uint32_t stuck = mistake->stuck;
    if (kind_at(mistake, stuck) != TOKEN_ELSE || stuck != mistake->start ||
        is_in_class_body(mistake))
        return false;
    if (matches(mistake, stuck - 2, "} ;"))
        explain(mistake, token_at(mistake, stuck - 1)->range,
                "this `;` ends the `if` before its `else`", "remove the `;`");
    else
        explain_if_new(
            mistake, token_at(mistake, stuck)->range, "this `else` follows no `if`",
            "`else` must come directly after the `}` of an `if`: check the braces above");
    guess(mistake, stuck, stuck + 1, matches(mistake, stuck, "else if") ? "" : "if true");
    return true;
}
