// Stands in for a system that refuses to make memory executable. Load it with LD_PRELOAD.
#include <errno.h>
#include <sys/mman.h>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the library's are reserved
int mprotect(void *address, size_t size, int access)
{
    (void)address, (void)size, (void)access;
    errno = EACCES;
    return -1;
}
