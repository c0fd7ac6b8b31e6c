// Measures what passes gain. Each program runs as it stands, and again after each *treatment*.
// Steps count only if the new graph prints the same and ends the same way.
#pragma once

#include "driver/optimise.h"
#include "tools/grader/test_file.h"

// Either a list of Ite's own passes, or a shell command that reads and writes a CFG as JSON.
typedef struct {
    const char *label; // as the user asked for it
    OptPasses passes;
    const char *command; // or NULL
} Treatment;

typedef struct {
    uint64_t steps;
    Text problem; // whole lines on why the steps do not count; empty if they do
} Measurement;

typedef struct {
    const char *path;
    Measurement before;
    Measurement *after; // one for each treatment; NULL if `before` has a problem
} MeasuredProgram;

typedef struct {
    TestOptions defaults;
    unsigned seconds; // for each run of a command
    VECTOR(Treatment) treatments;
    VECTOR(MeasuredProgram) programs;
} Survey;

// Adds a program, which takes its input and options from its comments as a test does.
void survey_add(Arena *arena, Survey *survey, const char *path);

// Steps after, divided by steps before. NaN where either has a problem.
double survey_ratio(const MeasuredProgram *program, uint32_t treatment);

// The geometric mean of the ratios. One problem makes it NaN: a wrong pass has no score.
double survey_mean(const Survey *survey, uint32_t treatment);

// report.c
void survey_write_text(FILE *out, const Survey *survey);
void survey_write_csv(FILE *out, const Survey *survey);
void survey_write_json(FILE *out, const Survey *survey);
