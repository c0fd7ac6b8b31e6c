// The scores check that each route has an arrow. The exact search must also check that each arrow
// has a route. Otherwise a wrong state could count as equal to the right one, and replace it.
#include "tools/compare/match/beam.h"

// A wider `switch` is left to the judge. Each case has a move for each arrow, so walking all routes
// for each move would take cubic time.
enum { MOST_ROUTES = 32 };

// Marks the hollow nodes on the way too, since an arrow counts by where it comes out.
static void mark_explained(Beam *beam, uint32_t from, uint32_t to)
{
    const Hops *hops = &beam->guide->hops[from];
    for (uint32_t i = guide_first_hop(beam->guide, from, to); i != NO_INDEX;
         i = hops->items[i].twin)
        beam->explained[hops->items[i].arrow->to] = beam->explanation;
}

// Whether the node ends with the step, and has more arrows than the step's routes can still
// explain.
static bool has_spare_arrow(Beam *beam, uint32_t step, uint32_t going_on)
{
    uint32_t node = beam_owner(beam, step);
    if (node >= UNDECIDED || step == going_on || beam->guide->bounds[step].most_out > MOST_ROUTES)
        return false;
    const Indexes *successors = &beam->drawing->nodes.items[node].successors;
    uint32_t possible = 0;
    beam->explanation++;
    routes_from(&beam->walker, step, &beam->onward);
    for (uint32_t i = 0; i < beam->onward.count; i++) {
        const Route *route = &beam->onward.items[i];
        uint32_t to = beam_owner(beam, route->to);
        if (route->is_straight && (to == UNDECIDED || (to == node && route->to != step)))
            return false;
        if (to == UNDECIDED && !step_is_needed(&beam->model->steps.items[route->to]))
            return false;
        if (to == UNDECIDED)
            possible++;
        else if (to != NO_INDEX)
            mark_explained(beam, node, to);
    }
    for (uint32_t i = 0; i < successors->count; i++)
        possible += beam->explained[successors->items[i]] == beam->explanation;
    return successors->count > possible;
}

bool leaves_spare_arrow(Beam *beam, uint32_t node, uint32_t after)
{
    uint32_t *owner = &beam->state->placement.owners[beam->step - beam->search.part.first];
    *owner = node;
    bool is_spare = has_spare_arrow(beam, beam->step, after);
    for (uint32_t i = 0; i < beam->arrivals.count && !is_spare; i++)
        is_spare = has_spare_arrow(beam, beam->arrivals.items[i].from, after);
    *owner = UNDECIDED;
    return is_spare;
}
