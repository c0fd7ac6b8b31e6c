// The loop of the beam search: extend each state by the next step, and keep the best.
#include <stdlib.h>
#include <string.h>

#include "tools/compare/match/beam.h"

// A state is dropped once it is four faults behind the best, since one mistake can show as three.
enum { LEVELS = 4 * FAULT + 1, MOVES_OF_A_STATE = 64, SPARE_MOVES = 4096 };

typedef VECTOR(State) States;

typedef struct {
    Beam beam;
    States states, next, spare;
    uint32_t *last_moves; // for each state, the last of the next ones that comes from it
    uint64_t *futures;
    uint32_t future_capacity;
    bool was_narrow;
} Searching;

static uint32_t step_count(const Beam *beam)
{
    return beam->search.part.end - beam->search.part.first;
}

static State blank_state(Searching *searching)
{
    const Beam *beam = &searching->beam;
    if (searching->spare.count > 0)
        return VECTOR_POP(&searching->spare);
    return (State){.placement = {ARENA_ARRAY(beam->arena, uint32_t, step_count(beam)),
                                 ARENA_ARRAY(beam->arena, uint32_t, step_count(beam))},
                   .is_used = ARENA_ARRAY(beam->arena, bool, beam->drawing->nodes.count)};
}

static State copy_of(Searching *searching, const State *state)
{
    State copy = blank_state(searching);
    size_t size = step_count(&searching->beam) * sizeof(uint32_t);
    memcpy(copy.placement.owners, state->placement.owners, size);
    memcpy(copy.placement.afters, state->placement.afters, size);
    memcpy(copy.is_used, state->is_used, searching->beam.drawing->nodes.count);
    return copy;
}

// Sorts the best moves first. Equally good moves of one state stay together, so a full beam drops
// the alternatives to old choices, which have proved good, and keeps those to the newest.
static int compare_moves(const void *first, const void *second)
{
    const Move *a = first, *b = second;
    if (a->score.faults != b->score.faults)
        return a->score.faults < b->score.faults ? -1 : 1;

    if (a->score.oddities != b->score.oddities)
        return a->score.oddities < b->score.oddities ? -1 : 1;
    if (a->adds_faults != b->adds_faults)
        return a->adds_faults ? 1 : -1;
    return a->number < b->number ? -1 : 1;
}

static bool is_new_future(Searching *searching, const Score *score)
{
    uint64_t label = hash_pair(score->owed, score->is_mislabelled + 2U * score->is_overfull);
    uint64_t future = hash_pair(hash_pair(score->future, score->current), label) | 1;
    uint32_t slot = (uint32_t)((future >> 1) % searching->future_capacity);
    while (searching->futures[slot] && searching->futures[slot] != future)
        slot = (slot + 1) % searching->future_capacity;
    bool is_new = !searching->futures[slot];
    searching->futures[slot] = future;
    return is_new;
}

// Moves that add a fault are counted apart from those that add none. There are many at every step,
// and they would crowd out a state that took its fault early and has fitted ever since.
static void keep_best_moves(Searching *searching)
{
    Beam *beam = &searching->beam;
    qsort(beam->moves.items, beam->moves.count, sizeof(Move), compare_moves);
    memset(searching->futures, 0, searching->future_capacity * sizeof(uint64_t));
    uint32_t best = beam->moves.items[0].score.faults, kept = 0, counts[LEVELS][2] = {0};
    for (uint32_t i = 0; i < beam->moves.count; i++) {
        Move move = beam->moves.items[i];
        uint32_t level = move.score.faults - best;
        if (level >= LEVELS)
            break;
        uint32_t *count = &counts[level][move.adds_faults];
        searching->was_narrow |= *count == beam->search.width;
        if (*count < beam->search.width && is_new_future(searching, &move.score)) {
            ++*count;
            beam->moves.items[kept++] = move;
        }
    }
    beam->moves.count = kept;
}

// Turns the moves into the next states. The last move from each state reuses its arrays, so nothing
// is copied where there is only one way on.
static void make_moves(Searching *searching)
{
    Beam *beam = &searching->beam;
    States *states = &searching->states;
    memset(searching->last_moves, 0xFF, states->count * sizeof(uint32_t));
    for (uint32_t i = 0; i < beam->moves.count; i++)
        searching->last_moves[beam->moves.items[i].parent] = i;
    for (uint32_t i = 0; i < states->count; i++) {
        if (searching->last_moves[i] == NO_INDEX)
            VECTOR_PUSH(beam->arena, &searching->spare, states->items[i]);
    }
    searching->next.count = 0;
    for (uint32_t i = 0; i < beam->moves.count; i++) {
        const Move *move = &beam->moves.items[i];
        const State *parent = &states->items[move->parent];
        State state =
            searching->last_moves[move->parent] == i ? *parent : copy_of(searching, parent);
        state.score = move->score;
        state.placement.owners[beam->step - beam->search.part.first] = move->node;
        state.placement.afters[beam->step - beam->search.part.first] = move->after;
        if (move->node != NO_INDEX)
            state.is_used[move->node] = true;
        VECTOR_PUSH(beam->arena, &searching->next, state);
    }
    States old = *states;
    *states = searching->next;
    searching->next = old;
}

static void decide_step(Searching *searching, uint32_t step)
{
    Beam *beam = &searching->beam;
    beam->step = step;
    beam->moves.count = beam->pool.count = beam->long_shots.count = 0;
    beam->has_pool = beam->has_long_shots = false;
    uint32_t most_moves = SPARE_MOVES + MOVES_OF_A_STATE * searching->states.count;
    for (beam->parent = 0; beam->parent < searching->states.count; beam->parent++) {
        beam->state = &searching->states.items[beam->parent];
        if (beam->moves.count < most_moves)
            beam_add_moves(beam);
        else
            searching->was_narrow = true;
    }
    if (beam->moves.count > 0)
        keep_best_moves(searching);
    make_moves(searching);
}

Placements search_placements(Arena *arena, const Guide *guide, Search search, bool *was_narrow)
{
    uint32_t node_count = guide->drawing->nodes.count;
    uint32_t most_states = search.width * (search.is_tolerant ? 2 * LEVELS : 1);
    Searching searching = {
        .beam = {arena, guide, guide->model, guide->drawing, search,
                 walker_for(arena, guide->model, search.part.first, search.part.end),
                 .memos = ARENA_ARRAY(arena, Memo, node_count),
                 .offers = ARENA_ARRAY(arena, uint32_t, node_count),
                 .explained = ARENA_ARRAY(arena, uint32_t, node_count)},
        .last_moves = ARENA_ARRAY(arena, uint32_t, most_states),
        .futures = ARENA_ARRAY(arena, uint64_t, 2 * most_states),
        .future_capacity = 2 * most_states};
    searching.beam.walker.passes_dead_code = !search.is_tolerant;
    State start = blank_state(&searching);
    start.score.current = NO_INDEX;
    for (uint32_t i = 0; i < step_count(&searching.beam); i++)
        start.placement.owners[i] = UNDECIDED;
    VECTOR_PUSH(arena, &searching.states, start);
    for (uint32_t turn = search.part.first; turn < search.part.end && searching.states.count;
         turn++)
        decide_step(&searching, guide->order.items[turn]);

    Placements placements = {0};
    for (uint32_t i = 0; i < searching.states.count; i++)
        VECTOR_PUSH(arena, &placements, searching.states.items[i].placement);
    *was_narrow = searching.was_narrow;
    return placements;
}
