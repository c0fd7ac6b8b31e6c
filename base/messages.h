// The text form of a diagnostic, for a program that has no use for diagnostic_print()'s JSON.
#pragma once

#include "base/diagnostics.h"

void diagnostic_print_text(FILE *out, const Sources *sources, const Diagnostic *diagnostic,
                           bool coloured);

// NULL for a range in no file.
const Source *source_of(const Sources *sources, Range range);
const char *severity_name(Severity severity);
