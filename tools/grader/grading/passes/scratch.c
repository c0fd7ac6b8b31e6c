// A scratch folder holds `built`, the submission after its build, and each pass gets a copy of
// that. In the sandbox the copies are in memory, and a build hands back its result as a tar file,
// which only later sandboxes unpack. Without it they are in the scratch folder, which from the
// first command on is touched only with that command's rights, so that no link can lend it ours.
#include "tools/grader/grading/passes/scratch.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/file.h"
#include "tools/grader/grading/passes/copy.h"
#include "tools/os/folder.h"

enum { SHOWN_ERROR_BYTES = 2000, LEAST_FREE_BYTES = 1 << 20 };

// Runs one of our own commands in the scratch folder, outside the sandbox.
static ProcessResult run_chore(Arena *arena, const Scratch *scratch, const char *script)
{
    Confinement confinement = scratch->confinement;
    confinement.sandbox = NULL;
    return shell_run(arena, &confinement,
                     (ShellRequest){.script = script,
                                    .seconds = confinement.build_seconds,
                                    .outlasts_interrupts = true,
                                    .directory = scratch->folder,
                                    .temporary = scratch->folder});
}

static ProcessResult run_students(Arena *arena, const Scratch *scratch, ShellRequest request)
{
    request.is_students = true;
    request.given = scratch->built;
    request.temporary = scratch->folder;
    return shell_run(arena, &scratch->confinement, request);
}

static bool is_machine_error(int error)
{
    return error == ENOSPC || error == EDQUOT || error == EPERM || error == EIO || error == EROFS ||
           error == ENOMEM || error == EAGAIN || error == EMFILE || error == ENFILE;
}

// A compiler's first messages and a traceback's last lines say most. The folder's name differs from
// run to run, so it is left out.
static void add_errors(Buffer *message, Text errors, const char *folder)
{
    Buffer clean = {0};
    for (Text rest = text_trim(errors); rest.length;) {
        bool is_folder_name = text_starts_with(rest, folder);
        buffer_add(&clean, is_folder_name ? text_of(".") : text_slice(rest, 0, 1));
        rest = text_slice(rest, is_folder_name ? strlen(folder) : 1, rest.length);
    }
    Text text = buffer_text(&clean);
    if (text.length > SHOWN_ERROR_BYTES) {
        buffer_add(message, text_slice(text, 0, SHOWN_ERROR_BYTES / 2));
        buffer_add_string(message, "\n...\n");
        text = text_slice(text, text.length - SHOWN_ERROR_BYTES / 2, text.length);
    }
    buffer_add(message, text);
    buffer_add_string(message, text.length ? "\n" : "");
    buffer_free(&clean);
}

static const char *describe_failure(Arena *arena, const char *command, const char *end,
                                    const ProcessResult *result, const char *folder)
{
    Buffer message = {0};
    buffer_format(&message, "`%s` %s\n", command, end);
    // How much a stopped command had written depends on the machine.
    if (result->end == PROCESS_EXITED || result->end == PROCESS_SIGNALLED)
        add_errors(&message, result->errors, folder);
    return buffer_finish(&message, arena).bytes;
}

// The command's first word is the instructor's choice of tool, and no student's fault if it is
// not there.
static const char *missing_tool(Arena *arena, const Scratch *scratch, const char *command)
{
    const char *tool = command_tool(arena, command);
    if (!tool)
        return NULL;
    ShellRequest request = {.script = arena_format(arena, "command -v %s", tool),
                            .seconds = scratch->confinement.build_seconds,
                            .directory = "/",
                            .temporary = scratch->folder};
    ProcessResult search = shell_run(arena, &scratch->confinement, request);
    if (search.end != PROCESS_EXITED || search.code == 0)
        return NULL;
    return arena_format(arena, "`%s` needs `%s`, which is not installed%s\n", command, tool,
                        scratch->confinement.sandbox ? " where the sandbox sees it" : "");
}

