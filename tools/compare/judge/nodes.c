// Judges each node on its own: whether it begins and ends where a block does, and its label.
#include "tools/compare/judge/judge.h"

static void report_split(Judge *judge, uint32_t node, uint32_t from, uint32_t to, const char *rule)
{
    GraphMistake *split =
        add_mistake(judge, "split", to, "%s must be split between %s and %s: %s",
                    node_name(judge, node), step_text(judge, from), step_text(judge, to), rule);
    name_nodes(judge, split, node, NO_INDEX);
}

static const char *why_block_ends(const Judge *judge, const Route *route)
{
    const ModelStep *from = &judge->model->steps.items[route->from];
    if (route->ways & WAYS_OF_LINKS)
        return "in an ICFG, what leaves the function ends its block";
    if (step_does(from, OP_IF) && !judge->model->options.whole_conditions &&
        from->statement == judge->model->steps.items[route->to].statement)
        return "`&&`, `||` and `ite` branch too, and a test ends its block";
    if (from->out.count > 1)
        return "a test ends its block";
    return "control can also come there from elsewhere, and a block is entered only at its start";
}

// Gives whether the node must be split before the step.
static bool judge_arrival(Judge *judge, uint32_t node, uint32_t step)
{
    uint32_t after = judge->placement.afters[step];
    const Route *inside = NULL;
    routes_into(&judge->walker, step, &judge->routes);
    for (uint32_t i = 0; i < judge->routes.count; i++) {
        const Route *route = &judge->routes.items[i];
        uint32_t before = judge->placement.owners[route->from];
        if (route->from == after && (!inside || route->is_straight))
            inside = route;
        if (after == NO_INDEX && before != NO_INDEX && route->must_not_cut)
            name_nodes(
                judge,
                add_mistake(judge, "merge", step,
                            "%s and %s must be merged: the only way out of the first is the only "
                            "way into the second",
                            node_name(judge, before), node_name(judge, node)),
                before, node);
    }
    if (inside && !inside->is_straight)
        report_split(judge, node, after, step, why_block_ends(judge, inside));
    return inside && !inside->is_straight;
}

static uint32_t main_step(const Judge *judge, uint32_t node)
{
    const Indexes *steps = &judge->steps[node];
    for (uint32_t i = 0; i < steps->count; i++) {
        if (!judge->model->steps.items[steps->items[i]].is_optional)
            return steps->items[i];
    }
    return steps->items[0];
}

// Code that seemed to be missing is in this node, which thus stands for several blocks. The jump
// that leads to that code is the likeliest thing to have been overlooked.
static void reword_gap(Judge *judge, uint32_t node, LabelCheck check)
{
    GraphMistakes *mistakes = &judge->judgement.mistakes;
    uint32_t gap = judge->gaps[check.step] - 1;
    if (!mistakes->items[gap].missing_block)
        return;
    const char *rule = "a block has one way in, at its start, and branches only at its end";
    routes_into(&judge->walker, check.step, &judge->routes);
    for (uint32_t i = judge->routes.count; i-- > 0;) {
        if (judge->routes.items[i].jump != NO_INDEX)
            rule = route_rule(judge, &judge->routes.items[i]);
    }
    GraphMistake *split = add_mistake(
        judge, "split", check.step, "%s must be split, as %s is not in the block of %s: %s",
        node_name(judge, node), check.claim->text, step_text(judge, main_step(judge, node)), rule);
    name_nodes(judge, split, node, NO_INDEX);
    mistakes->items[gap] = VECTOR_POP(mistakes);
}

// What is wrong with the label, as the rest of a sentence about its node.
static const char *label_message(const Judge *judge, uint32_t node, LabelCheck check)
{
    Arena *arena = judge->arena;
    if (check.fault == LABEL_UNLISTED)
        return arena_format(
            arena, "does not list %s: each node must list its source lines or its operations",
            step_text(judge, check.step));
    if (check.fault == LABEL_DOUBLED)
        return arena_format(arena, "lists %s more often than its block has it", check.claim->text);
    if (check.fault == LABEL_OUT_OF_ORDER)
        return arena_format(
            arena, "lists %s before %s, but a block holds its code in the order in which it runs",
            check.earlier->text, check.claim->text);
    const char *reason =
        arena_format(arena, "by its edges, %s is the block of %s", node_name(judge, node),
                     step_text(judge, main_step(judge, node)));
    if (check.fault == LABEL_INVENTED)
        return arena_format(arena, "lists `%.200s`, which is not in the program: %s",
                            judge->drawing->nodes.items[node].invented, reason);
    uint32_t owner = judge->placement.owners[check.step];
    return arena_format(arena, "lists %s, which belongs %s%s: %s", check.claim->text,
                        owner == NO_INDEX ? "elsewhere" : "in ",
                        owner == NO_INDEX ? "" : node_name(judge, owner), reason);
}

static void judge_label(Judge *judge, uint32_t node, LabelCheck check)
{
    const Node *drawn = &judge->drawing->nodes.items[node];
    const char *unread = drawn->unclear ? drawn->unclear : drawn->prose;
    const Indexes *named =
        check.fault == LABEL_MISPLACED ? &judge->model->keys.items[check.claim->keys[0]] : NULL;
    for (uint32_t i = 0; named && i < named->count && !judge->gaps[check.step]; i++)
        check.step = judge->gaps[named->items[i]] ? named->items[i] : check.step;
    if (named && judge->gaps[check.step])
        reword_gap(judge, node, check);
    else if (check.fault > LABEL_INCOMPLETE)
        name_nodes(judge,
                   add_mistake(judge, "label",
                               check.fault == LABEL_INVENTED ? main_step(judge, node) : check.step,
                               "%s %s", node_name(judge, node), label_message(judge, node, check)),
                   node, NO_INDEX);
    else if (check.fault == LABEL_INCOMPLETE)
        add_doubt(judge,
                  "cannot read %s in the label of %s as a whole statement; list lines, as in `3, "
                  "5-7`, or copy whole statements, as in `x := y + 1`",
                  check.claim->text, node_name(judge, node));
    else if (drawn->unclear || (unread && judge->model->options.lines))
        add_doubt(judge,
                  "cannot read `%.200s` in the label of %s; list lines, as in `3, 5-7`, or copy "
                  "the code from the program, with one statement in each row",
                  unread, node_name(judge, node));
    else if (unread && !judge->judgement.note)
        judge->judgement.note = arena_format(
            judge->arena, "note: prose in the nodes, such as `%.200s`, was not checked", unread);
}

void judge_nodes(Judge *judge)
{
    LabelChecker checker = label_checker_for(judge->arena, judge->drawing);
    for (uint32_t n = 0; n < judge->nodes.count; n++) {
        uint32_t node = judge->nodes.items[n];
        const Indexes *steps = &judge->steps[node];
        bool is_overfull = false;
        for (uint32_t i = 0; i < steps->count; i++)
            is_overfull |= judge_arrival(judge, node, steps->items[i]);
        uint32_t overflow = minimal_overflow(judge->drawing, node, steps);
        if (!is_overfull && overflow != NO_INDEX)
            report_split(judge, node, main_step(judge, node), steps->items[overflow],
                         "a minimal block holds one operation, or one statement");
        // The blocks in an overfull node have no order.
        LabelCheck check = check_label(&checker, node, steps);
        if (!is_overfull || check.fault < LABEL_DOUBLED)
            judge_label(judge, node, check);
    }
}
