// Estimates what a move costs, from the edges and labels that it touches. No move towards a right
// placement costs anything. For other placements the estimate is close enough to the judge's count
// that the best explanation stays in the beam.
#include "tools/compare/match/beam.h"

enum { USED = 1, LOOP_HEAD, OPEN_EDGE };

uint32_t beam_owner(const Beam *beam, uint32_t step)
{
    return beam->state->placement.owners[step - beam->search.part.first];
}

const Memo *beam_memo(Beam *beam, uint32_t node)
{
    Memo *memo = &beam->memos[node];
    if (memo->step == beam->step + 1)
        return memo;
    *memo = (Memo){.step = beam->step + 1};
    const ModelStep *step = &beam->model->steps.items[beam->step];
    const Claims *claims = &beam->drawing->nodes.items[node].claims;
    for (uint32_t i = 0; claims->count > 0 && i < step->mentions.count; i++) {
        uint32_t claim = drawing_find_claim(beam->drawing, node, step->mentions.items[i].key);
        memo->is_mentioned |= claim != NO_INDEX;
        memo->met |= claim < 64 ? UINT64_C(1) << claim : 0;
    }
    for (uint32_t i = 0; i < claims->count && i < 64; i++) {
        const Key *key = &beam->model->keys.items[claims->items[i].key];
        bool is_here =
            key->first_needed_in == step->function || key->last_needed_in == step->function;
        if (is_here || (key->is_written && !claims->items[i].is_in_range))
            memo->owed |= UINT64_C(1) << i;
    }
    return memo;
}

static uint32_t exit_faults(const Beam *beam, uint32_t node, uint32_t step)
{
    const Bounds *bounds = &beam->guide->bounds[step];
    uint32_t count = beam->drawing->nodes.items[node].successors.count;
    if (count > bounds->most_out)
        return FAULT;
    return count < bounds->fewest_out ? HINT : 0;
}

static uint32_t entry_faults(const Beam *beam, uint32_t index, uint32_t absent)
{
    const Bounds *bounds = &beam->guide->bounds[beam->step];
    const Node *node = &beam->drawing->nodes.items[index];
    uint32_t count = node->predecessors.count;
    return count + absent > bounds->most_in || (count < bounds->fewest_in && !node->follows_hollow)
               ? HINT
               : 0;
}

uint32_t beam_degree_faults(const Beam *beam, uint32_t node)
{
    bool ends_node = beam->guide->bounds[beam->step].ends_node;
    return entry_faults(beam, node, 0) + (ends_node ? exit_faults(beam, node, beam->step) : 0);
}

bool beam_hop_fits(const Beam *beam, const Hop *hop, const Route *route)
{
    // The strict reading wants a placement under which each label of a test makes sense.
    bool is_strict = !beam->search.is_tolerant && beam->drawing->reading == READING_STRICT;
    if (!label_speaks_of(hop->arrow, route))
        return !(is_strict && (route->first->ways & WAYS_OF_TESTS) &&
                 arrow_has_special_label(hop->arrow));
    Polarity polarity =
        polarity_of(beam->drawing, hop->arrow->from, route->from, beam->drawing->reading);
    return (polarity != POLARITY_FLIPPED && label_fits(hop->arrow, route, false)) ||
           (polarity != POLARITY_SAME && label_fits(hop->arrow, route, true));
}

// The cost of a route between two nodes, given the arrows between them. A wrong label on one of
// several arrows is usually half of a swap, and so costs half.
static uint32_t edge_faults(const Beam *beam, const Route *route, uint32_t from, uint32_t to)
{
    const Hops *hops = &beam->guide->hops[from];
    uint32_t first = guide_first_hop(beam->guide, from, to);
    for (uint32_t i = first; i != NO_INDEX; i = hops->items[i].twin) {
        if (beam_hop_fits(beam, &hops->items[i], route))
            return 0;
    }
    // A node with as many successors as it can have has its optional edges too.
    uint32_t successors = beam->drawing->nodes.items[from].successors.count;
    if (route->is_optional && successors < beam->guide->bounds[route->from].most_out)
        return 0;
    if (first == NO_INDEX)
        return FAULT;
    return successors > 1 ? HINT : FAULT + HINT;
}

// The cost of a route, which is counted as soon as both of its ends are placed.
static uint32_t route_faults(const Beam *beam, const Route *route, uint32_t from, uint32_t to)
{
    if (from >= UNDECIDED || to >= UNDECIDED)
        return 0;
    uint32_t faults = edge_faults(beam, route, from, to);
    bool is_overfull = from == beam->state->score.current && beam->state->score.is_overfull;
    if (route->first->is_straight && !is_overfull)
        faults += exit_faults(beam, from, route->from);
    bool is_needless_cut = route->is_straight && !route->may_cut;
    return faults + (is_needless_cut && beam->model->options.blocks == COMPARE_MAXIMAL ? FAULT : 0);
}

