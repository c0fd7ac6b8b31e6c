// A route is an edge that the program has, and an arrow is one that the student drew. A route
// without an arrow and an arrow without a route are often one slip, so they are paired, the
// likeliest first.
#include "tools/compare/judge/edges.h"

typedef struct {
    Judge *judge;
    Lacks lacks;
    Surpluses surpluses;
} Pairing;

typedef enum { SLIP_LABEL, SLIP_HEAD, SLIP_REVERSED, SLIP_TAIL, SLIP_COUNT } Slip;

static const Arrow *arrow_of(const Judge *judge, const Surplus *surplus)
{
    return &judge->drawing->arrows.items[surplus->arrow];
}

static const char *edge_text(const Judge *judge, uint32_t from, uint32_t to)
{
    return arena_format(judge->arena, "%s -> %s", node_name(judge, from), node_name(judge, to));
}

static const char *arrow_text(const Judge *judge, const Surplus *surplus)
{
    return edge_text(judge, surplus->from, arrow_of(judge, surplus)->to);
}

static const char *right_label(const Lack *lack)
{
    unsigned ways = lack->route.first->ways;
    if (lack->is_flipped && (ways & WAYS_OF_IF))
        return ways & WAY(EDGE_TRUE) ? "false" : "true";
    return lack->route.last->ways & WAYS_OF_LINKS ? lack->route.last->name
                                                  : lack->route.first->name;
}

// The cases of one arm are one edge, and so are the branches in one label.
static void attach(Pairing *pairing, GraphMistake *mistake, const Lack *lack,
                   const Surplus *surplus)
{
    Judge *judge = pairing->judge;
    for (uint32_t i = 0; surplus && i < pairing->surpluses.count; i++) {
        Surplus *other = &pairing->surpluses.items[i];
        if (other == surplus ||
            (!other->is_paired && other->from == surplus->from && other->to == surplus->to)) {
            other->is_paired = true;
            VECTOR_PUSH(judge->arena, &mistake->wrong_arrows, other->arrow);
            name_nodes(judge, mistake, other->from, arrow_of(judge, other)->to);
        }
    }
    for (uint32_t i = 0; lack && i < pairing->lacks.count; i++) {
        Lack *other = &pairing->lacks.items[i];
        other->is_paired |= other->from == lack->from && other->to == lack->to;
    }
    if (lack)
        name_nodes(judge, mistake, lack->from, lack->to);
}

static void show_lack(GraphMistake *mistake, const Lack *lack)
{
    mistake->lacks_edge = true;
    mistake->missing_from = lack->from;
    mistake->missing_to = lack->to;
    mistake->missing_label = right_label(lack);
}

static bool is_slip(const Judge *judge, Slip slip, const Lack *lack, const Surplus *surplus)
{
    if (lack->is_paired || surplus->is_paired)
        return false;
    bool same_tail = lack->from == surplus->from, same_head = lack->to == surplus->to;
    switch (slip) {
    case SLIP_LABEL: return same_tail && same_head;
    case SLIP_HEAD:
        return same_tail && label_fits(arrow_of(judge, surplus), &lack->route, lack->is_flipped);
    case SLIP_REVERSED: return lack->from == surplus->to && lack->to == surplus->from;
    default: return same_head && !lack->route.is_optional;
    }
}

// Another arrow of the node, with a wrong label that would be right on this one.
static Surplus *find_swapped(const Pairing *pairing, const Lack *lack, const Surplus *surplus,
                             Lack **its_lack)
{
    const Judge *judge = pairing->judge;
    for (uint32_t s = 0; s < pairing->surpluses.count; s++) {
        Surplus *other = &pairing->surpluses.items[s];
        if (other->from != surplus->from || other->to == surplus->to ||
            !label_fits(arrow_of(judge, other), &lack->route, lack->is_flipped))
            continue;
        for (uint32_t l = 0; l < pairing->lacks.count; l++) {
            *its_lack = &pairing->lacks.items[l];
            if (is_slip(judge, SLIP_LABEL, *its_lack, other))
                return other;
        }
    }
    return NULL;
}

