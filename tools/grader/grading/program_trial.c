// The tests of a student's Ite program: `run`, `with` and `shape`.
//
// The student's file is file 0. A `with` test is file 1 of the same program, and its turn comes
// when the top level moves from one file to the other. Until then there is no input, the output is
// dropped, and nothing counts for `require`.
#include "base/encoding.h"
#include "base/file.h"
#include "base/text.h"
#include "tools/grader/grading/rules/coverage.h"
#include "tools/grader/grading/trial.h"
#include "tools/orders/explore.h"

typedef struct {
    uint32_t last_file;
    Text input;
    Buffer output;
} TakingTurns;

static bool write_in_turn(void *context, const Vm *vm, Text text)
{
    TakingTurns *turns = context;
    if (vm_top_level_site(vm)->range.file == turns->last_file)
        buffer_add(&turns->output, text);
    return true;
}

static Text read_in_turn(void *context, const Vm *vm)
{
    TakingTurns *turns = context;
    if (vm_top_level_site(vm)->range.file != turns->last_file)
        return text_of("");
    Text input = turns->input;
    turns->input = text_of("");
    return input;
}

static bool has_test_file(const QuestionTrial *trial)
{
    return trial->question->kind == DIRECTIVE_WITH;
}

static CompiledProgram compile_with_test(const QuestionTrial *trial, NamedText program,
                                         const Order *order)
{
    const NamedText *test = &trial->question->test->source;
    NamedText files[] = {program, {path_base_name(test->path), test->text}};
    return compile_files(trial->arena, files, has_test_file(trial) ? 2 : 1, order);
}

// Errors that the file has on its own give nothing of a test away.
static void explain_compile_errors(QuestionTrial *trial, NamedText program,
                                   const CompiledProgram *compiled)
{
    CompiledProgram alone = compile_files(trial->arena, &program, 1, &(Order){0});
    if (!alone.bytecode) {
        if (has_encoding_error(alone.diagnostics))
            trial_leave_unread(trial, "%s cannot be read", program.path);
        else
            fprintf(trial->feedback, "%s does not compile\n", program.path);
        print_errors(trial->feedback, alone.diagnostics);
        return;
    }
    fprintf(trial->feedback, "%s lacks a name that the test uses, or declares it differently\n",
            program.path);
    print_errors(trial->details, compiled->diagnostics);
}

static bool run_is_accepted(QuestionTrial *trial, const Bytecode *bytecode,
                            const RunOptions *options, const Observer *observer)
{
    TakingTurns turns = {.last_file = has_test_file(trial), .input = trial->question->test->input};
    Host host = {&turns, write_in_turn, read_in_turn};
    Execution outcome = run_hosted(trial->arena, bytecode, options, host, observer);
    outcome.output = buffer_finish(&turns.output, trial->arena);
    if (!outcome.problem || outcome.top_level_file == turns.last_file)
        return trial_accepts_outcome(trial, &outcome, has_test_file(trial) ? 1 : NO_INDEX);
    fprintf(trial->feedback, "the top level of %s failed before the test began; %s\n",
            trial->question->file,
            outcome.end == RUN_FAILED ? "it runs without input" : describe_wrong_run(outcome.end));
    diagnostic_print(trial->details, outcome.sources, outcome.problem, MESSAGES_PLAIN);
    return false;
}

static bool passes_all_orders(QuestionTrial *trial, const CompiledProgram *compiled,
                              const RunOptions *options)
{
    bool is_complete;
    bool passes = all_orders_are_expected(trial->question->test, compiled, NO_INDEX, options,
                                          DEFAULT_ORDER_BUDGET, &is_complete, trial->details);
    if (!passes)
        trial_summarize(trial, "the result depends on the order of operands");
    else if (!is_complete)
        trial->doubt = arena_format(
            trial->arena,
            "%d runs were not enough to try every order of operands; where two operands touch the "
            "same variable or object, give one its own statement, as in `var a := f(); a - g()`",
            DEFAULT_ORDER_BUDGET);
    return passes;
}

static bool runs_are_accepted(QuestionTrial *trial, const CompiledProgram *compiled,
                              TestCoverage *coverage)
{
    RunOptions options;
    for (uint32_t i = 0; trial_run_options(trial, i, &options); i++) {
        Observer observer = coverage ? coverage_observer(coverage) : (Observer){0};
        if (!run_is_accepted(trial, compiled->bytecode, &options, coverage ? &observer : NULL))
            return false;
        if (trial->question->test->under_all_orders &&
            !passes_all_orders(trial, compiled, &options))
            return false;
    }
    return true;
}

static bool has_same_shape(QuestionTrial *trial, const Cfg *cfg)
{
    const Question *question = trial->question;
    Comparison comparison =
        compare_shapes(trial->arena, question_reference(question), cfg, &question->comparing);
    return trial_credit_comparison(trial, comparison) >= 1;
}

bool program_passes(QuestionTrial *trial, NamedText program)
{
    const Question *question = trial->question;
    CompiledProgram compiled = compile_with_test(trial, program, &question->test->options.order);
    if (!compiled.bytecode) {
        explain_compile_errors(trial, program, &compiled);
        return false;
    }
    Inspection *inspection = inspection_new(trial->arena, &compiled, question->rules);
    if (!avoids_what_is_forbidden(inspection, trial->feedback) ||
        (question->kind == DIRECTIVE_SHAPE && !has_same_shape(trial, compiled.cfg)))
        return false;
    if (!question_expects_a_run(question))
        return uses_what_is_required(inspection, NULL, trial->feedback);
    // Only `require` needs the observed loop, which is slower.
    if (!test_has(question->test, DIRECTIVE_REQUIRE))
        return runs_are_accepted(trial, &compiled, NULL);
    TestCoverage *coverage = coverage_new(trial->arena, &compiled, has_test_file(trial));
    return runs_are_accepted(trial, &compiled, coverage) &&
           uses_what_is_required(inspection, coverage, trial->feedback);
}
