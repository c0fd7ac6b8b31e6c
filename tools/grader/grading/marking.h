// Marks a class: every question of an assignment, put to every submission.
#pragma once

#include "tools/grader/grading/assignment.h"
#include "tools/grader/grading/passes/scratch.h"
#include "tools/grader/verdict.h"

typedef struct {
    const Assignment *assignment;
    Confinement confinement;
    unsigned at_once;
    unsigned seconds; // for each test, apart from its pass
    bool reveals;     // hidden tests and right answers
    Text secret;      // of the course, for variants
    bool hands_out;   // a student who has not answered a variant is shown its program
    FILE *progress;   // a terminal, or NULL
} Marker;

typedef struct {
    const char *name;
    const char *path;    // NULL for the blank submission: empty files, passes that change nothing
    const char *student; // whose variants it answers; NULL for the solution and the blank one
    Verdict *verdicts;   // one for each question
} Sheet;

typedef VECTOR(Sheet) Sheets;

// Each is named after its path's last part, or its whole path where those are not all different.
Sheets sheets_for(Arena *arena, Names paths);

// Fills in the verdicts. Gives NULL, or what is wrong with this machine; no mark then stands.
const char *mark_sheets(Arena *arena, const Marker *marker, Sheets sheets);

// Partial credit is rounded to hundredths of a point, but never up to all of them.
double question_score(const Question *question, const Verdict *verdict);
double sheet_score(const Assignment *assignment, const Sheet *sheet);
uint32_t sheet_failures(const Assignment *assignment, const Sheet *sheet);
