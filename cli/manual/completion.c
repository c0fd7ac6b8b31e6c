// Completion scripts for bash and zsh: commands, each command's options, their choices, and files.
#include <string.h>

#include "base/text.h"
#include "cli/manual/manual.h"

static const char *joined(Arena *arena, Names words)
{
    Buffer buffer = {0};
    for (uint32_t i = 0; i < words.count; i++)
        buffer_format(&buffer, "%s%s", i ? " " : "", words.items[i]);
    return buffer_finish(&buffer, arena).bytes;
}

// The words to offer as an option's value, with spaces between them.
static const char *value_words(Arena *arena, const Option *option)
{
    Names words = split(arena, option_has_choices(option) ? option->value : NULL, '|');
    if (strcmp(option->name, "order") == 0)
        return "ltr rtl";
    for (size_t i = 0; strcmp(option->name, "gc") == 0 && collector_name(i); i++)
        VECTOR_PUSH(arena, &words, collector_name(i));
    return joined(arena, words);
}

static bool takes_path(const Option *option)
{
    const char *value = option->value;
    return strstr(value, "PATH") || strstr(value, "FILE") || strstr(value, "DIR") ||
           strchr(value, '.') == value + 1; // X.zip
}

static const char *command_words(Arena *arena)
{
    Commands commands = all_commands(arena);
    Names names = {0};
    for (uint32_t i = 0; i < commands.count; i++)
        VECTOR_PUSH(arena, &names, commands.items[i]->name);
    return joined(arena, names);
}

// The words to offer as the first operand; none where it is a file.
static const char *operand_words(Arena *arena, const Command *command)
{
    if (strstr(command->operands, "COMMAND"))
        return command_words(arena);
    return joined(arena, split(arena, command->first_operands, '|'));
}

static void write_bash_command(Arena *arena, FILE *out, const Command *command)
{
    Options options = command_options(arena, command);
    fprintf(out, "    %s)\n        options='", command->name);
    for (uint32_t i = 0; i < options.count; i++)
        fprintf(out, "%s--%s", i ? " " : "", options.items[i]->name);
    fputs("'\n        case $previous in\n", out);
    for (uint32_t i = 0; i < options.count; i++) {
        const Option *option = options.items[i];
        if (option->value && *value_words(arena, option))
            fprintf(out, "        --%s) words='%s' ;;\n", option->name, value_words(arena, option));
    }
    if (*operand_words(arena, command))
        fprintf(out, "        %s) words='%s' ;;\n", command->name, operand_words(arena, command));
    fputs("        esac\n        ;;\n", out);
}

// Bash cuts `--format=svg` into three words. Where nothing matches, `-o default` offers files.
void write_bash_completion(Arena *arena, FILE *out)
{
    fputs("# shellcheck shell=bash\n"
          "_ite() {\n"
          "    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}\n"
          "    local words='' options='--help --version' word\n"
          "    [[ $current == = ]] && current=''\n"
          "    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
          "    case ${COMP_WORDS[1]} in\n",
          out);
    Commands commands = all_commands(arena);
    for (uint32_t i = 0; i < commands.count; i++)
        write_bash_command(arena, out, commands.items[i]);
    fprintf(out,
            "    esac\n"
            "    ((COMP_CWORD == 1)) && words='%s'\n"
            "    [[ $current == -* ]] && words=$options\n"
            "    COMPREPLY=()\n"
            "    for word in $words; do\n"
            "        [[ $word == \"$current\"* ]] && COMPREPLY+=(\"$word\")\n"
            "    done\n"
            "    return 0\n"
            "}\n"
            "complete -o default -F _ite ite\n",
            command_words(arena));
}

// For the inside of a single-quoted specification of _arguments.
static void write_zsh_text(FILE *out, const char *text)
{
    for (const char *c = text; *c; c++) {
        if (strchr("[]:\\", *c))
            fputc('\\', out);
        if (*c == '\'')
            fputs("'\\''", out);
        else
            fputc(*c, out);
    }
}

static void write_zsh_option(Arena *arena, FILE *out, const Option *option)
{
    fprintf(out, "            '%s--%s%s[", option->is_repeatable ? "*" : "", option->name,
            option->value ? "=" : "");
    write_zsh_text(out, option->help);
    fputc(']', out);
    if (option->value && *value_words(arena, option))
        fprintf(out, ":%s:(%s)", option->name, value_words(arena, option));
    else if (option->value)
        fprintf(out, ":%s:%s", option->name, takes_path(option) ? "_files" : " ");
    fputs("' \\\n", out);
}

static void write_zsh_command(Arena *arena, FILE *out, const Command *command)
{
    fprintf(out, "    %s)\n        _arguments -S \\\n", command->name);
    Options options = command_options(arena, command);
    for (uint32_t i = 0; i < options.count; i++)
        write_zsh_option(arena, out, options.items[i]);
    if (*operand_words(arena, command))
        fprintf(out, "            '1:operand:(%s)' \\\n", operand_words(arena, command));
    fputs("            '*:file:_files'\n        ;;\n", out);
}

void write_zsh_completion(Arena *arena, FILE *out)
{
    Commands commands = all_commands(arena);
    fputs("#compdef ite\n\nlocal -a subcommands=(\n", out);
    for (uint32_t i = 0; i < commands.count; i++) {
        fprintf(out, "    '%s:", commands.items[i]->name);
        write_zsh_text(out, commands.items[i]->summary);
        fputs("'\n", out);
    }
    fputs(")\n\n"
          "if ((CURRENT == 2)); then\n"
          "    _describe command subcommands || _files\n"
          "    return\n"
          "fi\n"
          "shift words\n"
          "((CURRENT--))\n"
          "case $words[1] in\n",
          out);
    for (uint32_t i = 0; i < commands.count; i++)
        write_zsh_command(arena, out, commands.items[i]);
    fputs("    *) _files ;;\nesac\n", out);
}
