// A `pass` test pipes the test's program, as JSON, through the student's command. What comes out
// must agree with Ite's own result where the test has `match`, and if it is a CFG, it must run.
#include "ast/print.h"
#include "base/file.h"
#include "cfg/json/read.h"
#include "cfg/json/write.h"
#include "cfg/minimal.h"
#include "codegen/generate.h"
#include "codegen/listing.h"
#include "grader/grading/answers/analysis_rows.h"
#include "grader/grading/trial.h"

#define OUTPUT_NAME "output.json"

static Text given_json(Arena *arena, const Question *question)
{
    const Compiled *program = &question->reference;
    Capture capture;
    FILE *out = capture_open(&capture);
    if (question->given == GIVEN_AST)
        ast_write_json(out, program->ast);
    else if (question->given == GIVEN_BYTECODE)
        listing_print_json(out, program->bytecode, NULL);
    else if (question->given == GIVEN_MINIMAL_CFG)
        cfg_write_json(out, cfg_make_minimal(arena, program->cfg), NO_INDEX, NULL);
    else
        cfg_write_json(out, program->cfg, NO_INDEX, NULL);
    return capture_close(&capture, arena);
}

// A failure often goes back to a file that is missing, there twice, or not saved as UTF-8.
static void explain_files(const Trial *trial)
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

static bool run_command(Trial *trial, Text input, Text *output)
{
    const Scratch *scratch = trial->scratch;
    PassResult result = {.failure = scratch->failure,
                         .is_machine_fault = scratch->is_machine_fault};
    if (!result.failure)
        result = scratch_run(trial->arena, scratch, trial->question->command, input);
    *output = result.output;
    if (!result.failure)
        return true;
    trial->verdict.is_machine_fault = result.is_machine_fault;
    fputs(result.failure, result.summary ? trial->details : trial->feedback);
    if (result.summary)
        trial_summarize(trial, arena_format(trial->arena, "the pass %s", result.summary));
    if (!result.is_machine_fault)
        explain_files(trial);
    return false;
}

static bool runs_as_expected(Trial *trial, Text json)
{
    Diagnostics *diagnostics = diagnostics_new(trial->arena);
    uint32_t file = sources_add(trial->arena, diagnostics->sources, OUTPUT_NAME, json);
    const Cfg *cfg = cfg_read_json(trial->arena, file, diagnostics);
    if (!cfg) {
        fputs("what the pass wrote is no valid CFG\n", trial->feedback);
        print_errors(trial->details, diagnostics);
        return false;
    }
    const Bytecode *bytecode = generate_bytecode(trial->arena, cfg);
    RunOptions options;
    for (uint32_t i = 0; trial_run_options(trial, i, &options); i++) {
        Execution outcome =
            run_with_input(trial->arena, bytecode, &options, trial->question->test->input, NULL);
        // A pass may leave out positions, so a failure may stand anywhere.
        if (!trial_accepts_outcome(trial, &outcome, NO_INDEX))
            return false;
    }
    return true;
}

static bool matches_analysis(const Trial *trial, Text json)
{
    const Question *question = trial->question;
    Rows rows;
    const char *problem = analysis_rows_read_json(trial->arena, &question->form, json, &rows);
    if (!problem)
        return trial_credit_rows(trial, rows) >= 1;
    fputs("what the pass wrote is not in the format of `ite analyze --format json`\n",
          trial->feedback);
    fprintf(trial->details, "%s\n", problem);
    return false;
}

static bool matches_graph(Trial *trial, Text json)
{
    const Question *question = trial->question;
    Comparison comparison = compare_graph(trial->arena, question_reference(question), OUTPUT_NAME,
                                          json, &question->comparing);
    return trial_credit_comparison(trial, comparison) >= 1;
}

bool pass_passes(Trial *trial)
{
    const Question *question = trial->question;
    Text json = given_json(trial->arena, question);
    if (!trial->submission->is_blank && !run_command(trial, json, &json))
        return false;
    json = text_without_byte_order_mark(json);
    if (text_trim(json).length == 0) {
        fputs("the pass wrote nothing to its standard output\n", trial->feedback);
        return false;
    }
    if (question->subject == SUBJECT_ANALYSIS)
        return matches_analysis(trial, json);
    if (question->subject != SUBJECT_NONE && !matches_graph(trial, json))
        return false;
    return question->subject == SUBJECT_ICFG || !question_expects_a_run(question) ||
           runs_as_expected(trial, json);
}
