// `ite help`: the table of commands, written out for a person, for `man` or for a shell.
#include "cli/manual/manual.h"
#include "cli/table.h"

static Status help(Invocation *invocation)
{
    if (invocation->operands.count == 0) {
        write_overview(invocation->arena, invocation->out);
        return STATUS_FINE;
    }
    const Command *command = find_command(invocation->operands.items[0]);
    if (!command)
        return unknown_command(invocation, invocation->operands.items[0]);
    write_command_help(invocation->arena, invocation->out, command);
    return STATUS_FINE;
}

const Command help_command = {
    .name = "help",
    .rank = 1000,
    .operands = "[COMMAND]",
    .summary = "list the commands, or explain one",
    .examples = "ite help cfg",
    .takes = TAKES_OUTPUT,
    .run = help,
};
