// The ways to place one step: it starts a node, it continues the node of the step before, or no
// node holds it. The nodes to try are those that the arrows of its predecessors lead to. A wrong
// drawing may lack just that arrow, so the tolerant search also tries some others, the long shots.
#include "tools/compare/match/beam.h"

enum { FEW_NODES = 48, FEW_CLAIMERS = 8, FEW_ARRIVALS = 4 };

static const ModelStep *current_step(const Beam *beam)
{
    return &beam->model->steps.items[beam->step];
}

// A drawing usually shows all entry nodes or none, and likewise exits, dead code and functions that
// may be left out. Preferring consistent states finds the right one early, among the very many ways
// to share unconnected nodes out.
static void prefer_consistency(const Beam *beam, Score *score, uint32_t node)
{
    const ModelStep *step = current_step(beam);
    bool is_loose = step->is_dead || beam->model->functions.items[step->function].is_omissible;
    if (step->is_optional ? !step_is_border(step) || step->is_dead : !is_loose)
        return;
    uint8_t bit = 1U << (step->is_optional ? step->kind : step->is_dead);
    uint8_t *same = node == NO_INDEX ? &score->omits : &score->draws;
    uint8_t *other = node == NO_INDEX ? &score->draws : &score->omits;
    score->oddities += (*other & bit) != 0;
    *other &= ~bit;
    *same |= bit;
}

static void add_move(Beam *beam, Score score, uint32_t node, uint32_t after)
{
    if (!beam->search.is_tolerant)
        prefer_consistency(beam, &score, node);
    if (beam->search.is_tolerant || (score.faults == 0 && !leaves_spare_arrow(beam, node, after)))
        VECTOR_PUSH(beam->arena, &beam->moves,
                    (Move){score, beam->parent, beam->moves.count, node, after,
                           score.faults > beam->state->score.faults});
}

static bool may_start(Beam *beam, uint32_t index)
{
    const Node *node = &beam->drawing->nodes.items[index];
    const ModelStep *step = current_step(beam);
    if (beam->search.is_taken[index] ||
        (node->function != NO_INDEX && node->function != step->function))
        return false;
    if (node->is_implied)
        return step->kind == STEP_ENTRY;
    if (step->is_dead && !step_is_border(step) && node->is_exit && node->claims.count == 0 &&
        node->predecessors.count > 0)
        return false;
    if (step->kind == STEP_END &&
        (beam->guide->end_count < 2 || !(node->is_exit || node->is_hollow)))
        return false;
    if (step_is_border(step) && !node->is_exit && node->out.count + node->predecessors.count == 0)
        return false;
    if (step->kind == STEP_ENTRY && beam_memo(beam, index)->owed & ~beam_memo(beam, index)->met)
        return false;
    return !(step_is_border(step) && node->is_block);
}

static bool surroundings_allow(const Beam *beam, uint32_t node)
{
    return beam->search.is_tolerant ||
           surroundings_may_hold(beam->guide->surroundings, beam->step, node);
}

static void try_start(Beam *beam, uint32_t node)
{
    uint32_t *offer = &beam->offers[surroundings_first_twin(beam->guide->surroundings, node)];
    if (*offer == beam->offer || beam->state->is_used[node] || !may_start(beam, node) ||
        !surroundings_allow(beam, node))
        return;
    *offer = beam->offer;
    add_move(beam, score_of_holding(beam, node, NULL), node, NO_INDEX);
}

static void try_starts(Beam *beam, const Indexes *nodes, uint32_t most)
{
    for (uint32_t i = 0, tried = 0; i < nodes->count && tried < most; i++) {
        tried += !beam->state->is_used[nodes->items[i]];
        try_start(beam, nodes->items[i]);
    }
}

