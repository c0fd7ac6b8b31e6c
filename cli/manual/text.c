// Help for a terminal. It is 80 columns wide everywhere, so that it is the same everywhere.
#include <string.h>

#include "cli/manual/manual.h"

enum { WIDTH = 80, HELP_COLUMN = 24 };

const char *option_form(Arena *arena, const Option *option)
{
    const char *letter = strcmp(option->name, "output") == 0     ? "-o, "
                         : strcmp(option->name, "optimise") == 0 ? "-O, "
                                                                 : "";
    if (!option->value)
        return arena_format(arena, "%s--%s", letter, option->name);
    return arena_format(arena, "%s--%s %s", letter, option->name, option->value);
}

const char *command_form(Arena *arena, const Command *command)
{
    return arena_format(arena, "ite %s%s%s [OPTIONS]%s", command->name,
                        *command->operands ? " " : "", command->operands,
                        command->takes & TAKES_RUN ? " [-- ARGUMENTS]" : "");
}

// The cursor stands at column `indent`, where each further line starts too.
static void write_wrapped(Arena *arena, FILE *out, const char *line, int indent)
{
    Names words = split(arena, line, ' ');
    int column = indent;
    for (uint32_t i = 0; i < words.count; i++) {
        if (i > 0 && column + 1 + (int)strlen(words.items[i]) > WIDTH)
            column = fprintf(out, "\n%*s", indent, "") - 1;
        else if (i > 0)
            column += fprintf(out, " ");
        column += fprintf(out, "%s", words.items[i]);
    }
    fputc('\n', out);
}

static void write_options(Arena *arena, FILE *out, const char *title, Options options)
{
    if (options.count > 0)
        fprintf(out, "\n%s:\n", title);
    for (uint32_t i = 0; i < options.count; i++) {
        const Option *option = options.items[i];
        int column = fprintf(out, "  %s", option_form(arena, option));
        if (column + 2 > HELP_COLUMN) {
            fputc('\n', out);
            column = 0;
        }
        fprintf(out, "%*s", HELP_COLUMN - column, "");
        write_wrapped(arena, out, option_help(arena, option), HELP_COLUMN);
    }
}

const char *option_help(Arena *arena, const Option *option)
{
    return arena_format(arena, "%s%s", option->help, option->is_repeatable ? "; repeatable" : "");
}

void write_command_help(Arena *arena, FILE *out, const Command *command)
{
    fprintf(out, "ite %s: %s\n\nUsage: %s\n", command->name, command->summary,
            command_form(arena, command));
    Names lines = split(arena, command->details, '\n');
    if (lines.count > 0)
        fputc('\n', out);
    for (uint32_t i = 0; i < lines.count; i++)
        write_wrapped(arena, out, lines.items[i], 0);

    write_options(arena, out, "Options", command_own_options(arena, command));
    for (size_t i = 0; option_group(i); i++) {
        const OptionGroup *group = option_group(i);
        if (command_takes(command, group))
            write_options(arena, out, group->title, group_options(arena, group, command));
    }

    fputs("\nExamples:\n", out);
    Names examples = split(arena, command->examples, '\n');
    for (uint32_t i = 0; i < examples.count; i++)
        fprintf(out, "  %s\n", examples.items[i]);
}

void write_overview(Arena *arena, FILE *out)
{
    fputs("Ite runs a small language and shows every stage on the way.\n\n"
          "Usage: ite COMMAND FILE [OPTIONS]\n"
          "       ite FILE                     the same as `ite run FILE`\n"
          "       ite --version\n\n"
          "Commands:\n",
          out);
    Commands commands = all_commands(arena);
    for (uint32_t i = 0; i < commands.count; i++) {
        int column = fprintf(out, "  %-10s", commands.items[i]->name);
        write_wrapped(arena, out, commands.items[i]->summary, column);
    }
    fputs("\nFILE is .ite source, a .json CFG, .itb bytecode or its .ita listing; - is\n"
          "source on standard input. `ite help COMMAND` gives options and examples.\n",
          out);
}
