// What all kinds of test share, and the whole of the two simplest kinds, `graph` and `answer`.
#include "tools/grader/grading/trial.h"

#include <stdarg.h>
#include <string.h>

#include "base/encoding.h"
#include "base/file.h"
#include "tools/grader/grading/answers/outcomes.h"
#include "tools/grader/grading/answers/output.h"
#include "tools/grader/grading/variants/variants.h"
#include "tools/os/graphviz.h"

enum { MOST_FEEDBACK_BYTES = 8000 };

void trial_summarize(const QuestionTrial *trial, const char *summary)
{
    if (trial->details != trial->feedback)
        fprintf(trial->feedback, "%s (this test's details are hidden)\n", summary);
}

void trial_leave_unread(QuestionTrial *trial, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(trial->feedback, format, arguments);
    va_end(arguments);
    fputc('\n', trial->feedback);
    trial->verdict.kind = VERDICT_UNREAD;
}

const char *describe_wrong_run(RunEnd end)
{
    switch (end) {
    case RUN_FAILED: return "the run ended in a run-time error, and not as expected";
    case RUN_STEP_LIMIT: return "the run hit the limit on steps";
    case RUN_DEPTH_LIMIT: return "the run hit the limit on the depth of calls";
    case RUN_HEAP_LIMIT: return "the run hit the limit on the heap";
    case RUN_OUTPUT_LIMIT: return "the run hit the limit on output";
    default: return "the run did not give what is expected";
    }
}

static bool tells_of_missing_member(const char *text)
{
    return strstr(text, "no method") || strstr(text, "no field");
}

// A method that was never written fails too, and its name may even hold the expected word.
static bool fails_for_missing_member(const QuestionTrial *trial, const Execution *outcome)
{
    const Directive *failure =
        directive_find(&trial->question->test->directives, DIRECTIVE_EXPECT_FAILURE);
    if (!failure || outcome->end != RUN_FAILED || trial->question->kind != DIRECTIVE_WITH)
        return false;
    const char *expected = directive_string(trial->arena, failure);
    return text_starts_with(text_of(outcome->problem->message), "class ") &&
           tells_of_missing_member(outcome->problem->message) &&
           !tells_of_missing_member(expected) && !strstr(expected, "has no");
}

static bool is_accepted(const QuestionTrial *trial, Execution outcome, uint32_t file)
{
    const Test *test = trial->question->test;
    if (fails_for_missing_member(trial, &outcome)) {
        diagnostic_print(trial->details, outcome.sources, outcome.problem, MESSAGES_PLAIN);
        return false;
    }
    if (run_end_status(outcome.end) != STATUS_LIMIT)
        return outcome_is_expected(test, &outcome, file, trial->details);
    // The usual hint is to raise the limit, which a student cannot do.
    Diagnostic limit = *outcome.problem;
    limit.hint = NULL;
    outcome.problem = &limit;
    // An endless loop is not the error that a bare `expect failure:` asks for.
    const Directive *failure = directive_find(&test->directives, DIRECTIVE_EXPECT_FAILURE);
    if (!failure || text_trim(failure->value).length)
        return outcome_is_expected(test, &outcome, file, trial->details);
    diagnostic_print(trial->details, outcome.sources, &limit, MESSAGES_PLAIN);
    return false;
}

bool trial_accepts_outcome(QuestionTrial *trial, const Execution *outcome, uint32_t file)
{
    trial->verdict.stats = outcome->stats;
    if (is_accepted(trial, *outcome, file))
        return true;
    trial_summarize(trial, describe_wrong_run(outcome->end));
    return false;
}

bool trial_run_options(const QuestionTrial *trial, uint32_t index, RunOptions *options)
{
    const Test *test = trial->question->test;
    *options = test->options.run;
    if (index < test->collectors.count)
        options->collector = test->collectors.items[index];
    return index == 0 || index < test->collectors.count;
}

double trial_credit_comparison(QuestionTrial *trial, Comparison comparison)
{
    trial->verdict.is_machine_fault = comparison.end == COMPARISON_NO_GRAPHVIZ;
    // What a pass writes is no file of the student's: it may quote a hidden test, and it is simply
    // wrong if it is not JSON.
    bool is_handed_in = trial->question->kind == DIRECTIVE_GRAPH;
    bool is_unread = comparison.end == COMPARISON_UNREAD ||
                     (comparison.end == COMPARISON_INVALID && is_handed_in);
    bool is_public = trial->verdict.is_machine_fault || (is_unread && is_handed_in);
    for (uint32_t i = 0; i < comparison.messages.count; i++)
        fprintf(is_public ? trial->feedback : trial->details, "%s\n", comparison.messages.items[i]);
    if (comparison.note)
        fprintf(is_handed_in ? trial->feedback : trial->details, "%s\n", comparison.note);
    if (is_unread)
        trial_leave_unread(trial, "the graph is not marked as right or wrong");
    else if (comparison.end == COMPARISON_INVALID)
        trial_summarize(trial, "the graph cannot be read");
    else if (comparison.end == COMPARISON_WRONG)
        trial_summarize(trial, "the graph has mistakes");
    return comparison.credit;
}

