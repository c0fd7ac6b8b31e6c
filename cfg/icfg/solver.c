#include "cfg/icfg/solver.h"

// Linear probing in a table that is at most half full; 0 is a free slot.
static uint64_t *find_slot(const PairSet *set, uint64_t key)
{
    uint64_t hash = key * 0x9E3779B97F4A7C15U;
    hash = (hash ^ (hash >> 32)) * 0x9E3779B97F4A7C15U;
    for (size_t i = (size_t)(hash >> 32);; i++) {
        uint64_t *slot = &set->slots[i & (set->capacity - 1)];
        if (*slot == 0 || *slot == key)
            return slot;
    }
}

static void grow(Arena *arena, PairSet *set)
{
    PairSet old = *set;
    set->capacity = old.capacity ? 2 * old.capacity : 64;
    set->slots = ARENA_ARRAY(arena, uint64_t, set->capacity);
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.slots[i])
            *find_slot(set, old.slots[i]) = old.slots[i];
    }
}

bool pair_set_add(Arena *arena, PairSet *set, uint32_t first, uint32_t second)
{
    if (2 * set->count >= set->capacity)
        grow(arena, set);
    uint64_t key = ((uint64_t)first << 32 | second) + 1;
    uint64_t *slot = find_slot(set, key);
    if (*slot)
        return false;
    *slot = key;
    set->count++;
    return true;
}

Cell solver_new_cells(Solver *solver, uint32_t count)
{
    Cell first = solver->cells.count;
    CellState *states = ARENA_ARRAY(solver->arena, CellState, count);
    for (uint32_t i = 0; i < count; i++)
        VECTOR_PUSH(solver->arena, &solver->cells, &states[i]);
    return first;
}

// Past the budget everything does nothing, for catching up alone can take quadratic time.
static bool spend(Solver *solver)
{
    return ++solver->work <= solver->budget;
}

void solver_add(Solver *solver, Cell cell, uint32_t value)
{
    if (!spend(solver) || cell == NO_INDEX ||
        !pair_set_add(solver->arena, &solver->facts, cell, value))
        return;
    CellState *state = solver->cells.items[cell];
    if (state->passed_on == state->values.count)
        VECTOR_PUSH(solver->arena, &solver->worklist, cell);
    VECTOR_PUSH(solver->arena, &state->values, value);
}

// A new flow or rule catches up on the values that have been passed on. The others reach it when
// their turn comes.
void solver_flow(Solver *solver, Cell from, Cell to)
{
    if (!spend(solver) || from == NO_INDEX || to == NO_INDEX || from == to ||
        !pair_set_add(solver->arena, &solver->flows, from, to))
        return;
    CellState *state = solver->cells.items[from];
    VECTOR_PUSH(solver->arena, &state->successors, to);
    for (uint32_t i = 0; i < state->passed_on; i++)
        solver_add(solver, to, state->values.items[i]);
}

void solver_watch(Solver *solver, Cell cell, Rule rule)
{
    if (!spend(solver) || cell == NO_INDEX)
        return;
    CellState *state = solver->cells.items[cell];
    VECTOR_PUSH(solver->arena, &state->rules, rule);
    for (uint32_t i = 0; i < state->passed_on; i++)
        rule.apply(&rule, state->values.items[i]);
}

Indexes solver_values(const Solver *solver, Cell cell)
{
    return cell == NO_INDEX ? (Indexes){0} : solver->cells.items[cell]->values;
}

static void pass_on_next_value(Solver *solver, CellState *state)
{
    uint32_t value = state->values.items[state->passed_on++];
    uint32_t rule_count = state->rules.count; // any that are added meanwhile catch up
    for (uint32_t i = 0; i < state->successors.count; i++)
        solver_add(solver, state->successors.items[i], value);
    for (uint32_t i = 0; i < rule_count; i++) {
        Rule rule = state->rules.items[i];
        rule.apply(&rule, value);
    }
}

bool solver_run(Solver *solver)
{
    while (solver->worklist.count > 0) {
        CellState *state = solver->cells.items[VECTOR_POP(&solver->worklist)];
        while (state->passed_on < state->values.count && spend(solver))
            pass_on_next_value(solver, state);
    }
    return spend(solver);
}
