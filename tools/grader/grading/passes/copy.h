// Copies a submission for its passes, laid out as the assignment's commands expect it.
#pragma once

#include "tools/grader/grading/passes/scratch.h"

typedef struct {
    const char *from; // in the submission
    const char *to;   // as a command spells it
} Renaming;

typedef struct {
    const char *root; // the submission's folder in which commands run, with its slash; or empty
    VECTOR(Renaming) renamed;
    const char *main_file; // the first that the commands name with an extension; or NULL
} SubmissionLayout;

SubmissionLayout choose_layout(Arena *arena, const Submission *submission, const char *build,
                               Names commands);

// Without CRLF and a byte-order mark, which break a script. It is followed by a NUL.
Text with_plain_line_ends(Arena *arena, Text text);

// Gives 0 or an errno value.
int copy_submission(Arena *arena, const Submission *submission, const SubmissionLayout *layout,
                    const char *folder, const Confinement *confinement);
