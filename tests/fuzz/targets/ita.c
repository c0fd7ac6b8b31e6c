#include "codegen/bytecode/assemble.h"
#include "tests/fuzz/fuzzing.h"

void fuzz_one(Text input, Diagnostics *diagnostics)
{
    (void)input;
    exercise_bytecode(assemble(diagnostics->arena, 0, diagnostics), diagnostics);
}
