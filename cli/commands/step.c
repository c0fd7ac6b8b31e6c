// `ite step`: the stepper, at a prompt or as a web page.
#include <string.h>

#include "cli/console.h"
#include "cli/prompt.h"
#include "cli/subject.h"

static Status step_in_terminal(Invocation *invocation, const Subject *subject)
{
    const char *input_path = option_value(invocation, "input");
    Host input = {0};
    if (input_path && strcmp(input_path, "-") != 0) {
        Status status = console_host(invocation, input_path, NULL, &input);
        if (status != STATUS_FINE)
            return status;
    }
    Terminal terminal = prompt_open(invocation);
    terminal_step(&terminal, subject, &invocation->run_options, input);
    prompt_close(&terminal);
    return STATUS_FINE;
}

static Status run(Invocation *invocation)
{
    Subject subject;
    Status status = load_subject(invocation, &subject);
    if (status != STATUS_FINE)
        return status;
    return step_in_terminal(invocation, &subject);
}

const Command step_command = {
    .name = "step",
    .rank = 71,
    .operands = "FILE",
    .summary = "step through a run, forwards and back",
    .details = "At the prompt, `help` lists the commands, which can also come from a pipe.",
    .examples = "ite step program.ite\n"
                "ite step program.ite --order rtl --input numbers.txt",
    .formats = "terminal",
    .takes = TAKES_ORDER | TAKES_RUN | TAKES_OUTPUT,
    .run = run,
};
