// The reports of `ite grade`. Submissions come in the order in which they were named.
#pragma once

#include "tools/grader/grading/marking.h"

// Ten digits hide the rounding errors of a sum of points.
#define POINTS "%.10g"

uint32_t count_unread(const Assignment *assignment, const Sheet *sheet);

// Each submission's wrong and unread tests with their feedback; for a class, also a summary.
void report_text(FILE *out, Arena *arena, const Assignment *assignment, Sheets sheets);

// How a model solution did and how close it came to each limit, and which tests a blank or
// plainly wrong submission passes.
void report_solution(FILE *out, const Assignment *assignment, const Sheet *solution,
                     const Sheet *blank);

// The `results.json` of one submission.
void report_gradescope(FILE *out, const Assignment *assignment, const Sheet *sheet);

void report_json(FILE *out, const Assignment *assignment, Sheets sheets);
void report_csv(FILE *out, const Assignment *assignment, Sheets sheets);
void report_junit(FILE *out, Arena *arena, const Assignment *assignment, Sheets sheets);
