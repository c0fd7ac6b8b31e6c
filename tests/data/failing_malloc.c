// Preloaded into `ite`, this makes allocation number FAIL_AT fail, and unless FAIL_ONCE is 1 all
// after it. With FAIL_AT=0 none fails, and their number is written to standard error at the end.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

// glibc's own names for its allocator.
// NOLINTBEGIN(bugprone-reserved-identifier,cppcoreguidelines-avoid-non-const-global-variables)
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t nmemb, size_t size);
void *__libc_realloc(void *ptr, size_t size);

static long count, fail_at, fail_once;
// NOLINTEND(bugprone-reserved-identifier,cppcoreguidelines-avoid-non-const-global-variables)

static long setting(const char *name)
{
    const char *value = getenv(name);
    return value ? strtol(value, NULL, 10) : 0;
}

// Graphviz and other children get a working allocator.
__attribute__((constructor)) static void start(void)
{
    fail_at = setting("FAIL_AT");
    fail_once = setting("FAIL_ONCE");
    count = 0;
    unsetenv("LD_PRELOAD");
}

__attribute__((destructor)) static void end(void)
{
    if (fail_at == 0)
        fprintf(stderr, "%ld\n", count);
}

static int fails(void)
{
    if (++count < fail_at || fail_at == 0 || (fail_once && count > fail_at))
        return 0;
    errno = ENOMEM;
    return 1;
}

void *malloc(size_t size)
{
    return fails() ? NULL : __libc_malloc(size);
}

void *calloc(size_t nmemb, size_t size)
{
    return fails() ? NULL : __libc_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size)
{
    return fails() ? NULL : __libc_realloc(ptr, size);
}
