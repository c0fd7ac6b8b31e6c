// From text to a resolved syntax tree.
#pragma once

#include "ast/ast.h"
#include "lexer/lexer.h"

// Parses files of `diagnostics->sources` as one program and resolves its names. Gives NULL after
// reporting errors.
Ast *front_end(Arena *arena, const uint32_t *files, uint32_t file_count, Diagnostics *diagnostics);

// Only scans and parses one file, whose names may be declared elsewhere. False after reporting
// errors.
bool check_syntax(uint32_t file, Diagnostics *diagnostics);
