// A cursor on one line of a listing. Every `take` skips the spaces behind what it took. A line gets
// one message: after the first, it looks as if it had ended.
#pragma once

#include "codegen/bytecode/bytecode.h"

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics; // NULL to read without reporting
    Text rest;
    Range taken;       // of the last thing taken; its `file` is the listing
    Position position; // of the rest
    bool has_failed;
} Line;

// `name` is followed by a NUL.
typedef struct {
    const char *name;
    Range range;
} Word;

void line_start(Line *line, Text text, uint32_t number);

// Whether nothing but a comment is left.
bool line_is_over(const Line *line);

// Gives NULL if it reports nothing.
Diagnostic *line_error(Line *line, Range range, const char *format, ...) PRINTF_LIKE(3);
void line_expected(Line *line, const char *what);

// Each takes what it is asked for if that comes next.
bool accept_symbol(Line *line, const char *symbol);
bool accept_keyword(Line *line, const char *keyword);
bool accept_word(Line *line, Word *word); // plain or in quotes
bool accept_number(Line *line, uint32_t *number);

// Each reports if something else comes next, and then gives an empty value.
void take_symbol(Line *line, const char *symbol);
Word take_word(Line *line, const char *what);
uint32_t take_number(Line *line, const char *what);
Constant take_constant(Line *line);