static void report_label(Pairing *pairing, const Lack *lack, const Surplus *surplus)
{
    Judge *judge = pairing->judge;
    const char *rule = route_rule(judge, &lack->route), *right = right_label(lack);
    Lack *other_lack = NULL;
    const Surplus *other = find_swapped(pairing, lack, surplus, &other_lack);
    unsigned ways = lack->route.first->ways;
    bool is_two_way = ways & (WAYS_OF_IF | WAYS_OF_FOR) && !arrow_of(judge, surplus)->is_exact;
    GraphMistake *mistake;
    if (other || is_two_way)
        mistake = add_mistake(judge, "swapped-branches", lack->route.from,
                              "the branches of %s are swapped: its `%s` edge should lead to %s; %s",
                              node_name(judge, lack->from), right ? right : "next",
                              node_name(judge, lack->to), rule);
    else
        mistake = add_mistake(judge, "edge-label", lack->route.from,
                              "the edge %s is labelled `%s`, but %s", arrow_text(judge, surplus),
                              arrow_of(judge, surplus)->label, rule);
    attach(pairing, mistake, lack, surplus);
    if (other)
        attach(pairing, mistake, other_lack, other);
}

static void report_slip(Pairing *pairing, Slip slip, const Lack *lack, const Surplus *surplus)
{
    Judge *judge = pairing->judge;
    const char *correction = "the other way";
    if (slip != SLIP_REVERSED)
        correction = node_name(judge, slip == SLIP_HEAD ? lack->to : lack->from);
    const char *verb = slip == SLIP_HEAD ? "lead to" : slip == SLIP_TAIL ? "start at" : "point";
    GraphMistake *mistake = add_mistake(judge, "misdirected-edge", route_cause(judge, &lack->route),
                                        "the edge %s should %s %s: %s", arrow_text(judge, surplus),
                                        verb, correction, route_rule(judge, &lack->route));
    attach(pairing, mistake, lack, surplus);
    show_lack(mistake, lack);
}

static void pair_off(Pairing *pairing, Slip slip, bool takes_optional)
{
    for (uint32_t l = 0; l < pairing->lacks.count; l++) {
        const Lack *lack = &pairing->lacks.items[l];
        for (uint32_t s = 0;
             lack->route.is_optional == takes_optional && s < pairing->surpluses.count; s++) {
            const Surplus *surplus = &pairing->surpluses.items[s];
            if (!is_slip(pairing->judge, slip, lack, surplus))
                continue;
            if (slip == SLIP_LABEL)
                report_label(pairing, lack, surplus);
            else
                report_slip(pairing, slip, lack, surplus);
        }
    }
}

static void report_missing(Pairing *pairing, const Lack *lack)
{
    Judge *judge = pairing->judge;
    GraphMistake *mistake = add_mistake(
        judge, "missing-edge", route_cause(judge, &lack->route), "the edge %s is missing: %s",
        edge_text(judge, lack->from, lack->to), route_rule(judge, &lack->route));
    attach(pairing, mistake, lack, NULL);
    show_lack(mistake, lack);
}

static const char *why_no_more(const Judge *judge, uint32_t index)
{
    const ModelStep *step = &judge->model->steps.items[index];
    const char *text = step_text(judge, index);
    if (step_does(step, OP_RETURN) || step->kind == STEP_END || step->kind == STEP_EXIT)
        return arena_format(judge->arena, "%s leaves the function", text);
    if (step->out.count > 1)
        return arena_format(judge->arena, "no way out of %s leads there", text);
    return arena_format(judge->arena, "%s is no test, so control has one way to go on", text);
}

static void report_extra(Pairing *pairing, const Surplus *surplus)
{
    Judge *judge = pairing->judge;
    uint32_t last = VECTOR_LAST(&judge->steps[surplus->from]);
    attach(pairing,
           add_mistake(judge, "extra-edge", last, "the edge %s should not be there: %s",
                       arrow_text(judge, surplus), why_no_more(judge, last)),
           NULL, surplus);
}

void report_edges(Judge *judge, Lacks lacks, Surpluses surpluses)
{
    Pairing pairing = {judge, lacks, surpluses};
    for (Slip slip = 0; slip < SLIP_COUNT; slip++) {
        pair_off(&pairing, slip, false);
        pair_off(&pairing, slip, true);
    }
    for (uint32_t i = 0; i < lacks.count; i++) {
        if (!lacks.items[i].is_paired && !lacks.items[i].route.is_optional)
            report_missing(&pairing, &lacks.items[i]);
    }
    for (uint32_t i = 0; i < surpluses.count; i++) {
        if (!surpluses.items[i].is_paired)
            report_extra(&pairing, &surpluses.items[i]);
    }
}
