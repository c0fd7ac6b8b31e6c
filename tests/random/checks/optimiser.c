// An optimised program must print the same and end the same way: in SSA form, under each pass
// alone, under the list of `-O`, and under a random list. The driver checks the graph after every
// pass.
#include <inttypes.h>
#include <string.h>

#include "base/file.h"
#include "cfg/json/read.h"
#include "cfg/json/write.h"
#include "codegen/bytecode/itb.h"
#include "codegen/generate.h"
#include "driver/optimise.h"
#include "tests/random/checks/specimen.h"

enum { MOST_STEPS = 4000, LONGEST_LIST = 8 };

typedef struct {
    Specimen *specimen;
    RunOptions options;
    Run plain;
} Comparison;

static bool met_limit(const Run *run)
{
    return run->end != RUN_FINISHED && run->end != RUN_FAILED;
}

// A finalizer starts before the next step, so the line of that step is the time of a collection.
static const char *without_times_of_collections(Arena *arena, const char *message)
{
    char *copy = arena_copy(arena, message, strlen(message));
    for (char *note = copy; (note = strstr(note, "started by the collector")); note++) {
        char *start = note;
        while (start > copy && *start != ';')
            start--;
        const char *end = start + strcspn(start, ":");
        memmove(start, end, strlen(end) + 1);
        note -= end - start;
    }
    return copy;
}

// Steps, depth and heap use may differ, so where the plain run met a limit, only what both printed
// can be compared. Otherwise the optimised one has room to spare.
static Run expect_same_behaviour(Comparison *comparison, const Bytecode *bytecode, const char *how)
{
    Specimen *specimen = comparison->specimen;
    RunOptions options = comparison->options;
    Run plain = comparison->plain;
    options.max_steps *= met_limit(&plain) ? 1 : 2;
    Run run = specimen_run(specimen, bytecode, &options, NULL), found = run;
    plain.stats = found.stats;
    plain.message = without_times_of_collections(specimen->arena, plain.message);
    found.message = without_times_of_collections(specimen->arena, found.message);
    if (!met_limit(&plain)) {
        expect_same_run(specimen, &plain, found, how);
        return run;
    }
    size_t length =
        plain.output.length < found.output.length ? plain.output.length : found.output.length;
    expect_same_output(
        specimen, text_slice(plain.output, 0, met_limit(&found) ? length : plain.output.length),
        text_slice(found.output, 0, length), how);
    return run;
}

static Compilation optimised(Specimen *specimen, const Cfg *cfg, OptPasses passes,
                             OptSettings settings)
{
    Compilation compilation = {.arena = specimen->arena,
                               .diagnostics = &specimen->diagnostics,
                               .cfg = cfg_copy(specimen->arena, cfg)};
    schedule_optimisation(&compilation, passes, settings);
    specimen_accepted(specimen, compile(&compilation, STAGE_BYTECODE) == STATUS_FINE);
    return compilation;
}

static const char *describe(Arena *arena, OptPasses passes, bool stays_in_ssa)
{
    Buffer text = {0};
    buffer_add_string(&text, stays_in_ssa ? "--ssa --passes " : "--passes ");
    for (uint32_t i = 0; i < passes.count; i++)
        buffer_format(&text, "%s,", opt_pass_name(passes.items[i]));
    return buffer_finish(&text, arena).bytes;
}

static Compilation try_passes(Comparison *comparison, const Cfg *cfg, OptPasses passes,
                              OptSettings settings, Run *run)
{
    Specimen *specimen = comparison->specimen;
    Compilation compilation = optimised(specimen, cfg, passes, settings);
    if (compilation.bytecode)
        *run = expect_same_behaviour(comparison, compilation.bytecode,
                                     describe(specimen->arena, passes, settings.stays_in_ssa));
    return compilation;
}

