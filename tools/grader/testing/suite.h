// `ite test`: a suite is a list of programs, each of which is held against its own expectations.
#pragma once

#include "tools/grader/test_file.h"
#include "tools/grader/verdict.h"

typedef struct {
    Names paths;
    TestOptions defaults;
    bool collector_is_chosen; // on the command line
    bool update;
    unsigned at_once, seconds;
    FILE *progress;    // a terminal, or NULL
    Verdict *verdicts; // one for each path, once the suite has run
} Suite;

// Gives 0, or an errno value where no process could be started.
int suite_run(Arena *arena, Suite *suite);

uint32_t suite_count(const Suite *suite, VerdictKind kind);

// The format is text, tap, junit or json.
void suite_report(FILE *out, const Suite *suite, const char *format);
