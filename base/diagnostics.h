// The phases report problems here and print nothing, so that one run can list several, and a
// grader can turn them into feedback.
#pragma once

#include <stdio.h>

#include "base/source.h"

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING } Severity;

typedef struct {
    Range range;
    const char *message;
} Note;

typedef struct {
    Severity severity;
    Range range; // what is underlined; with line 0 the message is about the whole file
    Position at; // what `FILE:LINE:COL` says; the start of the range unless set otherwise
    const char *message;
    const char *hint; // or NULL
    VECTOR(Note) notes;
} Diagnostic;

// Start with `{.arena = &arena, .sources = &sources}`.
typedef struct {
    Arena *arena;
    Sources *sources;
    VECTOR(Diagnostic *) list;
    uint32_t error_count;
} Diagnostics;

// For a message about no file at all.
#define NOWHERE ((Range){.file = NO_INDEX})

Diagnostic *report_error(Diagnostics *diagnostics, Range range, const char *format, ...)
    PRINTF_LIKE(3);
Diagnostic *report_warning(Diagnostics *diagnostics, Range range, const char *format, ...)
    PRINTF_LIKE(3);
void add_hint(Diagnostics *diagnostics, Diagnostic *diagnostic, const char *format, ...)
    PRINTF_LIKE(3);
void add_note(Diagnostics *diagnostics, Diagnostic *diagnostic, Range range, const char *format,
              ...) PRINTF_LIKE(4);

// Orders the list by file and position, whichever phase found each problem.
void diagnostics_sort(Diagnostics *diagnostics);

typedef enum { MESSAGES_PLAIN, MESSAGES_COLOURED, MESSAGES_JSON } MessageStyle;

// Control characters in the message or the quoted line never reach `out` raw.
void diagnostic_print(FILE *out, const Sources *sources, const Diagnostic *diagnostic,
                      MessageStyle style);

// The line that holds `at` beside its number, and a line that underlines the range. A long line is
// cut down to the part around `at`.
void print_excerpt(FILE *out, const Sources *sources, Range range, Position at, bool coloured);
