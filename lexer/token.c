#include "lexer/token.h"

#include <stdlib.h>
#include <string.h>

// The keywords stand between the varying tokens and the operators.
enum { FIRST_KEYWORD = TOKEN_STRING + 1, KEYWORD_COUNT = TOKEN_ASSIGN - FIRST_KEYWORD };

const char *token_spelling(TokenKind kind)
{
#define X(id, spelling) spelling,
    static const char *const spellings[] = {TOKENS(X)};
#undef X
    return spellings[kind];
}

const char *keyword_spelling(size_t index)
{
    return index < KEYWORD_COUNT ? token_spelling((TokenKind)(FIRST_KEYWORD + index)) : NULL;
}

bool token_is_keyword(TokenKind kind)
{
    return kind > TOKEN_STRING && kind < TOKEN_ASSIGN;
}

bool token_is_operator(TokenKind kind)
{
    return kind >= TOKEN_ASSIGN && kind <= TOKEN_TILDE;
}

void tokens_splice(Tokens *tokens, uint32_t index, uint32_t removed, const Token *replacement,
                   uint32_t added)
{
    uint32_t following = tokens->count - index - removed;
    tokens->count = index + added + following;
    if (tokens->count > tokens->capacity) {
        tokens->capacity = tokens->count + tokens->count / 2 + 64;
        tokens->items = memory_resize(tokens->items, tokens->capacity, sizeof(Token));
    }
    Token *gap = tokens->items + index;
    if (following > 0 && added != removed)
        memmove(gap + added, gap + removed, following * sizeof(Token));
    for (uint32_t i = 0; i < added; i++)
        gap[i] = replacement[i];
}

void tokens_free(Tokens *tokens)
{
    free(tokens->items);
    *tokens = (Tokens){0};
}
