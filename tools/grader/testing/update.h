// `ite test --update`: makes a test expect the output that its program gives.
#pragma once

#include "tools/grader/test_file.h"

typedef struct {
    Text source; // without a byte-order mark
    Text output;
    // The test has a NAME.out already, or comments cannot hold this output.
    bool needs_output_file;
} Update;

Update update_plan(Arena *arena, const Test *test, Text output);

// Replaces each file whole or not at all. Tells `feedback` why it could not.
bool update_write(Arena *arena, const Test *test, const Update *update, FILE *feedback);
