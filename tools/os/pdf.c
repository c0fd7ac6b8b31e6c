#include "tools/os/pdf.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "tools/os/folder.h"
#include "tools/os/process.h"

enum { TIME_LIMIT_SECONDS = 30 };

typedef VECTOR(Text) Pages;

static Pages split_files(Arena *arena, Text files)
{
    Pages pages = {0};
    size_t start = 0;
    for (size_t end = 1; end <= files.length; end++) {
        Text page = text_slice(files, start, end), rest = text_slice(files, end, files.length);
        if (rest.length == 0 ||
            (text_starts_with(rest, "%PDF-") && text_ends_with(page, "%%EOF\n"))) {
            VECTOR_PUSH(arena, &pages, page);
            start = end;
        }
    }
    return pages;
}

static const char *run_pdfunite(Arena *arena, const char *const *arguments)
{
    ProcessResult run = process_run(
        arena, &(ProcessRequest){.arguments = arguments, .seconds = TIME_LIMIT_SECONDS});
    if (run.end == PROCESS_NOT_STARTED)
        return "that needs Poppler's `pdfunite`; install it with `sudo apt install poppler-utils` "
               "or `brew install poppler`, or draw one function with `--function NAME`";
    if (run.end == PROCESS_EXITED && run.code == 0)
        return NULL;
    Text reason = text_of("it gave no reason");
    text_take_line(&run.errors, &reason);
    return arena_format(arena, "`pdfunite` failed: %.*s", TEXT_ARGUMENTS(reason));
}

// Gives NULL, or what went wrong. It leaves the folder empty.
static const char *join_in(Arena *arena, const char *folder, Pages pages, Text *joined)
{
    const char **arguments = ARENA_ARRAY(arena, const char *, pages.count + 3);
    const char **paths = arguments + 1; // the last is that of the result
    arguments[0] = "pdfunite";
    int error = 0;
    for (uint32_t i = 0; i <= pages.count; i++) {
        paths[i] = path_join(arena, folder, arena_format(arena, "%u.pdf", i));
        if (i < pages.count && !error)
            error = file_write(paths[i], pages.items[i]);
    }
    const char *problem = error ? NULL : run_pdfunite(arena, arguments);
    if (!error && !problem)
        error = file_read(arena, paths[pages.count], INT32_MAX, joined);
    for (uint32_t i = 0; i <= pages.count; i++)
        unlink(paths[i]);
    return error ? strerror(error) : problem;
}

GraphvizResult pdf_join(Arena *arena, Text files)
{
    GraphvizResult result = {.end = GRAPHVIZ_DONE, .output = files};
    Pages pages = split_files(arena, files);
    if (pages.count < 2)
        return result;
    const char *parent = getenv("TMPDIR");
    char *folder = arena_format(arena, "%s/ite-pages-XXXXXX", parent && *parent ? parent : "/tmp");
    const char *problem = NULL;
    if (mkdtemp(folder)) {
        problem = join_in(arena, folder, pages, &result.output);
        rmdir(folder);
    } else {
        problem = arena_format(arena, "cannot make `%s`: %s", folder, strerror(errno));
    }
    if (!problem)
        return result;
    return (GraphvizResult){
        .end = GRAPHVIZ_REFUSED,
        .output = text_of(""),
        .problem = arena_format(arena, "cannot join the pages of the PDF: %s", problem)};
}
