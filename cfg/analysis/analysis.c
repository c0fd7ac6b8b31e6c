// The list of analyses, and how each fills its table.
#include "cfg/analysis/analysis.h"

#include <inttypes.h>
#include <string.h>

#include "cfg/analysis/loops.h"
#include "cfg/analysis/phis.h"
#include "cfg/analysis/points_to.h"
#include "cfg/analysis/problems.h"

static void add_block_column(Arena *arena, AnalysisTable *table, const char *title, CellKind kind,
                             const Indexes *cells)
{
    const char **names = block_names(arena, table->function);
    VECTOR_PUSH(arena, &table->columns, (Column){title, kind, names, cells});
}

// One cell for each block; it stays empty where the value is no block.
static Indexes *single_blocks(Arena *arena, const Function *function, const uint32_t *values)
{
    Indexes *cells = ARENA_ARRAY(arena, Indexes, function->blocks.count);
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        if (values[i] < function->blocks.count)
            VECTOR_PUSH(arena, &cells[i], values[i]);
    }
    return cells;
}

static void tabulate_tree(Arena *arena, AnalysisTable *table, Direction direction)
{
    table->tree = dominator_tree(arena, table->function, direction);
    add_block_column(arena, table, "idom", CELL_NAME,
                     single_blocks(arena, table->function, table->tree->parents));
    add_block_column(arena, table, "children", CELL_SET, table->tree->children);
}

static void tabulate_dominators(Analyzer *analyzer, AnalysisTable *table)
{
    tabulate_tree(analyzer->arena, table, FORWARD);
}

static void tabulate_postdominators(Analyzer *analyzer, AnalysisTable *table)
{
    tabulate_tree(analyzer->arena, table, BACKWARD_WITH_ENDLESS_LOOPS);
}

static void tabulate_frontiers(Analyzer *analyzer, AnalysisTable *table)
{
    Arena *arena = analyzer->arena;
    add_block_column(arena, table, "frontier", CELL_SET,
                     dominance_frontiers(arena, dominator_tree(arena, table->function, FORWARD)));
}

static void tabulate_loops(Analyzer *analyzer, AnalysisTable *table)
{
    Arena *arena = analyzer->arena;
    const Function *function = table->function;
    const Loops *loops = table->loops = find_loops(arena, dominator_tree(arena, function, FORWARD));
    Indexes *depths = ARENA_ARRAY(arena, Indexes, function->blocks.count);
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        uint32_t header = loops->innermost[i];
        VECTOR_PUSH(arena, &depths[i], header == NO_INDEX ? 0 : loops->by_header[header]->depth);
    }
    add_block_column(arena, table, "loop", CELL_NAME,
                     single_blocks(arena, function, loops->innermost));
    VECTOR_PUSH(arena, &table->columns, (Column){"depth", CELL_NUMBER, NULL, depths});
}

static const Analysis analyses[] = {
    {"dominators", "Dominators", tabulate_dominators, &dominator_sets},
    {"postdominators", "Post-dominators", tabulate_postdominators, &postdominator_sets},
    {"frontiers", "Dominance frontiers", tabulate_frontiers, NULL},
    {"loops", "Loops", tabulate_loops, NULL},
    {"live", "Live variables", NULL, &live_variables},
    {"reaching", "Reaching definitions", NULL, &reaching_definitions},
    {"available", "Available expressions", NULL, &available_expressions},
    {"constants", "Constants", NULL, &constant_values},
    {"busy", "Very busy expressions", NULL, &busy_expressions},
    {"intervals", "Intervals", NULL, &integer_intervals},
    {"points-to", "Points-to sets", tabulate_points_to, NULL},
    {"types", "Types", tabulate_types, NULL},
    {"phis", "Phis", tabulate_phis, NULL},
};

const Analysis *analysis_at(size_t index)
{
    return index < COUNT_OF(analyses) ? &analyses[index] : NULL;
}

const Analysis *analysis_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(analyses); i++) {
        if (strcmp(analyses[i].name, name) == 0)
            return &analyses[i];
    }
    return NULL;
}

void analysis_solve(Analyzer *analyzer, AnalysisTable *table, const DataflowProblem *problem,
                    void *context, bool with_rounds)
{
    Arena *arena = analyzer->arena;
    if (!analyzer->sharing)
        analyzer->sharing = find_sharing(arena, analyzer->cfg);
    Effects *effects = effects_of(arena, analyzer->sharing, table->function_index);
    Dataflow *flow = table->flow = dataflow_new(arena, problem, effects);
    flow->context = context;
    if (flow->problem->solve)
        flow->problem->solve(flow, with_rounds);
    else
        dataflow_solve(flow, with_rounds);
    const char **names = ARENA_ARRAY(arena, const char *, flow->facts.count);
    for (uint32_t i = 0; i < flow->facts.count; i++)
        names[i] = flow->facts.items[i].name;
    table->fact_names = names;
}

AnalysisTable *analyze(Analyzer *analyzer, const Analysis *analysis, uint32_t function,
                       bool with_rounds)
{
    Arena *arena = analyzer->arena;
    AnalysisTable *table = ARENA_NEW(arena, AnalysisTable);
    table->analysis = analysis;
    table->function = analyzer->cfg->functions.items[function];
    table->function_index = function;
    for (uint32_t i = 0; i < table->function->blocks.count; i++) {
        bool is_reachable = table->function->blocks.items[i].is_reachable;
        Indexes *list = is_reachable ? &table->rows : &table->unreachable;
        VECTOR_PUSH(arena, list, i);
    }
    if (analysis->problem && (with_rounds || !analysis->tabulate))
        analysis_solve(analyzer, table, analysis->problem, NULL, with_rounds);
    if (analysis->tabulate) {
        analysis->tabulate(analyzer, table);
    } else {
        const BlockFacts *result = &table->flow->result;
        VECTOR_PUSH(arena, &table->columns, fact_column(table, "in", result->in));
        VECTOR_PUSH(arena, &table->columns, fact_column(table, "out", result->out));
    }
    return table;
}

Column fact_column(const AnalysisTable *table, const char *title, const Indexes *cells)
{
    return (Column){title, CELL_SET, table->fact_names, cells};
}

void set_write(Buffer *buffer, const char *const *names, const Indexes *set)
{
    buffer_add_string(buffer, "{");
    for (uint32_t i = 0; i < set->count; i++) {
        buffer_add_string(buffer, i > 0 ? ", " : "");
        buffer_add_string(buffer, names[set->items[i]]);
    }
    buffer_add_string(buffer, "}");
}

void cell_write(Buffer *buffer, const Column *column, uint32_t block)
{
    const Indexes *cell = &column->cells[block];
    if (column->kind == CELL_SET)
        set_write(buffer, column->names, cell);
    else if (column->kind == CELL_NUMBER)
        buffer_format(buffer, "%" PRIu32, cell->items[0]);
    else
        buffer_add_string(buffer, cell->count > 0 ? column->names[cell->items[0]] : "-");
}