static uint64_t open_edge(uint32_t node, const Route *route, uint32_t to)
{
    return node >= UNDECIDED
               ? 0
               : hash_pair(hash_pair(OPEN_EDGE, node), hash_pair(to, route->first->ways));
}

static uint32_t inside_faults(const Beam *beam, const Route *route)
{
    const ModelStep *from = &beam->model->steps.items[route->from];
    const ModelStep *to = &beam->model->steps.items[route->to];
    bool is_too_much = beam->model->options.blocks == COMPARE_MINIMAL && !from->is_optional &&
                       !to->is_optional && from->statement != to->statement;
    return !route->is_straight || is_too_much ? FAULT : 0;
}

static void blame_label(Score *score)
{
    score->faults += score->is_mislabelled ? 0 : FAULT;
    score->is_mislabelled = true;
}

static void score_label(Beam *beam, Score *score, uint32_t node, bool starts)
{
    const Memo *memo = beam_memo(beam, node);
    if (node != score->current) {
        if (score->owed)
            blame_label(score);
        score->current = node;
        score->owed = starts ? memo->owed : 0;
        score->is_mislabelled = score->is_overfull = false;
    }
    score->owed &= ~memo->met;
    const ModelStep *step = &beam->model->steps.items[beam->step];
    if (memo->is_mentioned)
        return;
    const Node *drawn = &beam->drawing->nodes.items[node];
    bool has_claims = drawn->claims.count > 0;
    bool is_unread = drawn->prose || drawn->unclear;
    score->oddities += has_claims;
    if (beam->model->options.lines && !has_claims && !is_unread && !step->is_optional)
        blame_label(score);
}

Score score_of_holding(Beam *beam, uint32_t node, const Route *inside)
{
    Score score = beam->state->score;
    score_label(beam, &score, node, !inside);
    score.is_overfull |= inside && !inside->is_straight;
    score.faults +=
        inside ? inside_faults(beam, inside) : entry_faults(beam, node, beam->absent_arrivals);
    if (beam->guide->bounds[beam->step].ends_node && !score.is_overfull)
        score.faults += exit_faults(beam, node, beam->step);
    score.future += inside ? 0 : hash_pair(USED, node);
    // The judge finds faults in labels that no score shows, so it must see each way to place them.
    if (!beam->search.is_tolerant && beam->drawing->nodes.items[node].claims.count > 0)
        score.future +=
            hash_pair(surroundings_label_hash(beam->guide->surroundings, node), beam->step);
    if (beam->guide->bounds[beam->step].heads_loop)
        score.future += hash_pair(hash_pair(LOOP_HEAD, node), beam->step);

    for (uint32_t i = 0; i < beam->arrivals.count; i++) {
        const Route *route = &beam->arrivals.items[i];
        uint32_t from = beam_owner(beam, route->from);
        score.future -= open_edge(from, route, beam->step);
        if (!inside || route->from != inside->from)
            score.faults += route_faults(beam, route, from, node);
    }
    for (uint32_t i = 0; i < beam->departures.count; i++) {
        const Route *route = &beam->departures.items[i];
        uint32_t to = route->to == beam->step ? node : beam_owner(beam, route->to);
        if (to == UNDECIDED)
            score.future += open_edge(node, route, route->to);
        else
            score.faults += route_faults(beam, route, node, to);
    }
    return score;
}

static void score_passage(const Beam *beam, Score *score, const Route *arrival, uint32_t from)
{
    for (uint32_t i = 0; i < beam->departures.count; i++) {
        const Route *departure = &beam->departures.items[i];
        if (departure->first->is_never_taken)
            continue;
        Route route = route_joined(*arrival, *departure);
        uint32_t to = beam_owner(beam, route.to);
        if (to == UNDECIDED)
            score->future += open_edge(from, &route, route.to);
        else
            score->faults += route_faults(beam, &route, from, to);
    }
}

Score score_of_leaving_out(Beam *beam)
{
    Score score = beam->state->score;
    const ModelStep *step = &beam->model->steps.items[beam->step];
    bool is_optional = step->is_optional;
    if (is_optional && score.owed)
        score.owed &= ~beam_memo(beam, score.current)->met;
    for (uint32_t i = 0; i < beam->arrivals.count; i++) {
        const Route *arrival = &beam->arrivals.items[i];
        uint32_t from = beam_owner(beam, arrival->from);
        score.future -= open_edge(from, arrival, beam->step);
        Route passing = *arrival;
        passing.is_optional |= !is_optional;
        if (walker_passes(&beam->walker, step) && from < UNDECIDED)
            score_passage(beam, &score, &passing, from);
    }
    return score;
}
