#include "driver/optimise.h"

#include <string.h>

#include "base/suggest.h"
#include "cfg/check.h"
#include "cfg/json/widen.h"

struct Optimising {
    OptSettings settings;
    uint32_t passes_left;
};

static void record(Compilation *compilation, OptPass pass, Remarks remarks)
{
    Arena *arena = compilation->arena;
    VECTOR_PUSH(arena, compilation->optimising->settings.records,
                (PassRecord){pass, cfg_copy(arena, compilation->cfg), remarks});
}

static bool holds_invariants(const Compilation *compilation, OptPass pass)
{
    Diagnostics *diagnostics = compilation->diagnostics;
    uint32_t file = compilation->files.count ? VECTOR_LAST(&compilation->files) : NO_INDEX;
    bool is_valid = cfg_check(compilation->cfg, file, diagnostics);
    const char *fault = is_valid ? ssa_invariant_fault(compilation->arena, compilation->cfg) : NULL;
    if (!is_valid || fault)
        report_error(diagnostics, NOWHERE, "the pass `%s` broke an invariant%s%s",
                     opt_pass_name(pass), fault ? ": " : "", fault ? fault : "");
    return is_valid && !fault;
}

static Status run_opt_pass(Compilation *compilation, OptPass pass)
{
    Optimising *optimising = compilation->optimising;
    PassRecords *records = optimising->settings.records;
    Cfg *cfg = compilation->cfg;
    Remarks remarks = {0};
    if (records && records->count == 0)
        record(compilation, OPT_PASS_COUNT, remarks);
    opt_run(compilation->arena, cfg, pass, records ? &remarks : NULL);
    // A value may now be needed outside the scope of its variable. No pass minds, but a run would.
    bool is_last = --optimising->passes_left == 0;
    for (uint32_t i = 0; (is_last || records) && i < cfg->functions.count; i++)
        function_widen_scopes(compilation->arena, cfg->functions.items[i]);
    if (records)
        record(compilation, pass, remarks);
    return holds_invariants(compilation, pass) ? STATUS_FINE : STATUS_REFUSED;
}

#define X(id, name, function, summary)                                                             \
    static Status function(Compilation *compilation)                                               \
    {                                                                                              \
        return run_opt_pass(compilation, OPT_##id);                                                \
    }
OPT_PASSES(X)
#undef X

static const Pass entries[] = {
#define X(id, name, function, summary) {name, STAGE_CFG, function},
    OPT_PASSES(X)
#undef X
};

// Functions are tidied before they are judged for inlining, and loops before code moves out of
// them. The guard of a rotated loop is often a test on constants.
OptPasses default_opt_passes(Arena *arena)
{
    static const OptPass list[] = {OPT_CONSTANTS, OPT_COPIES, OPT_SIMPLIFY, OPT_INLINE,
                                   OPT_CONSTANTS, OPT_VALUES, OPT_COPIES,   OPT_DEAD_CODE,
                                   OPT_SIMPLIFY,  OPT_LICM,   OPT_CONSTANTS};
    return (OptPasses){arena_copy(arena, list, sizeof list), COUNT_OF(list), COUNT_OF(list)};
}

static OptPass find_opt_pass(const char *name, Diagnostics *diagnostics)
{
    Suggestion suggestion = {.typed = name};
    Buffer names = {0};
    for (OptPass pass = OPT_SSA + 1; pass < OPT_LEAVE_SSA; pass++) {
        if (strcmp(name, opt_pass_name(pass)) == 0) {
            buffer_free(&names);
            return pass;
        }
        suggestion_offer(&suggestion, opt_pass_name(pass));
        buffer_format(&names, "%s%s", names.length ? ", " : "", opt_pass_name(pass));
    }
    Diagnostic *error = report_error(diagnostics, NOWHERE, "there is no pass `%s`", name);
    if (suggestion.best)
        add_hint(diagnostics, error, "did you mean `%s`?", suggestion.best);
    else
        add_hint(diagnostics, error, "choose among %s", buffer_string(&names));
    buffer_free(&names);
    return OPT_PASS_COUNT;
}

// `ssa` and `leave-ssa` run anyway, so naming them changes nothing.
bool parse_opt_passes(Arena *arena, const char *list, OptPasses *passes, Diagnostics *diagnostics)
{
    while (*list) {
        size_t length = strcspn(list, ",");
        Text word = text_trim((Text){list, length});
        list += length + (list[length] == ',');
        if (word.length == 0 || text_equals(word, text_of(opt_pass_name(OPT_SSA))) ||
            text_equals(word, text_of(opt_pass_name(OPT_LEAVE_SSA))))
            continue;
        OptPass pass = find_opt_pass(arena_copy(arena, word.bytes, word.length), diagnostics);
        if (pass == OPT_PASS_COUNT)
            return false;
        VECTOR_PUSH(arena, passes, pass);
    }
    return true;
}

void schedule_optimisation(Compilation *compilation, OptPasses passes, OptSettings settings)
{
    Arena *arena = compilation->arena;
    compilation->cfg_passes.count = 0;
    VECTOR_PUSH(arena, &compilation->cfg_passes, entries[OPT_SSA]);
    for (uint32_t i = 0; i < passes.count; i++)
        VECTOR_PUSH(arena, &compilation->cfg_passes, entries[passes.items[i]]);
    if (!settings.stays_in_ssa)
        VECTOR_PUSH(arena, &compilation->cfg_passes, entries[OPT_LEAVE_SSA]);
    compilation->optimising = ARENA_NEW(arena, Optimising);
    *compilation->optimising = (Optimising){settings, compilation->cfg_passes.count};
}
