// A student's command can fake any exit status or message, but nothing that comes before it starts.
// So the sandbox prints a mark once it is set up and filled, and only a missing mark blames the
// machine.
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#define _DEFAULT_SOURCE // for setgroups()
#include "tools/os/shell.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/table.h"
#include "base/text.h"
#include "tools/os/folder.h"

// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): POSIX defines it so
extern char **environ;

#define READY_MARK "+"
#define ALLOW_HINT "`--allow DIR` shows a folder to passes"

enum {
    MOST_MEMORY = 1 << 30,
    MOST_FILE_BYTES = 256 << 20,
    MOST_OUTPUT = 16 << 20, // beyond four times the input
    MOST_DESCRIPTORS = 1024,
    SIGNAL_STATUS = 128, // plus the signal, as the shell and bubblewrap report one
    LAST_SIGNAL = 31,
};

static int set_limit(int resource, rlim_t most)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0 && limit.rlim_max < most)
        most = limit.rlim_max;
    return setrlimit(resource, &(struct rlimit){most, most});
}

typedef struct {
    const Confinement *confinement;
    const ShellRequest *request;
} Launch;

// RLIMIT_DATA and not RLIMIT_AS, since Java, Go and Node reserve far more than they use.
static int confine(void *context)
{
    const Confinement *confinement = ((const Launch *)context)->confinement;
    const ShellRequest *request = ((const Launch *)context)->request;
    // The report that is being written is among the open files.
    for (int descriptor = STDERR_FILENO + 1; descriptor < MOST_DESCRIPTORS; descriptor++)
        fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    // Bubblewrap could clear the environment too, but its own would still show in /proc.
    if (confinement->sandbox)
        environ = (char **)confinement->sandbox->environment.items;
    else if (setenv("TMPDIR", request->temporary, 1))
        return errno;
    if (confinement->changes_user && (setenv("HOME", request->temporary, 1) || setgroups(0, NULL) ||
                                      setgid(confinement->group) || setuid(confinement->user)))
        return errno;
    // These come late, since this copy of our own process may be over the limit on memory.
    if (set_limit(RLIMIT_FSIZE, MOST_FILE_BYTES) || set_limit(RLIMIT_CORE, 0) ||
        set_limit(RLIMIT_DATA, MOST_MEMORY))
        return errno;
    // Only now: the folder may have become a link to one that this user must not enter.
    return confinement->sandbox || chdir(request->directory) == 0 ? 0 : errno;
}

static const char *const *sandboxed(Arena *arena, const Sandbox *sandbox, ShellRequest request)
{
    const char *fill = "true";
    if (request.given && !request.starts_empty)
        fill = is_folder(request.given) ? "cp -pPR " SANDBOX_GIVEN "/. ."
                                        : "tar -xpf " SANDBOX_GIVEN " --no-same-owner";
    const char *script =
        arena_format(arena, "%s || exit; printf " READY_MARK "; %s", fill, request.script);
    return sandbox_command(arena, sandbox, request.given, script);
}

static ProcessResult without_ready_mark(ProcessResult result)
{
    if (text_starts_with(result.output, READY_MARK)) {
        result.output = text_slice(result.output, strlen(READY_MARK), result.output.length);
    } else if (result.end == PROCESS_EXITED || result.end == PROCESS_SIGNALLED) {
        result.end = PROCESS_NOT_STARTED;
        result.code = ECANCELED;
    }
    if (result.end == PROCESS_EXITED && result.code > SIGNAL_STATUS &&
        result.code <= SIGNAL_STATUS + LAST_SIGNAL) {
        result.end = PROCESS_SIGNALLED;
        result.code -= SIGNAL_STATUS;
    }
    return result;
}

const char *in_own_shell(Arena *arena, const char *command)
{
    Buffer quoted = {0};
    buffer_add_string(&quoted, "sh -c '");
    for (; *command; command++)
        buffer_add(&quoted, *command == '\'' ? text_of("'\\''") : (Text){command, 1});
    buffer_add_string(&quoted, "'");
    return buffer_finish(&quoted, arena).bytes;
}

ProcessResult shell_run(Arena *arena, const Confinement *confinement, ShellRequest request)
{
    const char *const plain[] = {"sh", "-c", request.script, NULL};
    const Sandbox *sandbox = confinement->sandbox;
    ProcessResult result = process_run(
        arena, &(ProcessRequest){
                   .arguments = sandbox ? sandboxed(arena, sandbox, request) : plain,
                   .input = request.input,
                   .seconds = request.seconds,
                   .max_output = MOST_OUTPUT + 4 * request.input.length + request.more_output,
                   .outlasts_interrupts = request.outlasts_interrupts,
                   .adopts_orphans = request.is_students,
                   .prepare = confine,
                   .context = &(Launch){confinement, &request},
               });
    return sandbox ? without_ready_mark(result) : result;
}

