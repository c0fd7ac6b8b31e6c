// The first half of parsing a command line: which word is what.
//
//   word := operand | --name | --name value | --name=value | -o value | -ovalue | -h | -O | --
//   word...
#include <string.h>

#include "base/suggest.h"
#include "cli/arguments.h"
#include "cli/table.h"

typedef struct {
    Invocation *invocation;
    Options known;
    Names words;
    uint32_t next;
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

// `short_form` is what the user wrote in its place, or NULL.
static void take_long_option(Scanner *scanner, const char *short_form)
{
    Invocation *invocation = scanner->invocation;
    Arena *arena = invocation->arena;
    // In `-o --brief` the path has been forgotten, so the second option must not become a value.
    Names words = scanner->words;
    uint32_t following = scanner->next + 1;
    if (following < words.count && text_starts_with(text_of(words.items[following]), "--"))
        words.count = following;
    ScannedOption scanned = scan_option(arena, scanner->known, words, &scanner->next);
    scanned.is_malformed |= scanned.value && !*scanned.value;
    const Option *option = scanned.option;
    const char *name = scanned.written + 2;
    scanned.written = short_form ? short_form : scanned.written;
    if (!option)
        unknown_option(scanner, scanned.written, name);
    else if (!scanned.is_malformed)
        VECTOR_PUSH(arena, &invocation->options, (GivenOption){option, scanned.value});
    else
        scanner->status =
            usage_error(invocation, "%s%s%s", describe_malformed(arena, scanned),
                        option->value ? ": " : "", option->value ? option->value : "");
}

// The three short options are rewritten as their long forms.
static void take_short_option(Scanner *scanner)
{
    Arena *arena = scanner->invocation->arena;
    const char **place = &scanner->words.items[scanner->next], *word = *place;
    const char *name = arena_copy(arena, word + 1, strcspn(word + 1, "="));
    if (strcmp(word, "-h") == 0) {
        *place = "--help";
        take_long_option(scanner, "-h");
    } else if (strcmp(word, "-O") == 0) {
        *place = "--optimise";
        take_long_option(scanner, "-O");
    } else if (word[1] == 'o' && !find_option(scanner->known, name)) { // `-order` lacks a dash
        *place =
            arena_format(arena, "--output%s%s", word[2] && word[2] != '=' ? "=" : "", word + 2);
        take_long_option(scanner, "-o");
    } else {
        unknown_option(scanner, word, name);
        scanner->next++;
    }
}

// For a command that runs nothing, `--` only ends the options.
static void take_rest(Scanner *scanner)
{
    Invocation *invocation = scanner->invocation;
    Names *rest = invocation->command->takes & TAKES_RUN ? &invocation->run_options.arguments
                                                         : &invocation->operands;
    while (++scanner->next < scanner->words.count)
        VECTOR_PUSH(invocation->arena, rest, scanner->words.items[scanner->next]);
}

Status scan_arguments(Invocation *invocation, char *const *words)
{
    Arena *arena = invocation->arena;
    Scanner scanner = {.invocation = invocation,
                       .known = command_options(arena, invocation->command)};
    for (; *words; words++)
        VECTOR_PUSH(arena, &scanner.words, *words);
    while (scanner.next < scanner.words.count) {
        const char *word = scanner.words.items[scanner.next];
        if (strcmp(word, "--") == 0) {
            take_rest(&scanner);
        } else if (word[0] == '-' && word[1] == '-') {
            take_long_option(&scanner, NULL);
        } else if (word[0] == '-' && word[1]) {
            take_short_option(&scanner);
        } else {
            VECTOR_PUSH(arena, &invocation->operands, word);
            scanner.next++;
        }
    }
    return scanner.status;
}