// Tries the nodes two arrows away, in case the one between is extra, and the other predecessors of
// each successor, in case the arrow skips a block.
static void try_neighbours(Beam *beam, uint32_t from)
{
    const Node *nodes = beam->drawing->nodes.items;
    for (uint32_t i = 0; i < nodes[from].successors.count && i < FEW_CLAIMERS; i++) {
        uint32_t next = nodes[from].successors.items[i];
        try_start(beam, next);
        try_starts(beam, &nodes[next].successors, FEW_ARRIVALS);
        if (nodes[next].predecessors.count <= FEW_CLAIMERS)
            try_starts(beam, &nodes[next].predecessors, FEW_ARRIVALS);
    }
}

// Tries the nodes that the arrows of the step's predecessors lead to. Gives whether a right drawing
// must have such an arrow.
static bool try_successors(Beam *beam)
{
    uint32_t certain = 0;
    for (uint32_t i = 0; i < beam->arrivals.count && certain < FEW_ARRIVALS; i++) {
        const Route *route = &beam->arrivals.items[i];
        uint32_t from = beam_owner(beam, route->from);
        if (from >= UNDECIDED)
            continue;
        const Hops *hops = &beam->guide->hops[from];
        for (uint32_t h = 0; h < hops->count; h++) {
            if (!beam->state->is_used[hops->items[h].to] &&
                beam_hop_fits(beam, &hops->items[h], route))
                try_start(beam, hops->items[h].to);
        }
        if (beam->search.is_tolerant)
            try_neighbours(beam, from);
        certain += !route->is_optional;
    }
    return certain > 0;
}

static void try_pool(Beam *beam)
{
    uint32_t allowed = beam->search.is_tolerant ? FAULT : 0;
    for (uint32_t i = 0; !beam->has_pool && i < beam->drawing->nodes.count; i++) {
        uint32_t node = beam->guide->roots_first.items[i];
        if (may_start(beam, node) && beam_degree_faults(beam, node) <= allowed)
            VECTOR_PUSH(beam->arena, &beam->pool, node);
    }
    beam->has_pool = true;
    try_starts(beam, &beam->pool, NO_INDEX);
}

static void add_long_shots(Beam *beam, const Indexes *nodes)
{
    for (uint32_t i = 0; i < nodes->count && beam->long_shots.count < 4 * FEW_NODES; i++) {
        if (may_start(beam, nodes->items[i]))
            VECTOR_PUSH(beam->arena, &beam->long_shots, nodes->items[i]);
    }
}

// The long shots are the nodes whose labels list the step, and those that nothing leads to. In a
// small drawing, every node is one.
static void find_long_shots(Beam *beam)
{
    const ModelStep *step = current_step(beam);
    for (uint32_t i = 0; i < step->mentions.count; i++) {
        const Indexes *claimers = &beam->guide->claimers[step->mentions.items[i].key];
        if (claimers->count <= FEW_CLAIMERS)
            add_long_shots(beam, claimers);
    }
    add_long_shots(beam, &beam->guide->sources);
    uint32_t count = beam->drawing->nodes.count;
    for (uint32_t i = 0; count <= FEW_NODES && i < count; i++)
        add_long_shots(beam, &(Indexes){&i, 1, 1});
    beam->has_long_shots = true;
}

static void try_new_nodes(Beam *beam, const Route *straight)
{
    if (!try_successors(beam) && current_step(beam)->kind != STEP_END)
        try_pool(beam);
    bool is_inside_block =
        straight && !straight->may_cut && beam->model->options.blocks == COMPARE_MAXIMAL;
    if (!beam->search.is_tolerant || is_inside_block)
        return;
    if (!beam->has_long_shots)
        find_long_shots(beam);
    try_starts(beam, &beam->long_shots, NO_INDEX);
}

// Tries to add the step to the node before it. For an optional step, that differs from leaving it
// out only if the label lists it. A node that runs on past the end of a block is a mistake, which
// is likely only if the label, where there is one, lists the step.
static void try_continuing(Beam *beam, const Route *route)
{
    const ModelStep *step = current_step(beam), *before = &beam->model->steps.items[route->from];
    uint32_t node = beam_owner(beam, route->from);
    if (node >= UNDECIDED || step_is_border(step) || step_is_border(before) ||
        step->function != before->function || (!route->is_straight && step->is_optional))
        return;
    bool needs_mention = route->is_straight ? step->is_optional && step->kind != STEP_CONSTANT_TEST
                                            : beam->drawing->nodes.items[node].claims.count > 0;
    if ((!needs_mention || beam_memo(beam, node)->is_mentioned) && surroundings_allow(beam, node))
        add_move(beam, score_of_holding(beam, node, route), node, route->from);
}

