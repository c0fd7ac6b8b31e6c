// The parts of POSIX that Ite uses and WASI lacks. The compiler reads this before every file, and
// web/wasm/host/posix.c has the functions.
#pragma once

#include <__typedef_sigset_t.h>
#include <sys/types.h>

char *realpath(const char *path, char *resolved);
int mkstemp(char *pattern);

// Files have no modes, owners or locks. The JavaScript side keeps the mode of one that is replaced.
#define umask(mask) ((void)(mask), posix_succeed())
#define chmod(path, mode) ((void)(path), (void)(mode), posix_succeed())
#define fchmod(descriptor, mode) ((void)(descriptor), (void)(mode), posix_succeed())
#define geteuid() 1

static inline int posix_succeed(void)
{
    return 0;
}

// No signal ever comes.
enum { SA_RESTART };

struct sigaction {
    void (*sa_handler)(int);
    int sa_flags;
};

#define sigaction(number, action, old) ((void)(action), (void)(old), posix_succeed())
