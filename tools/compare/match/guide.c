#include "tools/compare/match/guide.h"

#include <assert.h>
#include <stdlib.h>

enum { LONGEST_HOP = 64, MOST_RANKED_SOURCES = 64 };

typedef struct {
    Arena *arena;
    Guide *guide;
    bool *is_ready, *is_ordered;
    Indexes overdue; // ready steps that the scan has passed
} Ordering;

static void order_step(Ordering *ordering, uint32_t index, uint32_t scanned)
{
    const Model *model = ordering->guide->model;
    const ModelStep *step = &model->steps.items[index];
    ordering->is_ordered[index] = true;
    VECTOR_PUSH(ordering->arena, &ordering->guide->order, index);
    for (uint32_t i = step->out.count; i-- > 0;) {
        const Arc *arc = &model->arcs.items[step->out.items[i]];
        ordering->guide->bounds[arc->to].heads_loop |= ordering->is_ordered[arc->to];
        if (arc->is_optional || ordering->is_ready[arc->to] ||
            step_may_be_absent(model, &model->steps.items[arc->to]))
            continue;
        ordering->is_ready[arc->to] = true;
        if (arc->to < scanned)
            VECTOR_PUSH(ordering->arena, &ordering->overdue, arc->to);
    }
}

static void order_rest(Ordering *ordering, const ModelFunction *function, bool is_dead)
{
    for (uint32_t i = function->entry; i < function->end; i++) {
        if (!ordering->is_ordered[i] && ordering->guide->model->steps.items[i].is_dead == is_dead)
            order_step(ordering, i, i);
    }
}

// Steps are placed in the order of the source, so that a wrong choice between two arms shows soon.
// A step waits until one of its predecessors is placed, whose arrows then say which nodes to try.
// Steps that may be absent come last, lest they separate two live steps that share a node.
static void order_part(Ordering *ordering, Part part)
{
    const Model *model = ordering->guide->model;
    bool has_start = false;
    for (int round = 0; round < 2; round++) {
        for (uint32_t i = part.first; i < part.end; i++) {
            bool is_due =
                (round == 1 || !has_start) && !step_may_be_absent(model, &model->steps.items[i]);
            if (ordering->is_ordered[i] || !(ordering->is_ready[i] || is_due))
                continue;
            has_start = ordering->is_ready[i] = true;
            order_step(ordering, i, i);
            while (ordering->overdue.count > 0)
                order_step(ordering, VECTOR_POP(&ordering->overdue), i);
        }
    }
    for (uint32_t i = part.first; i < part.end;) {
        const ModelFunction *function = &model->functions.items[model->steps.items[i].function];
        order_rest(ordering, function, false);
        order_rest(ordering, function, true);
        i = function->end;
    }
}

static void order_steps(Arena *arena, Guide *guide)
{
    const Model *model = guide->model;
    Ordering ordering = {arena, guide, ARENA_ARRAY(arena, bool, model->steps.count),
                         .is_ordered = ARENA_ARRAY(arena, bool, model->steps.count)};
    if (model->options.icfg)
        order_part(&ordering, (Part){0, model->steps.count});
    for (uint32_t i = 0; !model->options.icfg && i < model->functions.count; i++)
        order_part(&ordering,
                   (Part){model->functions.items[i].entry, model->functions.items[i].end});
}

// Counts the neighbours that the node is sure to have: the distinct required steps at the other
// ends of the routes. Routes that fork at an optional step are not sure, since one node may hold
// that step.
static uint32_t count_certain(Walker *walker, const Routes *routes, bool is_forward)
{
    uint32_t count = 0;
    walker->visit++;
    for (uint32_t i = 0; i < routes->count; i++) {
        const Route *route = &routes->items[i];
        uint32_t far = is_forward ? route->to : route->from;
        bool is_alone =
            is_forward ? i == 0 || route[-1].first != route->first : route->first == route->last;
        bool is_certain = !route->is_optional && is_alone &&
                          !step_may_be_absent(walker->model, &walker->model->steps.items[far]);
        count += is_certain && walker->visits[far] != walker->visit;
        walker->visits[far] = is_certain ? walker->visit : walker->visits[far];
    }
    return count;
}

