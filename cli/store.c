// The file of a store: locking, reading and replacing it. What it holds is the job of vm/store/.
#include "cli/store.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/output.h"
#include "cli/overwrite.h"
#include "vm/inspect.h"
#include "vm/store/store.h"

// jansson counts its place in an int.
enum { MAX_STORE_SIZE = INT32_MAX, ANYONE_MAY_WRITE = 0666, MODE_BITS = 0777 };

static Status cannot(Invocation *invocation, const char *verb, int error)
{
    return usage_error(invocation, "cannot %s the store `%s`: %s", verb,
                       option_value(invocation, "store"), strerror(error));
}

// `file->st_mode` is 0 where there is no store yet.
static Status find_file(Invocation *invocation, const char *path, struct stat *file)
{
    *file = (struct stat){0};
    if (stat(path, file) != 0 && errno != ENOENT)
        return cannot(invocation, "read", errno);
    if (strcmp(path, "-") == 0 || !*path_base_name(path) ||
        (file->st_mode && !S_ISREG(file->st_mode)))
        return usage_error(invocation, "`--store` needs an ordinary file, which `%s` is not", path);
    return STATUS_FINE;
}

static Status take_lock(Invocation *invocation, const char *path, mode_t mode, Draft *draft)
{
    Arena *arena = invocation->arena;
    const char *target = follow_links(arena, path);
    const char *lock =
        path_beside(arena, target, arena_format(arena, ".%s.ite-lock", path_base_name(target)));
    int error = lock_take(arena, lock, mode, false, draft);
    if (error == EWOULDBLOCK) {
        if (isatty(STDERR_FILENO)) {
            report_warning(&invocation->diagnostics, NOWHERE,
                           "waiting for another run that uses `%s`", path);
            flush_diagnostics(invocation);
        }
        error = lock_take(arena, lock, mode, true, draft);
    }
    if (error == EEXIST) {
        usage_error(invocation, "another run seems to be using the store `%s`", path);
        add_hint(&invocation->diagnostics, VECTOR_LAST(&invocation->diagnostics.list),
                 "if none is, one was killed: remove `%s`", lock);
        return STATUS_USAGE;
    }
    if (error)
        return cannot(invocation, "write", error);
    output_guard_draft(draft->path);
    return STATUS_FINE;
}

static Status read_store(Invocation *invocation, const char *path, const Classes *classes)
{
    struct stat file;
    if (find_file(invocation, path, &file) != STATUS_FINE)
        return STATUS_USAGE;
    if (!file.st_mode)
        return STATUS_FINE;

    Arena scratch = {0};
    Text text;
    int error =
        file.st_size > MAX_STORE_SIZE ? EFBIG : file_read(&scratch, path, MAX_STORE_SIZE, &text);
    const Store *store = error ? NULL : store_read(&invocation->diagnostics, path, text);
    arena_free(&scratch);
    if (error)
        return cannot(invocation, "read", error);
    if (!store || !store_fits(&invocation->diagnostics, path, store, classes))
        return STATUS_REFUSED;
    invocation->run_options.store = store;
    return STATUS_FINE;
}

Status store_open(Invocation *invocation, const Classes *classes)
{
    const char *path = option_value(invocation, "store");
    if (!path)
        return STATUS_FINE;
    Status status = will_read(invocation, path);
    return status == STATUS_FINE ? read_store(invocation, path, classes) : status;
}

Status store_open_to_write(Invocation *invocation, const Classes *classes, Draft *draft)
{
    const char *path = option_value(invocation, "store");
    if (!path)
        return STATUS_FINE;
    struct stat file;
    will_write(invocation, path, "--store");
    if (will_read_arguments(invocation) != STATUS_FINE ||
        find_file(invocation, path, &file) != STATUS_FINE)
        return STATUS_USAGE;
    if (file.st_mode && access(path, W_OK) != 0)
        return cannot(invocation, "write", errno);
    mode_t mode = file.st_mode ? file.st_mode & MODE_BITS : ANYONE_MAY_WRITE;
    Status status = take_lock(invocation, path, mode, draft);
    return status == STATUS_FINE ? read_store(invocation, path, classes) : status;
}

// The bytes must be on the disk before the name leads to them, or a crash could leave an empty
// store.
static int finish_draft(FILE *out, const char *path)
{
    struct stat old, written;
    if (fflush(out) != 0 || ferror(out) || fsync(fileno(out)) != 0 ||
        fstat(fileno(out), &written) != 0)
        return errno ? errno : EIO;
    if (stat(path, &old) == 0)
        fchmod(fileno(out), old.st_mode & MODE_BITS);
    return written.st_size > MAX_STORE_SIZE ? EFBIG : 0;
}

Status store_save(Invocation *invocation, const Vm *vm, const Draft *draft)
{
    if (!draft->stream || vm_persistent_map(vm).tag == TAG_NIL)
        return STATUS_FINE;
    if (!store_write(&invocation->diagnostics, vm, draft->stream))
        return STATUS_FAILED;
    const char *target = follow_links(invocation->arena, option_value(invocation, "store"));
    int error = finish_draft(draft->stream, target);
    output_guard_draft(NULL); // once it is renamed, the name may be the next run's lock
    if (!error)
        error = lock_commit(draft, target);
    return error ? cannot(invocation, "write", error) : STATUS_FINE;
}

void store_close(const Draft *draft)
{
    output_guard_draft(NULL);
    if (draft->stream)
        lock_release(draft);
}
