// The build lists the files of cli/commands/ in command_list.h, as one COMMAND(name) each.
#include "cli/table.h"

#include <stdlib.h>
#include <string.h>

#include "base/suggest.h"

#define COMMAND(name) extern const Command name##_command;
#include "command_list.h"
#undef COMMAND

static const Command *const commands[] = {
#define COMMAND(name) &name##_command,
#include "command_list.h"
#undef COMMAND
};

static const Option output_options[] = {
    {.name = "output", .value = "PATH", .help = "write the result to PATH"},
    {0},
};

static const Option style_options[] = {
    {.name = "style",
     .value = "screen|print",
     .help = "print has no colour, and no hints such as marked back edges"},
    {0},
};

static const Option file_options[] = {
    {.name = "as",
     .value = "source|cfg|bytecode|listing",
     .help = "what FILE is; by default its name tells"},
    {0},
};

static const Option order_options[] = {
    {.name = "order",
     .value = "ORDER",
     .help = "the order of operands: ltr (the default), rtl, or LINE:COL=2,1,3 for the one "
             "operation whose operator, ( or [ stands there",
     .is_repeatable = true},
    {0},
};

static const Option run_options[] = {
    {.name = "input", .value = "PATH", .help = "the program reads PATH, not standard input"},
    {.name = "max-steps", .value = "N", .help = "stop after N steps"},
    {.name = "max-depth", .value = "N", .help = "stop past N active calls (default 200000)"},
    {.name = "max-heap", .value = "SIZE", .help = "stop past a heap of SIZE (default 1G)"},
    {.name = "max-output", .value = "SIZE", .help = "stop past SIZE of output, such as 64K or 8M"},
    {.name = "gc", .value = "NAME", .help = "the garbage collector (default mark-sweep)"},
    {.name = "gc-stress", .help = "collect garbage as often as possible"},
    {.name = "jit", .value = "hot|off|always", .help = "compile to machine code (`run` has hot)"},
    {.name = "no-fuse", .help = "run the plain bytecode, without superinstructions"},
    {0},
};

static const Option store_options[] = {
    {.name = "store",
     .value = "PATH",
     .help = "persistent() starts as PATH holds it; only `run` saves it there again"},
    {0},
};

static const Option common_options[] = {
    {.name = "diagnostics", .value = "text|json", .help = "messages as text, or as JSON lines"},
    {.name = "help", .help = "show the command's help"},
    {0},
};

static const OptionGroup groups[] = {
    {"Reading FILE", TAKES_FILE, file_options}, {"Output", TAKES_OUTPUT, output_options},
    {"Pictures", TAKES_STYLE, style_options},   {"Compiling", TAKES_ORDER, order_options},
    {"Running", TAKES_RUN, run_options},        {"Persistent objects", TAKES_STORE, store_options},
    {"Every command", 0, common_options},
};

static int compare_ranks(const void *first, const void *second)
{
    const Command *a = *(const Command *const *)first, *b = *(const Command *const *)second;
    return a->rank != b->rank ? a->rank - b->rank : strcmp(a->name, b->name);
}

Commands all_commands(Arena *arena)
{
    Commands sorted = {0};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        VECTOR_PUSH(arena, &sorted, commands[i]);
    qsort(sorted.items, sorted.count, sizeof(const Command *), compare_ranks);
    return sorted;
}

const Command *find_command(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(commands[i]->name, name) == 0)
            return commands[i];
    return NULL;
}

Status unknown_command(Invocation *invocation, const char *name)
{
    Diagnostics *diagnostics = &invocation->diagnostics;
    Suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        suggestion_offer(&suggestion, commands[i]->name);
    Diagnostic *error = report_error(diagnostics, NOWHERE, "there is no command `%s`", name);
    if (strcmp(name, "version") == 0)
        add_hint(diagnostics, error, "did you mean `ite --version`?");
    else if (suggestion.best)
        add_hint(diagnostics, error, "did you mean `%s`?", suggestion.best);
    else
        add_hint(diagnostics, error, "`ite help` lists the commands");
    return STATUS_USAGE;
}

const OptionGroup *option_group(size_t index)
{
    return index < COUNT_OF(groups) ? &groups[index] : NULL;
}

bool command_takes(const Command *command, const OptionGroup *group)
{
    unsigned takes = command->takes | (strstr(command->operands, "FILE") ? TAKES_FILE : 0);
    if (command->formats && strstr(command->formats, "svg"))
        takes |= TAKES_STYLE;
    return (takes & group->takes) == group->takes;
}

Options command_own_options(Arena *arena, const Command *command)
{
    Options options = {0};
    if (command->formats) {
        Option *format = ARENA_NEW(arena, Option);
        *format = (Option){.name = "format",
                           .value = command->formats,
                           .help = "by default the extension of -o, or else the first"};
        VECTOR_PUSH(arena, &options, format);
    }
    for (const Option *option = command->options; option && option->name; option++)
        VECTOR_PUSH(arena, &options, option);
    return options;
}

Options group_options(Arena *arena, const OptionGroup *group, const Command *command)
{
    Options own = command ? command_own_options(arena, command) : (Options){0};
    Options options = {0};
    for (const Option *option = group->options; option->name; option++)
        if (!find_option(own, option->name))
            VECTOR_PUSH(arena, &options, option);
    return options;
}

Options command_options(Arena *arena, const Command *command)
{
    Options options = command_own_options(arena, command);
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        if (!command_takes(command, &groups[i]))
            continue;
        Options shared = group_options(arena, &groups[i], command);
        for (uint32_t j = 0; j < shared.count; j++)
            VECTOR_PUSH(arena, &options, shared.items[j]);
    }
    return options;
}

bool option_has_choices(const Option *option)
{
    return option->value && (strchr(option->value, '|') || strcmp(option->name, "format") == 0);
}

Names split(Arena *arena, const char *list, char separator)
{
    Names parts = {0};
    while (list && *list) {
        const char *end = strchr(list, separator);
        size_t length = end ? (size_t)(end - list) : strlen(list);
        VECTOR_PUSH(arena, &parts, arena_copy(arena, list, length));
        list = end ? end + 1 : NULL;
    }
    return parts;
}
