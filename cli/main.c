// One use of `ite`: find the command, parse its words, open its output, run it, and print what it
// reported. This folder alone may end the process.
#include <jansson.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/arguments.h"
#include "cli/manual/manual.h"
#include "cli/output.h"
#include "cli/stack.h"
#include "cli/table.h"
#include "cli/version.h"

// out_of_memory() takes no arguments, so it can reach nothing but a global.
// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables)
static const Invocation *current;

_Noreturn void out_of_memory(void)
{
    output_abandon();
    fflush(stdout);
    if (current && current->message_style == MESSAGES_JSON)
        fputs("{\"severity\": \"error\", \"file\": null, \"message\": \"out of memory\", "
              "\"help\": null, \"notes\": []}\n",
              stderr);
    else
        fputs("ite: error: out of memory\n", stderr);
    fflush(stderr);
    _exit(STATUS_LIMIT);
}

// jansson would report a failed allocation as a syntax error.
static void *allocate_for_json(size_t size)
{
    return memory_resize(NULL, size, 1);
}

static void prepare_process(void)
{
    json_set_alloc_funcs(allocate_for_json, free);
    signal(SIGPIPE, SIG_DFL); // a closed pipe ends `ite` as it ends `cat`, without a word
    signal(SIGXFSZ, SIG_IGN); // a file over its quota is a failed write, like a full disk
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
}

static MessageStyle terminal_style(void)
{
    const char *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");
    if ((no_colour && *no_colour) || (terminal && strcmp(terminal, "dumb") == 0))
        return MESSAGES_PLAIN;
    return isatty(STDERR_FILENO) ? MESSAGES_COLOURED : MESSAGES_PLAIN;
}

static Status start_command(Invocation *invocation, const Command *command, char *const *words)
{
    invocation->command = command;
    Status status = scan_arguments(invocation, words);
    if (option_is(invocation, "diagnostics", "json"))
        invocation->message_style = MESSAGES_JSON;
    if (status == STATUS_FINE && option_given(invocation, "help")) {
        write_command_help(invocation->arena, stdout, command);
        return STATUS_FINE;
    }
    if (status == STATUS_FINE)
        status = validate_arguments(invocation);
    if (status == STATUS_FINE)
        status = output_open(invocation);
    if (status == STATUS_FINE)
        status = command->run(invocation);
    if (invocation->input_failed) {
        invocation->output_is_whole = false;
        return STATUS_USAGE;
    }
    return status;
}

// `ite FILE` and `ite --order rtl FILE` are short for `ite run ...`.
static bool starts_a_run(const char *word)
{
    return word[0] == '-' || strpbrk(word, "./") || access(word, F_OK) == 0;
}

// Without a command there are no options to scan for, but this one shapes the message that says so.
static bool asks_for_json_messages(char *const *words)
{
    const char *style = NULL;
    for (; *words && strcmp(*words, "--") != 0; words++) {
        if (strcmp(*words, "--diagnostics") == 0)
            style = words[1];
        else if (strncmp(*words, "--diagnostics=", strlen("--diagnostics=")) == 0)
            style = strchr(*words, '=') + 1;
    }
    return style && strcmp(style, "json") == 0;
}

static Status dispatch(Invocation *invocation, char *const *words)
{
    const char *first = words[0];
    if (!first)
        return start_command(invocation, find_command("help"), words);
    if (strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0)
        return start_command(invocation, find_command("help"), words + 1);
    if (strcmp(first, "--version") == 0) {
        puts("ite " ITE_VERSION);
        return STATUS_FINE;
    }
    const Command *command = find_command(first);
    if (command)
        return start_command(invocation, command, words + 1);
    if (starts_a_run(first))
        return start_command(invocation, find_command("run"), words);
    if (asks_for_json_messages(words))
        invocation->message_style = MESSAGES_JSON;
    return unknown_command(invocation, first);
}

typedef struct {
    char **words;
    Status status;
} CommandLine;

static void obey(void *context)
{
    CommandLine *line = context;
    char **words = line->words;
    Arena arena = {0};
    Invocation invocation = {.arena = &arena,
                             .program_path = words[0],
                             .run_options = run_options_default(),
                             .out = stdout,
                             .message_style = terminal_style()};
    invocation.diagnostics = (Diagnostics){.arena = &arena, .sources = &invocation.sources};
    current = &invocation;

    line->status = output_close(&invocation, dispatch(&invocation, words + 1));
    flush_diagnostics(&invocation);

    for (uint32_t i = 0; i < invocation.open_descriptors.count; i++)
        close(invocation.open_descriptors.items[i]);
    current = NULL;
    arena_free(&arena);
}

int main(int word_count, char **words)
{
    if (word_count < 1)
        return STATUS_USAGE;
    prepare_process();
    CommandLine line = {.words = words};
    call_with_large_stack(obey, &line);
    return (int)line.status;
}
