#include "cfg/icfg/solver.h"

Cell solver_new_cells(Solver *solver, uint32_t count)
{
    Cell first = solver->cells.count;
    CellState *states = ARENA_ARRAY(solver->arena, CellState, count);
    for (uint32_t i = 0; i < count; i++)
        VECTOR_PUSH(solver->arena, &solver->cells, &states[i]);
    return first;
}

// Past the budget everything does nothing, for catching up alone can take quadratic time.
static bool spend(Solver *solver, uint64_t work)
{
    solver->work += work;
    return solver->work <= solver->budget;
}

// The more successors a cell has, the longer it waits: each queue is for four times as many as the
// one before. Values gather in it meanwhile, and then take the costly step together.
static void enqueue(Solver *solver, Cell cell)
{
    size_t queue = 0;
    uint32_t successors = solver->cells.items[cell]->successors.count;
    for (; successors >= 4 && queue + 1 < QUEUE_COUNT; successors /= 4)
        queue++;
    VECTOR_PUSH(solver->arena, &solver->worklist[queue].cells, cell);
}

// NO_INDEX if no cell waits.
static Cell dequeue(Solver *solver)
{
    for (size_t i = 0; i < QUEUE_COUNT; i++) {
        CellQueue *queue = &solver->worklist[i];
        if (queue->served < queue->cells.count)
            return queue->cells.items[queue->served++];
        queue->served = queue->cells.count = 0;
    }
    return NO_INDEX;
}

static void add_all(Solver *solver, Cell cell, const Bitset *values)
{
    CellState *state = solver->cells.items[cell];
    bool is_listed = state->fresh.count > 0;
    bitset_unite(solver->arena, &state->values, values, &state->fresh);
    if (!is_listed && state->fresh.count > 0)
        enqueue(solver, cell);
}

void solver_add(Solver *solver, Cell cell, uint32_t value)
{
    if (!spend(solver, 1) || cell == NO_INDEX)
        return;
    CellState *state = solver->cells.items[cell];
    if (!bitset_add(solver->arena, &state->values, value))
        return;
    if (state->fresh.count == 0)
        enqueue(solver, cell);
    bitset_add(solver->arena, &state->fresh, value);
}

void solver_flow(Solver *solver, Cell from, Cell to)
{
    if (!spend(solver, 1) || from == NO_INDEX || to == NO_INDEX || from == to)
        return;
    CellState *state = solver->cells.items[from];
    if (!bitset_add(solver->arena, &state->successor_set, to))
        return;
    VECTOR_PUSH(solver->arena, &state->successors, to);
    if (spend(solver, state->passed_on.count))
        add_all(solver, to, &state->values);
}

static void apply_from(const CellState *state, uint32_t first_value, Rule rule)
{
    for (uint32_t i = first_value; i < state->passed_on.count; i++)
        rule.apply(&rule, state->passed_on.items[i]);
}

// A new rule catches up on the values that have been passed on. The others reach it when their turn
// comes.
void solver_watch(Solver *solver, Cell cell, Rule rule)
{
    if (!spend(solver, 1) || cell == NO_INDEX)
        return;
    CellState *state = solver->cells.items[cell];
    VECTOR_PUSH(solver->arena, &state->rules, rule);
    apply_from(state, 0, rule);
}

Indexes solver_values(const Solver *solver, Cell cell)
{
    return cell == NO_INDEX ? (Indexes){0} : solver->cells.items[cell]->passed_on;
}

static void pass_on_fresh_values(Solver *solver, CellState *state)
{
    uint32_t first = state->passed_on.count;
    bitset_list(solver->arena, &state->fresh, &state->passed_on);
    uint64_t count = state->passed_on.count - first;
    if (!spend(solver, count * (1 + state->successors.count)))
        return;
    for (uint32_t i = 0; i < state->successors.count; i++)
        add_all(solver, state->successors.items[i], &state->fresh);
    state->fresh.count = 0;
    uint32_t rule_count = state->rules.count; // any that are added meanwhile catch up
    for (uint32_t i = 0; i < rule_count && spend(solver, 0); i++)
        apply_from(state, first, state->rules.items[i]);
}

bool solver_run(Solver *solver)
{
    for (Cell cell; spend(solver, 0) && (cell = dequeue(solver)) != NO_INDEX;)
        pass_on_fresh_values(solver, solver->cells.items[cell]);
    return spend(solver, 0);
}
