// Round after round, each block in turn meets the sets that flow into it and pushes the result
// through its operations, until a round changes nothing (Kildall, 1973). Unless the rounds are to
// be shown, changes.c takes over after the first.
#include "cfg/analysis/dataflow.h"

#include "cfg/analysis/changes.h"
#include "cfg/analysis/indexes.h"

typedef struct {
    Dataflow *flow;
    Arena scratch;
    Indexes *inflow, *outflow; // of each node: `in` and `out`, or backwards the other way round
    bool *has_run;             // until then, a set of an ON_EVERY_PATH problem is the full one
    Indexes votes;             // of each fact, while sets meet; else 0
    Indexes met;
} Solver;

typedef void Visitor(Dataflow *flow, const Effect *effect);

static bool is_forward(const Dataflow *flow)
{
    return flow->problem->direction == FORWARD;
}

static void transfer_finalizers(Dataflow *flow, uint32_t block, uint32_t index)
{
    const Touched *touched = &flow->effects->by_finalizers;
    Effect effect = {.block = block,
                     .index = index,
                     .may_read = touched->places[ACCESS_READ],
                     .may_store = touched->places[ACCESS_STORE],
                     .store = NO_INDEX};
    if (effect.may_read.count > 0 || effect.may_store.count > 0)
        flow->problem->transfer(flow, &effect);
}

// Pushes the working set through the block's operations in the direction of the flow. A
// finalizer may run before and after each.
static void transfer(Dataflow *flow, uint32_t block, Visitor *visit)
{
    uint32_t length = flow->function->blocks.items[block].operations.count;
    if (flow->problem->enter_block)
        flow->problem->enter_block(flow, block);
    if (!flow->problem->transfer)
        return;
    transfer_finalizers(flow, block, is_forward(flow) ? 0 : length);
    for (uint32_t i = 0; i < length; i++) {
        uint32_t index = is_forward(flow) ? i : length - 1 - i;
        Effect effect = effect_of(flow->effects, block, index);
        if (visit)
            visit(flow, &effect);
        flow->problem->transfer(flow, &effect);
        transfer_finalizers(flow, block, is_forward(flow) ? index + 1 : index);
    }
}

void dataflow_run_block(Dataflow *flow, uint32_t block, const Indexes *inflow)
{
    dataflow_load(flow, inflow);
    transfer(flow, block, NULL);
}

static void transfer_block(Dataflow *flow, uint32_t block, const Indexes *inflow, Indexes *outflow)
{
    dataflow_run_block(flow, block, inflow);
    dataflow_save(flow, flow->arena, outflow);
}

static void fill_with_all_facts(const Dataflow *flow, Arena *arena, Indexes *set)
{
    set->count = 0;
    for (uint32_t fact = 0; fact < flow->facts.count; fact++)
        VECTOR_PUSH(arena, set, fact);
}

// Each input votes for its facts. A union needs one vote, an intersection all of them.
static void meet(Solver *solver, uint32_t block)
{
    const Dataflow *flow = solver->flow;
    const Indexes *inputs = &flow->graph.predecessors[block];
    Indexes *met = &solver->met;
    while (solver->votes.count < flow->facts.count)
        VECTOR_PUSH(&solver->scratch, &solver->votes, 0);
    uint32_t *votes = solver->votes.items, voters = 0;
    met->count = 0;
    for (uint32_t i = 0; i < inputs->count; i++) {
        const Indexes *set = &solver->outflow[inputs->items[i]];
        voters += solver->has_run[inputs->items[i]];
        for (uint32_t j = 0; j < set->count; j++) {
            if (votes[set->items[j]]++ == 0)
                VECTOR_PUSH(&solver->scratch, met, set->items[j]);
        }
    }
    uint32_t needed = flow->problem->meet == ON_EVERY_PATH ? voters : 1, kept = 0;
    for (uint32_t i = 0; i < met->count; i++) {
        uint32_t fact = met->items[i];
        if (votes[fact] >= needed)
            met->items[kept++] = fact;
        votes[fact] = 0;
    }
    met->count = kept;
    if (needed == 0)
        fill_with_all_facts(flow, &solver->scratch, met);
}

// Sets only grow, or only shrink, so one has changed if its size has.
static bool update(Solver *solver, uint32_t block)
{
    Dataflow *flow = solver->flow;
    Indexes *inflow = &solver->inflow[block], *outflow = &solver->outflow[block];
    uint32_t old_inflow = inflow->count, old_outflow = outflow->count;
    bool was_full = flow->problem->meet == ON_EVERY_PATH && !solver->has_run[block];
    meet(solver, block);
    inflow->count = 0;
    indexes_append(flow->arena, inflow, &solver->met);
    transfer_block(flow, block, inflow, outflow);
    solver->has_run[block] = true;
    return was_full || outflow->count != old_outflow || inflow->count != old_inflow;
}

