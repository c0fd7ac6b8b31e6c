// From text to a resolved syntax tree.
#pragma once

#include "ast/ast.h"
#include "lexer/lexer.h"

// Parses files of `diagnostics->sources` as one program and resolves its names. Gives NULL after
// reporting errors.
Ast *front_end(Arena *arena, const uint32_t *files, uint32_t file_count, Diagnostics *diagnostics);

// The same for one file whose unknown names may be declared elsewhere. Its tree cannot be lowered.
const Ast *check_fragment(Arena *arena, uint32_t file, Diagnostics *diagnostics);

// Every later phase recurses over the tree. A host whose stack cannot hold MAX_TREE_HEIGHT levels
// says once how many it can hold, and a deeper tree is then refused with a message.
void limit_tree_height(uint32_t height);
