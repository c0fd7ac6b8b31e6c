// Runs a student's shell command within limits, in the sandbox or as another user, and tells how
// it ended.
#pragma once

#include <sys/types.h>

#include "tools/os/process.h"
#include "tools/os/sandbox.h"

typedef struct {
    unsigned pass_seconds, build_seconds;
    const Sandbox *sandbox; // or NULL
    bool changes_user;      // only without a sandbox
    uid_t user;
    gid_t group;
} Confinement;

typedef struct {
    const char *script;
    Text input;
    unsigned seconds;
    size_t more_output; // beyond the usual limit
    bool outlasts_interrupts;
    bool is_students; // then the caller must have no other child
    // In the sandbox, the script starts in a copy of this folder or tar file; or of nothing.
    const char *given;
    bool starts_empty; // the script itself takes what it needs from SANDBOX_GIVEN
    // Without it, the script starts in `directory`, and has `temporary` for its other files.
    const char *directory, *temporary;
} ShellRequest;

// A sandbox that could not be set up or filled gives PROCESS_NOT_STARTED, with its complaint.
ProcessResult shell_run(Arena *arena, const Confinement *confinement, ShellRequest request);

// A script that runs the command in a shell of its own, whatever its syntax.
const char *in_own_shell(Arena *arena, const char *command);

// "ended with status 1", for instance. NULL for a command that succeeded.
const char *describe_end(Arena *arena, const ProcessResult *result, unsigned seconds);

// Gives NULL, or why the sandbox or one of these commands cannot work, whatever is handed in.
const char *check_sandbox(Arena *arena, const Confinement *confinement, Names commands);

// The program that a command starts with, unless that is a file of the submission; or NULL.
const char *command_tool(Arena *arena, const char *command);

// Splits a command roughly as the shell does, to find the files that it names.
Names command_words(Arena *arena, const char *command);
