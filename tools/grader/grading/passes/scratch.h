// Where a student's own commands run: each in a throw-away copy of the submission.
#pragma once

#include "tools/grader/grading/submission.h"
#include "tools/os/shell.h"

// A submission's files, as its build left them.
typedef struct {
    Confinement confinement;
    const char *folder;  // NULL where none could be made
    const char *built;   // in it: a folder, or the tar file that a build in the sandbox left
    const char *failure; // whole lines on why no pass can run; or NULL
    bool is_machine_fault;
    bool is_undecided;     // the machine ran short of memory or time, and it is not known why
    bool lacks_named_file; // no word of the commands is a file of the submission
    const char *main_file; // as the commands name it; or NULL
} Scratch;

// `build` may be NULL. The commands show which files matter, and so which folder is the right one.
Scratch scratch_prepare(Arena *arena, const Confinement *confinement, const Submission *submission,
                        const char *build, Names commands);

typedef struct {
    Text output;
    const char *failure; // whole lines on how it failed; or NULL
    const char *summary; // the same without anything that the command wrote
    bool is_machine_fault, is_undecided;
} PassResult;

// Runs a shell command in a fresh copy.
PassResult scratch_run(Arena *arena, const Scratch *scratch, const char *command, Text input);

void scratch_remove(Arena *arena, const Scratch *scratch);
