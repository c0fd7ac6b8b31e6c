// Node cannot lock a file. So the lock is a folder, which only one process can make, and which
// holds the draft. It goes when the command ends.
#include "tools/os/lock.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "web/wasm/host/imports.h"

int lock_take(Arena *arena, const char *lock, mode_t mode, bool waits, Draft *draft)
{
    (void)mode;
    int error = host_lock(lock, waits);
    if (error)
        return error == EEXIST && !waits ? EWOULDBLOCK : error;
    char *path = arena_format(arena, "%s/XXXXXX", lock);
    int descriptor = mkstemp(path);
    *draft = (Draft){path, descriptor < 0 ? NULL : fdopen(descriptor, "w")};
    return draft->stream ? 0 : errno;
}

int lock_commit(const Draft *draft, const char *target)
{
    return rename(draft->path, target) == 0 ? 0 : errno;
}

void lock_release(const Draft *draft)
{
    fclose(draft->stream);
    unlink(draft->path);
}