const char *describe_end(Arena *arena, const ProcessResult *result, unsigned seconds)
{
    switch (result->end) {
    case PROCESS_TIMED_OUT:
        return arena_format(arena, "was stopped by the limit of %u s on %s", seconds,
                            result->was_idle ? "waiting" : "processor time");
    case PROCESS_FLOODED: return "was stopped by the limit on output";
    case PROCESS_OVERGROWN: return "was stopped by the limit on processes and their memory";
    case PROCESS_SIGNALLED: return arena_format(arena, "crashed with signal %d", result->code);
    case PROCESS_NOT_STARTED: {
        Text reason = result->errors.length ? result->errors : text_of(strerror(result->code));
        return arena_format(arena, "could not be started: %.*s", TEXT_ARGUMENTS(text_trim(reason)));
    }
    default: return result->code ? arena_format(arena, "ended with status %d", result->code) : NULL;
    }
}

Names command_words(Arena *arena, const char *command)
{
    static const char separators[] = " \t\r\n\"'`;&|<>()";
    Names words = {0};
    for (command += strspn(command, separators); *command; command += strspn(command, separators)) {
        VECTOR_PUSH(arena, &words, arena_copy(arena, command, strcspn(command, separators)));
        command += strlen(VECTOR_LAST(&words));
    }
    return words;
}

const char *command_tool(Arena *arena, const char *command)
{
    size_t length = strspn(command, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                    "0123456789_.+-/");
    bool is_relative = *command != '/' && memchr(command, '/', length);
    return length && !is_relative && strchr(" \t", command[length])
               ? arena_copy(arena, command, length)
               : NULL;
}

static bool succeeded(ProcessResult result)
{
    return result.end == PROCESS_EXITED && result.code == 0;
}

// A toolchain may need a folder that the sandbox lacks, and would then fail for every student.
static const char *check_tool(Arena *arena, const Confinement *confinement, const char *tool)
{
    ShellRequest request = {.script = arena_format(arena, "%s --version", tool),
                            .seconds = confinement->build_seconds};
    ProcessResult inside = shell_run(arena, confinement, request);
    ProcessRequest outside = {.arguments =
                                  (const char *const[]){"/bin/sh", "-c", request.script, NULL},
                              .directory = "/",
                              .seconds = request.seconds};
    if (succeeded(inside) || !succeeded(process_run(arena, &outside)))
        return NULL;
    return arena_format(arena, "`%s` works here, but not in the sandbox (%.*s); " ALLOW_HINT, tool,
                        TEXT_ARGUMENTS(text_trim(inside.errors)));
}

static const char *check_command(Arena *arena, const Confinement *confinement, const char *command,
                                 Table *checked_tools)
{
    Names words = command_words(arena, command);
    for (uint32_t i = 0; i < words.count; i++)
        if (*words.items[i] == '/' && sandbox_hides(arena, confinement->sandbox, words.items[i]))
            return arena_format(arena, "`%s` names %s, which the sandbox hides; " ALLOW_HINT,
                                command, words.items[i]);
    const char *tool = command_tool(arena, command);
    uint32_t *seen = tool ? table_at(arena, checked_tools, text_of(tool)) : NULL;
    if (!seen || *seen != NO_INDEX)
        return NULL;
    *seen = 0;
    return check_tool(arena, confinement, tool);
}

const char *check_sandbox(Arena *arena, const Confinement *confinement, Names commands)
{
    ShellRequest request = {.script = "tar -cf - . >/dev/null",
                            .seconds = confinement->build_seconds};
    ProcessResult result = shell_run(arena, confinement, request);
    if (!succeeded(result)) {
        Text reason = result.errors.length ? result.errors : text_of(strerror(result.code));
        return arena_format(arena,
                            "passes need a sandbox, and bubblewrap 0.8 or later (`bwrap`) cannot "
                            "set one up here: %.*s. Install it; or as root in a container, give "
                            "`--user nobody`; or give `--no-sandbox` for code that you trust",
                            TEXT_ARGUMENTS(text_trim(reason)));
    }
    Table checked_tools = {0};
    const char *problem = NULL;
    for (uint32_t i = 0; i < commands.count && !problem; i++)
        problem = check_command(arena, confinement, commands.items[i], &checked_tools);
    return problem;
}
