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

// For `man`, and for docs/commands.md.
void write_man_page(Arena *arena, FILE *out);
void write_markdown(Arena *arena, FILE *out);

// For the Tab key.
void write_bash_completion(Arena *arena, FILE *out);
void write_zsh_completion(Arena *arena, FILE *out);
