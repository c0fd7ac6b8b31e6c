// Runs one pass over every function of a program.
#include "cfg/opt/edit.h"

static const struct {
    const char *name, *summary;
    void (*run)(Editor *editor);
} passes[] = {
#define X(id, name, function, summary) {name, summary, function},
    OPT_PASSES(X)
#undef X
};

const char *opt_pass_name(OptPass pass)
{
    return passes[pass].name;
}

const char *opt_pass_summary(OptPass pass)
{
    return passes[pass].summary;
}

// The top level comes last. Callees mostly stand before their callers, so a function has had its
// own calls inlined by the time that it is looked at as a callee.
void opt_run(Arena *arena, Cfg *cfg, OptPass pass, Remarks *remarks)
{
    Arena scratch = {0};
    Editor *editors = edit_open(arena, &scratch, cfg, remarks);
    for (uint32_t i = 1; i <= cfg->functions.count; i++) {
        Editor *editor = &editors[i % cfg->functions.count];
        passes[pass].run(editor);
        edit_refresh(editor);
    }
    for (uint32_t i = 0; i < cfg->functions.count; i++)
        edit_close(&editors[i]);
    arena_free(&scratch);
}

#define UNSHARE(arena, vector)                                                                     \
    ((vector)->capacity = (vector)->count,                                                         \
     (vector)->items =                                                                             \
         arena_copy(arena, (vector)->items, (vector)->count * sizeof *(vector)->items))

static Function *function_copy(Arena *arena, const Function *original)
{
    Function *function = arena_copy(arena, original, sizeof *original);
    UNSHARE(arena, &function->variables);
    UNSHARE(arena, &function->blocks);
    for (uint32_t b = 0; b < function->blocks.count; b++) {
        Block *block = &function->blocks.items[b];
        UNSHARE(arena, &block->edges);
        UNSHARE(arena, &block->operations);
        for (uint32_t i = 0; i < block->operations.count; i++)
            block->operations.items[i] = operation_copy(arena, block->operations.items[i]);
    }
    return function;
}

Cfg *cfg_copy(Arena *arena, const Cfg *cfg)
{
    Cfg *copy = arena_copy(arena, cfg, sizeof *cfg);
    UNSHARE(arena, &copy->functions);
    for (uint32_t i = 0; i < copy->functions.count; i++)
        copy->functions.items[i] = function_copy(arena, copy->functions.items[i]);
    return copy;
}

Cfg *cfg_in_ssa(Arena *arena, const Cfg *cfg)
{
    Cfg *copy = cfg_copy(arena, cfg);
    opt_run(arena, copy, OPT_SSA, NULL);
    return copy;
}
