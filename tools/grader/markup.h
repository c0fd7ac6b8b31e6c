// What the reports of `ite test`, `grade` and `measure` share: indented feedback, CSV and JUnit
// XML.
#pragma once

#include "tools/grader/verdict.h"

// Every line of the text, after the prefix, with control characters as escapes.
void print_indented(FILE *out, const char *prefix, Text text);

// A name from a user, whole and on one line.
void print_name(FILE *out, const char *name);

void print_csv_cell(FILE *out, const char *text);

void junit_begin(FILE *out);
void junit_end(FILE *out);

// One <testsuite>, with a <testcase> for each name and its verdict.
void junit_suite(FILE *out, const char *suite, Names names, const Verdict *verdicts);
