// What wasi-libc lacks, or does otherwise than the native program's C library.
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <wasi/libc-find-relpath.h>

#include "base/arena.h"
#include "web/wasm/host/imports.h"

// WASI knows a path only within a folder that is open already. We hand every path, as it was typed,
// to the first such folder, so `../a.ite` and `C:/a.ite` mean what they mean to the system.
int __wasilibc_find_relpath_alloc(const char *path, const char **abs, char **relative,
                                  size_t *relative_len, int can_realloc)
{
    enum { FIRST_FOLDER = 3 };
    (void)can_realloc; // open(), stat() and the like always allow it
    *abs = "";
    *relative_len = strlen(path) + 1;
    *relative = memcpy(memory_resize(*relative, *relative_len, 1), path, *relative_len);
    return FIRST_FOLDER;
}

// Every caller wants a new string.
// NOLINTNEXTLINE(readability-non-const-parameter): POSIX defines it so
char *realpath(const char *path, char *resolved)
{
    size_t length;
    errno = resolved ? EINVAL : ENOENT;
    return !resolved && host_resolve(path) ? host_answer(&length) : NULL;
}

int mkstemp(char *pattern)
{
    enum { DIGITS = 6 };
    int descriptor;
    do {
        snprintf(pattern + strlen(pattern) - DIGITS, DIGITS + 1, "%06x", arc4random() >> 8);
        descriptor = open(pattern, O_RDWR | O_CREAT | O_EXCL);
    } while (descriptor < 0 && errno == EEXIST);
    return descriptor;
}

int madvise(void *memory, size_t size, int advice)
{
    (void)memory, (void)size, (void)advice;
    return 0;
}

// A merge sort keeps equal items in their order, as glibc's qsort() does. That of wasi-libc does
// not, so reports would list their ties in another order.
void qsort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    if (count < 2)
        return;
    size_t half = count / 2;
    char *out = items, *right = out + half * size, *end = out + count * size;
    qsort(out, half, size, compare);
    qsort(right, count - half, size, compare);
    char *copy = memcpy(memory_resize(NULL, half, size), out, half * size);
    for (char *left = copy; left < copy + half * size; out += size) {
        char **least = right < end && compare(right, left) < 0 ? &right : &left;
        memcpy(out, *least, size);
        *least += size;
    }
    free(copy);
}
