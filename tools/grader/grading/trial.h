// A trial is one question put to one submission, in a process of its own.
//
// It has two streams, which keep a hidden test hidden. `feedback` always reaches the student, and
// takes only what follows from the submission alone. Whatever could show the test's source, input
// or expected output goes to `details`, which for a hidden test leads nowhere.
#pragma once

#include "tools/grader/grading/assignment.h"
#include "tools/grader/grading/passes/scratch.h"
#include "tools/grader/grading/submission.h"
#include "tools/grader/verdict.h"

typedef struct {
    Arena *arena;
    const Question *question;
    const Submission *submission;
    const Scratch *scratch; // for a pass
    bool reveals;           // for the instructor's eyes: nothing is hidden, not even the answers
    bool hands_out;         // as in Marker

    FILE *feedback, *details;
    Verdict verdict;
    const char *doubt; // leaves the test unread, unless a mistake is found that decides it
} QuestionTrial;

// Sets the streams and the verdict.
void trial_conduct(QuestionTrial *trial);

// Tells in general words what went wrong, if the details are hidden.
void trial_summarize(const QuestionTrial *trial, const char *summary);

// Leaves the test unread and without credit, whatever the trial goes on to find. The message, which
// gets a newline, shows even if the test is hidden, so it may quote the submission but no answer.
void trial_leave_unread(QuestionTrial *trial, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// In words that give nothing of the test away.
const char *describe_wrong_run(RunEnd end);

// Holds a run against the test. `file` is as in ending_is_expected().
bool trial_accepts_outcome(QuestionTrial *trial, const Execution *outcome, uint32_t file);

// The test's options once for each collector that it names, or just once. False past the last.
bool trial_run_options(const QuestionTrial *trial, uint32_t index, RunOptions *options);

// Reports a comparison of graphs, and gives its credit.
double trial_credit_comparison(QuestionTrial *trial, Comparison comparison);

// The kinds of test that have a file of their own. A program's test is `run`, `with` or `shape`.
bool program_passes(QuestionTrial *trial, NamedText program);
double pass_credit(QuestionTrial *trial);
