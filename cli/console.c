// A program's input and output, when they are files or a terminal.
#include "cli/console.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CHUNK_SIZE = 64 << 10 };

typedef struct {
    Invocation *invocation;
    const char *input_name;
    int input;
    char *chunk; // made at the first read
    FILE *out;
} Console;

static bool console_write(void *context, const Vm *vm, Text text)
{
    (void)vm;
    Console *console = context;
    if (!console->out || text.length == 0)
        return true;
    if (fwrite(text.bytes, 1, text.length, console->out) == text.length)
        return true;
    flush_output(console->invocation); // keeps the reason
    return false;
}

static Status cannot_read(Console *console, int error)
{
    console->invocation->input_failed = true;
    return usage_error(console->invocation, "cannot read %s: %s", console->input_name,
                       strerror(error));
}

// read(), unlike fread(), gives what is there, so a program can hold a dialogue through pipes.
static Text console_read(void *context, const Vm *vm)
{
    (void)vm;
    Console *console = context;
    flush_output(console->invocation); // the question must be out before the answer is awaited
    if (!console->chunk)
        console->chunk = ARENA_ARRAY(console->invocation->arena, char, CHUNK_SIZE);

    ssize_t length;
    do
        length = read(console->input, console->chunk, CHUNK_SIZE);
    while (length < 0 && errno == EINTR);
    if (length < 0 && !console->invocation->input_failed)
        cannot_read(console, errno);
    return (Text){console->chunk, length < 0 ? 0 : (size_t)length};
}

static Status open_input(Console *console, const char *path)
{
    Invocation *invocation = console->invocation;
    console->input_name = arena_format(invocation->arena, "`%s`", path);
    console->input = open(path, O_RDONLY | O_CLOEXEC);
    if (console->input < 0)
        return cannot_read(console, errno);
    VECTOR_PUSH(invocation->arena, &invocation->open_descriptors, console->input);

    struct stat file;
    if (fstat(console->input, &file) == 0 && S_ISDIR(file.st_mode))
        return cannot_read(console, EISDIR);
    return STATUS_FINE;
}

Status console_host(Invocation *invocation, const char *input_path, FILE *out, Host *host)
{
    Console *console = ARENA_NEW(invocation->arena, Console);
    *console = (Console){.invocation = invocation,
                         .input_name = "standard input",
                         .input = STDIN_FILENO,
                         .out = out};
    *host = (Host){.context = console, .write = console_write, .read = console_read};
    if (!input_path || strcmp(input_path, "-") == 0)
        return STATUS_FINE;
    return open_input(console, input_path);
}
