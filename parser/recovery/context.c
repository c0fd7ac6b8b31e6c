// Questions about the tokens around a mistake. Those before it are the beginning of a correct
// program, so brackets and semicolons alone show which statement the parser was in.
#include <string.h>

#include "parser/recovery/mistake.h"

const Token *token_at(const Mistake *mistake, uint32_t index)
{
    const Tokens *tokens = mistake->tokens;
    return index < tokens->count ? &tokens->items[index] : &VECTOR_LAST(tokens);
}

TokenKind kind_at(const Mistake *mistake, uint32_t index)
{
    return token_at(mistake, index)->kind;
}

static bool is_spelt(const Token *token, Text spelling)
{
    static const char *const classes[TOKEN_KIND_COUNT] = {[TOKEN_NAME] = "NAME",
                                                          [TOKEN_INTEGER] = "INTEGER",
                                                          [TOKEN_FLOAT] = "FLOAT",
                                                          [TOKEN_STRING] = "STRING"};
    const char *class = classes[token->kind];
    return text_equals(token->text, spelling) || (class && text_equals(text_of(class), spelling));
}

bool matches(const Mistake *mistake, uint32_t index, const char *pattern)
{
    bool is_found = false;
    while (*pattern) {
        size_t length = strcspn(pattern, "| ");
        is_found |= is_spelt(token_at(mistake, index), (Text){pattern, length});
        pattern += length;
        if (*pattern != '|') {
            if (!is_found)
                return false;
            is_found = false;
            index++;
        }
        pattern += *pattern != '\0';
    }
    return true;
}

uint32_t pattern_length(const char *pattern)
{
    uint32_t length = *pattern != '\0';
    for (; *pattern; pattern++)
        length += *pattern == ' ';
    return length;
}

bool starts_line(const Mistake *mistake, uint32_t index)
{
    return index == 0 || kind_at(mistake, index) == TOKEN_END ||
           token_at(mistake, index - 1)->range.end.line <
               token_at(mistake, index)->range.start.line;
}

uint32_t find_in_line(const Mistake *mistake, uint32_t index, const char *pattern)
{
    do {
        if (matches(mistake, index, pattern))
            return index;
    } while (!starts_line(mistake, ++index));
    return NO_INDEX;
}

bool starts_operand(TokenKind kind)
{
    switch (kind) {
    case TOKEN_NAME:
    case TOKEN_INTEGER:
    case TOKEN_FLOAT:
    case TOKEN_STRING:
    case TOKEN_TRUE:
    case TOKEN_FALSE:
    case TOKEN_NIL:
    case TOKEN_THIS:
    case TOKEN_SUPER:
    case TOKEN_NEW:
    case TOKEN_ITE:
    case TOKEN_SEQ:
    case TOKEN_OPEN_PAREN:
    case TOKEN_OPEN_BRACKET: return true;
    default: return false;
    }
}

// For the keywords that cannot be part of an expression.
bool starts_statement(TokenKind kind)
{
    return token_is_keyword(kind) && !starts_operand(kind) && kind != TOKEN_IN &&
           kind != TOKEN_FUNC;
}

int nesting_change(TokenKind kind)
{
    if (kind == TOKEN_OPEN_PAREN || kind == TOKEN_OPEN_BRACKET || kind == TOKEN_OPEN_BRACE)
        return 1;
    return -(kind == TOKEN_CLOSE_PAREN || kind == TOKEN_CLOSE_BRACKET || kind == TOKEN_CLOSE_BRACE);
}

// Each closing bracket follows its opening one in TokenKind.
uint32_t find_closer(const Mistake *mistake, uint32_t opener)
{
    int depth = 0;
    bool is_for = kind_at(mistake, opener - 1) == TOKEN_FOR;
    for (uint32_t i = opener; kind_at(mistake, i) != TOKEN_END; i++) {
        TokenKind kind = kind_at(mistake, i);
        depth += nesting_change(kind);
        if (depth == 0)
            return kind == kind_at(mistake, opener) + 1 ? i : NO_INDEX;
        if (depth == 1 && kind == TOKEN_SEMICOLON && !is_for && starts_line(mistake, i + 1))
            break;
    }
    return NO_INDEX;
}

bool is_in_brackets(const Mistake *mistake)
{
    return matches(mistake, mistake->opener, "(|[");
}

bool is_in_class_body(const Mistake *mistake)
{
    return kind_at(mistake, mistake->owner) == TOKEN_CLASS;
}

bool is_in_interface_body(const Mistake *mistake)
{
    return kind_at(mistake, mistake->owner) == TOKEN_INTERFACE;
}

// One for the file, and one for each bracket that is open.
typedef struct {
    uint32_t opener, start, owner;
    bool outlasts_block; // the statement goes on after the coming block: `do` and `func (`
} Level;

typedef VECTOR(Level) Levels;

static bool ends_statement(const Mistake *mistake, Level *level, uint32_t index)
{
    TokenKind kind = kind_at(mistake, index);
    if (kind == TOKEN_DO || (kind == TOKEN_FUNC && kind_at(mistake, index + 1) != TOKEN_NAME))
        level->outlasts_block = true;
    if (level->opener != NO_INDEX && kind_at(mistake, level->opener) != TOKEN_OPEN_BRACE)
        return false;
    if (kind == TOKEN_CLOSE_BRACE) {
        bool goes_on = level->outlasts_block;
        level->outlasts_block = false;
        return !goes_on;
    }
    return kind == TOKEN_SEMICOLON ||
           (kind == TOKEN_COLON && kind_at(mistake, level->start) != TOKEN_CLASS &&
            kind_at(mistake, level->start) != TOKEN_INTERFACE);
}

void find_context(Mistake *mistake)
{
    Arena scratch = {0};
    Levels outer = {0};
    Level level = {.opener = NO_INDEX, .start = mistake->first, .owner = NO_INDEX};
    for (uint32_t i = mistake->first; i < mistake->stuck; i++) {
        int change = nesting_change(kind_at(mistake, i));
        if (change > 0) {
            VECTOR_PUSH(&scratch, &outer, level);
            level = kind_at(mistake, i) == TOKEN_OPEN_BRACE
                        ? (Level){.opener = i, .start = i + 1, .owner = level.start}
                        : (Level){.opener = i, .start = level.start, .owner = level.owner};
        } else if (change < 0 && outer.count > 0) {
            level = VECTOR_POP(&outer);
        }
        if (ends_statement(mistake, &level, i))
            level.start = i + 1;
    }
    mistake->start = level.start;
    mistake->opener = level.opener;
    mistake->owner = level.owner;
    arena_free(&scratch);
}
