// Values as text. Lists and maps nest, but the printer keeps its own stack and does not recurse. A
// small structure can have an enormous text, so the printer always has a limit and stops there.
#pragma once

#include "vm/machine.h"

typedef struct {
    Buffer *out;
    uint64_t limit;      // for the length of `out`
    uint64_t work;       // what the values have cost so far, apart from their bytes
    uint64_t work_limit; // or 0 for none
    bool is_cut;         // something did not fit; `out` has the whole characters that did
    bool is_exhausted;   // it was the machine's memory that was too small
} Printer;

void print_text(Printer *printer, Text text);

// A string is quoted inside a list or a map, and outside only if `is_quoted`.
void print_value(Printer *printer, Value value, bool is_quoted);

enum { INT_DIGITS = 20 };

// The text lies somewhere in `digits`.
Text int_text(int64_t integer, char digits[INT_DIGITS]);
