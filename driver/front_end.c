#include "driver/front_end.h"

#include "parser/recovery.h"

static Ast *read_tree(Arena *arena, const uint32_t *files, uint32_t file_count, bool is_fragment,
                      Diagnostics *diagnostics)
{
    Compilation compilation = {.arena = arena,
                               .diagnostics = diagnostics,
                               .recovery = recover,
                               .is_fragment = is_fragment};
    for (uint32_t i = 0; i < file_count; i++)
        VECTOR_PUSH(arena, &compilation.files, files[i]);
    return compile(&compilation, STAGE_AST) == STATUS_FINE ? compilation.parsed : NULL;
}

Ast *front_end(Arena *arena, const uint32_t *files, uint32_t file_count, Diagnostics *diagnostics)
{
    return read_tree(arena, files, file_count, false, diagnostics);
}

const Ast *check_fragment(Arena *arena, uint32_t file, Diagnostics *diagnostics)
{
    return read_tree(arena, &file, 1, true, diagnostics);
}
