// Holds each node's arrows against its routes. That leaves routes which no arrow shows, and arrows
// which stand for no route. Most slips leave one of each, so they are paired off, the likeliest
// first, before any is reported.
#include "tools/compare/judge/judge.h"

// A route or an arrow, between the nodes that hold its ends.
typedef struct {
    uint32_t from;
    uint32_t to; // NO_INDEX for a route into missing code, or an arrow to an extra node
    Route route;
    uint32_t arrow;
    bool is_paired;
} Tally;

typedef VECTOR(Tally) Tallies;

typedef struct {
    Judge *judge;
    Tallies lacks, surpluses; // of routes, and of arrows
} Pairing;

typedef enum { SLIP_LABEL, SLIP_HEAD, SLIP_REVERSED, SLIP_TAIL, SLIP_COUNT } Slip;

static const Arrow *arrow_of(const Judge *judge, const Tally *surplus)
{
    return &judge->drawing->arrows.items[surplus->arrow];
}

static bool fits(const Judge *judge, const Tally *surplus, const Tally *lack)
{
    return label_fits(judge->drawing, arrow_of(judge, surplus), &lack->route);
}

// ---- One node -----------------------------------------------------------------------------------

// Where an arrow to the node comes out. An arrow into an extra node is part of that mistake.
static uint32_t pass_empty_nodes(Judge *judge, uint32_t start)
{
    const Node *nodes = judge->drawing->nodes.items;
    uint32_t end = start;
    for (uint32_t length = 0; !judge->sizes[end]; length++) {
        if (nodes[end].successors.count != 1 || length == judge->drawing->nodes.count)
            return NO_INDEX;
        end = nodes[end].successors.items[0];
    }
    bool passes_extra = false;
    for (; start != end; start = nodes[start].successors.items[0]) {
        judge->is_passed[start] = true;
        passes_extra |= !nodes[start].is_hollow;
    }
    return passes_extra ? NO_INDEX : end;
}

// The other edge of a constant test must end one block and start another, like any edge.
static void expect_routes(Judge *judge, uint32_t node, uint32_t step, Tallies *expected)
{
    const uint32_t *owners = judge->placement.owners, *afters = judge->placement.afters;
    routes_from(&judge->walker, step, &judge->routes);
    bool ends_node = true;
    for (uint32_t i = 0; i < judge->routes.count; i++)
        ends_node &= afters[judge->routes.items[i].to] != step;
    for (uint32_t i = 0; i < judge->routes.count; i++) {
        Route route = judge->routes.items[i];
        bool is_edge = !route.first->is_never_taken || (ends_node && afters[route.to] == NO_INDEX);
        if (owners[route.to] == NO_INDEX ? step_is_missing(judge, route.to)
                                         : is_edge && afters[route.to] != step)
            VECTOR_PUSH(judge->arena, expected, (Tally){node, owners[route.to], .route = route});
    }
}

// Whether control could come out at the node, once it is in missing code.
static bool may_come_out_at(Judge *judge, uint32_t step, uint32_t node)
{
    for (uint32_t length = 0; node != NO_INDEX && length < judge->model->steps.count; length++) {
        if (judge->placement.owners[step] != NO_INDEX)
            return judge->placement.owners[step] == node;
        routes_from(&judge->walker, step, &judge->routes);
        if (judge->routes.count != 1)
            break;
        step = judge->routes.items[0].to;
    }
    return true;
}

// An arrow without a label serves every route to its target, so two edges may be drawn as one. Then
// a route into missing code excuses the arrows that go on from there, and an arrow into an extra
// node the route that it should have been.
static void pair_fitting(Judge *judge, Tallies *expected, Tallies *drawn)
{
    for (uint32_t d = 0; d < drawn->count; d++) {
        Tally *surplus = &drawn->items[d];
        for (uint32_t e = 0; surplus->to != NO_INDEX && e < expected->count; e++) {
            if (expected->items[e].to == surplus->to && fits(judge, surplus, &expected->items[e]))
                surplus->is_paired = expected->items[e].is_paired = true;
        }
    }
    for (uint32_t d = 0; d < drawn->count; d++) {
        Tally *surplus = &drawn->items[d];
        for (uint32_t e = 0; e < expected->count && !surplus->is_paired; e++) {
            Tally *lack = &expected->items[e];
            surplus->is_paired =
                lack->to == NO_INDEX
                    ? may_come_out_at(judge, lack->route.to, surplus->to)
                    : surplus->to == NO_INDEX && !lack->is_paired && fits(judge, surplus, lack);
            lack->is_paired |= surplus->is_paired;
            judge->judgement.excuses += surplus->is_paired;
        }
    }
}