static bool run_round(Solver *solver)
{
    const Indexes *order = &solver->flow->graph.order;
    bool has_changed = false;
    for (uint32_t i = 0; i < order->count; i++)
        has_changed |= update(solver, order->items[i]);
    return has_changed;
}

static void sort_sets(Indexes *sets, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        indexes_sort(&sets[i]);
}

static Indexes *sorted_copy(Arena *arena, const Indexes *sets, uint32_t count)
{
    Indexes *copy = ARENA_ARRAY(arena, Indexes, count);
    for (uint32_t i = 0; i < count; i++)
        indexes_append(arena, &copy[i], &sets[i]);
    sort_sets(copy, count);
    return copy;
}

// What a block lets through of nothing is its gen set; what it stops of everything is its kill set.
static void find_kill_sets(Dataflow *flow, Arena *scratch)
{
    Indexes all = {0};
    fill_with_all_facts(flow, scratch, &all);
    flow->kill = ARENA_ARRAY(flow->arena, Indexes, flow->graph.start);
    for (uint32_t i = 0; i < flow->graph.order.count; i++) {
        uint32_t block = flow->graph.order.items[i];
        dataflow_run_block(flow, block, &all);
        for (uint32_t fact = 0; fact < all.count; fact++) {
            if (!dataflow_holds(flow, fact))
                VECTOR_PUSH(flow->arena, &flow->kill[block], fact);
        }
    }
}

// It also numbers the facts, in the order of the blocks and not in that of the solver.
static Indexes *find_gen_sets(Dataflow *flow)
{
    Indexes *gen = ARENA_ARRAY(flow->arena, Indexes, flow->graph.start), nothing = {0};
    for (uint32_t block = 0; block < flow->graph.start; block++) {
        if (flow->function->blocks.items[block].is_reachable)
            transfer_block(flow, block, &nothing, &gen[block]);
    }
    return gen;
}

static Solver start_solver(Dataflow *flow)
{
    const Digraph *graph = &flow->graph;
    Solver solver = {.flow = flow,
                     .inflow = is_forward(flow) ? flow->result.in : flow->result.out,
                     .outflow = is_forward(flow) ? flow->result.out : flow->result.in};
    solver.has_run = ARENA_ARRAY(&solver.scratch, bool, graph->start + 1);
    if (flow->problem->boundary)
        flow->problem->boundary(flow);
    dataflow_save(flow, flow->arena, &solver.outflow[graph->start]);
    solver.has_run[graph->start] = true;
    return solver;
}

static void run_and_keep_rounds(Solver *solver)
{
    Dataflow *flow = solver->flow;
    uint32_t count = flow->graph.start;
    for (bool has_changed = true; has_changed;) {
        has_changed = run_round(solver);
        VECTOR_PUSH(flow->arena, &flow->rounds,
                    (BlockFacts){sorted_copy(flow->arena, flow->result.in, count),
                                 sorted_copy(flow->arena, flow->result.out, count)});
    }
    flow->result = VECTOR_LAST(&flow->rounds);
}

void dataflow_solve(Dataflow *flow, bool keep_rounds)
{
    Solver solver = start_solver(flow);
    Indexes *gen = find_gen_sets(flow);
    if (keep_rounds && flow->problem->has_gen_and_kill) {
        sort_sets(gen, flow->graph.start);
        flow->gen = gen;
        find_kill_sets(flow, &solver.scratch);
    }
    if (keep_rounds) {
        run_and_keep_rounds(&solver);
    } else {
        run_round(&solver);
        dataflow_follow_changes(flow, solver.inflow, solver.outflow);
    }
    arena_free(&solver.scratch);
    buffer_free(&flow->key);
}

Dataflow *dataflow_new(Arena *arena, const DataflowProblem *problem, Effects *effects)
{
    const Function *function = effects->function;
    uint32_t place_count = effects->names.count;
    Dataflow *flow = ARENA_NEW(arena, Dataflow);
    *flow = (Dataflow){.arena = arena,
                       .problem = problem,
                       .cfg = effects->sharing->cfg,
                       .function = function,
                       .effects = effects,
                       .graph = digraph_of(arena, function, problem->direction)};
    flow->result.in = ARENA_ARRAY(arena, Indexes, function->blocks.count + 1);
    flow->result.out = ARENA_ARRAY(arena, Indexes, function->blocks.count + 1);
    flow->killed_at = ARENA_ARRAY(arena, uint64_t, place_count);
    flow->latest = ARENA_ARRAY(arena, uint32_t, place_count);
    for (uint32_t place = 0; place < place_count; place++)
        flow->latest[place] = NO_INDEX;
    return flow;
}

void dataflow_visit_block(Dataflow *flow, uint32_t block, Visitor *visit)
{
    dataflow_load(flow, is_forward(flow) ? &flow->result.in[block] : &flow->result.out[block]);
    transfer(flow, block, visit);
    buffer_free(&flow->key);
}
