// Holds each node's arrows against its routes. An arrow without a label serves every route to its
// target, so two edges to one node may be drawn as one.
#include "tools/compare/judge/edges.h"

typedef struct {
    Judge *judge;
    Routes routes;
    Lacks expected, lacks; // of one node, and what is left of all
    Surpluses drawn, surpluses;
} Tally;

// Follows nodes that hold nothing and have one successor. Gives NO_INDEX if it ends in such a node.
static uint32_t pass_empty_nodes(Judge *judge, uint32_t start, bool *passes_stray)
{
    const Node *nodes = judge->drawing->nodes.items;
    uint32_t end = start;
    for (uint32_t length = 0; judge->steps[end].count == 0; length++) {
        if (nodes[end].successors.count != 1 || length == judge->drawing->nodes.count)
            return NO_INDEX;
        end = nodes[end].successors.items[0];
    }
    for (; start != end; start = nodes[start].successors.items[0]) {
        if (!judge->is_passed[start] && nodes[start].may_be_join && nodes[start].is_hollow)
            add_doubt(judge,
                      "cannot tell whether `%.200s` in %s stands for code; list the node's lines, "
                      "or label it `join` if it has none",
                      nodes[start].prose, node_name(judge, start));
        judge->is_passed[start] = true;
        *passes_stray |= !nodes[start].is_hollow;
    }
    return end;
}

static bool fits(const Judge *judge, const Surplus *surplus, const Lack *lack)
{
    return label_fits(&judge->drawing->arrows.items[surplus->arrow], &lack->route,
                      lack->is_flipped);
}

// Where `T` could mean either, the reading under which more labels are right.
static bool is_flipped(const Tally *tally, uint32_t node, uint32_t step, uint32_t first_lack)
{
    const Drawing *drawing = tally->judge->drawing;
    Polarity polarity = polarity_of(drawing, node, step, drawing->reading);
    int lead = 0;
    for (uint32_t i = first_lack; polarity == POLARITY_UNKNOWN && i < tally->expected.count; i++) {
        const Lack *lack = &tally->expected.items[i];
        for (uint32_t d = 0; d < tally->drawn.count; d++) {
            const Arrow *arrow = &drawing->arrows.items[tally->drawn.items[d].arrow];
            if (tally->drawn.items[d].to == lack->to)
                lead +=
                    label_fits(arrow, &lack->route, true) - label_fits(arrow, &lack->route, false);
        }
    }
    bool is_strictly_flipped = polarity_of(drawing, node, step, READING_STRICT) == POLARITY_FLIPPED;
    if (lead == 0 || (lead > 0) == is_strictly_flipped)
        return is_strictly_flipped;
    add_doubt(tally->judge,
              "cannot tell which condition the labels on the edges of %s refer to; copy the "
              "condition into the node as code, as in `label=\"if !done\"`",
              node_name(tally->judge, node));
    return !is_strictly_flipped;
}

// The other edge of a constant test must end one block and start another, like any edge.
static bool is_expected(const Judge *judge, const Route *route, bool ends_node)
{
    if (judge->placement.owners[route->to] == NO_INDEX)
        return step_is_missing(judge, route->to);
    uint32_t after = judge->placement.afters[route->to];
    return after != route->from &&
           (!route->first->is_never_taken || (ends_node && after == NO_INDEX));
}

static void expect_routes(Tally *tally, uint32_t node, uint32_t step)
{
    Judge *judge = tally->judge;
    routes_from(&judge->walker, step, &tally->routes);
    bool ends_node = true;
    for (uint32_t i = 0; i < tally->routes.count; i++) {
        uint32_t to = tally->routes.items[i].to;
        ends_node &= judge->placement.owners[to] != node || judge->placement.afters[to] != step;
    }
    uint32_t first = tally->expected.count;
    for (uint32_t i = 0; i < tally->routes.count; i++) {
        Route route = tally->routes.items[i];
        if (is_expected(judge, &route, ends_node))
            VECTOR_PUSH(judge->arena, &tally->expected,
                        (Lack){node, judge->placement.owners[route.to], .route = route});
    }
    bool flips = is_flipped(tally, node, step, first);
    for (uint32_t i = first; i < tally->expected.count; i++)
        tally->expected.items[i].is_flipped = flips;
}

// An arrow into an extra node is part of that mistake, wherever it comes out.
static void list_arrows(Tally *tally, uint32_t node)
{
    Judge *judge = tally->judge;
    const Indexes *out = &judge->drawing->nodes.items[node].out;
    for (uint32_t i = 0; i < out->count; i++) {
        bool passes_stray = false;
        uint32_t to =
            pass_empty_nodes(judge, judge->drawing->arrows.items[out->items[i]].to, &passes_stray);
        VECTOR_PUSH(judge->arena, &tally->drawn,
                    (Surplus){node, passes_stray ? NO_INDEX : to, .arrow = out->items[i]});
    }
}

