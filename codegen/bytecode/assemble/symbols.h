// The names of one kind in a listing: its labels, say. A name gets its number when it is first
// mentioned, so it can be used before it is defined.
#pragma once

#include "base/table.h"
#include "codegen/bytecode/assemble/line.h"

typedef struct {
    Word word; // its definition, or else its first mention
    bool is_defined;
    uint32_t value; // a label's offset, a variable's slot
} Symbol;

typedef struct {
    Table numbers;
    VECTOR(Symbol) list;
    const char *advice; // or NULL; for a name that is missing and like no other
} Symbols;

uint32_t symbol_mention(Arena *arena, Symbols *symbols, Word word);

// Reports a name that is defined already. `noun` says what it names.
uint32_t symbol_define(Line *line, Symbols *symbols, Word word, const char *noun);

// For names that are all defined by now. Reports an unknown one, and then gives NO_INDEX.
uint32_t symbol_find(Line *line, const Symbols *symbols, Word word, const char *noun);

// `advice` is the hint where no defined name is close.
void report_undefined(Diagnostics *diagnostics, const Symbols *symbols, const char *noun,
                      const char *advice);

// Whether there have been so many errors that more would only be noise.
bool has_enough_errors(const Diagnostics *diagnostics);
