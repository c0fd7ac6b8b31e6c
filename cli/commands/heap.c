// `ite heap`: the log of a run's collections, the heap at one step, or all collectors side by side.
#include <inttypes.h>

#include "cli/console.h"
#include "cli/load.h"
#include "cli/picture.h"
#include "cli/store.h"
#include "tools/heap/report/report.h"

static const char *const exclusive_options[][2] = {
    {"compare", "at"}, {"compare", "map"}, {"compare", "why"}, {"compare", "sites"},
    {"compare", "gc"}, {"map", "why"},     {"map", "sites"},
};

static Status check_options(Invocation *invocation)
{
    for (size_t i = 0; i < COUNT_OF(exclusive_options); i++) {
        const char *const *pair = exclusive_options[i];
        if (option_given(invocation, pair[0]) && option_given(invocation, pair[1]))
            return usage_error(invocation, "`--%s` and `--%s` do not go together", pair[0],
                               pair[1]);
    }
    if (option_number(invocation, "at", 1) == 0)
        return usage_error(invocation, "steps count from 1: `--at 1` is the start of the run");
    return STATUS_FINE;
}

// That a program fails under some collectors is a result. One that fails under all has failed.
static Status report_comparison(Invocation *invocation, const Experiment *setup)
{
    Comparison comparison = compare_collectors(setup);
    Status status = comparison.items[0].status;
    for (uint32_t i = 0; i < comparison.count; i++)
        status = comparison.items[i].status == STATUS_FINE ? STATUS_FINE : status;
    invocation->output_is_whole = true;
    if (format_is_picture(invocation)) {
        Capture dot;
        comparison_write_dot(capture_open(&dot), invocation->arena, &comparison);
        Status drawn = write_picture(invocation, &dot, NULL);
        return drawn == STATUS_FINE ? status : drawn;
    }
    if (format_is(invocation, "json"))
        comparison_write_json(invocation->out, &comparison);
    else
        comparison_write_text(invocation->out, invocation->arena, &comparison);
    return status;
}

static Status write_view(Invocation *invocation, const HeapView *view)
{
    bool is_map = option_given(invocation, "map");
    invocation->output_is_whole = true;
    if (format_is_picture(invocation)) {
        Capture dot;
        (is_map ? map_write_dot : objects_write_dot)(capture_open(&dot), view);
        return write_picture(invocation, &dot, "leave out `--all`, or draw only the `--sites`");
    }
    if (format_is(invocation, "json"))
        (is_map ? map_write_json : objects_write_json)(invocation->out, view);
    else
        (is_map ? map_write_text : objects_write_text)(invocation->out, view);
    return STATUS_FINE;
}

static Status refuse_object(Invocation *invocation, const Experiment *experiment, uint64_t number)
{
    if (number > 0 && number <= experiment->catalogue.count)
        return usage_error(
            invocation, "object #%" PRIu64 " is freed by then; choose an earlier step with `--at`",
            number);
    return usage_error(invocation, "there is no object #%" PRIu64 ": the run has made %u by then",
                       number, experiment->catalogue.count);
}

static Status report_moment(Invocation *invocation, Experiment *experiment)
{
    experiment_run(experiment, &invocation->diagnostics);
    if (option_given(invocation, "at") && experiment->stop_before > experiment->steps + 1)
        report_warning(&invocation->diagnostics, NOWHERE,
                       "the run ends with step %" PRIu64 ", so this is the heap at its end",
                       experiment->steps);
    HeapView view = {.experiment = experiment,
                     .snapshot = experiment_snapshot(experiment),
                     .by_site = option_given(invocation, "sites"),
                     .lists_all = option_given(invocation, "all")};
    Path path;
    if (option_given(invocation, "why")) {
        uint64_t number = option_number(invocation, "why", 0);
        const Piece *goal = snapshot_numbered(&view.snapshot, number);
        if (!goal)
            return refuse_object(invocation, experiment, number);
        path = path_from_root(&view.snapshot, goal);
        view.why = &path;
    }
    Status status = write_view(invocation, &view);
    return status == STATUS_FINE ? experiment_status(experiment) : status;
}

static Status report_log(Invocation *invocation, Experiment *experiment)
{
    (format_is(invocation, "json") ? log_write_json : log_write_text)(
        invocation->out, experiment, option_given(invocation, "all"), &invocation->diagnostics);
    invocation->output_is_whole = experiment->end != RUN_STOPPED;
    return experiment_status(experiment);
}

static Status run(Invocation *invocation)
{
    invocation->omits_warnings = true;
    Compilation program;
    Experiment experiment = {.arena = invocation->arena,
                             .stop_before = option_number(invocation, "at", NO_LIMIT)};
    Status status = check_options(invocation);
    if (status == STATUS_FINE)
        status = load_program(invocation, invocation->operands.items[0], STAGE_BYTECODE,
                              STAGE_BYTECODE, &program);
    if (status == STATUS_FINE)
        status = store_open(invocation, &program.bytecode->classes);
    if (status == STATUS_FINE)
        status =
            console_host(invocation, option_value(invocation, "input"), NULL, &experiment.input);
    if (status != STATUS_FINE)
        return status;
    experiment.bytecode = program.bytecode;
    experiment.options = invocation->run_options;
    if (option_given(invocation, "compare"))
        return report_comparison(invocation, &experiment);

    bool is_moment = format_is_picture(invocation) || option_given(invocation, "at") ||
                     option_given(invocation, "map") || option_given(invocation, "why") ||
                     option_given(invocation, "sites");
    status = (is_moment ? report_moment : report_log)(invocation, &experiment);
    experiment_free(&experiment);
    return status;
}

const Command heap_command = {
    .name = "heap",
    .rank = 73,
    .operands = "FILE",
    .summary = "show what the garbage collector did, and what is in the heap",
    .details = "Without options it gives the log of the run's collections, with the program's "
               "output between them. A picture, `--at`, `--map`, `--why` and `--sites` show the "
               "heap at one moment, by default the end of the run. An object has the same number "
               "under every collector. A small `--max-heap` makes a small program collect often.",
    .examples = "ite heap program.ite --gc generational --max-heap 16K\n"
                "ite heap program.ite --at 40 -o objects.svg\n"
                "ite heap program.ite --map --gc copying\n"
                "ite heap program.ite --why 7\n"
                "ite heap program.ite --compare -o collectors.svg",
    .formats = "text|json|dot|svg|png|pdf|tikz",
    .takes = TAKES_ORDER | TAKES_RUN | TAKES_STORE | TAKES_OUTPUT,
    .options =
        (const Option[]){
            {.name = "at", .value = "STEP", .help = "the roots and objects just before STEP runs"},
            {.name = "map", .help = "memory as a strip: objects, holes, free lists, spaces"},
            {.name = "why", .value = "N", .help = "the shortest path from a root to object N"},
            {.name = "sites", .help = "the live bytes of each allocation site"},
            {.name = "compare", .help = "run under every collector, for a table or a chart"},
            {.name = "all", .help = "summarise nothing, however large the heap or the log"},
            {0},
        },
    .run = run,
};
