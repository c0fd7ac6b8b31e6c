// A survey as a table for people, and as CSV and JSON for programs.
#include "tools/measure/measure.h"

#include <inttypes.h>
#include <math.h>

#include "base/json.h"
#include "tools/grader/markup.h"

#define MEAN_TITLE "geometric mean"

enum { STEPS_WIDTH = 10, RATIO_WIDTH = 7 };

static int width_of(const char *name)
{
    int width = 0;
    Text text = text_of(name);
    for (size_t offset = 0; offset < text.length; width++)
        utf8_read(text, &offset);
    return width;
}

static void print_padded(FILE *out, const char *name, int width)
{
    print_name(out, name);
    fprintf(out, "%*s", width - width_of(name), "");
}

static void print_ratio(FILE *out, double ratio)
{
    if (isnan(ratio))
        fprintf(out, "%*s", RATIO_WIDTH, "-");
    else
        fprintf(out, "%*.2f", RATIO_WIDTH, ratio);
}

static void print_steps(FILE *out, const Measurement *measurement)
{
    if (!measurement || measurement->problem.length > 0)
        fprintf(out, " %*s", STEPS_WIDTH, measurement ? "FAIL" : "-");
    else
        fprintf(out, " %*" PRIu64, STEPS_WIDTH, measurement->steps);
}

// `label` is NULL for a problem of the program as it stands.
static void print_problem(FILE *out, const char *path, const char *label, Text problem)
{
    if (problem.length == 0)
        return;
    fputs("\nFAIL ", out);
    print_name(out, path);
    fputs(label ? " after " : " before any pass", out);
    print_name(out, label ? label : "");
    fputc('\n', out);
    print_indented(out, "  ", problem);
}

// A pass that is broken as a whole has the same problem with every program, which is shown once.
static void print_problems(FILE *out, const Survey *survey, uint32_t treatment)
{
    Text last = {0};
    for (uint32_t i = 0; i < survey->programs.count; i++) {
        const MeasuredProgram *program = &survey->programs.items[i];
        Text problem = program->after ? program->after[treatment].problem : (Text){0};
        if (problem.length == 0 || text_equals(problem, last))
            continue;
        print_problem(out, program->path, survey->treatments.items[treatment].label, problem);
        last = problem;
    }
}

// A command can be long, so the columns have numbers, and a key above says what they stand for.
static void print_heading(FILE *out, const Survey *survey, int width)
{
    Arena arena = {0};
    for (uint32_t t = 0; t < survey->treatments.count; t++) {
        fprintf(out, "%" PRIu32 ": ", t + 1);
        print_name(out, survey->treatments.items[t].label);
        fputc('\n', out);
    }
    fprintf(out, "\n%-*s %*s", width, "program", STEPS_WIDTH, "steps");
    for (uint32_t t = 0; t < survey->treatments.count; t++)
        fprintf(out, " %*s%*s", STEPS_WIDTH, arena_format(&arena, "after %" PRIu32, t + 1),
                RATIO_WIDTH, "ratio");
    fputc('\n', out);
    arena_free(&arena);
}

void survey_write_text(FILE *out, const Survey *survey)
{
    const MeasuredProgram *programs = survey->programs.items;
    int width = width_of(MEAN_TITLE);
    for (uint32_t i = 0; i < survey->programs.count; i++)
        width = width_of(programs[i].path) > width ? width_of(programs[i].path) : width;
    print_heading(out, survey, width);
    for (uint32_t i = 0; i < survey->programs.count; i++) {
        print_padded(out, programs[i].path, width);
        print_steps(out, &programs[i].before);
        for (uint32_t t = 0; t < survey->treatments.count; t++) {
            print_steps(out, programs[i].after ? &programs[i].after[t] : NULL);
            print_ratio(out, survey_ratio(&programs[i], t));
        }
        fputc('\n', out);
    }
    print_padded(out, MEAN_TITLE, width + 1 + STEPS_WIDTH);
    for (uint32_t t = 0; t < survey->treatments.count; t++) {
        fprintf(out, " %*s", STEPS_WIDTH, "");
        print_ratio(out, survey_mean(survey, t));
    }
    fputc('\n', out);
    for (uint32_t i = 0; i < survey->programs.count; i++)
        print_problem(out, programs[i].path, NULL, programs[i].before.problem);
    for (uint32_t t = 0; t < survey->treatments.count; t++)
        print_problems(out, survey, t);
}

// `program` is NULL for the row of the mean.
static void write_csv_row(FILE *out, const Survey *survey, const MeasuredProgram *program,
                          uint32_t treatment)
{
    const Treatment *applied = &survey->treatments.items[treatment];
    double ratio = program ? survey_ratio(program, treatment) : survey_mean(survey, treatment);
    print_csv_cell(out, program ? program->path : MEAN_TITLE);
    fputc(',', out);
    print_csv_cell(out, applied->label);
    fputc(',', out);
    if (program && program->after)
        fprintf(out, "%" PRIu64, program->before.steps);
    fputc(',', out);
    if (program && program->after && !isnan(ratio))
        fprintf(out, "%" PRIu64, program->after[treatment].steps);
    if (isnan(ratio))
        fputs(",,failed\n", out);
    else
        fprintf(out, ",%.4f,passed\n", ratio);
}

void survey_write_csv(FILE *out, const Survey *survey)
{
    fputs("program,pass,before,after,ratio,status\n", out);
    for (uint32_t t = 0; t < survey->treatments.count; t++) {
        for (uint32_t i = 0; i < survey->programs.count; i++)
            write_csv_row(out, survey, &survey->programs.items[i], t);
        write_csv_row(out, survey, NULL, t);
    }
}

static void put_ratio(JsonWriter *json, const char *key, double ratio)
{
    if (isnan(ratio))
        json_put_null(json, key);
    else
        json_put_number(json, key, ratio);
}

static void put_program(JsonWriter *json, const MeasuredProgram *program, uint32_t treatment)
{
    const Measurement *last = program->after ? &program->after[treatment] : &program->before;
    json_begin_object(json, NULL);
    json_put_string(json, "path", program->path);
    if (program->after)
        json_put_int(json, "before", (int64_t)program->before.steps);
    if (last->problem.length > 0) {
        json_put_text(json, "problem", last->problem);
    } else {
        json_put_int(json, "after", (int64_t)last->steps);
        json_put_number(json, "ratio", survey_ratio(program, treatment));
    }
    json_end_object(json);
}

void survey_write_json(FILE *out, const Survey *survey)
{
    enum { VERSION = 1, LINE_FOR_EACH_PROGRAM = 4 };
    JsonWriter json = {.out = out, .broken_depth = LINE_FOR_EACH_PROGRAM};
    json_begin_object(&json, NULL);
    json_put_string(&json, "format", "ite-measure");
    json_put_int(&json, "version", VERSION);
    json_begin_array(&json, "results");
    for (uint32_t t = 0; t < survey->treatments.count; t++) {
        json_begin_object(&json, NULL);
        json_put_string(&json, "pass", survey->treatments.items[t].label);
        put_ratio(&json, "geometric_mean", survey_mean(survey, t));
        json_begin_array(&json, "programs");
        for (uint32_t i = 0; i < survey->programs.count; i++)
            put_program(&json, &survey->programs.items[i], t);
        json_end_array(&json);
        json_end_object(&json);
    }
    json_end_array(&json);
    json_end_object(&json);
}
