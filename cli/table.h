// The table of commands and their options, from which parsing and every kind of help come.
#pragma once

#include "cli/command.h"

typedef VECTOR(const Command *) Commands;

// Options that several commands share.
typedef struct {
    const char *title;
    unsigned takes; // 0 where every command takes them
    const Option *options;
} OptionGroup;

// In the order of their ranks.
Commands all_commands(Arena *arena);

// NULL where there is none.
const Command *find_command(const char *name);

// Reports it with "did you mean", and gives STATUS_USAGE.
Status unknown_command(Invocation *invocation, const char *name);

// NULL past the last.
const OptionGroup *option_group(size_t index);
bool command_takes(const Command *command, const OptionGroup *group);

// Its own options, `--format` included; and those with the shared ones after them.
Options command_own_options(Arena *arena, const Command *command);
Options command_options(Arena *arena, const Command *command);

// Those of a group that the command, which may be NULL, does not define in its own way.
Options group_options(Arena *arena, const OptionGroup *group, const Command *command);

bool option_has_choices(const Option *option);

// The parts of a list such as "dot|text|svg"; none for NULL.
Names split(Arena *arena, const char *list, char separator);
