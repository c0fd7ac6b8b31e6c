// One program, run in every way that must make no difference.
#include <inttypes.h>

#include "base/file.h"
#include "cfg/json/read.h"
#include "cfg/json/write.h"
#include "codegen/bytecode/assemble.h"
#include "codegen/bytecode/itb.h"
#include "codegen/bytecode/listing.h"
#include "codegen/generate.h"
#include "tests/random/checks/specimen.h"

static void expect_loops_agree(Specimen *specimen, const Run *fused, RunOptions options,
                               const char *limit)
{
    expect_same_run(specimen, fused,
                    specimen_run(specimen, specimen->bytecode, &options, &(Observer){0}),
                    arena_format(specimen->arena, "the observed loop%s", limit));
    options.fuse = false;
    expect_same_run(specimen, fused, specimen_run(specimen, specimen->bytecode, &options, NULL),
                    arena_format(specimen->arena, "--no-fuse%s", limit));
}

void check_loops(Specimen *specimen)
{
    expect_loops_agree(specimen, &specimen->reference, specimen->options, "");
}

static Run run_with_limit(Specimen *specimen, const char *name, uint64_t limit)
{
    RunOptions options = specimen->options;
    const char *value = arena_format(specimen->arena, "%" PRIu64, limit);
    run_options_set(specimen->arena, &options, name, value);
    Run fused = specimen_run(specimen, specimen->bytecode, &options, NULL);
    expect_loops_agree(specimen, &fused, options,
                       arena_format(specimen->arena, " with --%s %s", name, value));
    return fused;
}

void check_limits(Specimen *specimen)
{
    RunStats whole = specimen->reference.stats;
    uint64_t steps = roll(&specimen->dice, whole.steps);
    Run cut = run_with_limit(specimen, "max-steps", steps);
    // A step limit also limits work, which may run out first in a program that does not end.
    if (cut.end != RUN_STEP_LIMIT || (cut.stats.steps != steps && specimen->finding.was_evaluated))
        specimen_fault(specimen, "--max-steps %" PRIu64 " ends after %" PRIu64 " with `%s`", steps,
                       cut.stats.steps, cut.message);
    switch (roll(&specimen->dice, 4)) {
    case 0: run_with_limit(specimen, "max-steps", whole.steps); break;
    case 1:
        run_with_limit(specimen, "max-output", roll(&specimen->dice, whole.output_size + 1));
        break;
    case 2:
        run_with_limit(specimen, "max-depth", roll(&specimen->dice, whole.peak_depth + 1));
        break;
    default:
        run_with_limit(specimen, "max-heap",
                       whole.peak_heap - roll(&specimen->dice, whole.peak_heap / 2 + 1));
    }
}

static bool ran_out_of_work(const Run *run, const RunOptions *options)
{
    return run->end == RUN_STEP_LIMIT && run->stats.steps < options->max_steps;
}

// Small programs fill no heap, so without stress only `gc()` would collect.
void check_collectors(Specimen *specimen)
{
    RunOptions options = specimen->options;
    for (size_t i = 0; collector_name(i) && !specimen->shows_lifetimes; i++) {
        options.collector = collector_name(i);
        options.gc_stress = !one_in(&specimen->dice, 4);
        Run run = specimen_run(specimen, specimen->bytecode, &options, NULL);
        // Collecting counts as work, and each collector works in its own way.
        if (ran_out_of_work(&specimen->reference, &options) || ran_out_of_work(&run, &options))
            continue;
        expect_same_run(specimen, &specimen->reference, run,
                        arena_format(specimen->arena, "--gc %s%s", options.collector,
                                     options.gc_stress ? " --gc-stress" : ""));
    }
}

static void expect_same_after_reading(Specimen *specimen, const Bytecode *bytecode)
{
    if (specimen_accepted(specimen, bytecode != NULL))
        expect_same_run(specimen, &specimen->reference,
                        specimen_run(specimen, bytecode, &specimen->options, NULL),
                        "what was read back");
}

static uint32_t add_file(Specimen *specimen, const char *path, Capture *capture)
{
    return sources_add(specimen->arena, specimen->diagnostics.sources, path,
                       capture_close(capture, specimen->arena));
}

// A reader adds the sources that it meets, and a writer would write them all.
static void forget_files(Specimen *specimen)
{
    specimen->diagnostics.sources->count = 1;
}

void check_json(Specimen *specimen)
{
    Capture capture;
    cfg_write_json(capture_open(&capture), specimen->cfg, NO_INDEX, NULL);
    const Cfg *cfg = cfg_read_json(specimen->arena, add_file(specimen, "random.json", &capture),
                                   &specimen->diagnostics);
    expect_same_after_reading(specimen, cfg ? generate_bytecode(specimen->arena, cfg) : NULL);
    forget_files(specimen);
}

// Reading bytecode also verifies it.
void check_itb(Specimen *specimen)
{
    Buffer bytes = {0};
    itb_write(&bytes, specimen->bytecode);
    uint32_t file =
        sources_add_without_text(specimen->arena, specimen->diagnostics.sources, "random.itb");
    expect_same_after_reading(specimen,
                              itb_read(specimen->arena, buffer_finish(&bytes, specimen->arena),
                                       file, &specimen->diagnostics));
    forget_files(specimen);
}

void check_ita(Specimen *specimen)
{
    Capture capture;
    listing_print(capture_open(&capture), specimen->bytecode, NULL);
    expect_same_after_reading(specimen,
                              assemble(specimen->arena, add_file(specimen, "random.ita", &capture),
                                       &specimen->diagnostics));
    forget_files(specimen);
}
