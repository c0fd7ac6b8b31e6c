// A file is needed if a word of setup.sh names it. A script or a list of requirements that is
// needed may name further files.
#include "tools/grader/upload/setup_files.h"

#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "parser/parser.h"
#include "tools/grader/grading/passes/copy.h"
#include "tools/os/folder.h"
#include "tools/os/shell.h"

#define SETUP "setup.sh"

// A script may spell a file as `a.txt`, `./a.txt`, `$HERE/a.txt` or `*.txt`, or name its folder.
static bool word_names(Arena *arena, const char *word, const char *name)
{
    const char *inside =
        arena_format(arena, "%s%s", word, text_ends_with(text_of(word), "/") ? "*" : "/*");
    for (size_t start = 0; word[start]; start++) {
        bool starts_path = start == 0 || strchr("/=", word[start - 1]);
        if (!starts_path || !word[start + strspn(word + start, "*?/")])
            continue;
        if (fnmatch(word + start, name, FNM_PATHNAME | FNM_PERIOD) == 0 ||
            (!strpbrk(word + start, "*?") && fnmatch(inside + start, name, 0) == 0))
            return true;
    }
    return false;
}

static bool is_named(Names words, const char *name)
{
    Arena arena = {0};
    bool found = false;
    for (uint32_t i = 0; i < words.count && !found; i++)
        found = word_names(&arena, words.items[i], name);
    arena_free(&arena);
    return found;
}

static Names other_files(Arena *arena, const char *folder, const char *solution)
{
    Listing listing;
    folder_list(arena, folder, MOST_LISTED_ENTRIES, &listing);
    for (uint32_t i = 0; i < listing.links.count; i++)
        VECTOR_PUSH(arena, &listing.files, listing.links.items[i]);
    Names others = {0};
    for (uint32_t i = 0; i < listing.files.count; i++) {
        const char *name = listing.files.items[i], *path = path_join(arena, folder, name);
        if (strcmp(name, SETUP) != 0 && !text_starts_with(text_of(name), "solution") &&
            !is_folder(path) && !path_is_within(arena, path, solution))
            VECTOR_PUSH(arena, &others, name);
    }
    return others;
}

SetupFiles find_setup_files(Arena *arena, const char *folder, const char *solution)
{
    SetupFiles files = {0};
    if (access(path_join(arena, folder, SETUP), F_OK) != 0)
        return files;
    Names others = other_files(arena, folder, solution);
    VECTOR_PUSH(arena, &files.needed, SETUP);
    for (uint32_t next = 0; next < files.needed.count; next++) {
        const char *name = files.needed.items[next];
        if (!path_has_extension(name, ".sh") && !path_has_extension(name, ".txt"))
            continue;
        Text text; // a file that cannot be read is reported when it is packed
        file_read(arena, path_join(arena, folder, name), MAX_SOURCE_SIZE, &text);
        Names words = command_words(arena, with_plain_line_ends(arena, text).bytes);
        uint32_t left = 0;
        for (uint32_t i = 0; i < others.count; i++) {
            if (is_named(words, others.items[i]))
                VECTOR_PUSH(arena, &files.needed, others.items[i]);
            else
                others.items[left++] = others.items[i];
        }
        others.count = left;
    }
    for (uint32_t i = 0; i < others.count; i++)
        if (!strchr(others.items[i], '/') && others.items[i][0] != '.')
            VECTOR_PUSH(arena, &files.unnamed, others.items[i]);
    return files;
}
