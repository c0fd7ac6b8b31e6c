// What a rule of recovery sees, and what it can do. Numbers are indexes of tokens.
#pragma once

#include "lexer/lexer.h"

typedef struct {
    Tokens *tokens;
    Diagnostics *diagnostics;
    bool is_certain;       // so far every repair gave just what the author meant
    uint32_t guessed_line; // of the last guess, which may be to blame for more on that line
    bool used_as_name[TOKEN_KIND_COUNT]; // keywords that have been reported for it

    uint32_t first;       // where this run of the parser began
    uint32_t stuck;       // the token that does not fit
    const bool *expected; // by TokenKind: what would have
    uint32_t start;       // of the innermost statement around `stuck`
    uint32_t opener;      // the innermost `(`, `[` or `{` that is open there, or NO_INDEX
    uint32_t owner;       // the start of the statement whose braces hold that one, or NO_INDEX
} Mistake;

// A rule gives false if the mistake is not its own. Otherwise it has reported and repaired it.
typedef bool Rule(Mistake *mistake);

// openings.c
Rule known_opening;
// phrases.c
Rule known_phrase;
// operators.c
Rule word_not, equals_sign, increment, chained_comparison;
// declarations.c
Rule keyword_as_name, misspelt_keyword, typed_declaration, decorated_parameters, foreign_class_head;
// blocks.c
Rule unclosed_brace, missing_braces, enclose_indented_block, orphaned_else;
// punctuation.c
Rule unclosed_bracket, unopened_bracket, missing_comma, missing_semicolon;
// fallback.c
Rule unexpected_token;
// Removes the statement, but keeps its block, which may hold further mistakes.
void drop_statement(Mistake *mistake);
// Guesses a replacement for one token; or, given DROP, drops the statement.
#define DROP NULL
void replace_or_drop(Mistake *mistake, uint32_t index, const char *replacement);

// context.c
// Sets `start`, `opener` and `owner`.
void find_context(Mistake *mistake);
// An index outside the file, such as NO_INDEX, gives the TOKEN_END.
const Token *token_at(const Mistake *mistake, uint32_t index);
TokenKind kind_at(const Mistake *mistake, uint32_t index);
// A pattern is words between spaces, one for each token. A word lists spellings between `|`, and
// NAME, INTEGER, FLOAT and STRING stand for any such token: "for ( var|let NAME in".
#define ANY_VALUE "NAME|INTEGER|FLOAT|STRING|this|true|false|nil"
bool matches(const Mistake *mistake, uint32_t index, const char *pattern);
uint32_t pattern_length(const char *pattern);
bool starts_line(const Mistake *mistake, uint32_t index);
// The first token from `index` on, in its line, at which the pattern matches; or NO_INDEX.
uint32_t find_in_line(const Mistake *mistake, uint32_t index, const char *pattern);
bool starts_statement(TokenKind kind);
bool starts_operand(TokenKind kind);
// 1 for an opening bracket of any shape, -1 for a closing one, else 0.
int nesting_change(TokenKind kind);
// The bracket that closes a `(` or `[` before its statement ends, or NO_INDEX.
uint32_t find_closer(const Mistake *mistake, uint32_t opener);
bool is_in_class_body(const Mistake *mistake);
bool is_in_interface_body(const Mistake *mistake);
bool is_in_brackets(const Mistake *mistake);

// repair.c
Range range_of(const Mistake *mistake, uint32_t from, uint32_t to);
// The source of the tokens from `from` up to `to`, or "..." where that is long.
const char *quote(const Mistake *mistake, uint32_t from, uint32_t to);
const char *words(const Mistake *mistake, const char *format, ...) PRINTF_LIKE(2);
void explain(Mistake *mistake, Range range, const char *message, const char *hint);
// For a mistake that is often just the echo of another: says nothing if its line has one already.
void explain_if_new(Mistake *mistake, Range range, const char *message, const char *hint);
// Both replace the tokens from `from` up to `to` by `replacement`, spellings between spaces. After
// a guess, names are not resolved: it may have lost a declaration.
void repair(Mistake *mistake, uint32_t from, uint32_t to, const char *replacement);
void guess(Mistake *mistake, uint32_t from, uint32_t to, const char *replacement);
