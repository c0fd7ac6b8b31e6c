// One run of the bison parser over a file's tokens. It builds the tree, or stops at the first token
// that cannot continue a program and says what could have stood there. It reports nothing itself.
#pragma once

#include "ast/ast.h"
#include "lexer/token.h"

typedef enum { PARSE_DONE, PARSE_STUCK, PARSE_TOO_DEEP } ParseEnd;

typedef struct {
    Arena *arena;
    const Tokens *tokens;
    uint32_t next; // the token to read next

    ParseEnd end;
    AstNode *tree;                   // if done
    AstNodes large_integers;         // each 2^63 that has no minus
    AstNode *negated;                // the number that took in a minus last
    uint32_t stuck;                  // if stuck: the token that does not fit,
    bool expected[TOKEN_KIND_COUNT]; // and the kinds that would have
    Range too_deep;                  // if too deep: where
    // The tokens after the last two statements at file level. Another run can start at the earlier.
    uint32_t statement_ends[2];
} Parse;

// MAX_TREE_HEIGHT, unless limit_tree_height() has lowered it.
uint32_t tree_height_limit(void);

// Fill in the first three fields.
void parse_tokens(Parse *parse);
