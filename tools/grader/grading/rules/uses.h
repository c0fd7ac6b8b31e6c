// Where a program writes each keyword and mentions each built-in.
#pragma once

#include "ast/ast.h"

typedef struct {
    const char *feature;
    Range range; // of the construct: the use ran if anything inside this did
    Position at;
    uint32_t function; // that it stands in
} FeatureUse;

typedef VECTOR(FeatureUse) Uses;

// Those of the program's first file, in the order of its tree.
Uses find_uses(Arena *arena, const Ast *ast);

// The keywords, with `for-in` and `for(;;)` for the two kinds of `for`. NULL past the last.
const char *rule_keyword(size_t index);
