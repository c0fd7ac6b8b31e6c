#include "base/file.h"
#include "tests/fuzz/fuzzing.h"
#include "tools/grader/execution.h"

// The test's own options could lift every limit.
static void run_and_judge(Arena *arena, const Test *test, FILE *feedback)
{
    CompiledProgram compiled = compile_files(arena, &test->source, 1, &test->options.order);
    if (!errors_are_expected(test, &compiled, 0, feedback) || !compiled.bytecode)
        return;
    RunOptions options = test->options.run;
    options.max_steps = 1000;
    options.max_heap = options.max_output = 64 << 10;
    Execution run = run_with_input(arena, compiled.bytecode, &options, test->input, NULL);
    outcome_is_expected(test, &run, 0, feedback);
}

void fuzz_one(Text input, Diagnostics *diagnostics)
{
    Arena *arena = diagnostics->arena;
    diagnostics->sources->count = 0; // the test adds its source itself
    TestOptions defaults = {.run = run_options_default()};
    const Test *test = test_parse(arena, (NamedText){"input.ite", input}, &defaults, diagnostics);
    if (!test || diagnostics->error_count > 0)
        return;
    Capture feedback;
    run_and_judge(arena, test, capture_open(&feedback));
    capture_close(&feedback, arena);
}
