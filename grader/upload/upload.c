// Only the tests and their input and output go in. Whatever else lies in the assignment's folder,
// such as the solution, stays at home.
#include "grader/upload/upload.h"

#include <errno.h>
#include <string.h>

#include "base/file.h"
#include "grader/folder.h"
#include "grader/upload/zip.h"
#include "parser/front_end.h"

static const char setup_script[] = {
#include "grader/package/setup.sh.inc"
};

static const char run_script[] = {
#include "grader/package/run_autograder.inc"
};

typedef struct {
    Arena *arena;
    Zip zip;
    const char *problem;
} Packing;

static void pack_file(Packing *packing, const char *folder, const char *path, bool is_optional)
{
    Text contents;
    int error = file_read(packing->arena, path, MAX_SOURCE_SIZE, &contents);
    if (!error)
        zip_add(&packing->zip, path_join(packing->arena, folder, path_base_name(path)), contents,
                false);
    else if (error != ENOENT || !is_optional)
        packing->problem =
            arena_format(packing->arena, "cannot read %s: %s", path, strerror(error));
}

static void pack_options(Packing *packing, Names options)
{
    Buffer lines = {0};
    for (uint32_t i = 0; i < options.count; i++)
        buffer_format(&lines, "%s\n", options.items[i]);
    zip_add(&packing->zip, "options", buffer_finish(&lines, packing->arena), false);
}

const char *upload_write(Arena *arena, const Upload *upload, const char *path)
{
    Packing packing = {.arena = arena};
    zip_add(&packing.zip, "setup.sh", text_of(setup_script), true);
    zip_add(&packing.zip, "run_autograder", text_of(run_script), true);
    pack_options(&packing, upload->options);
    pack_file(&packing, "", upload->tarball, false);
    pack_file(&packing, "assignment", path_join(arena, upload->folder, "setup.sh"), true);
    for (uint32_t q = 0; q < upload->assignment->questions.count; q++) {
        const char *test = upload->assignment->questions.items[q].test->source.path;
        pack_file(&packing, "assignment", test, false);
        pack_file(&packing, "assignment", test_companion_path(arena, test, ".in"), true);
        pack_file(&packing, "assignment", test_companion_path(arena, test, ".out"), true);
    }
    Text archive;
    bool fits = zip_finish(&packing.zip, arena, &archive);
    if (packing.problem)
        return packing.problem;
    int error = fits ? file_replace(arena, path, archive) : EFBIG;
    return error ? arena_format(arena, "cannot write %s: %s", path, strerror(error)) : NULL;
}
