// The answer to "what does this program print?".
#pragma once

#include "tools/grader/grading/answers/marks.h"

// The parts are lines. Spaces at their ends, and blank lines around the text, do not count.
// `source` is the program, whose strings tell what it could be thought to print.
void output_mark(Marks *marks, Text source, Text expected, Text given);

#define OUTPUT_FORM                                                                                \
    "write just what the program prints, line by line, with no name, title or remark"
