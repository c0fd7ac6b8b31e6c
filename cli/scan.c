// The first half of parsing a command line: which word is what.
//
//   word := operand | --name | --name value | --name=value | -o value | -ovalue | -h | -- word...
#include <string.h>

#include "base/suggest.h"
#include "cli/arguments.h"
#include "cli/table.h"

typedef struct {
    Invocation *invocation;
    Options known;
    char *const *next;
    Status status;
} Scanner;

// The first command that has such an option, or NULL.
static const Command *command_with_option(Arena *arena, const char *name)
{
    Commands commands = all_commands(arena);
    for (uint32_t i = 0; i < commands.count; i++)
        if (find_option(command_options(arena, commands.items[i]), name))
            return commands.items[i];
    return NULL;
}

static void unknown_option(Scanner *scanner, const char *word, const char *name)
{
    Invocation *invocation = scanner->invocation;
    Diagnostics *diagnostics = &invocation->diagnostics;
    const char *command = invocation->command->name;
    Suggestion suggestion = {.typed = name};
    for (uint32_t i = 0; i < scanner->known.count; i++)
        suggestion_offer(&suggestion, scanner->known.items[i]->name);
    suggestion_offer(&suggestion, "version");
    const char *meant = find_option(scanner->known, name) ? name : suggestion.best;
    const Command *other = command_with_option(invocation->arena, name);

    Diagnostic *error = report_error(diagnostics, NOWHERE, "`ite %s` has no option `%.*s`", command,
                                     (int)strcspn(word, "="), word);
    if (meant && strcmp(meant, "version") == 0)
        add_hint(diagnostics, error, "did you mean `ite --version`?");
    else if (meant)
        add_hint(diagnostics, error, "did you mean `--%s`?", meant);
    else if (other)
        add_hint(diagnostics, error, "`ite %s` has it; see `ite help %s`", other->name, command);
    else
        add_hint(diagnostics, error, "`ite help %s` lists its options", command);
    scanner->status = STATUS_USAGE;
}

// `value` is what was attached to the word, or NULL.
static void take_option(Scanner *scanner, const char *word, const char *name, const char *value)
{
    Invocation *invocation = scanner->invocation;
    const Option *option = find_option(scanner->known, name);
    if (!option) {
        unknown_option(scanner, word, name);
        return;
    }
    // In `-o --brief` the path has been forgotten.
    if (option->value && !value && *scanner->next && strncmp(*scanner->next, "--", 2) != 0)
        value = *scanner->next++;

    if (option->value && (!value || !*value))
        scanner->status = usage_error(invocation, "`%.*s` needs a value: %s",
                                      (int)strcspn(word, "="), word, option->value);
    else if (!option->value && value)
        scanner->status = usage_error(invocation, "`--%s` takes no value", name);
    else
        VECTOR_PUSH(invocation->arena, &invocation->options, (GivenOption){option, value});
}

static void scan_option(Scanner *scanner, const char *word)
{
    bool is_long = word[1] == '-';
    const char *start = word + (is_long ? 2 : 1);
    size_t length = strcspn(start, "=");
    const char *name = arena_copy(scanner->invocation->arena, start, length);

    if (is_long)
        take_option(scanner, word, name, start[length] ? start + length + 1 : NULL);
    else if (strcmp(word, "-h") == 0)
        take_option(scanner, word, "help", NULL);
    else if (word[1] == 'o' && !find_option(scanner->known, name)) // `-order` lacks a dash
        take_option(scanner, "-o", "output", word[2] ? word + 2 + (word[2] == '=') : NULL);
    else
        unknown_option(scanner, word, name);
}

// For a command that runs nothing, `--` only ends the options.
static void scan_rest(Scanner *scanner)
{
    Invocation *invocation = scanner->invocation;
    Names *rest = invocation->command->takes & TAKES_RUN ? &invocation->run_options.arguments
                                                         : &invocation->operands;
    while (*scanner->next)
        VECTOR_PUSH(invocation->arena, rest, *scanner->next++);
}

Status scan_arguments(Invocation *invocation, char *const *words)
{
    Scanner scanner = {.invocation = invocation,
                       .known = command_options(invocation->arena, invocation->command),
                       .next = words};
    while (*scanner.next) {
        const char *word = *scanner.next++;
        if (strcmp(word, "--") == 0)
            scan_rest(&scanner);
        else if (word[0] == '-' && word[1])
            scan_option(&scanner, word);
        else
            VECTOR_PUSH(invocation->arena, &invocation->operands, word);
    }
    return scanner.status;
}
