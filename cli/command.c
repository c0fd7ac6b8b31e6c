// What a command asks of its invocation: the options that were given, and a way to report.
#include "cli/command.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/table.h"

static const GivenOption *last_given(const Invocation *invocation, const char *name)
{
    for (uint32_t i = invocation->options.count; i > 0; i--) {
        const GivenOption *given = &invocation->options.items[i - 1];
        if (strcmp(given->option->name, name) == 0)
            return given;
    }
    return NULL;
}

bool option_given(const Invocation *invocation, const char *name)
{
    return last_given(invocation, name) != NULL;
}

const char *option_value(const Invocation *invocation, const char *name)
{
    const GivenOption *given = last_given(invocation, name);
    if (given)
        return given->value;
    const Option *option =
        find_option(command_options(invocation->arena, invocation->command), name);
    if (!option || !option_has_choices(option))
        return NULL;
    return split(invocation->arena, option->value, '|').items[0];
}

bool option_is(const Invocation *invocation, const char *name, const char *choice)
{
    const char *value = option_value(invocation, name);
    return value && strcmp(value, choice) == 0;
}

Names option_values(const Invocation *invocation, const char *name)
{
    Names values = {0};
    for (uint32_t i = 0; i < invocation->options.count; i++) {
        const GivenOption *given = &invocation->options.items[i];
        if (strcmp(given->option->name, name) == 0)
            VECTOR_PUSH(invocation->arena, &values, given->value);
    }
    return values;
}

uint64_t option_number(const Invocation *invocation, const char *name, uint64_t fallback)
{
    const GivenOption *given = last_given(invocation, name);
    return given ? strtoull(given->value, NULL, 10) : fallback;
}

bool format_is(const Invocation *invocation, const char *format)
{
    return invocation->format && strcmp(invocation->format, format) == 0;
}

Status usage_error(Invocation *invocation, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(invocation->arena, format, arguments);
    va_end(arguments);
    report_error(&invocation->diagnostics, NOWHERE, "%s", message);
    return STATUS_USAGE;
}

bool flush_output(Invocation *invocation)
{
    bool failed = ferror(invocation->out) || fflush(invocation->out) != 0;
    if (failed && !invocation->output_error)
        invocation->output_error = errno ? errno : EIO;
    return !failed;
}

void flush_diagnostics(Invocation *invocation)
{
    Diagnostics *diagnostics = &invocation->diagnostics;
    flush_output(invocation);
    diagnostics_sort(diagnostics);
    for (uint32_t i = 0; i < diagnostics->list.count; i++)
        diagnostic_print(stderr, &invocation->sources, diagnostics->list.items[i],
                         invocation->message_style);
    fflush(stderr);
    diagnostics->list.count = 0;
    diagnostics->error_count = 0;
}

Status check_binary_output(Invocation *invocation)
{
    if (!isatty(fileno(invocation->out)))
        return STATUS_FINE;
    return usage_error(invocation, "binary output would garble the terminal; name a file with -o");
}
