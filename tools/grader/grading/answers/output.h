// The answer to "what does this program print?".
#pragma once

#include "tools/grader/grading/answers/marks.h"

// The parts are lines. Spaces at their ends, and blank lines around the text, do not count.
void output_mark(Marks *marks, Text expected, Text given);
