// The tarball is found from the program's own place, so an installation can be moved:
//
//   build/ite         build/ite-VERSION.tar.gz
//   PREFIX/bin/ite    PREFIX/share/ite/ite-VERSION.tar.gz
#include "cli/installation.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/table.h"
#include "cli/version.h"

#define TARBALL "ite-" ITE_VERSION ".tar.gz"

// POSIX does not tell a program where it is, so this looks as the shell did.
static const char *find_program(Arena *arena, const char *name)
{
    Names folders = split(arena, strchr(name, '/') ? NULL : getenv("PATH"), ':');
    for (uint32_t i = 0; i < folders.count; i++) {
        const char *folder = *folders.items[i] ? folders.items[i] : ".";
        const char *path = arena_format(arena, "%s/%s", folder, name);
        if (access(path, X_OK) == 0)
            return path;
    }
    return name;
}

const char *distribution_path(Invocation *invocation)
{
    static const char *const places[] = {TARBALL, "../share/ite/" TARBALL};
    char program[PATH_MAX];
    if (realpath(find_program(invocation->arena, invocation->program_path), program)) {
        int folder_length = (int)(path_base_name(program) - program);
        for (size_t i = 0; i < COUNT_OF(places); i++) {
            char *path =
                arena_format(invocation->arena, "%.*s%s", folder_length, program, places[i]);
            if (access(path, R_OK) == 0)
                return path;
        }
    }
    Diagnostic *error = report_error(&invocation->diagnostics, NOWHERE,
                                     "cannot find " TARBALL ", the source of this version of Ite");
    add_hint(&invocation->diagnostics, error,
             "`make dist` puts it beside build/ite, and `make install` into PREFIX/share/ite");
    return NULL;
}