static OptPasses random_passes(Specimen *specimen)
{
    OptPasses passes = {0};
    for (uint64_t left = 2 + roll(&specimen->dice, LONGEST_LIST - 1); left > 0; left--)
        VECTOR_PUSH(specimen->arena, &passes,
                    (OptPass)(OPT_SSA + 1 + roll(&specimen->dice, OPT_LEAVE_SSA - OPT_SSA - 1)));
    return passes;
}

// Phis are written, read back, run as they are, and optimised again.
static void try_through_json(Comparison *comparison)
{
    Specimen *specimen = comparison->specimen;
    Run run;
    PassRecords records = {0}; // so that the reasons are worded too
    OptSettings settings = {true, one_in(&specimen->dice, 4) ? &records : NULL};
    Compilation ssa =
        try_passes(comparison, specimen->cfg, random_passes(specimen), settings, &run);
    if (!ssa.bytecode)
        return;
    Capture json;
    cfg_write_json(capture_open(&json), ssa.cfg, NO_INDEX, NULL);
    Sources *sources = specimen->diagnostics.sources;
    uint32_t file =
        sources_add(specimen->arena, sources, "random.json", capture_close(&json, specimen->arena));
    const Cfg *cfg = cfg_read_json(specimen->arena, file, &specimen->diagnostics);
    if (specimen_accepted(specimen, cfg != NULL)) {
        // Reading bytecode also verifies it.
        Buffer bytes = {0};
        itb_write(&bytes, generate_bytecode(specimen->arena, cfg));
        const Bytecode *bytecode = itb_read(specimen->arena, buffer_finish(&bytes, specimen->arena),
                                            file, &specimen->diagnostics);
        if (specimen_accepted(specimen, bytecode != NULL))
            expect_same_behaviour(comparison, bytecode, "SSA form that was read back");
        try_passes(comparison, cfg, random_passes(specimen), (OptSettings){0}, &run);
    }
    sources->count = 1;
}

// When a collection happens may differ, so a program that can tell collects only in `gc()`. Others
// are often stressed, which shows a value that is needed outside its variable's scope.
void check_optimiser(Specimen *specimen)
{
    Comparison comparison = {specimen, .options = specimen->options};
    const char *source = specimen->diagnostics.sources->items[0]->text.bytes;
    comparison.options.collector =
        strstr(source, "free") && one_in(&specimen->dice, 2) ? "manual" : collector_name(0);
    comparison.options.gc_stress = !specimen->shows_lifetimes && one_in(&specimen->dice, 8);
    comparison.options.max_steps = MOST_STEPS;
    const Run *plain = &comparison.plain;
    comparison.plain = specimen_run(specimen, generate_bytecode(specimen->arena, specimen->cfg),
                                    &comparison.options, NULL);

    Run run = *plain;
    try_passes(&comparison, specimen->cfg, (OptPasses){0}, (OptSettings){0}, &run);
    if (!met_limit(plain) && run.stats.steps > plain->stats.steps)
        specimen_fault(specimen,
                       "entering and leaving SSA form takes %" PRIu64 " steps, not %" PRIu64,
                       run.stats.steps, plain->stats.steps);
    for (OptPass pass = OPT_SSA + 1; pass < OPT_LEAVE_SSA; pass++)
        try_passes(&comparison, specimen->cfg, (OptPasses){&pass, 1, 1}, (OptSettings){0}, &run);
    try_passes(&comparison, specimen->cfg, random_passes(specimen), (OptSettings){0}, &run);
    try_passes(&comparison, specimen->cfg, default_opt_passes(specimen->arena), (OptSettings){0},
               &run);
    if (plain->end == RUN_FINISHED && run.stats.steps * 100 > plain->stats.steps * 102)
        specimen_fault(specimen, "-O takes %" PRIu64 " steps, more than 2%% over %" PRIu64,
                       run.stats.steps, plain->stats.steps);
    if (one_in(&specimen->dice, 8))
        try_through_json(&comparison);
}
