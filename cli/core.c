// `ite-core FILE [ARGUMENT...]` is the whole way from a source file to a run, and nothing else: the
// driver's passes, and then the plain interpreter with mark-sweep. It has no options.
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/messages.h"
#include "cli/stack.h"
#include "driver/driver.h"
#include "vm/vm.h"

typedef struct {
    const char *path;
    RunOptions options;
    Arena arena;
    Sources sources;
    Diagnostics diagnostics;
    char input; // the byte of standard input that was read last
    Status status;
} Job;

_Noreturn void out_of_memory(void)
{
    fputs("ite-core: error: out of memory\n", stderr);
    exit(STATUS_LIMIT);
}

static bool write_output(void *context, const Vm *vm, Text text)
{
    (void)context, (void)vm;
    return text.length == 0 || fwrite(text.bytes, 1, text.length, stdout) == text.length;
}

// Giving one byte at a time never waits for more input than the program has asked for.
static Text read_input(void *context, const Vm *vm)
{
    (void)vm;
    Job *job = context;
    fflush(stdout);
    return (Text){&job->input, fread(&job->input, 1, 1, stdin)};
}

static Status compile_and_run(Job *job)
{
    Text text;
    int error = file_read(&job->arena, job->path, MAX_SOURCE_SIZE, &text);
    if (error) {
        report_error(&job->diagnostics, NOWHERE, "cannot read `%s`: %s", job->path,
                     strerror(error));
        return STATUS_USAGE;
    }

    Compilation program = {.arena = &job->arena, .diagnostics = &job->diagnostics};
    VECTOR_PUSH(&job->arena, &program.files,
                sources_add(&job->arena, &job->sources, job->path, text));
    Status status = compile(&program, STAGE_BYTECODE);
    if (status != STATUS_FINE)
        return status;

    Host host = {.context = job, .write = write_output, .read = read_input};
    Vm *vm = vm_from_parts(program.bytecode, &job->options, host, (VmParts){0});
    status = run_end_status(vm_run(vm, &job->diagnostics));
    vm_free(vm);
    if (fflush(stdout) == 0 && !ferror(stdout) && !ferror(stdin))
        return status;
    report_error(&job->diagnostics, NOWHERE, "cannot read the input or write the output");
    return STATUS_USAGE;
}

static void do_job(void *context)
{
    Job *job = context;
    job->status = compile_and_run(job);
    for (uint32_t i = 0; i < job->diagnostics.list.count; i++) {
        const Diagnostic *diagnostic = job->diagnostics.list.items[i];
        if (diagnostic->severity == SEVERITY_ERROR)
            diagnostic_print_text(stderr, &job->sources, diagnostic, false);
    }
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        fputs("usage: ite-core FILE [ARGUMENT...]\n", stderr);
        return STATUS_USAGE;
    }
    Job job = {.path = argv[1], .options = run_options_default()};
    job.diagnostics = (Diagnostics){.arena = &job.arena, .sources = &job.sources};
    for (int i = 2; i < argc; i++)
        VECTOR_PUSH(&job.arena, &job.options.arguments, argv[i]);
    call_with_large_stack(do_job, &job);
    arena_free(&job.arena);
    return (int)job.status;
}
