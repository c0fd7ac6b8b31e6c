// The tests and their input and output go in, and so does the assignment's own setup.sh with the
// files that it names. Whatever else lies in the folder, such as the solution, stays at home.
#include "tools/grader/upload/upload.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/table.h"
#include "tools/grader/grading/passes/copy.h"
#include "tools/grader/grading/variants/variants.h"
#include "tools/grader/upload/setup_files.h"
#include "tools/grader/upload/zip.h"
#include "tools/os/folder.h"

static const char setup_script[] = {
#include "tools/grader/package/setup.sh.inc"
};

static const char run_script[] = {
#include "tools/grader/package/run_autograder.inc"
};

enum { MOST_FILE_BYTES = 256 << 20 };

typedef struct {
    Arena *arena;
    const Upload *upload;
    ZipEntries entries;
    Table packed; // by their paths in the assignment's folder
    const char *problem;
} Packing;

static void add_entry(Packing *packing, const char *name, Text contents, bool is_executable)
{
    VECTOR_PUSH(packing->arena, &packing->entries, (ZipEntry){name, contents, is_executable});
}

static Text read_whole(Packing *packing, const char *path)
{
    Text contents;
    int error = file_read(packing->arena, path, MOST_FILE_BYTES, &contents);
    if (error)
        packing->problem =
            arena_format(packing->arena, "cannot read %s: %s", path, strerror(error));
    return contents;
}

static bool is_packed(Packing *packing, const char *name)
{
    return *table_at(packing->arena, &packing->packed, text_of(name)) != NO_INDEX;
}

// `name` is a path in the assignment's folder. A shell cannot run a script that has CRLF.
static void pack_file(Packing *packing, const char *name)
{
    Arena *arena = packing->arena;
    Text contents = read_whole(packing, path_join(arena, packing->upload->folder, name));
    Text plain = with_plain_line_ends(arena, contents);
    bool is_script = path_has_extension(name, ".sh") || text_starts_with(plain, "#!");
    if (is_script && !memchr(contents.bytes, '\0', contents.length))
        contents = plain;
    bool is_program = access(path_join(arena, packing->upload->folder, name), X_OK) == 0;
    *table_at(arena, &packing->packed, text_of(name)) = 0;
    add_entry(packing, path_join(arena, "assignment", name), contents, is_script || is_program);
}

static void pack_if_present(Packing *packing, const char *path)
{
    if (access(path, F_OK) == 0)
        pack_file(packing, path_base_name(path));
}

// Gives the files that stay behind, apart from earlier uploads.
static Names pack_setup(Packing *packing)
{
    const Upload *upload = packing->upload;
    SetupFiles files = find_setup_files(packing->arena, upload->folder, upload->solution);
    for (uint32_t i = 0; i < files.needed.count; i++)
        if (!is_packed(packing, files.needed.items[i]))
            pack_file(packing, files.needed.items[i]);
    Names left_out = {0};
    for (uint32_t i = 0; i < files.unnamed.count; i++) {
        const char *name = files.unnamed.items[i];
        if (!is_packed(packing, name) && !path_has_extension(name, ".zip"))
            VECTOR_PUSH(packing->arena, &left_out, name);
    }
    return left_out;
}

static void pack_options(Packing *packing, Names options)
{
    Buffer lines = {0};
    for (uint32_t i = 0; i < options.count; i++)
        buffer_format(&lines, "%s\n", options.items[i]);
    add_entry(packing, "options", buffer_finish(&lines, packing->arena), false);
}

const char *upload_write(Arena *arena, const Upload *upload, const char *path, Names *left_out)
{
    Packing packing = {.arena = arena, .upload = upload};
    add_entry(&packing, "setup.sh", text_of(setup_script), true);
    add_entry(&packing, "run_autograder", text_of(run_script), true);
    pack_options(&packing, upload->options);
    if (assignment_has_variants(upload->assignment))
        add_entry(&packing, "secret", upload->secret, false);
    add_entry(&packing, path_base_name(upload->tarball), read_whole(&packing, upload->tarball),
              false);
    for (uint32_t q = 0; q < upload->assignment->questions.count; q++) {
        const char *test = upload->assignment->questions.items[q].test->source.path;
        pack_file(&packing, path_base_name(test));
        pack_if_present(&packing, test_companion_path(arena, test, ".in"));
        pack_if_present(&packing, test_companion_path(arena, test, ".out"));
    }
    *left_out = pack_setup(&packing);
    if (packing.problem)
        return packing.problem;
    int error = zip_write(arena, path, packing.entries);
    return error ? arena_format(arena, "cannot write %s: %s", path, strerror(error)) : NULL;
}
