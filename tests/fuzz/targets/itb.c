#include "codegen/bytecode/itb.h"
#include "tests/fuzz/fuzzing.h"

void fuzz_one(Text input, Diagnostics *diagnostics)
{
    exercise_bytecode(itb_read(diagnostics->arena, input, 0, diagnostics), diagnostics);
}
