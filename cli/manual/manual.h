// The table of commands, written out for each of its readers.
#pragma once

#include "cli/table.h"

// For a terminal.
void write_overview(Arena *arena, FILE *out);
void write_command_help(Arena *arena, FILE *out, const Command *command);

// `-o, --output PATH`
const char *option_form(Arena *arena, const Option *option);
const char *option_help(Arena *arena, const Option *option);

// `ite run FILE [OPTIONS] [-- ARGUMENTS]`
const char *command_form(Arena *arena, const Command *command);
