// From a listing (.ita) back to bytecode. docs/bytecode.md gives the language.
#pragma once

#include "codegen/bytecode/bytecode.h"

// Gives verified bytecode, or NULL after reporting why not. `file` is the listing, with its text,
// among the sources of `diagnostics`; the sources that it names are added to those.
Bytecode *assemble(Arena *arena, uint32_t file, Diagnostics *diagnostics);
