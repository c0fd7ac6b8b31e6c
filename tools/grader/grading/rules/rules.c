// The two kinds of rule err in opposite directions, so that neither can be got round. `forbid`
// covers all code that could be called, whether or not it runs. `require` counts only what ran.
#include "tools/grader/grading/rules/rules.h"

#include <string.h>

#include "cfg/icfg/targets.h"
#include "tools/grader/grading/rules/coverage.h"
#include "tools/grader/grading/rules/escape.h"
#include "tools/grader/grading/rules/uses.h"

struct Inspection {
    Arena *arena;
    const Cfg *cfg;
    Rules rules;
    Uses uses;
    const FunctionTargets *targets;
    Indexes *nested; // for each function, those written directly inside it
};

static bool is_students(const Inspection *inspection, uint32_t function)
{
    return function == 0 || inspection->cfg->functions.items[function]->range.file == 0;
}

Inspection *inspection_new(Arena *arena, const CompiledProgram *compiled, Rules rules)
{
    Inspection *inspection = ARENA_NEW(arena, Inspection);
    *inspection = (Inspection){.arena = arena, .cfg = compiled->cfg, .rules = rules};
    if (rules.count == 0)
        return inspection;
    const Ast *ast = compiled->ast;
    inspection->uses = find_uses(arena, ast);
    inspection->targets = find_targets(arena, compiled->cfg);
    inspection->nested = ARENA_ARRAY(arena, Indexes, ast->functions.count);
    for (uint32_t f = 1; f < ast->functions.count; f++)
        if (ast->functions.items[f]->enclosing)
            VECTOR_PUSH(arena, &inspection->nested[ast->functions.items[f]->enclosing->index], f);
    return inspection;
}

typedef struct {
    const Inspection *inspection;
    bool *covered;
    Indexes waiting;
    // For `forbid ... in F`. One that never escapes is covered once it is both named and called.
    const bool *never_escapes;
    bool *is_named, *is_called;
} Covering;

static void cover(Covering *covering, uint32_t function)
{
    if (covering->covered[function] || !is_students(covering->inspection, function))
        return;
    covering->covered[function] = true;
    VECTOR_PUSH(covering->inspection->arena, &covering->waiting, function);
}

static void cover_callees(Covering *covering, uint32_t function)
{
    const Inspection *inspection = covering->inspection;
    Indexes named =
        functions_named_in(inspection->arena, inspection->cfg->functions.items[function]);
    for (uint32_t i = 0; i < named.count; i++) {
        covering->is_named[named.items[i]] = true;
        if (covering->is_called[named.items[i]])
            cover(covering, named.items[i]);
    }
    const FunctionTargets *calls = &inspection->targets[function];
    for (uint32_t i = 0; i < calls->targets.count; i++) {
        Target call = calls->targets.items[i];
        if (call.kind == TARGET_BUILTIN)
            continue;
        covering->is_called[call.index] = true;
        if (!covering->never_escapes[call.index] || covering->is_named[call.index])
            cover(covering, call.index);
    }
}

// The student's functions that a rule is about, or NULL where it names one that is not there.
static const bool *covered_functions(const Inspection *inspection, const GradingRule *rule)
{
    Arena *arena = inspection->arena;
    const Cfg *cfg = inspection->cfg;
    uint32_t count = cfg->functions.count;
    Covering covering = {inspection, ARENA_ARRAY(arena, bool, count),
                         .is_named = ARENA_ARRAY(arena, bool, count),
                         .is_called = ARENA_ARRAY(arena, bool, count)};
    for (uint32_t f = 0; f < count; f++)
        if (!rule->function || strcmp(rule->function, cfg->functions.items[f]->name) == 0)
            cover(&covering, f);
    if (covering.waiting.count == 0)
        return NULL;
    if (rule->function && !rule->is_required)
        covering.never_escapes = find_non_escaping(arena, cfg, rule->function);
    while (covering.waiting.count) {
        uint32_t function = VECTOR_POP(&covering.waiting);
        for (uint32_t i = 0; i < inspection->nested[function].count; i++)
            cover(&covering, inspection->nested[function].items[i]);
        if (covering.never_escapes)
            cover_callees(&covering, function);
    }
    return covering.covered;
}

