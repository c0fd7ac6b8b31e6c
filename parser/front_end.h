// From text to a resolved syntax tree.
#pragma once

#include "ast/ast.h"

enum { MAX_SOURCE_SIZE = 64 << 20, MAX_TREE_HEIGHT = 10000 };

// Parses files of `diagnostics->sources` as one program and resolves its names. Gives NULL after
// reporting errors.
Ast *front_end(Arena *arena, const uint32_t *files, uint32_t file_count, Diagnostics *diagnostics);