static void bound_step(Walker *walker, Routes *routes, uint32_t index, Bounds *bounds)
{
    routes_into(walker, index, routes);
    bounds->most_in = routes->count + walker->dead_ends;
    bounds->fewest_in = count_certain(walker, routes, false);
    routes_from(walker, index, routes);
    bounds->most_out = routes->count + walker->dead_ends;
    bounds->fewest_out = count_certain(walker, routes, true);
}

// An edge from dead code into the middle of a node counts as one into the node.
static void bound_steps(Arena *arena, Guide *guide)
{
    const Model *model = guide->model;
    uint32_t count = model->steps.count;
    uint32_t *owners = ARENA_ARRAY(arena, uint32_t, count);
    uint32_t *later_arrivals = ARENA_ARRAY(arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        owners[i] = model->steps.items[i].is_optional ? NO_INDEX : 0;
    Walker walker = walker_for(arena, model, 0, count);
    walker.owners = owners;
    Routes routes = {0};
    for (uint32_t turn = guide->order.count; turn-- > 0;) {
        assert(guide->order.items);
        uint32_t index = guide->order.items[turn];
        const ModelStep *step = &model->steps.items[index];
        Bounds *bounds = &guide->bounds[index];
        bound_step(&walker, &routes, index, bounds);
        bounds->ends_node = true;
        for (uint32_t i = 0; i < step->out.count; i++) {
            const Arc *arc = &model->arcs.items[step->out.items[i]];
            if (arc->is_straight)
                later_arrivals[index] =
                    later_arrivals[arc->to] + model->steps.items[arc->to].in.count - 1;
            bounds->ends_node &= !arc->is_straight;
        }
        bounds->most_in += later_arrivals[index];
    }
}

// If an optional step starts a loop and is not drawn, the back edge leads to the step after it.
static void spread_loop_heads(Guide *guide)
{
    const Model *model = guide->model;
    for (uint32_t turn = 0; turn < guide->order.count; turn++) {
        uint32_t index = guide->order.items[turn];
        const ModelStep *step = &model->steps.items[index];
        for (uint32_t i = 0; step->is_optional && i < step->out.count; i++)
            guide->bounds[model->arcs.items[step->out.items[i]].to].heads_loop |=
                guide->bounds[index].heads_loop;
    }
}

uint32_t guide_first_hop(const Guide *guide, uint32_t from, uint32_t to)
{
    uint32_t pair[] = {from, to};
    return table_get(&guide->first_hops, (Text){(const char *)pair, sizeof pair});
}

static void add_hops(Arena *arena, Guide *guide, const Arrow *arrow)
{
    Hops *hops = &guide->hops[arrow->from];
    uint32_t to = arrow->to;
    for (int length = 0; length < LONGEST_HOP; length++) {
        uint32_t pair[] = {arrow->from, to};
        uint32_t *first =
            table_at(arena, &guide->first_hops, (Text){(const char *)pair, sizeof pair});
        VECTOR_PUSH(arena, hops, (Hop){to, arrow, *first});
        *first = hops->count - 1;
        const Node *node = &guide->drawing->nodes.items[to];
        if (!node->is_hollow || node->successors.count != 1 || node->successors.items[0] == to)
            break;
        to = node->successors.items[0];
    }
}

// Marks the unmarked nodes that `start` reaches. Given a list, it follows the arrows backwards
// instead, and adds those nodes to it.
static void traverse(Arena *arena, const Drawing *drawing, uint32_t start, bool *is_marked,
                     Indexes *ancestors)
{
    Indexes waiting = {0};
    VECTOR_PUSH(arena, &waiting, start);
    while (waiting.count > 0) {
        uint32_t index = VECTOR_POP(&waiting);
        const Node *node = &drawing->nodes.items[index];
        const Indexes *next = ancestors ? &node->predecessors : &node->successors;
        for (uint32_t i = 0; !is_marked[index] && i < next->count; i++)
            VECTOR_PUSH(arena, &waiting, next->items[i]);
        if (ancestors && !is_marked[index])
            VECTOR_PUSH(arena, ancestors, index);
        is_marked[index] = true;
    }
}

// Finds the strongly connected components that no arrow enters, as in Kosaraju's algorithm: the
// last node to start a traversal lies in one. A function's entry is among their nodes.
static void find_sources(Arena *arena, Guide *guide)
{
    const Drawing *drawing = guide->drawing;
    uint32_t count = drawing->nodes.count;
    bool *is_seen = ARENA_ARRAY(arena, bool, count), *is_reached = ARENA_ARRAY(arena, bool, count);
    bool *is_source = ARENA_ARRAY(arena, bool, count);
    Indexes starts = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (!is_seen[i])
            VECTOR_PUSH(arena, &starts, i);
        traverse(arena, drawing, i, is_seen, NULL);
    }
    while (starts.count > 0) {
        uint32_t start = VECTOR_POP(&starts);
        if (!is_reached[start])
            traverse(arena, drawing, start, is_source, &guide->sources);
        traverse(arena, drawing, start, is_reached, NULL);
    }
}

