// SSA form says nothing of globals and boxed variables, so a pass could meet it without a single
// phi by making every variable one of those. Here only those may be that are in the test's own
// graph.
#include "tools/grader/grading/passes/ssa_form.h"

#include "base/table.h"
#include "cfg/opt/opt.h"

static Names variables_in_memory(Arena *arena, const Cfg *cfg)
{
    Names names = {0};
    for (uint32_t i = 0; i < cfg->globals.count; i++)
        VECTOR_PUSH(arena, &names,
                    arena_format(arena, "the global `%s`", cfg->globals.items[i].name));
    for (uint32_t f = 0; f < cfg->functions.count; f++) {
        const Function *function = cfg->functions.items[f];
        for (uint32_t i = 0; i < function->variables.count; i++) {
            const Variable *variable = &function->variables.items[i];
            if (variable->is_boxed)
                VECTOR_PUSH(arena, &names,
                            arena_format(arena, "the boxed variable `%s` of `%s`", variable->name,
                                         function->name));
        }
    }
    return names;
}

const char *ssa_form_fault(Arena *arena, const Cfg *original, const Cfg *written)
{
    Names allowed = variables_in_memory(arena, original),
          found = variables_in_memory(arena, written);
    Table known = {0};
    for (uint32_t i = 0; i < allowed.count; i++)
        *table_at(arena, &known, text_of(allowed.items[i])) = i;
    for (uint32_t i = 0; i < found.count; i++)
        if (table_get(&known, text_of(found.items[i])) == NO_INDEX)
            return arena_format(arena, "%s is not in the graph that the pass was given",
                                found.items[i]);
    return ssa_fault(arena, written);
}
