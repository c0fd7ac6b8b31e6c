// The second half of parsing a command line: what the words mean. Everything that can be checked
// without opening a file is checked here, so that no command has to.
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "base/suggest.h"
#include "cli/arguments.h"
#include "cli/table.h"

static bool same(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

static Status check_choice(Invocation *invocation, GivenOption given)
{
    Names choices = split(invocation->arena, given.option->value, '|');
    Suggestion suggestion = {.typed = given.value};
    for (uint32_t i = 0; i < choices.count; i++) {
        if (same(choices.items[i], given.value))
            return STATUS_FINE;
        suggestion_offer(&suggestion, choices.items[i]);
    }
    Diagnostic *error = report_error(&invocation->diagnostics, NOWHERE, "`--%s` takes %s, not `%s`",
                                     given.option->name, given.option->value, given.value);
    if (suggestion.best)
        add_hint(&invocation->diagnostics, error, "did you mean `%s`?", suggestion.best);
    return STATUS_USAGE;
}

static Status check_number(Invocation *invocation, GivenOption given)
{
    if (given.value[strspn(given.value, "0123456789")] != '\0')
        return usage_error(invocation, "`--%s` takes a whole number, not `%s`", given.option->name,
                           given.value);
    errno = 0;
    if (strtoll(given.value, NULL, 10) == INT64_MAX && errno == ERANGE)
        return usage_error(invocation, "%s is too big for `--%s`", given.value, given.option->name);
    return STATUS_FINE;
}

static bool is_run_option(const char *name)
{
    return text_starts_with(text_of(name), "max-") || same(name, "gc") || same(name, "gc-stress") ||
           same(name, "no-fuse") || same(name, "jit");
}

static Status check_option(Invocation *invocation, GivenOption given)
{
    const Option *option = given.option;
    unsigned takes = invocation->command->takes;
    const char *problem = NULL;
    if (takes & TAKES_ORDER && same(option->name, "order"))
        problem = order_add(invocation->arena, &invocation->order, given.value);
    else if (takes & TAKES_RUN && is_run_option(option->name))
        problem =
            run_options_set(invocation->arena, &invocation->run_options, option->name, given.value);
    else if (option_has_choices(option))
        return check_choice(invocation, given);
    else if (option->value && (same(option->value, "N") || same(option->value, "STEP")))
        return check_number(invocation, given);
    return problem ? usage_error(invocation, "%s", problem) : STATUS_FINE;
}

static Status too_many_operands(Invocation *invocation, uint32_t most)
{
    Diagnostics *diagnostics = &invocation->diagnostics;
    const Command *command = invocation->command;
    const char *first = invocation->operands.items[0], *extra = invocation->operands.items[most];
    Diagnostic *error = report_error(diagnostics, NOWHERE, "`ite %s %s` has no place for `%s`",
                                     command->name, command->operands, extra);
    if (find_command(first) && !same(command->name, "help"))
        add_hint(diagnostics, error, "the command comes before its options: `ite %s ...`", first);
    else if (command->takes & TAKES_RUN)
        add_hint(diagnostics, error, "the program's own arguments come after `--`");
    return STATUS_USAGE;
}

static Status check_operands(Invocation *invocation)
{
    const Command *command = invocation->command;
    Names wanted = split(invocation->arena, command->operands, ' ');
    uint32_t given = invocation->operands.count;
    if (given < wanted.count && wanted.items[given][0] != '[') {
        // In `ite analyze p.ite` the one operand is the file.
        bool lacks_first =
            given > 0 && command->first_operands && strchr(invocation->operands.items[0], '.');
        const char *missing = wanted.items[lacks_first ? 0 : given];
        Diagnostic *error = report_error(&invocation->diagnostics, NOWHERE, "%.*s is missing",
                                         (int)strcspn(missing, "."), missing);
        add_hint(&invocation->diagnostics, error, "the form is `ite %s %s`; see `ite help %s`",
                 command->name, command->operands, command->name);
        return STATUS_USAGE;
    }
    if (given > wanted.count && !strstr(command->operands, "..."))
        return too_many_operands(invocation, wanted.count);
    return STATUS_FINE;
}

// What a file's name promises of its contents, or NULL.
static const char *format_of_path(const char *path)
{
    static const struct {
        const char *extension, *format;
    } known[] = {
        {".txt", "text"},    {".ita", "text"},  {".json", "json"},   {".jsonl", "json"},
        {".dot", "dot"},     {".gv", "dot"},    {".svg", "svg"},     {".png", "png"},
        {".pdf", "pdf"},     {".jpg", "jpeg"},  {".jpeg", "jpeg"},   {".html", "html"},
        {".htm", "html"},    {".csv", "csv"},   {".tap", "tap"},     {".xml", "junit"},
        {".md", "markdown"}, {".text", "text"}, {".junit", "junit"}, {".itb", ".itb file"},
        {".ite", "source"},
    };
    const char *extension = strrchr(path_base_name(path), '.');
    for (size_t i = 0; extension && i < COUNT_OF(known); i++)
        if (strcasecmp(extension, known[i].extension) == 0)
            return known[i].format;
    return NULL;
}

static const char *chosen_format(Invocation *invocation)
{
    const char *format = option_value(invocation, "format"), *path = invocation->output_path;
    const char *promised = path ? format_of_path(path) : NULL;
    if (!format || !promised || option_given(invocation, "format"))
        return format;

    Names formats = split(invocation->arena, invocation->command->formats, '|');
    for (uint32_t i = 0; i < formats.count; i++)
        if (same(formats.items[i], promised))
            return promised;
    report_warning(&invocation->diagnostics, NOWHERE, "`ite %s` writes no %s, so `%s` holds %s",
                   invocation->command->name, promised, path, format);
    return format;
}

Status validate_arguments(Invocation *invocation)
{
    Status status = STATUS_FINE;
    for (uint32_t i = 0; i < invocation->options.count && status == STATUS_FINE; i++)
        status = check_option(invocation, invocation->options.items[i]);
    if (status != STATUS_FINE)
        return status;

    const char *path = option_value(invocation, "output");
    invocation->output_path = path && !same(path, "-") ? path : NULL;
    invocation->format = chosen_format(invocation);
    return check_operands(invocation);
}
