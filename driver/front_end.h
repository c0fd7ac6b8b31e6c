// The driver's first passes alone, with recovery from syntax errors, for whoever needs only a tree.
#pragma once

#include "driver/driver.h"

// Parses files of `diagnostics->sources` as one program and resolves its names. Gives NULL after
// reporting errors.
Ast *front_end(Arena *arena, const uint32_t *files, uint32_t file_count, Diagnostics *diagnostics);

// The same for one file whose unknown names may be declared elsewhere. Its tree cannot be lowered.
const Ast *check_fragment(Arena *arena, uint32_t file, Diagnostics *diagnostics);
