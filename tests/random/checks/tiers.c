// The JIT must be invisible. Each run of it is held against the plain interpreter with the same
// options, down to the number of collections.
#include <inttypes.h>

#include "tests/random/checks/specimen.h"

static void expect_same_count(Specimen *specimen, const char *how, const char *what,
                              uint64_t expected, uint64_t found)
{
    if (found != expected)
        specimen_fault(specimen, "%s has %" PRIu64 " as its %s, not %" PRIu64, how, found, what,
                       expected);
}

static void expect_jit_agrees(Specimen *specimen, RunOptions options, JitMode mode)
{
    const char *how = arena_format(specimen->arena,
                                   "--jit %s --gc %s%s --max-steps %" PRIu64 " --max-depth %" PRIu64
                                   " --max-heap %" PRIu64,
                                   mode == JIT_HOT ? "hot" : "always", options.collector,
                                   options.gc_stress ? " --gc-stress" : "", options.max_steps,
                                   options.max_depth, options.max_heap);
    options.jit = mode;
    Run found = specimen_run(specimen, specimen->bytecode, &options, NULL);
    options.fuse = false;
    Run expected = specimen_run(specimen, specimen->bytecode, &options, NULL);
    expect_same_run(specimen, &expected, found, how);
    RunStats a = expected.stats, b = found.stats;
    expect_same_count(specimen, how, "calls", a.calls, b.calls);
    expect_same_count(specimen, how, "collections", a.collections, b.collections);
    expect_same_count(specimen, how, "peak heap", a.peak_heap, b.peak_heap);
    expect_same_count(specimen, how, "peak depth", a.peak_depth, b.peak_depth);
}

void check_tiers(Specimen *specimen)
{
    Dice *dice = &specimen->dice;
    RunStats whole = specimen->reference.stats;
    expect_jit_agrees(specimen, specimen->options, JIT_ALWAYS);
    expect_jit_agrees(specimen, specimen->options, JIT_HOT);

    RunOptions limited = specimen->options;
    limited.max_steps = roll(dice, whole.steps + 1);
    expect_jit_agrees(specimen, limited, JIT_ALWAYS);
    limited = specimen->options;
    if (one_in(dice, 2))
        limited.max_depth = roll(dice, whole.peak_depth + 1);
    else
        limited.max_heap = whole.peak_heap - roll(dice, whole.peak_heap / 2 + 1);
    expect_jit_agrees(specimen, limited, JIT_ALWAYS);

    // The first five collectors run with the tiers, and three of them have barriers.
    RunOptions stressed = specimen->options;
    stressed.collector = collector_name(roll(dice, 5));
    stressed.gc_stress = true;
    expect_jit_agrees(specimen, stressed, JIT_ALWAYS);
}
