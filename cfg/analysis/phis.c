// Where pruned SSA form has its phis. The table is read off that form itself (cfg/opt/ssa.c), so it
// cannot disagree with `--ssa`.
#include "cfg/analysis/phis.h"

#include "base/table.h"
#include "cfg/analysis/indexes.h"
#include "cfg/opt/opt.h"

const Cfg *analyzer_ssa(Analyzer *analyzer)
{
    if (!analyzer->ssa)
        analyzer->ssa = cfg_in_ssa(analyzer->arena, analyzer->cfg);
    return analyzer->ssa;
}

// All versions of a variable get one number, in the order of the variables.
static uint32_t number_name(Arena *arena, Table *numbers, Names *names, const char *version)
{
    Text name = {version, unversioned_length(version)};
    uint32_t *number = table_at(arena, numbers, name);
    if (*number == NO_INDEX) {
        *number = names->count;
        VECTOR_PUSH(arena, names, arena_copy(arena, name.bytes, name.length));
    }
    return *number;
}

void tabulate_phis(Analyzer *analyzer, AnalysisTable *table)
{
    Arena *arena = analyzer->arena;
    const Function *function = table->function;
    const Function *ssa = analyzer_ssa(analyzer)->functions.items[table->function_index];
    Table numbers = {0}, rows = {0};
    Names names = {0};
    for (uint32_t i = 0; i < function->variables.count; i++)
        number_name(arena, &numbers, &names, function->variables.items[i].name);
    for (uint32_t b = 0; b < function->blocks.count; b++)
        *table_at(arena, &rows, text_of(function->blocks.items[b].id)) = b;

    Indexes *cells = ARENA_ARRAY(arena, Indexes, function->blocks.count);
    for (uint32_t b = 0; b < ssa->blocks.count; b++) {
        const Block *block = &ssa->blocks.items[b];
        uint32_t row = table_get(&rows, text_of(block->id));
        for (uint32_t i = 0; row != NO_INDEX && block_has_phi_at(block, i); i++) {
            const char *name = ssa->variables.items[block->operations.items[i]->result.index].name;
            uint32_t number = number_name(arena, &numbers, &names, name);
            if (indexes_contain(&cells[row], number))
                continue;
            VECTOR_PUSH(arena, &cells[row], number);
            if (cells[row].count > 1 && cells[row].items[cells[row].count - 2] > number)
                indexes_sort(&cells[row]);
        }
    }
    VECTOR_PUSH(arena, &table->columns, (Column){"phis", CELL_SET, names.items, cells});
}
