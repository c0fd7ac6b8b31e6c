// Whether the nodes begin and end where blocks do.
#include "tools/compare/judge/judge.h"

static void blame(Judge *judge, GraphMistake *mistake, uint32_t first, uint32_t second)
{
    name_nodes(judge, mistake, first, second);
    mistake->blames_nodes = true;
}

static bool is_in_one_condition(const Judge *judge, const Route *route)
{
    const ModelStep *from = &judge->model->steps.items[route->from];
    return step_does(from, OP_IF) && !judge->model->options.whole_conditions &&
           from->statement == judge->model->steps.items[route->to].statement;
}

static void report_split(Judge *judge, uint32_t node, const Route *route)
{
    const char *rule =
        "control can also come there from elsewhere, and a block is entered only at its start";
    if (route->ways & WAYS_OF_LINKS)
        rule = "in an ICFG, what leaves the function ends its block";
    else if (is_in_one_condition(judge, route))
        rule = "`&&`, `||` and `ite` branch too, and a test ends its block";
    else if (judge->model->steps.items[route->from].out.count > 1)
        rule = "a test ends its block";
    blame(judge,
          add_mistake(judge, "split", route->to, "%s must be split between %s and %s: %s",
                      node_name(judge, node), step_text(judge, route->from),
                      step_text(judge, route->to), rule),
          node, NO_INDEX);
}

// Both ways out of a constant test may lead to one step.
static bool has_straight_twin(const Routes *routes, const Route *route)
{
    for (uint32_t i = 0; route->first->is_never_taken && i < routes->count; i++) {
        if (routes->items[i].from == route->from && routes->items[i].is_straight)
            return true;
    }
    return false;
}

// Gives whether it found a mistake.
static bool judge_arrival(Judge *judge, uint32_t step, Routes *routes)
{
    uint32_t node = judge->placement.owners[step], after = judge->placement.afters[step];
    routes_into(&judge->walker, step, routes);
    for (uint32_t i = 0; i < routes->count; i++) {
        const Route *route = &routes->items[i];
        uint32_t before = judge->placement.owners[route->from];
        if (route->from == after && !route->is_straight && !has_straight_twin(routes, route)) {
            report_split(judge, node, route);
            judge->is_overfull[node] = true;
            return true;
        }
        if (after == NO_INDEX && before != NO_INDEX && route->is_straight && !route->may_cut &&
            judge->model->options.blocks == COMPARE_MAXIMAL) {
            blame(judge,
                  add_mistake(judge, "merge", step,
                              "%s and %s must be merged: the only way out of the first is the only "
                              "way into the second",
                              node_name(judge, before), node_name(judge, node)),
                  before, node);
            return true;
        }
    }
    return false;
}

// A minimal block is one operation, or one statement that is drawn without its temporaries.
static void judge_minimal(Judge *judge, uint32_t node)
{
    const Indexes *steps = &judge->steps[node];
    uint32_t first = NO_INDEX, second = NO_INDEX;
    bool lists_several = judge->drawing->nodes.items[node].code_rows > 1;
    for (uint32_t i = 0; i < steps->count && second == NO_INDEX; i++) {
        const ModelStep *step = &judge->model->steps.items[steps->items[i]];
        if (step->is_optional)
            continue;
        if (first == NO_INDEX)
            first = steps->items[i];
        else if (lists_several || step->statement != judge->model->steps.items[first].statement)
            second = steps->items[i];
    }
    if (second != NO_INDEX)
        blame(judge,
              add_mistake(judge, "split", second,
                          "%s must be split between %s and %s: a minimal block holds one "
                          "operation, or one statement",
                          node_name(judge, node), step_text(judge, first),
                          step_text(judge, second)),
              node, NO_INDEX);
}

void judge_blocks(Judge *judge)
{
    Routes routes = {0};
    for (uint32_t n = 0; n < judge->nodes.count; n++) {
        const Indexes *steps = &judge->steps[judge->nodes.items[n]];
        bool is_wrong = false;
        for (uint32_t i = 0; i < steps->count; i++)
            is_wrong |= judge_arrival(judge, steps->items[i], &routes);
        if (!is_wrong && judge->model->options.blocks == COMPARE_MINIMAL)
            judge_minimal(judge, judge->nodes.items[n]);
    }
}
