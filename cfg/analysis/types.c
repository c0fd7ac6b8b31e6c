// Types. `x: int` holds where every path leaves an int in x, and `x: number` where each leaves an
// int or a float. It is constant propagation over types in place of values, with the rules of
// typing.h. What calls pass in and give back comes from the optimiser's solver there.
#include "cfg/analysis/dataflow.h"
#include "cfg/analysis/indexes.h"
#include "cfg/analysis/phis.h"
#include "cfg/analysis/typing.h"

static const Types listed[] = {TYPE_NIL,  TYPE_BOOL, TYPE_DONE,  TYPE_INT,  TYPE_FLOAT, TYPE_STRING,
                               TYPE_LIST, TYPE_MAP,  TYPE_RANGE, TYPE_FUNC, TYPE_NUMBER};

typedef struct {
    const FunctionTypes *across_calls; // of each function in SSA form
    const Types *ever;                 // of each variable of this function
} Knowledge;

// All facts are made at the start, so a fact's number follows from its place and its type.
static uint32_t fact_of(uint32_t place, size_t type)
{
    return (uint32_t)(place * COUNT_OF(listed) + type);
}

static void make_facts(Dataflow *flow)
{
    for (uint32_t place = 0; place < flow->effects->names.count; place++) {
        for (size_t type = 0; type < COUNT_OF(listed); type++) {
            dataflow_key_number(flow, listed[type]);
            uint32_t fact = dataflow_fact(flow, place, NO_INDEX);
            flow->facts.items[fact].name = arena_format(
                flow->arena, "%s: %s", flow->effects->names.items[place], types_name(listed[type]));
        }
    }
}

// An int is a number too, which is what is left of it where it meets a float.
static void assume(Dataflow *flow, uint32_t place, Types types)
{
    for (size_t type = 0; type < COUNT_OF(listed); type++) {
        if (types_within(types, listed[type]))
            dataflow_gen(flow, fact_of(place, type));
    }
}

static Types known_types(const Dataflow *flow, Operand operand)
{
    uint32_t place = effects_place(flow->effects, operand);
    Types types = literal_types(operand);
    for (size_t type = 0; place != NO_INDEX && type < COUNT_OF(listed); type++) {
        if (dataflow_holds(flow, fact_of(place, type)))
            types &= listed[type];
    }
    return types;
}

static void at_entry(Dataflow *flow)
{
    const Knowledge *knowledge = flow->context;
    if (flow->facts.count == 0)
        make_facts(flow);
    const Types *parameters = knowledge->across_calls[flow->effects->function_index].variables;
    for (uint32_t i = 0; i < flow->function->parameter_count; i++)
        assume(flow, i, parameters[i]);
}

static void transfer(Dataflow *flow, const Effect *effect)
{
    const Knowledge *knowledge = flow->context;
    const Operation *operation = effect->operation;
    Types types = TYPE_ANY;
    if (effect->store != NO_INDEX && !effect->may_skip_store) {
        uint32_t callee = called_function(flow->cfg, operation);
        types = callee != NO_INDEX
                    ? knowledge->across_calls[callee].returned
                    : result_types(operation, known_types(flow, typed_operand(operation, 0)),
                                   known_types(flow, typed_operand(operation, 1)));
        if (operation->kind == OP_PHI)
            types = knowledge->ever[effect->store];
    }
    dataflow_kill_all(flow, &effect->may_store);
    dataflow_kill(flow, effect->store);
    if (effect->store != NO_INDEX)
        assume(flow, effect->store, types);
}

// Leaves each place its one narrowest fact. A place with more has no value, since its store always
// fails, and the state of a loop is no value of the program's. Neither is listed.
static void keep_narrowest(const Function *function, Indexes *facts)
{
    uint32_t kept = 0;
    for (uint32_t first = 0, end = 0; first < facts->count; first = end) {
        uint32_t place = facts->items[first] / COUNT_OF(listed);
        while (end < facts->count && facts->items[end] / COUNT_OF(listed) == place)
            end++;
        bool is_loop = place < function->variables.count &&
                       function->variables.items[place].kind == VARIABLE_LOOP;
        if (end - first <= 2 && !is_loop)
            facts->items[kept++] = facts->items[first];
    }
    facts->count = kept;
}

void tabulate_types(Analyzer *analyzer, AnalysisTable *table)
{
    static const DataflowProblem problem = {
        .direction = FORWARD, .meet = ON_EVERY_PATH, .boundary = at_entry, .transfer = transfer};
    Arena *arena = analyzer->arena;
    if (!analyzer->types) {
        analyzer->types = find_types(arena, analyzer->cfg);
        analyzer->ssa_types = find_types(arena, analyzer_ssa(analyzer));
    }
    Knowledge *knowledge = ARENA_NEW(arena, Knowledge);
    *knowledge = (Knowledge){analyzer->ssa_types, analyzer->types[table->function_index].variables};
    analysis_solve(analyzer, table, &problem, knowledge, false);
    const BlockFacts *result = &table->flow->result;
    Indexes *in = ARENA_ARRAY(arena, Indexes, table->function->blocks.count);
    Indexes *out = ARENA_ARRAY(arena, Indexes, table->function->blocks.count);
    for (uint32_t i = 0; i < table->rows.count; i++) {
        uint32_t block = table->rows.items[i];
        indexes_append(arena, &in[block], &result->in[block]);
        indexes_append(arena, &out[block], &result->out[block]);
        keep_narrowest(table->function, &in[block]);
        keep_narrowest(table->function, &out[block]);
    }
    VECTOR_PUSH(arena, &table->columns, fact_column(table, "in", in));
    VECTOR_PUSH(arena, &table->columns, fact_column(table, "out", out));
}
