// Points-to sets (Andersen, 1994). The flow analysis of cfg/icfg/ finds them on its way to the
// targets of calls, so this file only names its objects and its cells, and sorts them into rows.
//
// That analysis ignores the order of operations, so a fact holds for the whole run, and is listed
// once: with the first block that mentions its variable, or with the block that makes its object.
#include "cfg/analysis/points_to.h"

#include <inttypes.h>

#include "cfg/icfg/flow.h"

struct PointsTo {
    Flow *flow;
    Indexes *uses;           // of each function, in order
    const char **sites;      // of each use: `Node@3`; NULL unless it makes an object
    const char **cell_sites; // of each cell that holds the contents of an object: its site
    const char **cell_names; // `f:x`, `Node@3.next`, `list@5[]`
};

typedef struct {
    Arena *arena;
    const PointsTo *points_to;
    uint32_t function;
    Names facts;
    Bitset listed; // cells
} Tabulation;

// A call of a function that is held in a variable may make either a list or a map.
static const char *kind_of_object(const Cfg *cfg, const Operation *maker)
{
    if (maker->kind == OP_NEW)
        return cfg->classes.items[maker->target].name;
    if (maker->kind == OP_LIST || maker->kind == OP_BINARY)
        return "list";
    if (maker->kind != OP_CALL || maker->operands[0].kind != OPERAND_BUILTIN)
        return "object";
    switch (maker->operands[0].index) {
    case BUILTIN_MAP: return "map";
    case BUILTIN_ITER: return "iterator";
    case BUILTIN_WEAK: return "weak";
    default: return "list";
    }
}

// The name of an object tells its kind and its line. A name that is taken gets `#2`.
static const char *name_site(Arena *arena, const Use *use, Table *counts)
{
    const char *kind = kind_of_object(use->flow->cfg, use->operation);
    if (use->flow->is_coarse)
        return arena_format(arena, "%s@any", use->operation->kind == OP_NEW ? kind : "object");
    const char *name = arena_format(arena, "%s@%" PRIu32, kind, use->operation->range.start.line);
    uint32_t *count = table_at(arena, counts, text_of(name));
    *count = *count == NO_INDEX ? 1 : *count + 1;
    return *count == 1 ? name : arena_format(arena, "%s#%" PRIu32, name, *count);
}

// Without a maker, an instance stands for any of its class, or for those of a store.
static const char *name_instance(Arena *arena, const PointsTo *points_to, AbstractValue instance)
{
    if (instance.maker > 0)
        return points_to->sites[instance.maker - 1];
    const Flow *flow = points_to->flow;
    return arena_format(arena, "%s@%s", flow->cfg->classes.items[instance.index].name,
                        flow->is_coarse ? "any" : "store");
}

// The flow makes the cell of a field when it is first asked for, so this comes before cells are
// counted.
static Indexes field_cells(Arena *arena, Flow *flow, uint32_t value)
{
    AbstractValue object = flow->values.items[value];
    Indexes cells = {0};
    if (object.kind != ABSTRACT_INSTANCE)
        return cells;
    const Members *fields = &flow->cfg->classes.items[object.index].fields;
    for (uint32_t i = 0; i < fields->count; i++)
        VECTOR_PUSH(arena, &cells, flow_field(flow, value, fields->items[i].name));
    return cells;
}

static void name_function(Arena *arena, PointsTo *points_to, uint32_t index, Table *counts)
{
    const Flow *flow = points_to->flow;
    const Function *function = flow->cfg->functions.items[index];
    for (uint32_t i = 0; i < function->variables.count; i++)
        points_to->cell_names[flow->functions[index].variables + i] =
            arena_format(arena, "%s:%s", function->name, function->variables.items[i].name);
    for (uint32_t i = 0; i < points_to->uses[index].count; i++) {
        const Use *use = flow->uses.items[points_to->uses[index].items[i]];
        if (use->operation->kind != OP_NEW && use->contents == NO_INDEX)
            continue;
        const char *site = points_to->sites[use->number - 1] = name_site(arena, use, counts);
        if (use->contents != NO_INDEX) {
            points_to->cell_sites[use->contents] = site;
            points_to->cell_names[use->contents] = arena_format(arena, "%s[]", site);
        }
    }
}

static PointsTo *find_points_to(Arena *arena, const Cfg *cfg)
{
    Flow *flow = flow_analyse(arena, arena, cfg);
    Indexes *fields = ARENA_ARRAY(arena, Indexes, flow->values.count);
    for (uint32_t value = 0; value < flow->values.count; value++)
        fields[value] = field_cells(arena, flow, value);
    PointsTo *points_to = ARENA_NEW(arena, PointsTo);
    *points_to = (PointsTo){flow, ARENA_ARRAY(arena, Indexes, cfg->functions.count),
                            ARENA_ARRAY(arena, const char *, flow->uses.count),
                            ARENA_ARRAY(arena, const char *, flow->solver.cells.count),
                            ARENA_ARRAY(arena, const char *, flow->solver.cells.count)};
    for (uint32_t i = 0; i < flow->uses.count; i++)
        VECTOR_PUSH(arena, &points_to->uses[flow->uses.items[i]->function], i);
    Table counts = {0};
    for (uint32_t i = 0; i < cfg->functions.count; i++)
        name_function(arena, points_to, i, &counts);
    for (uint32_t i = 0; i < cfg->globals.count; i++)
        points_to->cell_names[flow->globals + i] = cfg->globals.items[i].name;
    if (flow->stored_contents != NO_INDEX) {
        points_to->cell_sites[flow->stored_contents] = "object@store";
        points_to->cell_names[flow->stored_contents] = "object@store[]";
    }
    for (uint32_t value = 0; value < flow->values.count; value++) {
        AbstractValue object = flow->values.items[value];
        for (uint32_t i = 0; i < fields[value].count; i++)
            points_to->cell_names[fields[value].items[i]] =
                arena_format(arena, "%s.%s", name_instance(arena, points_to, object),
                             cfg->classes.items[object.index].fields.items[i].name);
    }
    return points_to;
}

