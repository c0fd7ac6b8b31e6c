// A scratch folder holds `built`, which is the submission after its build, and a copy of that for
// each pass that is running. Once a student's command has run, only processes with that command's
// rights touch the folder, so no link that it leaves there can lend it ours.
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#define _DEFAULT_SOURCE // for setgroups()
#include "grader/grading/passes/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/buffer.h"
#include "grader/folder.h"
#include "grader/grading/passes/copy.h"

enum {
    MOST_MEMORY = 1 << 30,
    MOST_FILE_BYTES = 256 << 20,
    MOST_OUTPUT = 16 << 20, // beyond four times the input
    MOST_DESCRIPTORS = 1024,
    SHOWN_ERROR_BYTES = 2000,
};

static int set_limit(int resource, rlim_t most)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0 && limit.rlim_max < most)
        most = limit.rlim_max;
    return setrlimit(resource, &(struct rlimit){most, most});
}

typedef struct {
    const Scratch *scratch;
    const char *directory;
} Place;

// RLIMIT_DATA and not RLIMIT_AS, since Java, Go and Node reserve far more than they use.
static int confine(void *context)
{
    const Place *place = context;
    const Scratch *scratch = place->scratch;
    const Confinement *confinement = &scratch->confinement;
    // The report that is being written is among the open files.
    for (int descriptor = STDERR_FILENO + 1; descriptor < MOST_DESCRIPTORS; descriptor++)
        fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    if (setenv("TMPDIR", scratch->folder, 1))
        return errno;
    if (confinement->changes_user && (setenv("HOME", scratch->folder, 1) || setgroups(0, NULL) ||
                                      setgid(confinement->group) || setuid(confinement->user)))
        return errno;
    // These come late, since this copy of our own process may be over the limit on memory.
    if (set_limit(RLIMIT_FSIZE, MOST_FILE_BYTES) || set_limit(RLIMIT_CORE, 0) ||
        set_limit(RLIMIT_DATA, MOST_MEMORY))
        return errno;
    // Only now: the folder may have become a link to one that this user must not enter.
    return chdir(place->directory) == 0 ? 0 : errno;
}

static ProcessResult run_shell(Arena *arena, const Scratch *scratch, const char *script,
                               ProcessRequest request)
{
    request.arguments = (const char *const[]){"sh", "-c", script, NULL};
    request.max_output = MOST_OUTPUT + 4 * request.input.length;
    request.prepare = confine;
    request.context = &(Place){scratch, request.directory};
    request.directory = NULL;
    return process_run(arena, &request);
}

static ProcessResult run_chore(Arena *arena, const Scratch *scratch, const char *script)
{
    return run_shell(arena, scratch, script,
                     (ProcessRequest){.directory = scratch->folder,
                                      .seconds = scratch->confinement.build_seconds,
                                      .outlasts_interrupts = true});
}

// NULL for a command that succeeded.
static const char *describe_end(Arena *arena, const ProcessResult *result, unsigned seconds)
{
    switch (result->end) {
    case PROCESS_TIMED_OUT:
        return arena_format(arena, "was stopped by the wall-clock limit of %u s", seconds);
    case PROCESS_FLOODED: return "was stopped by the limit on output";
    case PROCESS_SIGNALLED: return arena_format(arena, "crashed with signal %d", result->code);
    case PROCESS_NOT_STARTED:
        return arena_format(arena, "could not be started: %s", strerror(result->code));
    default: return result->code ? arena_format(arena, "ended with status %d", result->code) : NULL;
    }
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
// not there. Gives a line that says so, or NULL.
static const char *missing_tool(Arena *arena, const Scratch *scratch, const char *command,
                                const ProcessResult *result)
{
    enum { NOT_FOUND = 127 };
    int length = (int)strspn(command, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                      "0123456789_.+-");
    if (result->end != PROCESS_EXITED || result->code != NOT_FOUND || length == 0 ||
        !strchr(" \t", command[length]))
        return NULL;
    ProcessResult search =
        run_chore(arena, scratch, arena_format(arena, "command -v %.*s", length, command));
    if (search.end != PROCESS_EXITED || search.code == 0)
        return NULL;
    return arena_format(arena, "`%s` needs `%.*s`, which is not installed\n", command, length,
                        command);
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

static void build_in(Arena *arena, Scratch *scratch, const char *built, const char *build)
{
    unsigned seconds = scratch->confinement.build_seconds;
    ProcessResult result =
        run_shell(arena, scratch, build, (ProcessRequest){.directory = built, .seconds = seconds});
    const char *end = describe_end(arena, &result, seconds);
    scratch->failure = missing_tool(arena, scratch, build, &result);
    scratch->is_machine_fault = scratch->failure || result.end == PROCESS_NOT_STARTED;
    if (end && !scratch->failure)
        scratch->failure = arena_format(arena, "the build failed: %s",
                                        describe_failure(arena, build, end, &result, built));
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
    const char *built = path_join(arena, scratch.folder, "built");
    Layout layout = choose_layout(arena, submission, build, commands);
    scratch.lacks_named_file = layout.renamed.count == 0;
    scratch.main_file = layout.main_file;
    int error = copy_submission(arena, submission, &layout, built, confinement);
    if (!error && confinement->changes_user &&
        chown(scratch.folder, confinement->user, confinement->group) != 0)
        error = errno;
    scratch.is_machine_fault = error == ENOSPC || error == EPERM;
    if (error)
        scratch.failure =
            arena_format(arena, "the submission cannot be copied: %s\n", strerror(error));
    else if (build)
        build_in(arena, &scratch, built, build);
    return scratch;
}

PassResult scratch_run(Arena *arena, const Scratch *scratch, const char *command, Text input)
{
    long copy = (long)getpid();
    const char *folder = arena_format(arena, "%s/%ld", scratch->folder, copy);
    unsigned seconds = scratch->confinement.pass_seconds;
    ProcessResult result =
        run_chore(arena, scratch, arena_format(arena, "cp -pPR built %ld", copy));
    if (describe_end(arena, &result, seconds)) {
        const char *end = "could not be copied after its build";
        return (PassResult){.failure =
                                describe_failure(arena, command, end, &result, scratch->folder),
                            .summary = end};
    }
    result = run_shell(arena, scratch, command,
                       (ProcessRequest){.directory = folder, .input = input, .seconds = seconds});
    run_chore(arena, scratch, arena_format(arena, "rm -rf %ld", copy));
    const char *missing = missing_tool(arena, scratch, command, &result);
    if (missing)
        return (PassResult){.failure = missing, .is_machine_fault = true};
    const char *end = describe_end(arena, &result, seconds);
    return (PassResult){
        .output = result.output,
        .failure = end ? describe_failure(arena, command, end, &result, folder) : NULL,
        // An exit status could carry a byte of a hidden input.
        .summary = result.end == PROCESS_EXITED ? "ended with an error" : end,
    };
}

void scratch_remove(Arena *arena, const Scratch *scratch)
{
    if (!scratch->folder)
        return;
    run_chore(arena, scratch, "chmod -R u+rwx .; find . -mindepth 1 -delete");
    rmdir(scratch->folder);
}
