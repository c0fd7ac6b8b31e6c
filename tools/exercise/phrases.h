// A phrase is Ite code on one line, with spaces around its braces, in which chance fills in a few
// things:
//
//   $(a ? b ? c)   one of these
//   $(? a)         this, or nothing
//   #2-9           a number in this range
//   #20-90/10      the same, in steps of ten
//   #=             the last such number again
#pragma once

#include "base/text.h"

// Steele, Lea and Flood's SplitMix64. Draw at most once in a statement: C leaves open in which
// order it evaluates arguments and operands, and every compiler must give the same program.
typedef struct {
    uint64_t state;
    uint32_t last_number;
    bool is_terse; // mostly leaves out what may be left out
} Chance;

Chance chance_from(Text seed);
uint32_t chance_below(Chance *chance, uint32_t bound);

const char *phrase_fill(Arena *arena, Chance *chance, const char *phrase);

// Whether the name stands in the code as a whole word.
bool phrase_mentions(const char *code, const char *name);

// Adds filled phrases with a statement on each line, indented.
void phrase_lay_out(Buffer *out, const char *code);
