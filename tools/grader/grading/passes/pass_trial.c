// A `pass` test pipes the test's program, as JSON, through the student's command. What comes out
// must agree with Ite's own result where the test has `match`, and if it is a CFG, it must run.
#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <string.h>

#include "ast/print.h"
#include "base/encoding.h"
#include "base/file.h"
#include "cfg/json/read.h"
#include "cfg/json/write.h"
#include "codegen/bytecode/listing.h"
#include "codegen/generate.h"
#include "tools/grader/difference.h"
#include "tools/grader/grading/passes/ssa_form.h"
#include "tools/grader/grading/trial.h"
#include "tools/grader/markup.h"
#include "tools/os/graphviz.h"

#define OUTPUT_NAME "output.json"

static Text given_json(Arena *arena, const Question *question)
{
    const CompiledProgram *program = &question->reference;
    Capture capture;
    FILE *out = capture_open(&capture);
    if (question->given == GIVEN_AST)
        ast_write_json(out, program->ast);
    else if (question->given == GIVEN_BYTECODE)
        listing_print_json(out, program->bytecode, NULL);
    else
        cfg_write_json(out, question_given_cfg(arena, question), NO_INDEX, NULL);
    return capture_close(&capture, arena);
}

// A failure often goes back to a file that is missing, there twice, or not saved as UTF-8.
static void explain_files(const QuestionTrial *trial)
{
    const Scratch *scratch = trial->scratch;
    if (scratch->main_file && scratch->lacks_named_file)
        submission_find(trial->arena, trial->submission, scratch->main_file, trial->feedback);
    else if (scratch->main_file)
        submission_tell_of_encoding(trial->arena, trial->submission, scratch->main_file,
                                    trial->feedback);
    else if (scratch->lacks_named_file)
        submission_print_contents(trial->feedback, trial->submission);
}

static bool run_command(QuestionTrial *trial, Text input, Text *output)
{
    const Scratch *scratch = trial->scratch;
    PassResult result = {.failure = scratch->failure,
                         .is_machine_fault = scratch->is_machine_fault,
                         .is_undecided = scratch->is_undecided};
    if (!result.failure)
        result = scratch_run(trial->arena, scratch, trial->question->command, input);
    *output = result.output;
    if (!result.failure)
        return true;
    trial->verdict.is_machine_fault = result.is_machine_fault;
    fputs(result.failure, result.summary ? trial->details : trial->feedback);
    if (result.summary)
        trial_summarize(trial, arena_format(trial->arena, "the pass %s", result.summary));
    if (result.is_undecided)
        trial_leave_unread(trial,
                           "the test is not marked as right or wrong; grade it again, alone");
    else if (!result.is_machine_fault)
        explain_files(trial);
    return false;
}

static bool is_json(const QuestionTrial *trial, Text output)
{
    json_error_t error;
    json_t *root = json_loadb(output.bytes, output.length,
                              JSON_ALLOW_NUL | JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, &error);
    json_decref(root);
    if (root)
        return true;
    fputs("what the pass wrote is not JSON; only the result belongs on standard output, so print "
          "debugging text to standard error\n",
          trial->feedback);
    Text line = text_of("");
    for (int number = 0; number < error.line && take_output_line(&output, &line);)
        number++;
    fprintf(trial->details, "line %d of the pass's output: ", error.line);
    print_visible(trial->details, text_of(error.text));
    fputs("\n  ", trial->details);
    print_visible(trial->details, line);
    fputc('\n', trial->details);
    return false;
}

static Execution run_graph(const QuestionTrial *trial, const Bytecode *bytecode,
                           const RunOptions *options)
{
    return run_with_input(trial->arena, bytecode, options, trial->question->test->input, NULL);
}

static bool hit_a_limit(const Execution *outcome)
{
    return run_end_status(outcome->end) == STATUS_LIMIT;
}

// A limit may stop the two graphs at different places, so then only what both printed counts.
static bool does_what_ours_does(QuestionTrial *trial, Execution theirs, const RunOptions *options)
{
    Execution ours = run_graph(trial, trial->question->reference.bytecode, options);
    trial->verdict.stats = theirs.stats;
    if (hit_a_limit(&ours) && theirs.output.length > ours.output.length)
        theirs.output.length = ours.output.length;
    if (hit_a_limit(&ours) && hit_a_limit(&theirs))
        ours.output.length = theirs.output.length;
    bool prints_alike = text_equals(ours.output, theirs.output);
    if (prints_alike && (hit_a_limit(&ours) || ours.end == theirs.end))
        return true;
    fprintf(trial->details, "when it is run, the graph does not do what %s does\n",
            path_base_name(trial->question->test->source.path));
    if (!prints_alike)
        print_difference(trial->details, ours.output, theirs.output, true);
    if (ours.end != theirs.end)
        fprintf(trial->details, "it %s: %s\n", theirs.problem ? "fails" : "should fail",
                (theirs.problem ? theirs.problem : ours.problem)->message);
    trial_summarize(trial, "when it is run, the graph does not do what the program does");
    return false;
}

static bool is_accepted(QuestionTrial *trial, const Execution *outcome, const RunOptions *options)
{
    // A pass may leave out positions, so a failure may stand anywhere.
    return question_expects_a_run(trial->question) ? trial_accepts_outcome(trial, outcome, NO_INDEX)
                                                   : does_what_ours_does(trial, *outcome, options);
}

