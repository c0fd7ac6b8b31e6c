#include "base/diagnostics.h"

#include <stdlib.h>
#include <string.h>

static Diagnostic *report(Diagnostics *diagnostics, Severity severity, Range range,
                          const char *message)
{
    Diagnostic *diagnostic = ARENA_NEW(diagnostics->arena, Diagnostic);
    *diagnostic =
        (Diagnostic){.severity = severity, .range = range, .at = range.start, .message = message};
    VECTOR_PUSH(diagnostics->arena, &diagnostics->list, diagnostic);
    diagnostics->error_count += severity == SEVERITY_ERROR;
    return diagnostic;
}

Diagnostic *report_error(Diagnostics *diagnostics, Range range, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(diagnostics->arena, format, arguments);
    va_end(arguments);
    return report(diagnostics, SEVERITY_ERROR, range, message);
}

Diagnostic *report_warning(Diagnostics *diagnostics, Range range, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(diagnostics->arena, format, arguments);
    va_end(arguments);
    return report(diagnostics, SEVERITY_WARNING, range, message);
}

void add_hint(Diagnostics *diagnostics, Diagnostic *diagnostic, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diagnostic->hint = arena_vformat(diagnostics->arena, format, arguments);
    va_end(arguments);
}

void add_note(Diagnostics *diagnostics, Diagnostic *diagnostic, Range range, const char *format,
              ...)
{
    va_list arguments;
    va_start(arguments, format);
    Note note = {range, arena_vformat(diagnostics->arena, format, arguments)};
    va_end(arguments);
    VECTOR_PUSH(diagnostics->arena, &diagnostic->notes, note);
}

static int compare_diagnostics(const void *first, const void *second)
{
    const Diagnostic *a = *(Diagnostic *const *)first, *b = *(Diagnostic *const *)second;
    if (a->range.file != b->range.file)
        return a->range.file < b->range.file ? -1 : 1;
    int by_position = position_compare(a->at, b->at);
    // qsort() is not stable, so ties need an order of their own.
    return by_position ? by_position : strcmp(a->message, b->message);
}

void diagnostics_sort(Diagnostics *diagnostics)
{
    if (diagnostics->list.count > 1)
        qsort(diagnostics->list.items, diagnostics->list.count, sizeof(Diagnostic *),
              compare_diagnostics);
}
