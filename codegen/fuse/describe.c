#include "codegen/fuse.h"

const char **fuse_describe(Arena *arena, const Bytecode *bytecode, const Code *code)
{
    (void)bytecode;
    const char **texts = ARENA_ARRAY(arena, const char *, code->instructions.count);
    for (uint32_t i = 0; i < code->instructions.count; i++)
        texts[i] = "plain";
    return texts;
}
