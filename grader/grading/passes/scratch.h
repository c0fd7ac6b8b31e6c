// Where a student's own commands run: in throw-away copies of the submission, with limits on time,
// memory and output. This guards against accidents. It is no sandbox.
#pragma once

#include <sys/types.h>

#include "base/process.h"
#include "grader/grading/submission.h"

typedef struct {
    unsigned pass_seconds, build_seconds;
    bool changes_user;
    uid_t user;
    gid_t group;
} Confinement;

// A submission's files, as its build left them.
typedef struct {
    Confinement confinement;
    const char *folder;  // NULL where none could be made
    const char *failure; // whole lines on why no pass can run; or NULL
    bool is_machine_fault;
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
    bool is_machine_fault;
} PassResult;

// Runs a shell command in a fresh copy.
PassResult scratch_run(Arena *arena, const Scratch *scratch, const char *command, Text input);

void scratch_remove(Arena *arena, const Scratch *scratch);
