// Blank answers for an instructor to hand out. A student who fills one in need not guess which
// forms the marker reads.
#pragma once

#include "tools/grader/grading/assignment.h"

// Writes a file into `folder` for each `graph` and `answer` test, and names it on `out`. With
// variants, each of the students gets a folder there, which also holds their programs. No file is
// ever replaced. Gives NULL, or what is wrong.
const char *answer_sheets_write(Arena *arena, const Assignment *assignment, Text secret,
                                Names students, const char *folder, FILE *out);
