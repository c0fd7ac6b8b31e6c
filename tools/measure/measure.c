// All that one program needs is freed before the next, so a survey keeps only its numbers and
// messages.
#include "tools/measure/measure.h"

#include <math.h>

#include "base/encoding.h"
#include "base/file.h"
#include "cfg/json/read.h"
#include "cfg/json/write.h"
#include "codegen/generate.h"
#include "tools/grader/difference.h"
#include "tools/grader/execution.h"
#include "tools/os/shell.h"

enum {
    MOST_OUTPUT = 256 << 20, // of a command
    MOST_ERROR_BYTES = 1000,
    // A wrong pass can make a loop endless, so its graph gets only so many times the steps.
    MOST_SLOWDOWN = 20,
    FEWEST_STEPS_ALLOWED = 10000000,
};

typedef struct {
    Arena *arena;
    const Survey *survey;
    const Test *test;
    CompiledProgram original;
    Execution run; // of the original
    FILE *problem;
} Subject;

// A traceback names the error last.
static void print_last_errors(FILE *out, Text errors)
{
    errors = text_trim(errors);
    for (Text line; errors.length > MOST_ERROR_BYTES && take_output_line(&errors, &line);)
        continue;
    if (errors.length > 0)
        fprintf(out, "%.*s\n", TEXT_ARGUMENTS(errors));
}

static const Cfg *read_result(const Subject *subject, Text json)
{
    const char *name = "the output of the pass";
    const char *problem = decode_text(subject->arena, name, &json);
    if (problem || text_trim(json).length == 0) {
        fprintf(subject->problem, "%s\n",
                problem ? problem : "the pass wrote nothing to its standard output");
        return NULL;
    }
    Diagnostics *diagnostics = diagnostics_new(subject->arena);
    uint32_t file = sources_add(subject->arena, diagnostics->sources, "<output>", json);
    const Cfg *cfg = cfg_read_json(subject->arena, file, diagnostics);
    if (!cfg) {
        fputs("what the pass wrote is no valid CFG\n", subject->problem);
        print_errors(subject->problem, diagnostics);
    }
    return cfg;
}

// The command is the user's own, so it runs here and now, as it would in a pipe.
static const Cfg *apply_command(const Subject *subject, const char *command)
{
    Capture json;
    cfg_write_json(capture_open(&json), subject->original.cfg, NO_INDEX, NULL);
    ProcessRequest request = {.arguments = (const char *const[]){"sh", "-c", command, NULL},
                              .input = capture_close(&json, subject->arena),
                              .seconds = subject->survey->seconds,
                              .max_output = MOST_OUTPUT};
    ProcessResult result = process_run(subject->arena, &request);
    const char *failure = describe_end(subject->arena, &result, request.seconds);
    if (!failure)
        return read_result(subject, result.output);
    fprintf(subject->problem, "the pass %s\n", failure);
    print_last_errors(subject->problem, result.errors);
    return NULL;
}

static const Cfg *apply_passes(const Subject *subject, OptPasses passes)
{
    Compilation compilation = {.arena = subject->arena,
                               .diagnostics = subject->original.diagnostics,
                               .cfg = cfg_copy(subject->arena, subject->original.cfg)};
    schedule_optimisation(&compilation, passes, (OptSettings){0});
    if (compile(&compilation, STAGE_CFG) == STATUS_FINE)
        return compilation.cfg;
    print_errors(subject->problem, compilation.diagnostics);
    return NULL;
}

// A pass may leave out positions, so a run-time error must be the same but may stand anywhere.
static void compare_runs(const Subject *subject, const Execution *run)
{
    const Execution *original = &subject->run;
    const char *error = run->problem ? run->problem->message : "";
    const char *expected = original->problem ? original->problem->message : "";
    if (!text_equals(text_of(error), text_of(expected))) {
        if (run->problem)
            fprintf(subject->problem, "after the pass, the run fails: %s\n", error);
        if (original->problem)
            fprintf(subject->problem, "the run should fail: %s\n", expected);
    } else if (!text_equals(run->output, original->output)) {
        fputs("after the pass, the program prints something else\n", subject->problem);
        print_difference(subject->problem, original->output, run->output, true);
    }
}

static uint64_t measure_after(const Subject *subject, const Treatment *treatment)
{
    const Cfg *cfg = treatment->command ? apply_command(subject, treatment->command)
                                        : apply_passes(subject, treatment->passes);
    if (!cfg)
        return 0;
    RunOptions options = subject->test->options.run;
    options.max_steps = subject->run.stats.steps * MOST_SLOWDOWN + FEWEST_STEPS_ALLOWED;
    Execution run = run_with_input(subject->arena, generate_bytecode(subject->arena, cfg), &options,
                                   subject->test->input, NULL);
    compare_runs(subject, &run);
    return run.stats.steps;
}

// A program need not say what it prints. If it does, that must be true.
static uint64_t measure_before(Subject *subject, const char *path)
{
    Arena *arena = subject->arena;
    Diagnostics *diagnostics = diagnostics_new(arena);
    const Test *test = subject->test =
        test_load(arena, path, &subject->survey->defaults, diagnostics);
    if (diagnostics->error_count == 0) {
        subject->original = compile_files(arena, &test->source, 1, &test->options.order);
        diagnostics = subject->original.diagnostics;
    }
    if (!subject->original.cfg) {
        fputs(diagnostics->error_count ? "" : "a listing has no CFG\n", subject->problem);
        print_errors(subject->problem, diagnostics);
        return 0;
    }
    const Execution *run = &subject->run;
    subject->run =
        run_with_input(arena, subject->original.bytecode, &test->options.run, test->input, NULL);
    if (run_end_status(run->end) == STATUS_LIMIT)
        fprintf(subject->problem, "the program does not end: %s\n", run->problem->message);
    else if (test->has_output_file || test_has(test, DIRECTIVE_EXPECT) ||
             test_has(test, DIRECTIVE_EXPECT_FAILURE))
        outcome_is_expected(test, run, 0, subject->problem);
    return run->stats.steps;
}

void survey_add(Arena *arena, Survey *survey, const char *path)
{
    Arena scratch = {0};
    Capture problem;
    Subject subject = {.arena = &scratch, .survey = survey, .problem = capture_open(&problem)};
    MeasuredProgram program = {path, .before.steps = measure_before(&subject, path)};
    program.before.problem = capture_close(&problem, arena);
    if (program.before.problem.length == 0)
        program.after = ARENA_ARRAY(arena, Measurement, survey->treatments.count);
    for (uint32_t i = 0; program.after && i < survey->treatments.count; i++) {
        subject.problem = capture_open(&problem);
        program.after[i].steps = measure_after(&subject, &survey->treatments.items[i]);
        program.after[i].problem = capture_close(&problem, arena);
    }
    VECTOR_PUSH(arena, &survey->programs, program);
    arena_free(&scratch);
}

double survey_ratio(const MeasuredProgram *program, uint32_t treatment)
{
    if (!program->after || program->after[treatment].problem.length > 0)
        return NAN;
    return (double)program->after[treatment].steps / (double)program->before.steps;
}

double survey_mean(const Survey *survey, uint32_t treatment)
{
    double sum = 0;
    for (uint32_t i = 0; i < survey->programs.count; i++)
        sum += log(survey_ratio(&survey->programs.items[i], treatment));
    return exp(sum / survey->programs.count);
}