static bool is_full(const char *folder)
{
    struct statvfs disk;
    return statvfs(folder, &disk) == 0 &&
           (uint64_t)disk.f_bavail * disk.f_frsize < LEAST_FREE_BYTES;
}

// The command itself may have caused a shortage, or a classmate's that ran beside it. So nobody is
// marked wrong for one, and nobody can stop the grading of a class with one. Gives a line, or NULL.
static const char *shortage(Arena *arena, const char *command, const ProcessResult *result)
{
    if (result->was_starved)
        return arena_format(arena, "the machine was too busy to finish `%s`\n", command);
    if (result->lacked_memory)
        return arena_format(arena, "the machine ran out of memory during `%s`\n", command);
    return NULL;
}

// Gives a line that says how the machine made a command fail, or NULL if it did not.
static const char *machine_fault(Arena *arena, const Scratch *scratch, const char *command,
                                 const ProcessResult *result)
{
    enum { NOT_FOUND = 127 };
    bool is_sandboxed = scratch->confinement.sandbox != NULL;
    if (result->end == PROCESS_EXITED && result->code == 0)
        return NULL;
    if (result->end == PROCESS_NOT_STARTED && (is_sandboxed || is_machine_error(result->code)))
        return arena_format(arena, "`%s` %s\n", command, describe_end(arena, result, 0));
    if (!is_sandboxed && is_full(scratch->folder))
        return "the disk with the scratch folders is full\n";
    if (result->end == PROCESS_EXITED && result->code == NOT_FOUND)
        return missing_tool(arena, scratch, command);
    return NULL;
}

static const char *make_folder(Arena *arena)
{
    const char *parent = getenv("TMPDIR");
    char *pattern = arena_format(arena, "%s/ite-grade-XXXXXX", parent && *parent ? parent : "/tmp");
    char *resolved = mkdtemp(pattern) ? realpath(pattern, NULL) : NULL;
    const char *folder = resolved ? arena_format(arena, "%s", resolved) : NULL;
    free(resolved);
    return folder;
}

static void fail_to_copy(Arena *arena, Scratch *scratch, int error)
{
    scratch->is_machine_fault = is_machine_error(error);
    scratch->failure =
        arena_format(arena, "the submission cannot be copied: %s\n", strerror(error));
}

// The build could have tampered with the archive. Once it has been unpacked here, a later failure
// to unpack it is the machine's.
static void keep_archive(Arena *arena, Scratch *scratch, Text archive)
{
    scratch->built = path_join(arena, scratch->folder, "built.tar");
    int error = file_write(scratch->built, archive);
    if (error) {
        fail_to_copy(arena, scratch, error);
        return;
    }
    ShellRequest request = {.script = "tar -xpf " SANDBOX_GIVEN " --no-same-owner",
                            .seconds = scratch->confinement.build_seconds,
                            .given = scratch->built,
                            .starts_empty = true};
    ProcessResult result = shell_run(arena, &scratch->confinement, request);
    const char *end = describe_end(arena, &result, request.seconds);
    scratch->is_machine_fault = result.end == PROCESS_NOT_STARTED;
    if (end)
        scratch->failure = arena_format(arena, "unpacking what the build left %s\n", end);
}

static void run_build(Arena *arena, Scratch *scratch, const char *build)
{
    bool is_sandboxed = scratch->confinement.sandbox != NULL;
    ShellRequest request = {.script = build,
                            .seconds = scratch->confinement.build_seconds,
                            .directory = is_sandboxed ? SANDBOX_FOLDER : scratch->built};
    if (is_sandboxed) {
        request.script =
            arena_format(arena, "%s >/dev/null && tar -cf - .", in_own_shell(arena, build));
        request.more_output = SANDBOX_BYTES;
    }
    Arena passing = {0}; // the archive may be large
    ProcessResult result = run_students(&passing, scratch, request);
    const char *end = describe_end(arena, &result, request.seconds);
    scratch->failure = machine_fault(arena, scratch, build, &result);
    scratch->is_machine_fault = scratch->failure != NULL;
    if (!scratch->failure) {
        scratch->failure = shortage(arena, build, &result);
        scratch->is_undecided = scratch->failure != NULL;
    }
    if (end && !scratch->failure)
        scratch->failure =
            arena_format(arena, "the build failed: %s",
                         describe_failure(arena, build, end, &result, request.directory));
    else if (!end && is_sandboxed)
        keep_archive(arena, scratch, result.output);
    arena_free(&passing);
}

