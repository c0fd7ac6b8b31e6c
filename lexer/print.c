#include "lexer/print.h"

#include "lang/constant_json.h"
#include "lexer/lexer.h"

enum { TOKENS_JSON_VERSION = 1 };

static const char *token_class(TokenKind kind)
{
    switch (kind) {
    case TOKEN_END: return "end";
    case TOKEN_NAME: return "name";
    case TOKEN_INTEGER: return "integer";
    case TOKEN_FLOAT: return "float";
    case TOKEN_STRING: return "string";
    default: break;
    }
    if (token_is_keyword(kind))
        return "keyword";
    return token_is_operator(kind) ? "operator" : "punctuation";
}

void tokens_write_text(FILE *out, const Tokens *tokens)
{
    Buffer text = {0};
    for (uint32_t i = 0; i < tokens->count; i++) {
        const Token *token = &tokens->items[i];
        buffer_clear(&text);
        buffer_add_visible(&text, token->text);
        fprintf(out, "%4u:%-3u %-*s%s\n", token->range.start.line, token->range.start.column,
                token->kind == TOKEN_END ? 0 : 13, token_class(token->kind), buffer_string(&text));
    }
    buffer_free(&text);
}

void tokens_write_json(FILE *out, const Tokens *tokens)
{
    Arena scratch = {0};
    JsonWriter json = {.out = out, .broken_depth = 2};
    json_begin_object(&json, NULL);
    json_put_string(&json, "format", "ite-tokens");
    json_put_int(&json, "version", TOKENS_JSON_VERSION);
    json_begin_array(&json, "tokens");
    for (uint32_t i = 0; i < tokens->count; i++) {
        const Token *token = &tokens->items[i];
        json_begin_object(&json, NULL);
        json_put_string(&json, "kind", token_class(token->kind));
        json_put_text(&json, "text", token->text);
        json_put_range(&json, "range", token->range);
        if (token->kind >= TOKEN_INTEGER && token->kind <= TOKEN_STRING)
            constant_write_json(&json, "value", token_constant(&scratch, token));
        json_end_object(&json);
    }
    json_end_array(&json);
    json_end_object(&json);
    arena_free(&scratch);
}