// The credit for a graph that is right, but misses the goal.
static double credit_slow_graph(const QuestionTrial *trial, uint64_t steps, uint64_t goal)
{
    uint64_t given = trial->question->given_steps;
    fprintf(trial->details,
            "the graph gives the right result, but takes %" PRIu64 " steps; the goal is %" PRIu64
            "\n",
            steps, goal);
    if (!trial->question->is_paid_by_steps) {
        trial_summarize(trial, describe_wrong_run(RUN_STEP_LIMIT));
        return 0;
    }
    uint64_t saved = steps < given ? given - steps : 0;
    fprintf(trial->details, "it saves %" PRIu64 " of the %" PRIu64 " steps that earn full marks\n",
            saved, given - goal);
    trial_summarize(trial, "the graph is right, but does not save all the steps that it should");
    return (double)saved / (double)(given - goal);
}

// A limit on steps is the usual way to demand an optimisation. A graph that misses it runs again
// with room to finish, to tell whether it is wrong or only slow, and by how much.
static double credit_run(QuestionTrial *trial, const Bytecode *bytecode, RunOptions options)
{
    enum { ROOM = 2 };
    Execution outcome = run_graph(trial, bytecode, &options);
    uint64_t goal = options.max_steps, usual = grading_limits().max_steps;
    const Directive *failure =
        directive_find(&trial->question->test->directives, DIRECTIVE_EXPECT_FAILURE);
    if (outcome.end != RUN_STEP_LIMIT || goal > UINT64_MAX / ROOM)
        return is_accepted(trial, &outcome, &options);
    RunOptions roomy = options;
    roomy.max_steps = goal * ROOM > usual ? goal * ROOM : usual;
    Execution whole = run_graph(trial, bytecode, &roomy);
    bool expects_limit = failure && text_trim(failure->value).length &&
                         strstr(outcome.problem->message, directive_string(trial->arena, failure));
    if (hit_a_limit(&whole) || whole.stats.steps <= goal || expects_limit)
        return is_accepted(trial, &outcome, &options);
    return is_accepted(trial, &whole, &roomy) ? credit_slow_graph(trial, whole.stats.steps, goal)
                                              : 0;
}

// Under several collectors, the worst run counts.
static double credit_graph(QuestionTrial *trial, Text json)
{
    Diagnostics *diagnostics = diagnostics_new(trial->arena);
    uint32_t file = sources_add(trial->arena, diagnostics->sources, OUTPUT_NAME, json);
    const Cfg *cfg = cfg_read_json(trial->arena, file, diagnostics);
    if (!cfg) {
        fputs("what the pass wrote is no valid CFG\n", trial->feedback);
        print_errors(trial->details, diagnostics);
        return 0;
    }
    const char *fault = trial->question->must_give_ssa
                            ? ssa_form_fault(trial->arena, trial->question->reference.cfg, cfg)
                            : NULL;
    if (fault) {
        fputs("what the pass wrote is not in SSA form\n", trial->feedback);
        print_indented(trial->details, "", text_of(fault));
        return 0;
    }
    const Bytecode *bytecode = generate_bytecode(trial->arena, cfg);
    RunOptions options;
    double credit = 1;
    for (uint32_t i = 0; credit > 0 && trial_run_options(trial, i, &options); i++)
        credit = fmin(credit, credit_run(trial, bytecode, options));
    return credit;
}

static bool matches_analysis(const QuestionTrial *trial, Text json)
{
    const Question *question = trial->question;
    Marks marks = {trial->arena, trial->details, .shows_right = true};
    const char *problem = table_mark_json(&marks, &question->table, json);
    if (!problem && marks_credit(&marks, "facts") < 1)
        trial_summarize(trial, "some facts are wrong or missing");
    if (!problem)
        return marks.mistakes == 0;
    fputs("what the pass wrote is not in the format of `ite analyze --format json`\n",
          trial->feedback);
    fprintf(trial->details, "%s\n", problem);
    return false;
}

static bool matches_graph(QuestionTrial *trial, Text json)
{
    const Question *question = trial->question;
    Comparison comparison = compare_graph(trial->arena, question_reference(question), OUTPUT_NAME,
                                          json, &question->comparing, graphviz_run);
    if (trial_credit_comparison(trial, comparison) >= 1)
        return true;
    fprintf(trial->details, "the line numbers are those of the test's program, %s\n",
            path_base_name(question->test->source.path));
    return false;
}

double pass_credit(QuestionTrial *trial)
{
    const Question *question = trial->question;
    Text json = given_json(trial->arena, question);
    if (!trial->submission->is_blank && !run_command(trial, json, &json))
        return 0;
    const char *problem = decode_text(trial->arena, "the output of the pass", &json);
    if (problem) {
        fprintf(trial->feedback, "%s\n", problem);
        return 0;
    }
    if (text_trim(json).length == 0) {
        fputs("the pass wrote nothing to its standard output\n", trial->feedback);
        return 0;
    }
    if (!is_json(trial, json))
        return 0;
    if (question->topic == TOPIC_ANALYSIS)
        return matches_analysis(trial, json);
    if (question->topic != TOPIC_NONE && !matches_graph(trial, json))
        return 0;
    return question->topic == TOPIC_ICFG ? 1 : credit_graph(trial, json);
}