Scratch scratch_prepare(Arena *arena, const Confinement *confinement, const Submission *submission,
                        const char *build, Names commands)
{
    Scratch scratch = {.confinement = *confinement, .folder = make_folder(arena)};
    if (!scratch.folder) {
        scratch.failure =
            arena_format(arena, "cannot make a scratch folder: %s\n", strerror(errno));
        scratch.is_machine_fault = true;
        return scratch;
    }
    scratch.built = path_join(arena, scratch.folder, "built");
    SubmissionLayout layout = choose_layout(arena, submission, build, commands);
    scratch.lacks_named_file = layout.renamed.count == 0;
    scratch.main_file = layout.main_file;
    int error = copy_submission(arena, submission, &layout, scratch.built, confinement);
    if (!error && confinement->changes_user &&
        chown(scratch.folder, confinement->user, confinement->group) != 0)
        error = errno;
    if (error)
        fail_to_copy(arena, &scratch, error);
    else if (build)
        run_build(arena, &scratch, build);
    return scratch;
}

static PassResult judge_pass(Arena *arena, const Scratch *scratch, const char *command,
                             const ProcessResult *result, const char *folder)
{
    const char *fault = machine_fault(arena, scratch, command, result);
    if (fault)
        return (PassResult){.failure = fault, .is_machine_fault = true};
    const char *lack = shortage(arena, command, result);
    if (lack)
        return (PassResult){.failure = lack, .is_undecided = true};
    const char *end = describe_end(arena, result, scratch->confinement.pass_seconds);
    // An exit status or a signal could carry a byte of a hidden input.
    bool chose_its_end = result->end == PROCESS_EXITED || result->end == PROCESS_SIGNALLED;
    return (PassResult){
        .output = result->output,
        .failure = end ? describe_failure(arena, command, end, result, folder) : NULL,
        .summary = chose_its_end ? "ended with an error" : end,
    };
}

PassResult scratch_run(Arena *arena, const Scratch *scratch, const char *command, Text input)
{
    ShellRequest request = {
        .script = command, .input = input, .seconds = scratch->confinement.pass_seconds};
    if (scratch->confinement.sandbox) {
        request.script = arena_format(arena, "exec %s", in_own_shell(arena, command));
        ProcessResult result = run_students(arena, scratch, request);
        return judge_pass(arena, scratch, command, &result, SANDBOX_FOLDER);
    }
    long copy = (long)getpid();
    request.directory = arena_format(arena, "%s/%ld", scratch->folder, copy);
    const char *copying = arena_format(arena, "cp -pPR built %ld", copy);
    ProcessResult result = run_chore(arena, scratch, copying);
    bool is_copied = result.end == PROCESS_EXITED && result.code == 0;
    if (is_copied)
        result = run_students(arena, scratch, request);
    PassResult judged =
        judge_pass(arena, scratch, is_copied ? command : "cp", &result, request.directory);
    run_chore(arena, scratch, arena_format(arena, "rm -rf %ld", copy));
    return judged;
}

void scratch_remove(Arena *arena, const Scratch *scratch)
{
    if (!scratch->folder)
        return;
    run_chore(arena, scratch, "chmod -R u+rwx .; find . -mindepth 1 -delete");
    rmdir(scratch->folder);
}
