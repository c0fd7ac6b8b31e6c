// `ite test` runs programs against the expectations in their comments.
#include <string.h>
#include <unistd.h>

#include "cli/overwrite.h"
#include "cli/test_paths.h"
#include "tools/grader/test_file.h"
#include "tools/grader/testing/suite.h"
#include "tools/os/capacity.h"
#include "tools/os/workers.h"

// A test's output is kept in memory, so an endless loop that prints needs an end.
enum { DEFAULT_MAX_OUTPUT = 64 << 20, DEFAULT_SECONDS = 120 };

static Status check_files(Invocation *invocation, const Suite *suite)
{
    for (uint32_t i = 0; suite->update && i < suite->paths.count; i++)
        will_write(invocation,
                   test_companion_path(invocation->arena, suite->paths.items[i], ".out"),
                   "--update");
    Status status = STATUS_FINE;
    for (uint32_t i = 0; i < suite->paths.count; i++)
        status = will_read_test(invocation, suite->paths.items[i]);
    return status;
}

static Status run_tests(Invocation *invocation)
{
    Suite suite = {
        .defaults = {invocation->order, invocation->run_options},
        .collector_is_chosen = option_given(invocation, "gc"),
        .update = option_given(invocation, "update"),
        .at_once = at_most_unsigned(option_number(invocation, "jobs", default_jobs())),
        .seconds = at_most_unsigned(option_number(invocation, "timeout", DEFAULT_SECONDS)),
        .progress = isatty(STDERR_FILENO) ? stderr : NULL,
    };
    if (suite.defaults.run.max_output == NO_LIMIT)
        suite.defaults.run.max_output = DEFAULT_MAX_OUTPUT;
    if (find_test_paths(invocation, &suite.paths) != STATUS_FINE ||
        check_files(invocation, &suite) != STATUS_FINE)
        return STATUS_USAGE;
    int error = suite_run(invocation->arena, &suite);
    if (error)
        return usage_error(invocation, "cannot start a process: %s", strerror(error));
    suite_report(invocation->out, &suite, invocation->format);
    invocation->output_is_whole = true;
    return suite_count(&suite, VERDICT_FAILED) ? STATUS_FAILED : STATUS_FINE;
}

const Command test_command = {
    .name = "test",
    .rank = 140,
    .operands = "PATH...",
    .summary = "run programs against the expectations in their comments",
    .details = "A PATH is a program, or a folder that is searched for .ite files. These comments "
               "say what a program must do:\n"
               "\n"
               "  // expect: TEXT          the next line of output\n"
               "  // expect error: TEXT    a compile error on this line that contains TEXT\n"
               "  // expect failure: TEXT  the same for a run-time error or a limit\n"
               "  // input: TEXT           the next line of input\n"
               "  // options: OPTIONS      the order, limits and arguments of the run\n"
               "  // orders: all           all this holds under every operand order\n"
               "  // gc: NAME, NAME        all this holds under these collectors only\n"
               "  // exact                 trailing spaces and the last newline count too\n"
               "\n"
               "NAME.in and NAME.out beside NAME.ite serve for long input and output.",
    .examples = "ite test tests/conformance\n"
                "ite test tests/conformance --gc-stress --format tap\n",
    .formats = "text|tap|junit|json",
    .takes = TAKES_ORDER | TAKES_RUN | TAKES_OUTPUT,
    .options =
        (const Option[]){
            {"jobs", "N", "run N tests at a time (default: what processors and memory allow)",
             false},
            {"timeout", "N", "processor seconds for a test (default 120; 0 for no limit)", false},
            {"update", NULL, "make failing tests expect the output that they give", false},
            {0},
        },
    .run = run_tests,
};