// A word that we do not know may well mean `true`, and so may a colour where there is no word.
static void doubt_branches(Judge *judge, const Tallies *drawn, const Route *branch)
{
    bool has_label = false, looks_differ = false;
    for (uint32_t i = 0; i < drawn->count; i++) {
        const Arrow *arrow = arrow_of(judge, &drawn->items[i]);
        has_label |= arrow->label != NULL;
        looks_differ |= arrow->look != arrow_of(judge, drawn->items)->look;
        if (is_unknown_branch(judge->drawing, arrow, branch))
            add_doubt(judge,
                      "cannot read the label `%.200s` on the edge %s -> %s; write `T` or `F`, or "
                      "after a switch `case 1` or `default`",
                      arrow->label, node_name(judge, arrow->from), node_name(judge, arrow->to));
    }
    if (looks_differ && !has_label)
        add_doubt(judge,
                  "cannot read the colours or styles of the edges that leave %s; label them, as in "
                  "`a -> b [label=T]`",
                  node_name(judge, drawn->items[0].from));
}

static void keep_unpaired(Arena *arena, const Tallies *tallies, Tallies *kept)
{
    for (uint32_t i = 0; i < tallies->count; i++) {
        if (!tallies->items[i].is_paired && tallies->items[i].to != NO_INDEX)
            VECTOR_PUSH(arena, kept, tallies->items[i]);
    }
}

// ---- What is left of all nodes ------------------------------------------------------------------

static const char *edge_text(const Judge *judge, uint32_t from, uint32_t to)
{
    return arena_format(judge->arena, "%s -> %s", node_name(judge, from), node_name(judge, to));
}

static const char *arrow_text(const Judge *judge, const Tally *surplus)
{
    return edge_text(judge, surplus->from, arrow_of(judge, surplus)->to);
}

static const char *right_label(const Judge *judge, const Tally *lack)
{
    const Route *route = &lack->route;
    if ((route->first->ways & WAYS_OF_IF) &&
        polarity_of(judge->drawing, lack->from, route->from) == POLARITY_FLIPPED)
        return route->first->ways & WAY(EDGE_TRUE) ? "false" : "true";
    return route->last->ways & WAYS_OF_LINKS ? route->last->name : route->first->name;
}

// The cases of one arm are one edge, and so are the branches in one label.
static void attach(Pairing *pairing, GraphMistake *mistake, const Tally *lack, const Tally *surplus)
{
    Judge *judge = pairing->judge;
    for (uint32_t i = 0; surplus && i < pairing->surpluses.count; i++) {
        Tally *other = &pairing->surpluses.items[i];
        if (!other->is_paired && other->from == surplus->from && other->to == surplus->to) {
            other->is_paired = true;
            VECTOR_PUSH(judge->arena, &mistake->wrong_arrows, other->arrow);
            name_nodes(judge, mistake, other->from, arrow_of(judge, other)->to);
        }
    }
    for (uint32_t i = 0; lack && i < pairing->lacks.count; i++) {
        Tally *other = &pairing->lacks.items[i];
        other->is_paired |= other->from == lack->from && other->to == lack->to;
    }
    if (!lack)
        return;
    name_nodes(judge, mistake, lack->from, lack->to);
    mistake->lacks_edge = !surplus || surplus->from != lack->from || surplus->to != lack->to;
    mistake->missing_from = lack->from;
    mistake->missing_to = lack->to;
    mistake->missing_label = right_label(judge, lack);
}

static bool is_slip(const Judge *judge, Slip slip, const Tally *lack, const Tally *surplus)
{
    if (lack->is_paired || surplus->is_paired)
        return false;
    bool same_tail = lack->from == surplus->from, same_head = lack->to == surplus->to;
    switch (slip) {
    case SLIP_LABEL: return same_tail && same_head;
    case SLIP_HEAD: return same_tail && fits(judge, surplus, lack);
    case SLIP_REVERSED: return lack->from == surplus->to && lack->to == surplus->from;
    default: return same_head && !lack->route.is_optional;
    }
}

static void report_label(Pairing *pairing, const Tally *lack, const Tally *surplus)
{
    Judge *judge = pairing->judge;
    Tally *other = NULL; // an arrow of the node whose label would be right on this one
    for (uint32_t s = 0; s < pairing->surpluses.count; s++) {
        Tally *sibling = &pairing->surpluses.items[s];
        if (!sibling->is_paired && sibling->from == surplus->from && fits(judge, sibling, lack))
            other = sibling;
    }
    const Arrow *arrow = arrow_of(judge, surplus);
    const char *rule = route_rule(judge, &lack->route), *right = right_label(judge, lack);
    bool is_two_way = lack->route.first->ways & (WAYS_OF_IF | WAYS_OF_FOR) && !arrow->is_exact;
    GraphMistake *mistake =
        other || is_two_way || !arrow->label
            ? add_mistake(judge, "swapped-branches", lack->route.from,
                          "the branches of %s are swapped: its `%s` edge should lead to %s; %s",
                          node_name(judge, lack->from), right ? right : "next",
                          node_name(judge, lack->to), rule)
            : add_mistake(judge, "edge-label", lack->route.from,
                          "the edge %s is labelled `%s`, but %s", arrow_text(judge, surplus),
                          arrow->label, rule);
    attach(pairing, mistake, lack, surplus);
    for (uint32_t l = 0; other && l < pairing->lacks.count; l++) {
        if (is_slip(judge, SLIP_LABEL, &pairing->lacks.items[l], other))
            attach(pairing, mistake, &pairing->lacks.items[l], other);
    }
}

