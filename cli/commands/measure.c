// `ite measure`: the steps that passes save, over a folder of programs.
#include <math.h>
#include <string.h>

#include "cli/overwrite.h"
#include "cli/test_paths.h"
#include "tools/measure/measure.h"
#include "tools/os/workers.h"

// A program's output is kept in memory, and an endless loop must not stop the survey.
enum { DEFAULT_MAX_STEPS = 1000000000, DEFAULT_MAX_OUTPUT = 64 << 20, DEFAULT_SECONDS = 60 };

// The columns stand in the order of their options.
static Status read_treatments(Invocation *invocation, Survey *survey)
{
    for (uint32_t i = 0; i < invocation->options.count; i++) {
        const GivenOption *given = &invocation->options.items[i];
        Treatment treatment = {.label = given->value};
        if (strcmp(given->option->name, "pass") == 0)
            treatment.command = given->value;
        else if (strcmp(given->option->name, "passes") != 0)
            continue;
        else if (!parse_opt_passes(invocation->arena, given->value, &treatment.passes,
                                   &invocation->diagnostics))
            return STATUS_USAGE;
        VECTOR_PUSH(invocation->arena, &survey->treatments, treatment);
    }
    if (survey->treatments.count == 0)
        VECTOR_PUSH(
            invocation->arena, &survey->treatments,
            (Treatment){.label = "ite opt", .passes = default_opt_passes(invocation->arena)});
    return STATUS_FINE;
}

static Status report(Invocation *invocation, const Survey *survey)
{
    if (format_is(invocation, "csv"))
        survey_write_csv(invocation->out, survey);
    else if (format_is(invocation, "json"))
        survey_write_json(invocation->out, survey);
    else
        survey_write_text(invocation->out, survey);
    invocation->output_is_whole = true;
    for (uint32_t i = 0; i < survey->treatments.count; i++)
        if (isnan(survey_mean(survey, i)))
            return STATUS_FAILED;
    return STATUS_FINE;
}

static Status run_measure(Invocation *invocation)
{
    Survey survey = {
        .defaults = {invocation->order, invocation->run_options},
        .seconds = at_most_unsigned(option_number(invocation, "timeout", DEFAULT_SECONDS)),
    };
    if (survey.defaults.run.max_steps == NO_LIMIT)
        survey.defaults.run.max_steps = DEFAULT_MAX_STEPS;
    if (survey.defaults.run.max_output == NO_LIMIT)
        survey.defaults.run.max_output = DEFAULT_MAX_OUTPUT;
    Names paths = {0};
    Status status = read_treatments(invocation, &survey);
    if (status == STATUS_FINE)
        status = find_test_paths(invocation, &paths);
    for (uint32_t i = 0; status == STATUS_FINE && i < paths.count; i++)
        status = will_read_test(invocation, paths.items[i]);
    if (status != STATUS_FINE)
        return status;
    for (uint32_t i = 0; i < paths.count; i++)
        survey_add(invocation->arena, &survey, paths.items[i]);
    return report(invocation, &survey);
}

static const Option options[] = {
    {.name = "passes",
     .value = "LIST",
     .help = "measure these passes of `ite opt`, with commas between them",
     .is_repeatable = true},
    {.name = "pass",
     .value = "COMMAND",
     .help = "measure a shell command that reads and writes a CFG as JSON",
     .is_repeatable = true},
    {.name = "timeout",
     .value = "N",
     .help = "processor seconds for a command on one program (default 60; 0 for no limit)"},
    {0},
};

const Command measure_command = {
    .name = "measure",
    .rank = 138,
    .operands = "PATH...",
    .summary = "count the steps that passes save",
    .details = "A PATH is a program, or a folder that is searched for .ite files. Each takes its "
               "input and options from its comments, as in `ite test`. It runs as it stands, and "
               "then once for each `--passes` and `--pass`; without either, after the default "
               "passes of `ite opt`. The ratio is the steps after, divided by the steps before. If "
               "a pass changes what any program prints or how it ends, it gets no geometric mean, "
               "and the status is 1.",
    .examples = "ite measure examples/measure\n"
                "ite measure examples/measure --pass 'python3 fold.py'\n"
                "ite measure programs --passes values,dead-code --pass ./mine -o steps.csv",
    .formats = "text|csv|json",
    .takes = TAKES_ORDER | TAKES_RUN | TAKES_OUTPUT,
    .options = options,
    .run = run_measure,
};
