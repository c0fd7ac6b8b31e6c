// What marking an answer gives, whether it is an output, a set of outcomes or a table.
#pragma once

#include <stdio.h>

#include "base/arena.h"
#include "base/text.h"

// The caller sets the first three members.
typedef struct {
    Arena *arena;
    FILE *feedback;
    bool shows_right; // the feedback may give the right answer away

    uint32_t right, total; // parts of the answer, such as lines or facts
    uint32_t mistakes;
    const char *unread; // why there is no mark; or NULL. It gives nothing of the answer away.
} Marks;

// Tells of the first few mistakes. Either text is left out where it is zeroed.
void marks_add_mistake(Marks *marks, const char *what, Text given, Text expected);

// Only the first call counts. A `number` of 0 names no line.
void marks_leave_unread(Marks *marks, uint32_t number, Text quoted, const char *why);

// From 0 to 1. Below 1, it tells the feedback how many `parts` are right.
double marks_credit(const Marks *marks, const char *parts);

// A sheet explains itself in lines that start like this. They are no part of the answer.
#define SHEET_KEY "// Key: "
bool is_sheet_key(Text line);

// A word processor curls quotes and lengthens hyphens as they are typed, some editors draw the
// bars of a table, and East Asian keyboards type full-width signs. This undoes it.
Text with_plain_signs(Arena *arena, Text text);
