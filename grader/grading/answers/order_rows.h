// The answer to "what can this program print, under any operand order?". Each outcome is one row:
// the words of its output on one line, followed by the word `error` if the run fails.
#pragma once

#include "grader/grading/answers/rows.h"
#include "grader/test_file.h"

// Gives NULL, or why the outcomes cannot be known.
const char *order_rows(Arena *arena, const Test *test, const Ast *ast, Rows *rows);

// Also reads the report of `ite orders`, where an outcome's lines start with `|`.
Rows order_rows_read(Arena *arena, Text text);
