// A trace is one line for each step of a run, written as soon as the step is complete.
#pragma once

#include <stdio.h>

#include "tools/stepper/model/debuggee.h"
#include "vm/vm.h"

typedef enum { TRACE_TEXT, TRACE_JSON } TraceFormat;

// The run stops once `out` cannot be written.
RunEnd trace_run(FILE *out, TraceFormat format, const Debuggee *debuggee, const RunOptions *options,
                 Host input, Diagnostics *diagnostics);
