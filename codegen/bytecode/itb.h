// Bytecode as a file (.itb). docs/bytecode.md gives the format.
#pragma once

#include "codegen/bytecode/bytecode.h"

enum { ITB_VERSION = 2 }; // the newest; see bytecode_version()

void itb_write(Buffer *buffer, const Bytecode *bytecode);

// Gives verified bytecode, or NULL after reporting why not. `file` stands for the .itb among the
// sources of `diagnostics`, and needs no text; the sources that it names are added to those.
Bytecode *itb_read(Arena *arena, Text bytes, uint32_t file, Diagnostics *diagnostics);