// An answer is a fixed text, so showing the right one would do the student's work. The mistakes are
// held back until it is certain that the answer was read, as they may come from misreading it.
static double credit_answer(QuestionTrial *trial, Text answer)
{
    const Question *question = trial->question;
    Capture mistakes;
    Marks marks = {trial->arena, capture_open(&mistakes), .shows_right = trial->reveals};
    const char *parts = "lines", *form = OUTPUT_FORM;
    if (question->topic == TOPIC_OUTPUT) {
        output_mark(&marks, question->test->source.text, question->output, answer);
    } else if (question->topic == TOPIC_ORDERS) {
        outcomes_mark(&marks, question->test, question->outcomes, answer);
        parts = "outcomes";
        form = OUTCOMES_FORM;
    } else {
        table_mark_text(&marks, &question->table, answer);
        parts = "facts";
        form = table_row_form(trial->arena, &question->table);
    }
    double credit = marks.unread ? 0 : marks_credit(&marks, parts);
    Text details = capture_close(&mistakes, trial->arena);
    if (marks.unread) {
        trial_leave_unread(trial, "in %s, %s\n%s", question->file, marks.unread, form);
    } else if (credit < 1) {
        fprintf(trial->details, "in %s:\n%.*s", question->file, TEXT_ARGUMENTS(details));
        trial_summarize(trial, arena_format(trial->arena, "some %s are wrong or missing", parts));
    }
    return credit;
}

static double earn_credit(QuestionTrial *trial)
{
    const Question *question = trial->question;
    if (trial->submission->problem) {
        trial_leave_unread(trial, "the submission cannot be read: %s", trial->submission->problem);
        return 0;
    }
    // No one file can answer every variant, so the solution is not asked to.
    if (question->variant.file && !question->variant.student && !trial->submission->is_blank)
        return 1;
    if (question->kind == DIRECTIVE_PASS)
        return pass_credit(trial);
    NamedText file;
    if (!submission_read(trial->arena, trial->submission, question->file, &file, trial->feedback)) {
        // Only a file that is missing is a certain failure.
        if (submission_candidates(trial->arena, trial->submission, question->file).count > 0)
            trial->verdict.kind = VERDICT_UNREAD;
        else if (trial->hands_out && question->variant.file)
            fprintf(trial->details,
                    "it must be about this program, %s, and hold its first line:\n%s",
                    question->variant.file, question->test->source.text.bytes);
        return 0;
    }
    if (question->kind == DIRECTIVE_ANSWER) {
        const char *problem = decode_text(trial->arena, file.path, &file.text);
        if (!problem)
            return credit_answer(trial, file.text);
        trial_leave_unread(trial, "%s", problem);
        return 0;
    }
    if (question->kind == DIRECTIVE_GRAPH)
        return trial_credit_comparison(
            trial, compare_graph(trial->arena, question_reference(question), file.path, file.text,
                                 &question->comparing, graphviz_run));
    return program_passes(trial, file);
}

// Gives `otherwise` if the file cannot be read.
static StampFound stamp_in(const QuestionTrial *trial, const char *name, StampFound otherwise)
{
    Capture ignored;
    NamedText file;
    bool is_read =
        submission_read(trial->arena, trial->submission, name, &file, capture_open(&ignored));
    capture_close(&ignored, trial->arena);
    return is_read ? variant_find_stamp(&trial->question->variant, file.text) : otherwise;
}

// An answer that is not right may be about another program, unless it or the program that came with
// it has the stamp. Its mistakes then mean nothing, and are dropped from the feedback.
static Text check_stamp(QuestionTrial *trial, Text feedback)
{
    const Question *question = trial->question;
    StampFound found = stamp_in(trial, question->file, STAMP_OWN);
    if (found == STAMP_NONE)
        found = stamp_in(trial, question->variant.file, STAMP_NONE);
    if (found == STAMP_OWN)
        return feedback;
    Buffer told = {0};
    if (found == STAMP_NONE && trial->verdict.kind == VERDICT_UNREAD)
        buffer_add(&told, feedback);
    buffer_format(&told,
                  found == STAMP_NONE ? "%s does not show that it is about the variant of `"
                                      : "%s is about another variant than that of `",
                  question->file);
    buffer_add_visible(&told, text_of(question->variant.student));
    if (found == STAMP_NONE)
        buffer_format(&told, "`: copy the first line of %s into it, or hand in both\n",
                      question->variant.file);
    else
        buffer_add_string(&told, "`: its sheet was written for another name, secret or test\n");
    trial->verdict.kind = VERDICT_UNREAD;
    trial->verdict.credit = 0;
    return buffer_finish(&told, trial->arena);
}

void trial_conduct(QuestionTrial *trial)
{
    Capture feedback, hidden;
    trial->feedback = capture_open(&feedback);
    trial->details = capture_open(&hidden);
    if (trial->reveals || question_is_visible(trial->question))
        trial->details = trial->feedback;
    double credit = earn_credit(trial);
    if (trial->doubt && credit >= 1)
        trial_leave_unread(trial, "%s", trial->doubt);
    if (trial->verdict.kind != VERDICT_UNREAD) {
        trial->verdict.credit = credit;
        trial->verdict.kind = credit < 1 ? VERDICT_FAILED : VERDICT_PASSED;
    }
    capture_close(&hidden, trial->arena);
    Text text = capture_close(&feedback, trial->arena);
    if (trial->question->variant.student && trial->verdict.kind != VERDICT_PASSED &&
        !trial->verdict.is_machine_fault)
        text = check_stamp(trial, text);
    if (text.length > MOST_FEEDBACK_BYTES)
        text = text_of(
            arena_format(trial->arena, "%.*s\n... (cut short)\n", MOST_FEEDBACK_BYTES, text.bytes));
    trial->verdict.feedback = text;
}
