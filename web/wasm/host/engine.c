// The stack, Graphviz and jobs, as a JavaScript engine has them. This file stands in for
// cli/stack.c, and for graphviz.c, workers.c and capacity.c of tools/os/.
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/stack.h"
#include "parser/parser.h"
#include "tools/os/capacity.h"
#include "tools/os/graphviz.h"
#include "tools/os/workers.h"
#include "web/wasm/host/imports.h"

IMPORT("answerLength") size_t host_answer_length(void);
IMPORT("copyAnswer") void host_copy_answer(char *bytes);

char *host_answer(size_t *length)
{
    *length = host_answer_length();
    char *bytes = memory_allocate(*length + 1, 1);
    host_copy_answer(bytes);
    return bytes;
}

Text host_answer_in(Arena *arena)
{
    size_t length = host_answer_length();
    char *bytes = ARENA_ARRAY(arena, char, length + 1);
    host_copy_answer(bytes);
    return (Text){bytes, length};
}

// Each write is a call into JavaScript, so the C library's buffer of 1 KiB is too small.
void call_with_large_stack(void (*work)(void *context), void *context)
{
    static char buffer[16 << 10];
    setvbuf(stdout, buffer, isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF, sizeof buffer);
    limit_tree_height(host_tree_height());
    work(context);
}

GraphvizResult graphviz_run(Arena *arena, Text dot, const char *engine, const char *format)
{
    GraphvizEnd end = (GraphvizEnd)host_graphviz(dot.bytes, dot.length, engine, format);
    Text answer = host_answer_in(arena);
    if (end == GRAPHVIZ_DONE)
        return (GraphvizResult){.end = end, .output = answer};
    return (GraphvizResult){.end = end, .output = text_of(""), .problem = answer.bytes};
}

// ---- Jobs ---------------------------------------------------------------------------------------
//
// All the state of a program is in its memory, so a second instance with a copy of that memory is
// what fork() would give. The jobs run one after another.

#define MACHINE_FAILURE "a process of Ite's "

static pid_t generation = 1; // NOLINT(*-avoid-non-const-global-variables): each copy has its own

pid_t getpid(void)
{
    return generation;
}

EXPORT("runJob") void run_job(const Jobs *jobs, size_t index);

void run_job(const Jobs *jobs, size_t index)
{
    generation++;
    Capture reply;
    Arena arena = {0};
    jobs->work(jobs->context, index, capture_open(&reply));
    Text text = capture_close(&reply, &arena);
    host_reply(text.bytes, text.length);
}

static const char *describe_failure(Arena *arena, int status, unsigned seconds)
{
    switch (status) {
    case EXIT_SUCCESS: return NULL;
    case JOB_TIMED_OUT: return arena_format(arena, "stopped by the limit of %u s on time", seconds);
    case JOB_CRASHED: return "the process crashed";
    default: return arena_format(arena, MACHINE_FAILURE "ended early with status %d", status);
    }
}

int jobs_run(const Jobs *jobs)
{
    for (size_t index = 0; index < jobs->count; index++) {
        fflush(NULL);
        Arena arena = {0};
        int status = host_fork(jobs, index, jobs->seconds);
        jobs->collect(jobs->context, index, host_answer_in(&arena),
                      describe_failure(&arena, status, jobs->seconds));
        arena_free(&arena);
    }
    return 0;
}

bool failure_is_machine_fault(const char *failure)
{
    return failure && text_starts_with(text_of(failure), MACHINE_FAILURE);
}

unsigned at_most_unsigned(uint64_t number)
{
    return number < INT_MAX ? (unsigned)number : INT_MAX;
}

unsigned default_jobs(void)
{
    return 1;
}
