// The draft is itself the file that is locked. The system drops a lock when its process ends, so
// the draft of a run that was killed stops nobody, and the next run takes it over.
#include "tools/os/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static bool has_name(int descriptor, const char *path)
{
    struct stat opened, named;
    return fstat(descriptor, &opened) == 0 && lstat(path, &named) == 0 &&
           opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

int lock_take(Arena *arena, const char *lock, mode_t mode, bool waits, Draft *draft)
{
    (void)arena;
    for (;;) {
        int descriptor = open(lock, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, mode);
        if (descriptor < 0)
            return errno == EISDIR ? EEXIST : errno; // the WebAssembly build locks with a folder
        int error = flock(descriptor, LOCK_EX | (waits ? 0 : LOCK_NB)) == 0 ? 0 : errno;
        // While this process waited, the holder may have renamed or removed the file.
        if (!error && has_name(descriptor, lock)) {
            *draft = (Draft){lock, ftruncate(descriptor, 0) == 0 ? fdopen(descriptor, "w") : NULL};
            if (draft->stream)
                return 0;
            error = errno;
            unlink(lock);
        }
        close(descriptor);
        if (error)
            return error;
    }
}

int lock_commit(const Draft *draft, const char *target)
{
    if (!has_name(fileno(draft->stream), draft->path))
        return ENOLCK; // somebody removed it, so the name may now be another run's
    return rename(draft->path, target) == 0 ? 0 : errno;
}

void lock_release(const Draft *draft)
{
    if (has_name(fileno(draft->stream), draft->path))
        unlink(draft->path);
    fclose(draft->stream);
}
