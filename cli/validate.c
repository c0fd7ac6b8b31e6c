// The second half of parsing a command line: what the words mean. Everything that can be checked
// without opening a file is checked here, so that no command has to.
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "base/suggest.h"
#include "cli/arguments.h"
#include "cli/picture.h"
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

// The formats that a file's name promises. That is "" for a well-known kind of file that no command
// has as a format, and NULL where the name promises nothing.
static const char *formats_of_path(const char *path)
{
    static const struct {
        const char *extensions, *formats;
    } known[] = {
        {".txt .text .ita ", "text|terminal"},
        {".json .jsonl ", "json"},
        {".dot .gv ", "dot"},
        {".svg ", "svg"},
        {".png ", "png"},
        {".pdf ", "pdf"},
        {".tex ", "latex|tikz"},
        {".tikz .pgf ", "tikz"},
        {".html .htm ", "html"},
        {".csv ", "csv"},
        {".tap ", "tap"},
        {".xml .junit ", "junit"},
        {".md ", "markdown"},
        {".ite .itb .jpg .jpeg .gif .bmp .tif .tiff .webp .ps .eps .emf .doc .docx .odt .rtf .ppt "
         ".pptx .xls .xlsx .ods .tsv .yaml .yml .graphml .gml .mmd .drawio .typ .zip .gz ",
         ""},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        for (const char *next = known[i].extensions; *next; next = strchr(next, ' ') + 1) {
            const char *extension = strrchr(path_base_name(path), '.');
            size_t length = strcspn(next, " ");
            if (extension && strlen(extension) == length && !strncasecmp(extension, next, length))
                return known[i].formats;
        }
    }
    return NULL;
}

static Status refuse_extension(Invocation *invocation)
{
    const Command *command = invocation->command;
    const char *path = invocation->output_path;
    Diagnostics *diagnostics = &invocation->diagnostics;
    Diagnostic *error =
        report_error(diagnostics, NOWHERE, "`ite %s` writes no %s file, such as `%s`",
                     command->name, strrchr(path, '.'), path);
    if (command->formats)
        add_hint(diagnostics, error, "its formats are %s; `--format` chooses one under any name",
                 command->formats);
    else
        add_hint(diagnostics, error, "name a file with `-o NAME%s`",
                 split(invocation->arena, command->extensions, '|').items[0]);
    return STATUS_USAGE;
}

static Status choose_format(Invocation *invocation)
{
    const Command *command = invocation->command;
    const char *path = invocation->output_path, *promised = path ? formats_of_path(path) : NULL;
    invocation->format = option_value(invocation, "format");
    if (!promised || option_given(invocation, "format"))
        return STATUS_FINE;
    if (!command->formats && !command->extensions)
        return STATUS_FINE; // `ite run` writes whatever the program prints
    Names extensions = split(invocation->arena, command->extensions, '|');
    for (uint32_t i = 0; i < extensions.count; i++) {
        if (path_has_extension(path, extensions.items[i]))
            return STATUS_FINE;
    }

    Names wanted = split(invocation->arena, promised, '|');
    Names formats = split(invocation->arena, command->formats, '|');
    for (uint32_t i = 0; i < formats.count; i++) {
        for (uint32_t j = 0; j < wanted.count; j++) {
            if (same(formats.items[i], wanted.items[j])) {
                invocation->format = formats.items[i];
                return STATUS_FINE;
            }
        }
    }
    return refuse_extension(invocation);
}

// In another format the option would do nothing, and a blank would show its answer.
static Status check_paper_options(Invocation *invocation)
{
    static const char *const names[] = {"style", "blank"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (option_given(invocation, names[i]) && !format_is_picture(invocation) &&
            !format_is(invocation, "latex"))
            return usage_error(invocation, "`--%s` is for pictures and LaTeX, but the format is %s",
                               names[i], invocation->format);
    }
    return STATUS_FINE;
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
    status = choose_format(invocation);
    if (status == STATUS_FINE)
        status = check_paper_options(invocation);
    return status == STATUS_FINE ? check_operands(invocation) : status;
}
