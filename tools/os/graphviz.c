#include "tools/os/graphviz.h"

#include <errno.h>
#include <string.h>

#include "tools/os/pdf.h"
#include "tools/os/process.h"

// A thousand blocks take about two seconds, and three thousand about a minute.
enum { TIME_LIMIT_SECONDS = 30 };

static GraphvizResult failure(GraphvizEnd end, const char *problem)
{
    return (GraphvizResult){.end = end, .output = text_of(""), .problem = problem};
}

GraphvizResult graphviz_run(Arena *arena, Text dot, const char *engine, const char *format)
{
    const char *arguments[] = {"dot", arena_format(arena, "-K%s", engine),
                               arena_format(arena, "-T%s", format), NULL};
    ProcessRequest request = {.arguments = arguments, .input = dot, .seconds = TIME_LIMIT_SECONDS};
    ProcessResult run = process_run(arena, &request);

    if (run.end == PROCESS_EXITED && run.code == 0 && strcmp(format, "pdf") == 0)
        return pdf_join(arena, run.output);
    if (run.end == PROCESS_EXITED && run.code == 0)
        return (GraphvizResult){.end = GRAPHVIZ_DONE, .output = run.output};
    if (run.end == PROCESS_NOT_STARTED && run.code == ENOENT)
        return failure(GRAPHVIZ_MISSING,
                       "this needs Graphviz, and its `dot` is not on the PATH; install it with "
                       "`sudo apt install graphviz` or `brew install graphviz`");
    if (run.end == PROCESS_NOT_STARTED)
        return failure(GRAPHVIZ_MISSING, arena_format(arena, "cannot start Graphviz's `dot`: %s",
                                                      strerror(run.code)));
    if (run.end == PROCESS_TIMED_OUT)
        return failure(GRAPHVIZ_TIMED_OUT,
                       arena_format(arena, "Graphviz did not finish within its limit of %d seconds",
                                    TIME_LIMIT_SECONDS));
    Text errors = text_trim(run.errors), reason = text_of("it gave no reason");
    // Warnings may come before the error.
    text_take_line(&errors, &reason);
    for (Text line; !text_starts_with(reason, "Error") && text_take_line(&errors, &line);)
        reason = text_starts_with(line, "Error") ? line : reason;
    const char *our_pipe = "Error: <stdin>: "; // the user gave a file, which the caller names
    if (text_starts_with(reason, our_pipe))
        reason = text_slice(reason, strlen(our_pipe), reason.length);
    return failure(GRAPHVIZ_REFUSED,
                   arena_format(arena, "Graphviz failed: %.*s", TEXT_ARGUMENTS(reason)));
}
