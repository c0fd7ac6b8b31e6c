#include "tools/compare/match/routes.h"

#include <string.h>

Walker walker_for(Arena *arena, const Model *model, uint32_t first, uint32_t end)
{
    return (Walker){arena, model, first, .visits = ARENA_ARRAY(arena, uint32_t, end - first)};
}

static Route route_of(const Model *model, uint32_t arc_index)
{
    const Arc *arc = &model->arcs.items[arc_index];
    const ModelStep *from = &model->steps.items[arc->from], *to = &model->steps.items[arc->to];
    return (Route){.from = arc->from,
                   .to = arc->to,
                   .source = from,
                   .first = arc,
                   .last = arc,
                   .ways = arc->ways,
                   .jump = from->kind == STEP_JUMP ? arc->from : NO_INDEX,
                   .is_optional = arc->is_optional,
                   .is_straight = arc->is_straight,
                   .may_cut = from->kind != STEP_OPERATION || to->invites_cut || to->is_dead};
}

// An edge past a constant test may keep its `T`.
Route route_joined(Route first, Route second)
{
    Route route = first;
    route.to = second.to;
    route.last = second.last;
    if (first.ways & WAY(EDGE_NEXT))
        route.ways |= second.ways & WAYS_OF_IF;
    if (second.ways & WAYS_OF_LINKS)
        route.ways = (route.ways & ~WAY(EDGE_NEXT)) | (second.ways & WAYS_OF_LINKS);
    route.jump = first.jump == NO_INDEX ? second.jump : first.jump;
    route.is_optional |= second.is_optional;
    route.is_straight &= second.is_straight;
    route.may_cut |= second.may_cut;
    return route;
}

bool walker_passes(const Walker *walker, const ModelStep *step)
{
    return step->is_optional || (step->is_dead && walker->passes_dead_code);
}

static bool is_passed(const Walker *walker, uint32_t index)
{
    return walker->owners[index - walker->first] == NO_INDEX &&
           walker_passes(walker, &walker->model->steps.items[index]);
}

static void extend(Walker *walker, Route route, bool is_forward)
{
    const ModelStep *step = &walker->model->steps.items[is_forward ? route.to : route.from];
    const Indexes *arcs = is_forward ? &step->out : &step->in;
    walker->dead_ends += arcs->count == 0;
    route.is_optional |= !step->is_optional;
    for (uint32_t i = 0; i < arcs->count; i++) {
        Route more = route_of(walker->model, arcs->items[i]);
        if (is_forward && more.first->is_never_taken)
            walker->dead_ends++;
        else
            VECTOR_PUSH(walker->arena, &walker->waiting,
                        is_forward ? route_joined(route, more) : route_joined(more, route));
    }
}

static void walk(Walker *walker, uint32_t arc, bool is_forward, Routes *routes)
{
    walker->visit++;
    VECTOR_PUSH(walker->arena, &walker->waiting, route_of(walker->model, arc));
    while (walker->waiting.count > 0) {
        Route route = VECTOR_POP(&walker->waiting);
        uint32_t far = is_forward ? route.to : route.from;
        uint32_t *visit = &walker->visits[far - walker->first];
        if (!is_passed(walker, far)) {
            VECTOR_PUSH(walker->arena, routes, route);
        } else if (*visit == walker->visit || (!is_forward && route.first->is_never_taken)) {
            walker->dead_ends++;
        } else {
            *visit = walker->visit;
            extend(walker, route, is_forward);
        }
    }
}

static void walk_all(Walker *walker, const Indexes *arcs, bool is_forward, Routes *routes)
{
    routes->count = walker->dead_ends = 0;
    for (uint32_t i = 0; i < arcs->count; i++)
        walk(walker, arcs->items[i], is_forward, routes);
}

void routes_from(Walker *walker, uint32_t step, Routes *routes)
{
    walk_all(walker, &walker->model->steps.items[step].out, true, routes);
}

void routes_into(Walker *walker, uint32_t step, Routes *routes)
{
    walk_all(walker, &walker->model->steps.items[step].in, false, routes);
}

Polarity polarity_of(const Drawing *drawing, uint32_t node, uint32_t test, Reading reading)
{
    const ModelStep *step = &drawing->model->steps.items[test];
    const Node *drawn = &drawing->nodes.items[node];
    bool is_two_way =
        step->operation && (step->operation->kind == OP_IF || step_does(step, OP_NEXT));
    if (!is_two_way || drawn->is_ours || position_compare(drawn->test_at, step->range.start) == 0)
        return POLARITY_SAME;
    // The test is the last code in its node, so the last quotation counts.
    Polarity shown = POLARITY_UNKNOWN;
    for (uint32_t i = 0, latest = 0; i < step->mentions.count; i++) {
        StepMention mention = step->mentions.items[i];
        uint32_t claim = mention.polarity && step->operation->kind == OP_IF
                             ? drawing_find_claim(drawing, node, mention.key)
                             : NO_INDEX;
        if (claim != NO_INDEX && (!shown || claim > latest)) {
            shown = mention.polarity;
            latest = claim;
        }
    }
    if (shown != POLARITY_UNKNOWN)
        return shown;
    if (reading == READING_LENIENT && (step->is_negated || drawn->prose || drawn->unclear))
        return POLARITY_UNKNOWN;
    // A computed graph has the kinds of edge that Ite's own has.
    bool is_drawn = drawing->model->form == FORM_DRAWN;
    return step->is_inverted && is_drawn ? POLARITY_FLIPPED : POLARITY_SAME;
}

// The way out of the route's test on which the label holds, as `i >= n` does on the false edge of
// `i < n`. Gives 0 for any other label.
static unsigned way_of_guard(const Arrow *arrow, const Route *route)
{
    const ModelStep *step = route->source;
    for (uint32_t i = 0; arrow->has_guard && step_does(step, OP_IF) && i < step->mentions.count;
         i++) {
        StepMention mention = step->mentions.items[i];
        if (mention.key == arrow->guard && mention.polarity != POLARITY_UNKNOWN)
            return WAY(mention.polarity == POLARITY_SAME ? EDGE_TRUE : EDGE_FALSE);
    }
    return 0;
}

bool label_speaks_of(const Arrow *arrow, const Route *route)
{
    static const unsigned families[] = {WAYS_OF_IF, WAYS_OF_FOR, WAYS_OF_SWITCH, WAYS_OF_LINKS};
    unsigned telling = route->ways & WAY(EDGE_NEXT) ? WAYS_OF_IF : 0;
    for (size_t i = 0; i < COUNT_OF(families); i++)
        telling |= route->ways & families[i] ? families[i] : 0;
    return arrow->is_exact || (arrow->ways & telling) || way_of_guard(arrow, route);
}

bool label_fits(const Arrow *arrow, const Route *route, bool is_flipped)
{
    unsigned ways = route->ways, guarded = way_of_guard(arrow, route);
    if (guarded)
        return guarded & ways;
    if (is_flipped && (ways & WAYS_OF_IF))
        ways ^= WAYS_OF_IF;
    else if (is_flipped && (arrow->ways & WAYS_OF_IF) && (ways & WAYS_OF_FOR))
        ways ^= WAYS_OF_FOR;
    unsigned shared = arrow->ways & ways;
    if (shared == WAY(EDGE_CASE))
        return strcmp(arrow->value, route->first->value) == 0;
    return shared || !label_speaks_of(arrow, route);
}