// Without `covered` it may stand anywhere, and without `coverage` it need not have run.
static const FeatureUse *find_use(const Inspection *inspection, const GradingRule *rule,
                                  const bool *covered, TestCoverage *coverage)
{
    for (uint32_t i = 0; i < inspection->uses.count; i++) {
        const FeatureUse *use = &inspection->uses.items[i];
        if ((!covered || covered[use->function]) && strcmp(use->feature, rule->feature) == 0 &&
            (!coverage || coverage_touches(coverage, use->range)))
            return use;
    }
    return NULL;
}

static bool may_call(const OperationTargets *operation, Builtin builtin)
{
    for (uint32_t i = 0; i < operation->targets.count; i++)
        if (operation->targets.items[i].kind == TARGET_BUILTIN &&
            operation->targets.items[i].index == builtin)
            return true;
    return false;
}

static const Operation *find_call_in(const Inspection *inspection, uint32_t function,
                                     Builtin builtin, const TestCoverage *coverage)
{
    const Function *code = inspection->cfg->functions.items[function];
    for (uint32_t b = 0; b < code->blocks.count; b++) {
        const Block *block = &code->blocks.items[b];
        for (uint32_t i = 0; block->is_reachable && i < block->operations.count; i++)
            if (block->operations.items[i]->range.file == 0 &&
                may_call(&inspection->targets[function].blocks[b][i], builtin) &&
                (!coverage || coverage_has_operation(coverage, function, b, i)))
                return block->operations.items[i];
    }
    return NULL;
}

// A call of the built-in under any name. One that only the test hands in is not the student's.
static const Operation *find_call(const Inspection *inspection, const GradingRule *rule,
                                  const bool *covered, const TestCoverage *coverage)
{
    const Operation *call = NULL;
    if (rule->kind != FEATURE_BUILTIN || !find_use(inspection, rule, NULL, NULL))
        return NULL;
    for (uint32_t f = 0; !call && f < inspection->cfg->functions.count; f++)
        if (!covered || covered[f])
            call = find_call_in(inspection, f, builtin_find(rule->feature), coverage);
    return call;
}

// A depth-first search for a call back into a function on the current path. Resuming is left out:
// one generator that feeds another of its kind is no recursion.
static uint32_t find_recursive(const Inspection *inspection, const bool *covered)
{
    enum { UNSEEN, ON_PATH, DONE };
    uint32_t count = inspection->cfg->functions.count;
    uint8_t *states = ARENA_ARRAY(inspection->arena, uint8_t, count);
    uint32_t *next_calls = ARENA_ARRAY(inspection->arena, uint32_t, count);
    Indexes path = {0};
    for (uint32_t f = 0; f < count; f++) {
        if (covered[f])
            VECTOR_PUSH(inspection->arena, &path, f);
        while (path.count) {
            uint32_t function = VECTOR_LAST(&path);
            const FunctionTargets *calls = &inspection->targets[function];
            states[function] = next_calls[function] < calls->targets.count ? ON_PATH : DONE;
            if (states[function] == DONE) {
                path.count--;
                continue;
            }
            Target call = calls->targets.items[next_calls[function]++];
            if ((call.kind != TARGET_CALL && call.kind != TARGET_CREATE) || !covered[call.index])
                continue;
            if (states[call.index] == ON_PATH)
                return call.index;
            VECTOR_PUSH(inspection->arena, &path, call.index);
        }
    }
    return NO_INDEX;
}

