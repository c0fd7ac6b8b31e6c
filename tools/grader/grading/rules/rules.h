// `// require:` and `// forbid:`. Rules are checked on the resolved syntax tree, so comments and
// strings never count, and a built-in is the same under any name.
#pragma once

#include "tools/grader/execution.h"

typedef enum { FEATURE_KEYWORD, FEATURE_BUILTIN, FEATURE_RECURSION } FeatureKind;

typedef struct {
    bool is_required; // or else forbidden
    FeatureKind kind;
    const char *feature;  // as a rule spells it: `while`, `for-in`, `max`, `recursion`
    const char *function; // or NULL for the whole file
} GradingRule;

typedef VECTOR(GradingRule) Rules;

Rules rules_read(Arena *arena, const Directives *directives, Diagnostics *diagnostics);

// What is known of a student's program, which is file 0, to check some rules against it.
typedef struct Inspection Inspection;
typedef struct TestCoverage TestCoverage;

Inspection *inspection_new(Arena *arena, const CompiledProgram *compiled, Rules rules);

// Both tell `feedback` of each rule that is broken. Without a coverage, whatever is written counts.
bool avoids_what_is_forbidden(const Inspection *inspection, FILE *feedback);
bool uses_what_is_required(const Inspection *inspection, TestCoverage *coverage, FILE *feedback);
