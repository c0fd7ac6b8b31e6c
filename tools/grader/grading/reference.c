// In four kinds of test the student's work is about the test's own program. That is compiled and
// solved here, once, and every test's process inherits the result.
#include <inttypes.h>

#include "base/file.h"
#include "cfg/minimal.h"
#include "cfg/opt/opt.h"
#include "codegen/generate.h"
#include "driver/front_end.h"
#include "tools/grader/grading/answers/outcomes.h"
#include "tools/grader/grading/assignment.h"

static Range kind_range(const Question *question)
{
    return directive_find(&question->test->directives, question->kind)->comment.range;
}

static uint64_t larger(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

const Cfg *question_given_cfg(Arena *arena, const Question *question)
{
    const Cfg *cfg = question->reference.cfg;
    if (question->given == GIVEN_SSA)
        return cfg_in_ssa(arena, cfg);
    return question->given == GIVEN_MINIMAL_CFG ? cfg_make_minimal(arena, cfg) : cfg;
}

// A pass may have to bring the program under the test's limits, so those do not bind the original.
static Execution run_roomily(Arena *arena, const Question *question, const Bytecode *bytecode)
{
    RunOptions options = question->test->options.run, usual = grading_limits();
    options.max_steps = larger(options.max_steps, usual.max_steps);
    options.max_depth = larger(options.max_depth, usual.max_depth);
    options.max_heap = larger(options.max_heap, usual.max_heap);
    if (question->test->collectors.count)
        options.collector = question->test->collectors.items[0];
    return run_with_input(arena, bytecode, &options, question->test->input, NULL);
}

static Execution run_reference(Arena *arena, const Question *question)
{
    return run_roomily(arena, question, question->reference.bytecode);
}

static void check_own_expectations(Arena *arena, const Question *question, Diagnostics *diagnostics)
{
    Execution outcome = run_reference(arena, question);
    if (run_end_status(outcome.end) == STATUS_LIMIT)
        return;
    Capture ignored;
    if (!outcome_is_expected(question->test, &outcome, 0, capture_open(&ignored))) {
        Diagnostic *error = report_error(diagnostics, kind_range(question),
                                         "this program does not meet its own expectations");
        add_hint(diagnostics, error, "`ite test %s` shows how", question->test->source.path);
    }
    capture_close(&ignored, arena);
}

// Credit by steps runs from what the program takes as it stands down to the test's limit.
static const char *find_given_steps(Arena *arena, Question *question)
{
    Execution outcome =
        run_roomily(arena, question, generate_bytecode(arena, question_given_cfg(arena, question)));
    question->given_steps = outcome.stats.steps;
    if (run_end_status(outcome.end) == STATUS_LIMIT)
        return outcome.problem->message;
    if (question->given_steps > question->test->options.run.max_steps)
        return NULL;
    return arena_format(arena,
                        "`by steps` needs a goal: set `// options: --max-steps` below the %" PRIu64
                        " steps that this program takes",
                        question->given_steps);
}

// Gives NULL, or what is wrong.
static const char *solve(Arena *arena, Question *question)
{
    const Cfg *cfg = question_given_cfg(arena, question);
    if (question->comparing.blocks == COMPARE_MINIMAL && question->topic == TOPIC_ANALYSIS)
        cfg = cfg_make_minimal(arena, cfg);
    const char *name = question->comparing.function;
    uint32_t function = name ? cfg_find_function(cfg, name) : NO_INDEX;
    if (name && function == NO_INDEX)
        return arena_format(arena, "this program has no function `%s`", name);
    if (question->topic == TOPIC_ANALYSIS)
        question->table = table_task(arena, cfg, question->analysis, function);
    if (question->is_paid_by_steps)
        return find_given_steps(arena, question);
    if (question->topic == TOPIC_ORDERS)
        return outcomes_find(arena, question->test, question->reference.ast, &question->outcomes);
    if (question->topic != TOPIC_OUTPUT)
        return NULL;
    Execution outcome = run_reference(arena, question);
    if (run_end_status(outcome.end) == STATUS_LIMIT)
        return outcome.problem->message;
    question->output = outcome.output;
    return text_trim(outcome.output).length
               ? NULL
               : "this program prints nothing, so there is nothing to ask";
}

static void compile_reference(Arena *arena, Question *question, Diagnostics *diagnostics)
{
    // The bare name keeps feedback the same wherever the assignment lies.
    const Test *test = question->test;
    const char *variant = question->variant.file;
    NamedText source = {variant ? variant : path_base_name(test->source.path), test->source.text};
    question->reference = compile_files(arena, &source, 1, &test->options.order);
    const Diagnostics *found = question->reference.diagnostics;
    for (uint32_t i = 0; found->error_count && i < found->list.count; i++)
        VECTOR_PUSH(arena, &diagnostics->list, found->list.items[i]);
    diagnostics->error_count += found->error_count;
}

void question_prepare(Arena *arena, Question *question, Diagnostics *diagnostics)
{
    // Its unknown names may be the student's, but any other error is the instructor's.
    const Ast *fragment =
        question->kind == DIRECTIVE_WITH ? check_fragment(arena, 0, diagnostics) : NULL;
    if (fragment)
        order_check(&question->test->options.order, fragment, diagnostics);
    if (question->kind == DIRECTIVE_WITH || question->kind == DIRECTIVE_RUN)
        return;
    compile_reference(arena, question, diagnostics);
    if (diagnostics->error_count)
        return;
    if (question->variant.file && !question->comparing.icfg)
        question->comparing.function = VECTOR_LAST(&question->reference.cfg->functions)->name;
    if (question_expects_a_run(question))
        check_own_expectations(arena, question, diagnostics);
    const char *problem = solve(arena, question);
    if (problem)
        report_error(diagnostics, kind_range(question), "%s", problem);
}

const char *question_blind_spot(Arena *arena, const Question *question)
{
    if (question->topic == TOPIC_ANALYSIS)
        return table_blind_spot(arena, &question->table);
    if (question->topic == TOPIC_ORDERS && question->outcomes.count == 1)
        return "an answer that tries only left to right";
    return NULL;
}