// The function's own variables go without its name.
static const char *name_cell(const Tabulation *tabulation, Cell cell)
{
    const Flow *flow = tabulation->points_to->flow;
    const Function *function = flow->cfg->functions.items[tabulation->function];
    Cell first = flow->functions[tabulation->function].variables;
    if (cell >= first && cell - first < function->variables.count)
        return function->variables.items[cell - first].name;
    return tabulation->points_to->cell_names[cell];
}

// NULL for `done`, a string or a range, which hold nothing that could change.
static const char *name_value(const Tabulation *tabulation, AbstractValue value)
{
    Arena *arena = tabulation->arena;
    const Cfg *cfg = tabulation->points_to->flow->cfg;
    switch (value.kind) {
    case ABSTRACT_DONE:
    case ABSTRACT_SEQUENCE: return NULL;
    case ABSTRACT_FUNCTION: return cfg->functions.items[value.index]->name;
    case ABSTRACT_GENERATOR:
        return arena_format(arena, "%s()", cfg->functions.items[value.index]->name);
    case ABSTRACT_BUILTIN: return builtin_signature(value.index)->name;
    case ABSTRACT_INSTANCE: return name_instance(arena, tabulation->points_to, value);
    case ABSTRACT_REF: return arena_format(arena, "&%s", name_cell(tabulation, value.index));
    default: return tabulation->points_to->cell_sites[value.index];
    }
}

static void list_cell(Tabulation *tabulation, Cell cell, Indexes *row)
{
    Arena *arena = tabulation->arena;
    const Flow *flow = tabulation->points_to->flow;
    if (cell == NO_INDEX || !bitset_add(arena, &tabulation->listed, cell))
        return;
    Indexes values = {0};
    bitset_list(arena, &flow->solver.cells.items[cell]->values, &values);
    for (uint32_t i = 0; i < values.count; i++) {
        const char *target = name_value(tabulation, flow->values.items[values.items[i]]);
        if (!target)
            continue;
        VECTOR_PUSH(arena, row, tabulation->facts.count);
        VECTOR_PUSH(arena, &tabulation->facts,
                    arena_format(arena, "%s -> %s", name_cell(tabulation, cell), target));
    }
}

// The state of a `for ... in` is no value of the program's.
static void list_operand(Tabulation *tabulation, const Use *use, Operand operand, Indexes *row)
{
    const Function *function = use->flow->cfg->functions.items[use->function];
    if (operand.kind == OPERAND_GLOBAL ||
        (operand.kind == OPERAND_VARIABLE &&
         function->variables.items[operand.index].kind != VARIABLE_LOOP))
        list_cell(tabulation, use_cell(use, operand), row);
}

static void list_fields(Tabulation *tabulation, Flow *flow, uint32_t instance, Indexes *row)
{
    Indexes fields = field_cells(tabulation->arena, flow, instance);
    for (uint32_t i = 0; i < fields.count; i++)
        list_cell(tabulation, fields.items[i], row);
}

static void list_operation(Tabulation *tabulation, const Use *use, Indexes *row)
{
    const Operation *operation = use->operation;
    for (uint32_t i = 0; i < operation->operand_count; i++)
        list_operand(tabulation, use, operation->operands[i], row);
    list_operand(tabulation, use, operation->result, row);
    list_cell(tabulation, use->contents, row);
    Flow *flow = use->flow;
    if (operation->kind == OP_NEW)
        list_fields(tabulation, flow, flow_instance(flow, operation->target, use->number), row);
    if (!use->opens_store)
        return;
    list_cell(tabulation, flow->stored_contents, row);
    for (uint32_t i = 0; i < flow->cfg->classes.count; i++)
        list_fields(tabulation, flow, flow_instance(flow, i, 0), row);
}

void tabulate_points_to(Analyzer *analyzer, AnalysisTable *table)
{
    Arena *arena = analyzer->arena;
    if (!analyzer->points_to)
        analyzer->points_to = find_points_to(arena, analyzer->cfg);
    const Flow *flow = analyzer->points_to->flow;
    const Function *function = table->function;
    Tabulation tabulation = {arena, analyzer->points_to, .function = table->function_index};
    Indexes *rows = ARENA_ARRAY(arena, Indexes, function->blocks.count);
    for (uint32_t i = 0; i < function->parameter_count + function->capture_count; i++)
        list_cell(&tabulation, flow->functions[table->function_index].variables + i, &rows[0]);
    const Indexes *uses = &analyzer->points_to->uses[table->function_index];
    for (uint32_t i = 0; i < uses->count; i++) {
        const Use *use = flow->uses.items[uses->items[i]];
        list_operation(&tabulation, use, &rows[use->block]);
    }
    VECTOR_PUSH(arena, &table->columns,
                (Column){"pointers", CELL_SET, tabulation.facts.items, rows});
}