static void report_slip(Pairing *pairing, Slip slip, const Tally *lack, const Tally *surplus)
{
    Judge *judge = pairing->judge;
    const char *correction = "the other way";
    if (slip != SLIP_REVERSED)
        correction = node_name(judge, slip == SLIP_HEAD ? lack->to : lack->from);
    const char *verb = slip == SLIP_HEAD ? "lead to" : slip == SLIP_TAIL ? "start at" : "point";
    attach(pairing,
           add_mistake(judge, "misdirected-edge", route_cause(judge, &lack->route),
                       "the edge %s should %s %s: %s", arrow_text(judge, surplus), verb, correction,
                       route_rule(judge, &lack->route)),
           lack, surplus);
}

static void pair_off(Pairing *pairing, Slip slip, bool takes_optional)
{
    for (uint32_t l = 0; l < pairing->lacks.count; l++) {
        const Tally *lack = &pairing->lacks.items[l];
        for (uint32_t s = 0;
             lack->route.is_optional == takes_optional && s < pairing->surpluses.count; s++) {
            const Tally *surplus = &pairing->surpluses.items[s];
            if (!is_slip(pairing->judge, slip, lack, surplus))
                continue;
            if (slip == SLIP_LABEL)
                report_label(pairing, lack, surplus);
            else
                report_slip(pairing, slip, lack, surplus);
        }
    }
}

static void report_extra(Pairing *pairing, const Tally *surplus)
{
    Judge *judge = pairing->judge;
    uint32_t last = VECTOR_LAST(&judge->steps[surplus->from]);
    const ModelStep *step = &judge->model->steps.items[last];
    bool leaves = step_does(step, OP_RETURN) || step->kind == STEP_END || step->kind == STEP_EXIT;
    bool is_test = !leaves && step->out.count > 1;
    const char *reason = leaves    ? "leaves the function"
                         : is_test ? "leads there"
                                   : "is no test, so control has one way to go on";
    attach(pairing,
           add_mistake(judge, "extra-edge", last, "the edge %s should not be there: %s%s %s",
                       arrow_text(judge, surplus), is_test ? "no way out of " : "",
                       step_text(judge, last), reason),
           NULL, surplus);
}

static void report_edges(Pairing *pairing)
{
    Judge *judge = pairing->judge;
    for (Slip slip = 0; slip < SLIP_COUNT; slip++) {
        pair_off(pairing, slip, false);
        pair_off(pairing, slip, true);
    }
    for (uint32_t i = 0; i < pairing->lacks.count; i++) {
        const Tally *lack = &pairing->lacks.items[i];
        if (!lack->is_paired && !lack->route.is_optional)
            attach(pairing,
                   add_mistake(judge, "missing-edge", route_cause(judge, &lack->route),
                               "the edge %s is missing: %s", edge_text(judge, lack->from, lack->to),
                               route_rule(judge, &lack->route)),
                   lack, NULL);
    }
    for (uint32_t i = 0; i < pairing->surpluses.count; i++) {
        if (!pairing->surpluses.items[i].is_paired)
            report_extra(pairing, &pairing->surpluses.items[i]);
    }
}

void judge_edges(Judge *judge)
{
    Pairing pairing = {.judge = judge};
    Tallies expected = {0}, drawn = {0};
    for (uint32_t n = 0; n < judge->nodes.count; n++) {
        uint32_t node = judge->nodes.items[n];
        const Indexes *out = &judge->drawing->nodes.items[node].out;
        expected.count = drawn.count = 0;
        for (uint32_t i = 0; i < out->count; i++) {
            uint32_t to = pass_empty_nodes(judge, judge->drawing->arrows.items[out->items[i]].to);
            VECTOR_PUSH(judge->arena, &drawn, (Tally){node, to, .arrow = out->items[i]});
        }
        for (uint32_t i = 0; i < judge->steps[node].count; i++)
            expect_routes(judge, node, judge->steps[node].items[i], &expected);
        if (expected.count > 0 && (expected.items[0].route.first->ways & WAYS_OF_TESTS))
            doubt_branches(judge, &drawn, &expected.items[0].route);
        pair_fitting(judge, &expected, &drawn);
        keep_unpaired(judge->arena, &expected, &pairing.lacks);
        keep_unpaired(judge->arena, &drawn, &pairing.surpluses);
    }
    report_edges(&pairing);
}
