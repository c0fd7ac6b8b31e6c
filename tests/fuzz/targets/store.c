#include "vm/store/store.h"
#include "tests/fuzz/fuzzing.h"

void fuzz_one(Text input, Diagnostics *diagnostics)
{
    Text text = {arena_copy(diagnostics->arena, input.bytes, input.length), input.length};
    store_read(diagnostics, "store.json", text);
}
