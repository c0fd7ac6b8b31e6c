// Drives the flow analysis. A function gets its rules when the first call of it turns up, starting
// from the top level, so code that never runs cannot blur the rest.
#include <stdlib.h>

#include "cfg/icfg/flow.h"

// One abstract object for each operation that makes one can cost cubic time, as when a thousand
// lists each hold all the others. Past this much work the analysis starts again with fewer.
enum { BASE_BUDGET = 1 << 20, BUDGET_PER_OPERATION = 100 };

typedef void Visit(Use *use);

static void visit_operations(Flow *flow, uint32_t function_index, Visit *visit)
{
    const Function *function = flow->cfg->functions.items[function_index];
    for (uint32_t b = 0; b < function->blocks.count; b++) {
        const Block *block = &function->blocks.items[b];
        for (uint32_t i = 0; block->is_reachable && i < block->operations.count; i++) {
            visit(&(Use){.flow = flow,
                         .function = function_index,
                         .block = b,
                         .operation = block->operations.items[i],
                         .targets = &flow->results[function_index].blocks[b][i]});
        }
    }
}

static void start_use(Use *visited)
{
    Flow *flow = visited->flow;
    Use *use = arena_copy(flow->solver.arena, visited, sizeof *visited); // the rules keep it
    VECTOR_PUSH(flow->solver.arena, &flow->uses, use);
    use->number = flow->uses.count;
    use->result = use_cell(use, use->operation->result);
    use->contents = NO_INDEX;
    add_rules(use);
}

// All new functions get their rules before the solver goes on, so that their values travel
// together.
static bool solve(Flow *flow)
{
    while (flow->newly_entered.count > 0) {
        while (flow->newly_entered.count > 0)
            visit_operations(flow, VECTOR_POP(&flow->newly_entered), start_use);
        if (!solver_run(&flow->solver))
            return false;
    }
    return true;
}

static int compare_targets(const void *left, const void *right)
{
    const Target *a = left, *b = right;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

static void sort_targets(Target *targets, uint32_t count)
{
    if (count > 1)
        qsort(targets, count, sizeof *targets, compare_targets);
}

static bool may_be_done(const Use *use, Operand operand)
{
    Indexes values = solver_values(&use->flow->solver, use_cell(use, operand));
    for (uint32_t i = 0; i < values.count; i++) {
        if (use->flow->values.items[values.items[i]].kind == ABSTRACT_DONE)
            return true;
    }
    return false;
}

static void record_targets(Use *use)
{
    const Operation *operation = use->operation;
    OperationTargets *own = use->targets;
    Flow *flow = use->flow;
    FunctionTargets *results = flow->results;
    Bitset *listed = &flow->functions[use->function].listed;
    sort_targets(own->targets.items, own->targets.count);
    for (uint32_t i = 0; i < own->targets.count; i++) {
        Target target = own->targets.items[i];
        if (bitset_add(flow->solver.arena, listed, target_number(target)))
            VECTOR_PUSH(flow->arena, &results[use->function].targets, target);
        if (target.kind == TARGET_FINALIZER && results[use->function].is_live)
            results[target.index].is_finalizer = true;
    }
    if ((operation->kind == OP_RETURN || operation->kind == OP_YIELD) && operation->operand_count)
        own->may_give_done = may_be_done(use, operation->operands[0]);
}

static void finish_entered_functions(Flow *flow, bool are_live)
{
    for (uint32_t i = 0; i < flow->cfg->functions.count; i++) {
        if (!flow->functions[i].is_entered || flow->functions[i].has_final_targets)
            continue;
        FunctionTargets *result = &flow->results[i];
        flow->functions[i].has_final_targets = true;
        result->is_live = are_live;
        visit_operations(flow, i, record_targets);
        sort_targets(result->targets.items, result->targets.count);
    }
}

// A method that nothing calls is taken to be called on an instance of its own class.
static void enter_the_rest(Flow *flow)
{
    for (uint32_t i = 0; i < flow->cfg->functions.count; i++) {
        const Function *function = flow->cfg->functions.items[i];
        if (!flow->functions[i].is_entered && function->kind == FUNCTION_METHOD)
            solver_add(&flow->solver, flow->functions[i].variables,
                       flow_instance(flow, function->class_index, 0));
        flow_enter(flow, i);
    }
}

static void allocate_results(Flow *flow)
{
    const Cfg *cfg = flow->cfg;
    flow->results = ARENA_ARRAY(flow->arena, FunctionTargets, cfg->functions.count);
    flow->solver.budget = BASE_BUDGET;
    for (uint32_t f = 0; f < cfg->functions.count; f++) {
        const Function *function = cfg->functions.items[f];
        OperationTargets **blocks =
            ARENA_ARRAY(flow->arena, OperationTargets *, function->blocks.count);
        for (uint32_t b = 0; b < function->blocks.count; b++) {
            uint32_t count = function->blocks.items[b].operations.count;
            blocks[b] = ARENA_ARRAY(flow->arena, OperationTargets, count);
            flow->solver.budget += (uint64_t)count * BUDGET_PER_OPERATION;
        }
        flow->results[f].blocks = blocks;
    }
}

static bool analyse(Flow *flow)
{
    allocate_results(flow);
    if (flow->is_coarse)
        flow->solver.budget = UINT64_MAX;
    flow_start(flow);
    flow_enter(flow, 0);
    if (!solve(flow))
        return false;
    finish_entered_functions(flow, true);
    enter_the_rest(flow);
    if (!solve(flow))
        return false;
    finish_entered_functions(flow, false);
    return true;
}

Flow *flow_analyse(Arena *arena, Arena *scratch, const Cfg *cfg)
{
    for (bool is_coarse = false;; is_coarse = true) {
        Flow *flow = ARENA_NEW(scratch, Flow);
        *flow = (Flow){
            .arena = arena, .cfg = cfg, .solver = {.arena = scratch}, .is_coarse = is_coarse};
        if (analyse(flow))
            return flow;
    }
}

const FunctionTargets *find_targets(Arena *arena, const Cfg *cfg)
{
    Arena scratch = {0};
    const FunctionTargets *results = flow_analyse(arena, &scratch, cfg)->results;
    arena_free(&scratch);
    return results;
}

bool *functions_reached_from(Arena *arena, const Cfg *cfg, const FunctionTargets *targets,
                             uint32_t start)
{
    bool *is_reached = ARENA_ARRAY(arena, bool, cfg->functions.count);
    Indexes pending = {0};
    VECTOR_PUSH(arena, &pending, start);
    while (pending.count > 0) {
        const FunctionTargets *function = &targets[VECTOR_POP(&pending)];
        for (uint32_t i = 0; i < function->targets.count; i++) {
            Target target = function->targets.items[i];
            if (target.kind != TARGET_BUILTIN && !is_reached[target.index]) {
                is_reached[target.index] = true;
                VECTOR_PUSH(arena, &pending, target.index);
            }
        }
    }
    return is_reached;
}
