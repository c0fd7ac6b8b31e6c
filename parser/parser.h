// From text to a syntax tree. One run of the bison parser over a file's tokens builds the tree, or
// stops at the first token that cannot continue a program and says what could have stood there. It
// reports nothing itself, so that a Recovery can repair the tokens and run it again.
#pragma once

#include "ast/ast.h"
#include "lexer/lexer.h"

typedef enum { PARSE_DONE, PARSE_STUCK, PARSE_TOO_DEEP } ParseEnd;

typedef struct {
    Arena *arena;
    const Tokens *tokens;
    uint32_t next; // the token to read next

    ParseEnd end;
    AstNode *tree;                   // if done
    AstNodes large_integers;         // each literal 2^63, which fits an int only after a minus
    AstNode *negated;                // the latest literal into which a minus was folded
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

// Reports the syntax errors of a file, beginning with the one at which `first` is stuck, and edits
// the tokens into what was meant. True if they are then worth parsing.
typedef bool Recovery(Tokens *tokens, const Parse *first, Diagnostics *diagnostics);

// Parses files of `diagnostics->sources` as one program. Gives NULL if a file leaves no tree, but a
// tree may come with errors too. Without a recovery, a file ends at its first syntax error.
Ast *parse_files(Arena *arena, Indexes files, Recovery *recovery, Diagnostics *diagnostics);

// Every later phase recurses over the tree. A host whose stack cannot hold MAX_TREE_HEIGHT levels
// says once how many it can hold, and a deeper tree is then refused with a message.
void limit_tree_height(uint32_t height);