// A function that may be left out is drawn whole or not at all. It is wanted if it is all that is
// being searched for.
typedef enum { FUNCTION_OPEN, FUNCTION_WANTED, FUNCTION_ABSENT } Presence;

static Presence presence_of_function(const Beam *beam)
{
    const ModelStep *step = current_step(beam);
    const ModelFunction *function = &beam->model->functions.items[step->function];
    if (function->is_excluded)
        return FUNCTION_ABSENT;
    Part part = beam->search.part;
    if (!function->is_omissible || (part.first == function->entry && part.end == function->end))
        return FUNCTION_WANTED;
    for (uint32_t i = function->entry; i < function->end; i++) {
        uint32_t owner = beam_owner(beam, i);
        if (owner < UNDECIDED)
            return FUNCTION_WANTED;
        if (owner == NO_INDEX && step_is_needed(&beam->model->steps.items[i]))
            return FUNCTION_ABSENT;
    }
    return FUNCTION_OPEN;
}

static void try_leaving_out(Beam *beam, const Route *straight, Presence presence)
{
    const ModelStep *step = current_step(beam);
    bool is_free = !step_is_needed(step) || presence != FUNCTION_WANTED;
    bool follows_node = straight && beam_owner(beam, straight->from) != NO_INDEX;
    bool is_bound = follows_node && !straight->may_cut &&
                    (beam->model->options.blocks == COMPARE_MAXIMAL ||
                     beam->model->steps.items[straight->from].statement == step->statement);
    if (is_bound && !step->is_optional)
        return;
    Score score = score_of_leaving_out(beam);
    if (!is_free && (!straight || follows_node)) {
        // If the current node lists the missing step, that is no second mistake.
        score.owed &= score.owed ? ~beam_memo(beam, score.current)->met : 0;
        score.faults += FAULT + HINT;
        // The judge excuses the edges of a missing block, so this state may turn out cheaper than
        // one with the same open edges. Keep the two apart.
        score.future += hash_pair(NO_INDEX, beam->step);
    }
    add_move(beam, score, NO_INDEX, NO_INDEX);
}

// The route on which the step could share a block with its predecessor. Outside dead code there is
// at most one.
static const Route *straight_arrival(const Beam *beam)
{
    const Route *found = NULL;
    for (uint32_t i = 0; i < beam->arrivals.count; i++) {
        const Route *route = &beam->arrivals.items[i];
        uint32_t owner = beam_owner(beam, route->from);
        if (route->is_straight && owner != UNDECIDED && (!found || owner != NO_INDEX))
            found = route;
    }
    return found;
}

void beam_add_moves(Beam *beam)
{
    beam->offer++;
    beam->walker.owners = beam->state->placement.owners;
    routes_into(&beam->walker, beam->step, &beam->arrivals);
    beam->absent_arrivals = beam->walker.dead_ends;
    routes_from(&beam->walker, beam->step, &beam->departures);
    const Route *straight = straight_arrival(beam);
    bool is_in_missing_block = straight && !straight->may_cut &&
                               beam_owner(beam, straight->from) == NO_INDEX &&
                               beam->model->options.blocks == COMPARE_MAXIMAL;
    Presence presence = presence_of_function(beam);
    if (presence != FUNCTION_ABSENT && !is_in_missing_block) {
        try_new_nodes(beam, straight);
        for (uint32_t i = 0; i < beam->arrivals.count; i++) {
            if (i < FEW_CLAIMERS || beam->arrivals.items[i].is_straight)
                try_continuing(beam, &beam->arrivals.items[i]);
        }
    }
    try_leaving_out(beam, straight, presence);
}