// Of a built-in that no covered function names.
static bool is_passed_in_by_others(const Inspection *inspection, const GradingRule *rule)
{
    const Cfg *cfg = inspection->cfg;
    return rule->function &&
           find_non_escaping(inspection->arena, cfg,
                             rule->function)[cfg->functions.count + builtin_find(rule->feature)];
}

// Where the feature is written, or where it can be called from; line 0 for nowhere.
static Position find_written(const Inspection *inspection, const GradingRule *rule,
                             const bool *covered)
{
    if (rule->kind == FEATURE_RECURSION) {
        uint32_t function = find_recursive(inspection, covered);
        return function == NO_INDEX ? (Position){0}
                                    : inspection->cfg->functions.items[function]->range.start;
    }
    const FeatureUse *use = find_use(inspection, rule, covered, NULL);
    if (use)
        return use->at;
    const Operation *call = find_call(inspection, rule, covered, NULL);
    return call && !is_passed_in_by_others(inspection, rule) ? call->range.start : (Position){0};
}

static bool has_run(const Inspection *inspection, const GradingRule *rule, const bool *covered,
                    TestCoverage *coverage)
{
    if (rule->kind == FEATURE_KEYWORD)
        return find_use(inspection, rule, covered, coverage) != NULL;
    // A built-in that is named here may be called by a helper.
    if (rule->kind == FEATURE_BUILTIN)
        return find_call(inspection, rule,
                         find_use(inspection, rule, covered, coverage) ? NULL : covered,
                         coverage) != NULL;
    for (uint32_t f = 0; f < inspection->cfg->functions.count; f++)
        if (covered[f] && coverage_has_recursion(coverage, f))
            return true;
    return false;
}

static void report_broken(const Inspection *inspection, const GradingRule *rule, Position at,
                          FILE *feedback)
{
    const char *place =
        rule->function ? arena_format(inspection->arena, " in `%s`", rule->function) : "";
    const char *reason = rule->function ? " and in all that it can call" : "";
    if (rule->is_required && at.line)
        reason = ", and what is written here did not run in this test";
    else if (rule->is_required && rule->function)
        reason = "; what stands in the functions that it calls does not count";
    Diagnostics diagnostics = {.arena = inspection->arena, .sources = inspection->cfg->sources};
    const Diagnostic *error =
        report_error(&diagnostics, at.line ? range_at(0, at) : (Range){0}, "`%s` is %s%s%s",
                     rule->feature, rule->is_required ? "required" : "forbidden", place, reason);
    diagnostic_print(feedback, diagnostics.sources, error, MESSAGES_PLAIN);
}

static bool keeps_rule(const Inspection *inspection, const GradingRule *rule, const bool *covered,
                       TestCoverage *coverage, FILE *feedback)
{
    Position at = find_written(inspection, rule, covered);
    bool is_used = coverage ? has_run(inspection, rule, covered, coverage) : at.line != 0;
    if (is_used != rule->is_required)
        report_broken(inspection, rule, at, feedback);
    return is_used == rule->is_required;
}

static bool keeps_rules(const Inspection *inspection, bool required, TestCoverage *coverage,
                        FILE *feedback)
{
    bool keeps_all = true;
    for (uint32_t i = 0; i < inspection->rules.count; i++) {
        const GradingRule *rule = &inspection->rules.items[i];
        if (rule->is_required != required)
            continue;
        const bool *covered = covered_functions(inspection, rule);
        if (!covered) {
            fprintf(feedback,
                    "there is no function `%s`, which this test has a rule about; declare one "
                    "with `func` under that very name\n",
                    rule->function);
            return false;
        }
        keeps_all &= keeps_rule(inspection, rule, covered, coverage, feedback);
    }
    return keeps_all;
}

bool avoids_what_is_forbidden(const Inspection *inspection, FILE *feedback)
{
    return keeps_rules(inspection, false, NULL, feedback);
}

bool uses_what_is_required(const Inspection *inspection, TestCoverage *coverage, FILE *feedback)
{
    return keeps_rules(inspection, true, coverage, feedback);
}
