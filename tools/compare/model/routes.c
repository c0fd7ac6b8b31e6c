// Finds the routes that leave or reach a step, given which steps have a node.
#include "tools/compare/model/model.h"

Route route_of(const Model *model, uint32_t arc)
{
    const Arc *only = &model->arcs.items[arc];
    const ModelStep *from = &model->steps.items[only->from], *to = &model->steps.items[only->to];
    bool may_cut = model->options.blocks != COMPARE_MAXIMAL || from->kind != STEP_OPERATION ||
                   to->invites_cut || to->is_dead;
    return (Route){only->from,
                   only->to,
                   only,
                   only,
                   only->ways,
                   .jump = from->kind == STEP_JUMP ? only->from : NO_INDEX,
                   .is_optional = only->is_optional,
                   .is_straight = only->is_straight,
                   .must_not_cut = only->is_straight && !may_cut};
}

Route route_joined(Route first, Route second)
{
    Route route = first;
    route.to = second.to;
    route.last = second.last;
    // An edge past a constant test may keep its `T`.
    if (first.ways & WAY(EDGE_NEXT))
        route.ways |= second.ways & WAYS_OF_IF;
    if (second.ways & WAYS_OF_LINKS)
        route.ways = (route.ways & ~WAY(EDGE_NEXT)) | (second.ways & WAYS_OF_LINKS);
    route.jump = first.jump == NO_INDEX ? second.jump : first.jump;
    route.is_optional |= second.is_optional;
    route.is_straight &= second.is_straight;
    route.must_not_cut &= second.must_not_cut;
    return route;
}

uint32_t straight_arc(const Model *model, uint32_t step)
{
    const Indexes *out = &model->steps.items[step].out;
    for (uint32_t i = 0; i < out->count && i < 2; i++) {
        if (model->arcs.items[out->items[i]].is_straight)
            return out->items[i];
    }
    return NO_INDEX;
}

Walker walker_for(Arena *arena, const Model *model, const uint32_t *owners)
{
    return (Walker){arena, model, owners,
                    .visits = ARENA_ARRAY(arena, uint32_t, model->steps.count)};
}

// A route through dead code that is not drawn need not be drawn either.
static void pass_step(Walker *walker, Route route, const ModelStep *step, bool is_forward)
{
    const Indexes *arcs = is_forward ? &step->out : &step->in;
    route.is_optional |= !step->is_optional;
    for (uint32_t i = 0; i < arcs->count; i++) {
        Route more = route_of(walker->model, arcs->items[i]);
        if (!(is_forward ? more : route).first->is_never_taken)
            VECTOR_PUSH(walker->arena, &walker->waiting,
                        is_forward ? route_joined(route, more) : route_joined(more, route));
    }
}

static void walk(Walker *walker, const Indexes *arcs, bool is_forward, Routes *routes)
{
    routes->count = walker->loops = 0;
    for (uint32_t i = 0; i < arcs->count; i++) {
        walker->visit++;
        VECTOR_PUSH(walker->arena, &walker->waiting, route_of(walker->model, arcs->items[i]));
        while (walker->waiting.count > 0) {
            Route route = VECTOR_POP(&walker->waiting);
            uint32_t far = is_forward ? route.to : route.from;
            const ModelStep *step = &walker->model->steps.items[far];
            if (walker->owners[far] != NO_INDEX || step_is_needed(step))
                VECTOR_PUSH(walker->arena, routes, route);
            else if (walker->visits[far] != walker->visit)
                pass_step(walker, route, step, is_forward);
            else
                walker->loops++;
            walker->visits[far] = walker->visit;
        }
    }
}

void routes_from(Walker *walker, uint32_t step, Routes *routes)
{
    walk(walker, &walker->model->steps.items[step].out, true, routes);
}

void routes_into(Walker *walker, uint32_t step, Routes *routes)
{
    walk(walker, &walker->model->steps.items[step].in, false, routes);
}
