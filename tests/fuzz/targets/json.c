#include "cfg/json/read.h"
#include "tests/fuzz/fuzzing.h"

void fuzz_one(Text input, Diagnostics *diagnostics)
{
    (void)input;
    exercise_cfg(cfg_read_json(diagnostics->arena, 0, diagnostics), diagnostics);
}
