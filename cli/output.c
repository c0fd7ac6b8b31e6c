// The result is written to a temporary file beside its path, and renamed when it is whole, so a
// failed command leaves the old file as it was. What cannot be replaced (a device, a FIFO, our own
// standard output) is written directly.
#include "cli/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/overwrite.h"

enum { MOST_LINKS = 40 };

typedef struct {
    const char *volatile temporary;
    const char *volatile draft; // of a store
    const char *target;
    pid_t owner; // a forked test that dies must leave its parent's report alone
} Unfinished;

// A signal handler can reach nothing but a global.
// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables)
static Unfinished unfinished;

void output_abandon(void)
{
    if (unfinished.temporary && unfinished.owner == getpid())
        unlink(unfinished.temporary);
    if (unfinished.draft)
        unlink(unfinished.draft);
    unfinished.temporary = unfinished.draft = NULL;
}

static void abandon_and_die(int signal_number)
{
    output_abandon();
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

// A signal that the caller ignores, as `nohup` does, stays ignored.
static void abandon_on_signals(void)
{
    static const int fatal[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGXCPU, SIGABRT};
    for (size_t i = 0; i < COUNT_OF(fatal); i++)
        if (signal(fatal[i], abandon_and_die) == SIG_IGN)
            signal(fatal[i], SIG_IGN);
}

void output_guard_draft(const char *path)
{
    unfinished.draft = path;
    if (path)
        abandon_on_signals();
}

const char *path_beside(Arena *arena, const char *path, const char *name)
{
    return arena_format(arena, "%.*s%s", (int)(path_base_name(path) - path), path, name);
}

const char *follow_links(Arena *arena, const char *path)
{
    for (int i = 0; i < MOST_LINKS; i++) {
        char target[PATH_MAX];
        ssize_t length = readlink(path, target, sizeof target);
        if (length <= 0)
            break;
        const char *next = arena_copy(arena, target, (size_t)length);
        path = next[0] == '/' ? next : path_beside(arena, path, next);
    }
    return path;
}

static FILE *open_temporary(Arena *arena, const char *path, mode_t mode)
{
    const char *target = follow_links(arena, path);
    char *temporary = arena_format(arena, "%s", path_beside(arena, target, ".ite-XXXXXX"));
    unfinished.target = target;
    unfinished.owner = getpid();
    unfinished.temporary = temporary;
    abandon_on_signals();

    int descriptor = mkstemp(temporary);
    if (descriptor < 0) {
        unfinished.temporary = NULL;
        return NULL;
    }
    fchmod(descriptor, mode); // some file systems have no modes, and that is no reason to fail
    fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    return fdopen(descriptor, "w");
}

static mode_t new_file_mode(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static bool same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool stream_is(FILE *stream, const struct stat *file)
{
    struct stat other;
    return fstat(fileno(stream), &other) == 0 && same_file(&other, file);
}

// NULL with errno set where it fails.
static FILE *open_path(Arena *arena, const char *path)
{
    struct stat old;
    if (stat(path, &old) != 0)
        return errno == ENOENT ? open_temporary(arena, path, new_file_mode()) : NULL;
    if (stream_is(stdout, &old))
        return stdout;
    if (stream_is(stderr, &old))
        return stderr;
    if (!S_ISREG(old.st_mode))
        return fopen(path, "w");
    return access(path, W_OK) == 0 ? open_temporary(arena, path, old.st_mode & 0777) : NULL;
}

static Status cannot_write(Invocation *invocation, int error)
{
    if (!invocation->output_path)
        return usage_error(invocation, "cannot write the output: %s", strerror(error));
    return usage_error(invocation, "cannot write `%s`: %s", invocation->output_path,
                       strerror(error));
}

Status output_open(Invocation *invocation)
{
    const char *path = invocation->output_path;
    if (path) {
        will_write(invocation, path, "-o");
        if (will_read_arguments(invocation) != STATUS_FINE)
            return STATUS_USAGE;
        FILE *out = open_path(invocation->arena, path);
        if (!out)
            return cannot_write(invocation, errno);
        invocation->out = out;
    }
    bool is_binary = format_is(invocation, "png") || format_is(invocation, "pdf");
    return is_binary ? check_binary_output(invocation) : STATUS_FINE;
}

Status output_close(Invocation *invocation, Status status)
{
    flush_output(invocation);
    int error = invocation->output_error;
    if (invocation->out != stdout && invocation->out != stderr) {
        if (fclose(invocation->out) != 0 && !error)
            error = errno;
        invocation->out = stdout;
    }

    bool is_whole = !error && (status == STATUS_FINE || invocation->output_is_whole);
    if (is_whole && unfinished.temporary && rename(unfinished.temporary, unfinished.target) != 0)
        error = errno;
    output_abandon();
    return error ? cannot_write(invocation, error) : status;
}
