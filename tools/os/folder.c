// Folders wait in a list instead of on the C stack, however deeply they are nested.
#include "tools/os/folder.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

typedef struct {
    Arena *arena;
    const char *root;
    Listing *listing;
    Names folders;
    size_t room;
} Walk;

bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

const char *path_join(Arena *arena, const char *folder, const char *name)
{
    bool needs_slash = *folder && *name && !text_ends_with(text_of(folder), "/");
    return arena_format(arena, "%s%s%s", folder, needs_slash ? "/" : "", name);
}

bool is_litter(const char *name)
{
    return strcmp(name, ".git") == 0 || strcmp(name, "__MACOSX") == 0 ||
           strcmp(name, ".DS_Store") == 0 || text_starts_with(text_of(name), "._");
}

static int add_entry(Walk *walk, const char *path)
{
    struct stat status;
    if (walk->room-- == 0)
        return EFBIG;
    if (lstat(path_join(walk->arena, walk->root, path), &status) != 0)
        return errno;
    if (S_ISDIR(status.st_mode))
        VECTOR_PUSH(walk->arena, &walk->folders, path);
    else if (S_ISREG(status.st_mode))
        VECTOR_PUSH(walk->arena, &walk->listing->files, path);
    else if (S_ISLNK(status.st_mode))
        VECTOR_PUSH(walk->arena, &walk->listing->links, path);
    return 0;
}

static int read_folder(Walk *walk, const char *path)
{
    DIR *folder = opendir(path_join(walk->arena, walk->root, path));
    if (!folder)
        return errno;
    int error = 0;
    for (const struct dirent *entry = readdir(folder); entry && !error; entry = readdir(folder))
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 &&
            !is_litter(entry->d_name))
            error = add_entry(walk, path_join(walk->arena, path, entry->d_name));
    closedir(folder);
    return error;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

bool path_is_within(Arena *arena, const char *path, const char *other)
{
    char *inner = realpath(path, NULL), *outer = other ? realpath(other, NULL) : NULL;
    bool is_inside = inner && outer &&
                     text_starts_with(text_of(arena_format(arena, "%s/", inner)),
                                      arena_format(arena, "%s/", outer));
    free(inner);
    free(outer);
    return is_inside;
}

void sort_names(Names *names)
{
    if (names->count > 1)
        qsort((void *)names->items, names->count, sizeof *names->items, compare_names);
}

int folder_list(Arena *arena, const char *folder, size_t limit, Listing *listing)
{
    *listing = (Listing){0};
    Walk walk = {.arena = arena, .root = folder, .listing = listing, .room = limit};
    int error = read_folder(&walk, "");
    while (!error && walk.folders.count)
        error = read_folder(&walk, VECTOR_POP(&walk.folders));
    sort_names(&listing->files);
    sort_names(&listing->links);
    return error;
}

static void add_programs(Arena *arena, Names *programs, Names paths)
{
    for (uint32_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        if (path_has_extension(path, ".ite") && path[0] != '.' && !strstr(path, "/."))
            VECTOR_PUSH(arena, programs, path);
    }
}

Names listed_programs(Arena *arena, const Listing *listing)
{
    Names programs = {0};
    add_programs(arena, &programs, listing->files);
    add_programs(arena, &programs, listing->links);
    sort_names(&programs);
    return programs;
}

int file_replace(Arena *arena, const char *path, Text contents)
{
    char *resolved = realpath(path, NULL);
    const char *target = arena_format(arena, "%s", resolved ? resolved : path);
    free(resolved);
    const char *draft = arena_format(arena, "%s.%ld.new", target, (long)getpid());
    struct stat status;
    int error = file_write(draft, contents);
    if (!error && stat(target, &status) == 0 && chmod(draft, status.st_mode) != 0)
        error = errno;
    if (!error && rename(draft, target) != 0)
        error = errno;
    if (error)
        unlink(draft);
    return error;
}