typedef struct {
    uint32_t node, reach;
} Root;

static int compare_roots(const void *first, const void *second)
{
    const Root *a = first, *b = second;
    if (a->reach != b->reach)
        return a->reach > b->reach ? -1 : 1;
    return a->node < b->node ? -1 : 1;
}

static uint32_t count_reached(const Drawing *drawing, uint32_t start)
{
    Arena scratch = {0};
    bool *is_reached = ARENA_ARRAY(&scratch, bool, drawing->nodes.count);
    traverse(&scratch, drawing, start, is_reached, NULL);
    uint32_t count = 0;
    for (uint32_t i = 0; i < drawing->nodes.count; i++)
        count += is_reached[i];
    arena_free(&scratch);
    return count;
}

// A missing edge leaves a second node without predecessors. The true entry usually reaches more
// nodes, so it is tried first.
static void rank_roots(Arena *arena, Guide *guide)
{
    uint32_t count = guide->drawing->nodes.count;
    Root *roots = ARENA_ARRAY(arena, Root, count + 1);
    for (uint32_t i = 0; i < count; i++)
        roots[i].node = i;
    for (uint32_t i = 0; i < guide->sources.count && i < MOST_RANKED_SOURCES; i++)
        roots[guide->sources.items[i]].reach =
            count_reached(guide->drawing, guide->sources.items[i]);
    qsort(roots, count, sizeof(Root), compare_roots);
    for (uint32_t i = 0; i < count; i++)
        VECTOR_PUSH(arena, &guide->roots_first, roots[i].node);
}

const Guide *guide_build(Arena *arena, const Drawing *drawing)
{
    const Model *model = drawing->model;
    Guide *guide = ARENA_NEW(arena, Guide);
    *guide = (Guide){.model = model,
                     .drawing = drawing,
                     .surroundings = surroundings_build(arena, drawing),
                     .bounds = ARENA_ARRAY(arena, Bounds, model->steps.count),
                     .hops = ARENA_ARRAY(arena, Hops, drawing->nodes.count),
                     .claimers = ARENA_ARRAY(arena, Indexes, model->keys.count)};
    order_steps(arena, guide);
    bound_steps(arena, guide);
    spread_loop_heads(guide);
    for (uint32_t i = 0; i < drawing->arrows.count; i++)
        add_hops(arena, guide, &drawing->arrows.items[i]);
    for (uint32_t i = 0; i < drawing->nodes.count; i++) {
        const Node *node = &drawing->nodes.items[i];
        const Claims *claims = &node->claims;
        guide->end_count += node->out.count == 0 && (node->is_exit || node->is_hollow);
        for (uint32_t c = 0; c < claims->count; c++)
            VECTOR_PUSH(arena, &guide->claimers[claims->items[c].key], i);
    }
    find_sources(arena, guide);
    rank_roots(arena, guide);
    return guide;
}
