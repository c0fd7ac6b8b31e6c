// What only the native program can do: to run a student's pass, and to pack an assignment with
// Ite's own source. Each way into that code ends here, with a message that says so.
#include "cli/installation.h"
#include "tools/grader/grading/passes/scratch.h"
#include "tools/grader/upload/setup_files.h"
#include "tools/grader/upload/upload.h"
#include "tools/os/interrupts.h"

#pragma clang diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters): a refusal needs none

#define USE_NATIVE "use the native program (on Windows, under WSL)"
#define NO_PASSES                                                                                  \
    "passes need child processes, which the WebAssembly build of Ite cannot start; " USE_NATIVE
#define NO_PACKAGE "--package needs Ite's source, which the WebAssembly build lacks; " USE_NATIVE

ProcessResult process_run(Arena *arena, const ProcessRequest *request)
{
    return (ProcessResult){
        .end = PROCESS_NOT_STARTED, .output = text_of(""), .errors = text_of("")};
}

const char *describe_end(Arena *arena, const ProcessResult *result, unsigned seconds)
{
    return "could not be started: " NO_PASSES;
}

const Sandbox *sandbox_plan(Arena *arena, const char *sealed, Names secrets, Names allowed)
{
    return NULL;
}

const char *check_sandbox(Arena *arena, const Confinement *confinement, Names commands)
{
    return NO_PASSES;
}

Scratch scratch_prepare(Arena *arena, const Confinement *confinement, const Submission *submission,
                        const char *build, Names commands)
{
    return (Scratch){.failure = NO_PASSES "\n", .is_machine_fault = true};
}

PassResult scratch_run(Arena *arena, const Scratch *scratch, const char *command, Text input)
{
    return (PassResult){.failure = scratch->failure, .is_machine_fault = true};
}

void scratch_remove(Arena *arena, const Scratch *scratch)
{
}

const char *distribution_path(Invocation *invocation)
{
    usage_error(invocation, NO_PACKAGE);
    return NULL;
}

SetupFiles find_setup_files(Arena *arena, const char *folder, const char *solution)
{
    return (SetupFiles){0};
}

const char *upload_write(Arena *arena, const Upload *upload, const char *path, Names *left_out)
{
    return NO_PACKAGE;
}

// No signal reaches the program, so there is none to hold back.
sigset_t interrupts_hold(void)
{
    return 0;
}

void interrupts_restore(const sigset_t *before)
{
}

// NOLINTEND(misc-unused-parameters)
