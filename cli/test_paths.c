#include "cli/test_paths.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "tools/os/folder.h"

static Status add_tests(Invocation *invocation, const char *path, Names *paths)
{
    Arena *arena = invocation->arena;
    if (strcmp(path, "-") == 0 || path_has_extension(path, ".json") ||
        path_has_extension(path, ".itb"))
        return usage_error(invocation,
                           "`%s` cannot be a test: that is an .ite or .ita file, whose comments "
                           "say what it does",
                           path);
    if (access(path, R_OK) != 0)
        return usage_error(invocation, "cannot read %s: %s", path, strerror(errno));
    if (!is_folder(path)) {
        VECTOR_PUSH(arena, paths, path);
        return STATUS_FINE;
    }
    Listing listing;
    int error = folder_list(arena, path, MOST_LISTED_ENTRIES, &listing);
    if (error)
        return usage_error(invocation, "cannot list %s: %s", path, strerror(error));
    Names programs = listed_programs(arena, &listing);
    for (uint32_t i = 0; i < programs.count; i++)
        VECTOR_PUSH(arena, paths, path_join(arena, path, programs.items[i]));
    return programs.count ? STATUS_FINE : usage_error(invocation, "%s holds no .ite file", path);
}

Status find_test_paths(Invocation *invocation, Names *paths)
{
    if (option_given(invocation, "input"))
        return usage_error(invocation, "a test takes its input from `// input:` or NAME.in");
    Status status = STATUS_FINE;
    for (uint32_t i = 0; status == STATUS_FINE && i < invocation->operands.count; i++)
        status = add_tests(invocation, invocation->operands.items[i], paths);
    return status;
}
