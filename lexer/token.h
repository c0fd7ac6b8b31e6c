// A token is a word of the language: a name, a literal, a keyword or a piece of punctuation. The
// kinds are listed once, here; the grammar uses the same names.
#pragma once

#include "base/source.h"

// X(ID, what a message calls it). A STRAY token, such as `=` or `++`, has no place in the grammar.
// It is passed on because only the tokens around it show what its author meant.
// clang-format off
#define VARYING_TOKENS(X)                                                                          \
    X(END, "the end of the file") X(STRAY, "a stray character") X(NAME, "a name")                  \
    X(INTEGER, "an integer") X(FLOAT, "a float") X(STRING, "a string")

// X(ID, spelling). The last two are keywords only where no name could stand: see scan_emit().
#define KEYWORD_TOKENS(X)                                                                          \
    X(BREAK, "break") X(CASE, "case") X(CLASS, "class") X(CONTINUE, "continue")                    \
    X(DEFAULT, "default") X(DO, "do") X(ELSE, "else") X(FALSE, "false") X(FOR, "for")              \
    X(FUNC, "func") X(GOTO, "goto") X(IF, "if") X(IN, "in") X(ITE, "ite") X(NEW, "new")            \
    X(NIL, "nil") X(RETURN, "return") X(SEQ, "seq") X(SUPER, "super") X(SWITCH, "switch")          \
    X(THIS, "this") X(TRUE, "true") X(VAR, "var") X(WHILE, "while") X(YIELD, "yield")              \
    X(INTERFACE, "interface") X(STATIC, "static")

#define OPERATOR_TOKENS(X)                                                                         \
    X(ASSIGN, ":=") X(PLUS_ASSIGN, "+=") X(MINUS_ASSIGN, "-=") X(STAR_ASSIGN, "*=")                \
    X(SLASH_ASSIGN, "/=") X(PERCENT_ASSIGN, "%=") X(OR, "||") X(AND, "&&") X(EQUAL, "==")          \
    X(NOT_EQUAL, "!=") X(LESS, "<") X(LESS_EQUAL, "<=") X(GREATER, ">") X(GREATER_EQUAL, ">=")     \
    X(BAR, "|") X(CARET, "^") X(AMPERSAND, "&") X(SHIFT_LEFT, "<<") X(SHIFT_RIGHT, ">>")           \
    X(PLUS, "+") X(MINUS, "-") X(STAR, "*") X(SLASH, "/") X(PERCENT, "%") X(NOT, "!")              \
    X(TILDE, "~")

#define PUNCTUATION_TOKENS(X)                                                                      \
    X(OPEN_PAREN, "(") X(CLOSE_PAREN, ")") X(OPEN_BRACKET, "[") X(CLOSE_BRACKET, "]")              \
    X(OPEN_BRACE, "{") X(CLOSE_BRACE, "}") X(COMMA, ",") X(SEMICOLON, ";") X(COLON, ":")           \
    X(DOT, ".")

// clang-format on

#define TOKENS(X) VARYING_TOKENS(X) KEYWORD_TOKENS(X) OPERATOR_TOKENS(X) PUNCTUATION_TOKENS(X)

typedef enum {
#define X(id, spelling) TOKEN_##id,
    TOKENS(X)
#undef X
        TOKEN_KIND_COUNT
} TokenKind;

typedef struct {
    TokenKind kind;
    Range range;
    Text text; // as written
} Token;

// The last token is TOKEN_END. They are needed only until the tree stands, so unlike a VECTOR they
// live outside the arena.
typedef struct {
    Token *items;
    uint32_t count, capacity;
} Tokens;

// The spelling of a keyword, operator or punctuation mark; else words such as "a name".
const char *token_spelling(TokenKind kind);
// The keywords in turn, for whatever must list them. NULL past the last.
const char *keyword_spelling(size_t index);
bool token_is_keyword(TokenKind kind);
bool token_is_operator(TokenKind kind);

// Replaces `removed` tokens at `index` by `added` others.
void tokens_splice(Tokens *tokens, uint32_t index, uint32_t removed, const Token *replacement,
                   uint32_t added);
void tokens_free(Tokens *tokens);
