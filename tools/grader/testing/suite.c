// A test is read, compiled and run in a process of its own: once for each collector that it names.
#include "tools/grader/testing/suite.h"

#include <string.h>

#include "base/file.h"
#include "tools/grader/execution.h"
#include "tools/grader/testing/update.h"
#include "tools/orders/explore.h"
#include "tools/os/workers.h"

typedef struct {
    Arena *arena;
    Suite *suite;
    size_t done;
} SuiteRun;

static Names collectors_to_try(Arena *arena, const Suite *suite, const Test *test)
{
    Names chosen = {0};
    const char *asked = test->options.run.collector;
    if (!test_has(test, DIRECTIVE_GC))
        VECTOR_PUSH(arena, &chosen, asked);
    for (uint32_t i = 0; i < test->collectors.count; i++)
        if (!suite->collector_is_chosen || strcmp(test->collectors.items[i], asked) == 0)
            VECTOR_PUSH(arena, &chosen, test->collectors.items[i]);
    return chosen;
}

static CompiledProgram compile_test(Arena *arena, const Test *test)
{
    const Order *order = &test->options.order;
    CompiledProgram compiled = compile_files(arena, &test->source, 1, order);
    bool asks_for_order =
        test->under_all_orders || order->right_to_left || order->choices.count > 0;
    if (compiled.bytecode && !compiled.ast && asks_for_order) {
        report_error(compiled.diagnostics, (Range){0}, "a listing has only one operand order");
        compiled.bytecode = NULL;
    }
    return compiled;
}

static bool passes_all_orders(const Test *test, const CompiledProgram *compiled,
                              const RunOptions *options, FILE *feedback)
{
    bool is_complete;
    if (!all_orders_are_expected(test, compiled, 0, options, DEFAULT_ORDER_BUDGET, &is_complete,
                                 feedback))
        return false;
    if (!is_complete)
        fprintf(feedback, "%d runs were not enough to try all orders; split the test\n",
                DEFAULT_ORDER_BUDGET);
    return is_complete;
}

static bool passes_under(Arena *arena, const Test *test, Names collectors, FILE *feedback)
{
    CompiledProgram compiled = compile_test(arena, test);
    if (!errors_are_expected(test, &compiled, 0, feedback))
        return false;
    for (uint32_t i = 0; compiled.bytecode && i < collectors.count; i++) {
        RunOptions options = test->options.run;
        options.collector = collectors.items[i];
        Execution outcome = run_with_input(arena, compiled.bytecode, &options, test->input, NULL);
        if (outcome_is_expected(test, &outcome, 0, feedback) &&
            (!test->under_all_orders || passes_all_orders(test, &compiled, &options, feedback)))
            continue;
        if (test_has(test, DIRECTIVE_GC))
            fprintf(feedback, "this is under --gc %s\n", options.collector);
        return false;
    }
    return true;
}

// The files change only if the test then passes, so an error is never blessed.
static bool update_test(Arena *arena, const Suite *suite, const Test *test, Names collectors,
                        FILE *feedback)
{
    CompiledProgram compiled = compile_test(arena, test);
    if (!compiled.bytecode)
        return false;
    RunOptions options = test->options.run;
    options.collector = collectors.items[0];
    Text output = run_with_input(arena, compiled.bytecode, &options, test->input, NULL).output;
    if (!test->is_exact && memchr(output.bytes, '\0', output.length)) {
        fputs("not updated: the output holds a NUL, which only `// exact` can expect\n", feedback);
        return false;
    }
    Update update = update_plan(arena, test, output);
    Test *updated = test_parse(arena, (NamedText){test->source.path, update.source},
                               &suite->defaults, diagnostics_new(arena));
    updated->input = test->input;
    updated->has_output_file = update.needs_output_file;
    if (update.needs_output_file)
        updated->output = output;
    Capture ignored;
    bool passes = passes_under(arena, updated, collectors, capture_open(&ignored));
    capture_close(&ignored, arena);
    if (!passes)
        fputs("not updated: new expected output alone would not make it pass\n", feedback);
    return passes && update_write(arena, test, &update, feedback);
}

static VerdictKind check_test(Arena *arena, const Suite *suite, const char *path, FILE *feedback)
{
    Diagnostics *diagnostics = diagnostics_new(arena);
    Test *test = test_load(arena, path, &suite->defaults, diagnostics);
    if (diagnostics->error_count) {
        print_errors(feedback, diagnostics);
        return VERDICT_FAILED;
    }
    if (test_has(test, DIRECTIVE_RUN) || test_has(test, DIRECTIVE_WITH)) {
        fputs("it tests a student's file, which takes `ite grade`\n", feedback);
        return VERDICT_SKIPPED;
    }
    Names collectors = collectors_to_try(arena, suite, test);
    if (collectors.count == 0) {
        fputs("it holds under other collectors only\n", feedback);
        return VERDICT_SKIPPED;
    }
    if (passes_under(arena, test, collectors, feedback))
        return VERDICT_PASSED;
    return suite->update && update_test(arena, suite, test, collectors, feedback) ? VERDICT_UPDATED
                                                                                  : VERDICT_FAILED;
}

static void work(void *context, size_t index, FILE *reply)
{
    SuiteRun *run = context;
    Capture feedback;
    Verdict verdict = {.kind = check_test(run->arena, run->suite, run->suite->paths.items[index],
                                          capture_open(&feedback))};
    verdict.feedback = capture_close(&feedback, run->arena);
    if (verdict.kind == VERDICT_UPDATED)
        verdict.feedback = text_of("");
    verdict_send(reply, &verdict);
}

static void collect(void *context, size_t index, Text reply, const char *failure)
{
    SuiteRun *run = context;
    run->suite->verdicts[index] = verdict_receive(run->arena, &reply, failure);
    show_progress(run->suite->progress, ++run->done, run->suite->paths.count, "tests");
}

int suite_run(Arena *arena, Suite *suite)
{
    SuiteRun run = {.arena = arena, .suite = suite};
    suite->verdicts = ARENA_ARRAY(arena, Verdict, suite->paths.count);
    return jobs_run(
        &(Jobs){suite->paths.count, suite->at_once, suite->seconds, &run, work, collect});
}

uint32_t suite_count(const Suite *suite, VerdictKind kind)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < suite->paths.count; i++)
        count += suite->verdicts[i].kind == kind;
    return count;
}
