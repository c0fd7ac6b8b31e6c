// `ite help`: the table of commands, written out for a person, for `man` or for a shell.
#include "cli/manual/manual.h"

static const struct {
    const char *format;
    void (*write)(Arena *arena, FILE *out);
} writers[] = {
    {"text", write_overview},        {"markdown", write_markdown},  {"man", write_man_page},
    {"bash", write_bash_completion}, {"zsh", write_zsh_completion},
};

static Status explain(Invocation *invocation, const char *name)
{
    const Command *command = find_command(name);
    if (!command)
        return unknown_command(invocation, name);
    if (!format_is(invocation, "text"))
        return usage_error(invocation, "the format %s covers all commands, so leave out `%s`",
                           invocation->format, name);
    write_command_help(invocation->arena, invocation->out, command);
    return STATUS_FINE;
}

static Status help(Invocation *invocation)
{
    if (invocation->operands.count > 0)
        return explain(invocation, invocation->operands.items[0]);
    for (size_t i = 0; i < COUNT_OF(writers); i++)
        if (format_is(invocation, writers[i].format))
            writers[i].write(invocation->arena, invocation->out);
    return STATUS_FINE;
}

const Command help_command = {
    .name = "help",
    .rank = 1000,
    .operands = "[COMMAND]",
    .summary = "list the commands, or explain one",
    .details = "The formats markdown and man give the whole reference; bash and zsh give the "
               "completion scripts. `make install` installs the man page and both scripts.",
    .examples = "ite help cfg\n"
                "ite help --format bash -o ite.bash",
    .formats = "text|markdown|man|bash|zsh",
    .takes = TAKES_OUTPUT,
    .run = help,
};
