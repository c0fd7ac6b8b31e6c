// The list of checks, and those that compile the program for the others.
#include <inttypes.h>
#include <string.h>

#include "cfg/blocks.h"
#include "codegen/generate.h"
#include "driver/front_end.h"
#include "driver/inspect.h"
#include "tests/random/checks/specimen.h"
#include "tools/draw/flows/flows.h"

// A program that the evaluator finishes stays below AMPLE_STEPS. The others may never end.
enum { AMPLE_STEPS = 80000, FEW_STEPS = 3000, MAX_DEPTH = 30 };

static void check_front_end(Specimen *specimen)
{
    specimen->ast = front_end(specimen->arena, &(uint32_t){0}, 1, &specimen->diagnostics);
    specimen_accepted(specimen, specimen->ast != NULL);
}

static void check_cfg(Specimen *specimen)
{
    specimen->order.right_to_left = one_in(&specimen->dice, 2);
    Compilation compilation = {.arena = specimen->arena,
                               .diagnostics = &specimen->diagnostics,
                               .order = specimen->order,
                               .warns_of_unreachable_code = true,
                               .after_pass = check_pass,
                               .ast = specimen->ast};
    Status status = compile(&compilation, STAGE_CFG);
    specimen->cfg = compilation.cfg;
    specimen_accepted(specimen, status == STATUS_FINE);
}

static void check_blocks(Specimen *specimen)
{
    for (uint32_t i = 0; i < specimen->cfg->functions.count; i++) {
        const Function *function = specimen->cfg->functions.items[i];
        uint32_t block = function_find_mergeable_block(function);
        if (block != NO_INDEX)
            specimen_fault(specimen, "%s of %s can be merged", function->blocks.items[block].id,
                           function->name);
    }
}

static void run_reference(Specimen *specimen)
{
    specimen->bytecode = generate_bytecode(specimen->arena, specimen->cfg);
    RunOptions *options = &specimen->options;
    uint32_t collector_count = 1;
    while (collector_name(collector_count))
        collector_count++;
    if (specimen->shows_lifetimes) {
        options->collector =
            collector_name(one_in(&specimen->dice, 2) ? 0 : roll(&specimen->dice, collector_count));
        options->gc_stress = one_in(&specimen->dice, 2);
    }
    bool ends = !specimen->shows_lifetimes &&
                specimen_evaluate(specimen, &specimen->order).end != EVALUATION_GAVE_UP;
    options->max_steps = ends ? AMPLE_STEPS : FEW_STEPS;
    specimen->reference = specimen_run(specimen, specimen->bytecode, options, NULL);
    specimen->finding.was_evaluated = ends;
    specimen->finding.end = specimen->reference.end;
    specimen->finding.steps = specimen->reference.stats.steps;
}

static void check_edges(Specimen *specimen)
{
    const char *fault = flows_check(specimen->arena, specimen->cfg, specimen->bytecode,
                                    &specimen->options, SPECIMEN_INPUT);
    if (fault)
        specimen_fault(specimen, "%s", fault);
}

static const struct {
    const char *name;
    void (*run)(Specimen *specimen);
} checks[] = {
    {"front end", check_front_end},
    {"CFG invariants", check_cfg},
    {"maximal blocks", check_blocks},
    {"first run", run_reference},
    {"loops", check_loops},
    {"tiers", check_tiers},
    {"evaluator", check_evaluator},
    {"limits", check_limits},
    {"collectors", check_collectors},
    {"JSON", check_json},
    {".itb", check_itb},
    {".ita", check_ita},
    {"edges", check_edges},
    {"store", check_store},
    {"analyses", check_analyses},
    {"liveness", check_liveness},
    {"order explorer", check_explorer},
    {"optimiser", check_optimiser},
};

static const char *only_check; // NOLINT(*-avoid-non-const-global-variables): set once, by -c

bool choose_check(const char *name)
{
    only_check = name;
    for (size_t i = 0; i < COUNT_OF(checks); i++)
        if (strcmp(checks[i].name, name) == 0)
            return true;
    return false;
}

Finding check_program(Text source, uint64_t seed)
{
    Arena arena = {0};
    Sources sources = {0};
    sources_add(&arena, &sources, "random.ite", source);
    const char *text = sources.items[0]->text.bytes;
    Specimen specimen = {.arena = &arena,
                         .dice = {~seed},
                         .diagnostics = {.arena = &arena, .sources = &sources},
                         .shows_lifetimes = strstr(text, "weak") || strstr(text, "finalize") ||
                                            strstr(text, "free"),
                         .options = run_options_default()};
    specimen.options.max_depth = MAX_DEPTH;
    VECTOR_PUSH(&arena, &specimen.options.arguments, "an argument");
    for (size_t i = 0; i < COUNT_OF(checks) && !specimen.finding.check[0]; i++) {
        specimen.check = checks[i].name;
        // All checks need those up to the first run.
        if (!only_check || !specimen.bytecode || strcmp(only_check, checks[i].name) == 0)
            checks[i].run(&specimen);
    }
    arena_free(&arena);
    return specimen.finding;
}
