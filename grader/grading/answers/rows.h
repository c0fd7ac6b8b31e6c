// Every answer that is no graph comes down to rows, so one rule gives credit for all of them.
#pragma once

#include <stdio.h>

#include "base/text.h"
#include "base/vector.h"

typedef struct {
    const char *key; // "line 3", "B2 of f"
    // In a form where equal meanings are equal bytes. Zeroed where the key is the whole answer.
    Text value;
} Row;

typedef VECTOR(Row) Rows;

// The right rows, as a share of the larger of the two counts: a missing, a wrong and a surplus row
// each cost alike. Tells `feedback` of the first few, and with `shows_right` what they should be.
double rows_compare(Arena *arena, Rows expected, Rows given, bool shows_right, FILE *feedback);

// A row for each line, without spaces at its end and blank lines around the text.
Rows output_rows(Arena *arena, Text text);
