// The answer to "what can this program print, under any operand order?". An outcome is the words
// of its output on one line, followed by the word `error` if the run fails.
#pragma once

#include "tools/grader/grading/answers/marks.h"
#include "tools/grader/test_file.h"

// Gives NULL, or why the outcomes cannot be known.
const char *outcomes_find(Arena *arena, const Test *test, const Ast *ast, Names *all);

#define OUTCOMES_FORM                                                                              \
    "write each outcome on one line, with spaces for its line breaks: just what is printed, "      \
    "then `error` if the run fails, or `(no output)`; add no name, number or remark"

// The answer has an outcome on each line, or is the report of `ite orders`.
void outcomes_mark(Marks *marks, const Test *test, Names expected, Text answer);
