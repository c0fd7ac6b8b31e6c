// `ite trace`: every step of a run, as it happens.
#include "tools/stepper/trace.h"
#include "cli/console.h"
#include "cli/debuggee.h"

static Status run(Invocation *invocation)
{
    Debuggee debuggee;
    Host input;
    Status status = load_debuggee(invocation, &debuggee);
    if (status == STATUS_FINE)
        status = console_host(invocation, option_value(invocation, "input"), NULL, &input);
    if (status != STATUS_FINE)
        return status;

    TraceFormat format = format_is(invocation, "json") ? TRACE_JSON : TRACE_TEXT;
    RunEnd end = trace_run(invocation->out, format, &debuggee, &invocation->run_options, input,
                           &invocation->diagnostics);
    invocation->output_is_whole = end != RUN_STOPPED;
    return run_end_status(end);
}

const Command trace_command = {
    .name = "trace",
    .rank = 71,
    .operands = "FILE",
    .summary = "list every step of a run",
    .details = "Each line gives the step's number, its line and column, its block, the operation, "
               "and what it did: which operands were wanted as a place and which as a value, the "
               "result, what was skipped and what was printed. Calls are indented. The program's "
               "output appears only inside the trace. JSON has one object a line.",
    .examples = "ite trace program.ite\n"
                "ite trace program.ite --order rtl --max-steps 50\n"
                "ite trace program.ite --format json",
    .formats = "text|json",
    .takes = TAKES_ORDER | TAKES_RUN | TAKES_STORE | TAKES_OUTPUT,
    .run = run,
};