static void pair_fitting(Tally *tally)
{
    for (uint32_t e = 0; e < tally->expected.count; e++) {
        Lack *lack = &tally->expected.items[e];
        for (uint32_t d = 0; lack->to != NO_INDEX && d < tally->drawn.count; d++) {
            Surplus *surplus = &tally->drawn.items[d];
            if (surplus->to == lack->to && fits(tally->judge, surplus, lack))
                surplus->is_paired = lack->is_paired = true;
        }
    }
}

// Whether control could come out at the node, once it is in missing code.
static bool may_come_out_at(Tally *tally, uint32_t step, uint32_t node)
{
    Judge *judge = tally->judge;
    for (uint32_t length = 0; node != NO_INDEX && length < judge->model->steps.count; length++) {
        if (judge->placement.owners[step] != NO_INDEX)
            return judge->placement.owners[step] == node;
        routes_from(&judge->walker, step, &tally->routes);
        if (tally->routes.count != 1)
            break;
        step = tally->routes.items[0].to;
    }
    return true;
}

// A route into missing code excuses the arrows that go on from there, and an arrow into an extra
// node the route that it should have been.
static void pair_excused(Tally *tally)
{
    for (uint32_t d = 0; d < tally->drawn.count; d++) {
        Surplus *surplus = &tally->drawn.items[d];
        for (uint32_t e = 0; e < tally->expected.count && !surplus->is_paired; e++) {
            Lack *lack = &tally->expected.items[e];
            bool is_excuse = lack->to == NO_INDEX
                                 ? may_come_out_at(tally, lack->route.to, surplus->to)
                                 : surplus->to == NO_INDEX && !lack->is_paired &&
                                       fits(tally->judge, surplus, lack);
            tally->judge->judgement.excuses += is_excuse;
            if (is_excuse)
                surplus->is_paired = lack->is_paired = true;
        }
    }
}

// What is written on an empty node that only one edge leads to, or on the edge that leaves it, if
// that may name a branch. Else NULL.
static const char *label_further_on(const Judge *judge, uint32_t index)
{
    const Node *node = &judge->drawing->nodes.items[index];
    if (judge->steps[index].count > 0 || node->predecessors.count != 1 || node->out.count != 1)
        return NULL;
    if (node->rows.count > 0 &&
        names_a_branch(words_of_label(judge->arena, text_of(node->rows.items[0]))))
        return node->rows.items[0];
    return judge->drawing->arrows.items[node->out.items[0]].label;
}

// A word that we do not know may well mean `true`, and stand on the false edge.
static void doubt_unknown_labels(Tally *tally, uint32_t node)
{
    Judge *judge = tally->judge;
    const Route *branch = NULL;
    for (uint32_t i = 0; i < tally->expected.count; i++) {
        const Route *route = &tally->expected.items[i].route;
        if (route->first->ways & WAYS_OF_TESTS)
            branch = route;
    }
    for (uint32_t i = 0; branch && i < tally->drawn.count; i++) {
        const Arrow *arrow = &judge->drawing->arrows.items[tally->drawn.items[i].arrow];
        bool is_link = judge->model->options.icfg && (arrow->ways & WAYS_OF_LINKS);
        const char *further = arrow->label ? NULL : label_further_on(judge, arrow->to);
        if (further)
            add_doubt(judge,
                      "cannot tell whether `%.200s` labels the edge %s -> %s; put the label on "
                      "that edge itself",
                      further, node_name(judge, node), node_name(judge, arrow->to));
        if (arrow->label && !is_link && !label_speaks_of(arrow, branch))
            add_doubt(judge,
                      "cannot read the label `%.200s` on the edge %s -> %s; write `T` or `F`, or "
                      "after a switch `case 1` or `default`",
                      arrow->label, node_name(judge, node), node_name(judge, arrow->to));
    }
}

static void tally_node(Tally *tally, uint32_t node)
{
    Judge *judge = tally->judge;
    tally->expected.count = tally->drawn.count = 0;
    list_arrows(tally, node);
    for (uint32_t i = 0; i < judge->steps[node].count; i++)
        expect_routes(tally, node, judge->steps[node].items[i]);
    doubt_unknown_labels(tally, node);
    pair_fitting(tally);
    pair_excused(tally);
    for (uint32_t i = 0; i < tally->expected.count; i++) {
        if (!tally->expected.items[i].is_paired && tally->expected.items[i].to != NO_INDEX)
            VECTOR_PUSH(judge->arena, &tally->lacks, tally->expected.items[i]);
    }
    for (uint32_t i = 0; i < tally->drawn.count; i++) {
        if (!tally->drawn.items[i].is_paired && tally->drawn.items[i].to != NO_INDEX)
            VECTOR_PUSH(judge->arena, &tally->surpluses, tally->drawn.items[i]);
    }
}

void judge_edges(Judge *judge)
{
    Tally tally = {.judge = judge};
    for (uint32_t i = 0; i < judge->nodes.count; i++)
        tally_node(&tally, judge->nodes.items[i]);
    report_edges(judge, tally.lacks, tally.surpluses);
}
