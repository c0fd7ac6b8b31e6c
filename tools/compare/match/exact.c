// Decides whether a drawing is right, by walking the model and the drawing side by side.
//
// The search works as Prolog does. It has a list of goals, such as "find an arrow for this route".
// Each goal has numbered options, and an option may put new goals on the list. When a goal has no
// option left, the search undoes its changes back to the last goal that has one.
//
// Three things keep that from taking exponential time. A node is tried for a step only if their
// surroundings agree. Of several twins, such as the alike arms of a `switch`, only one is tried.
// And a state that has failed before is not explored again.
#include "tools/compare/match/match.h"

enum { BUDGET = 300000, BUDGET_FOR_A_STEP = 30 }; // in goals

typedef enum {
    GOAL_START,  // find a node for a step that no arrow has led to; at last, a step for each node
    GOAL_FOLLOW, // the route leaves `node`: find its arrow, or pass over the step that it leads to
    GOAL_ARRIVE, // its arrow leads to `node`, which holds that step or is empty
    GOAL_GROW,   // `node` holds the steps from `route.from` to `route.to`: end it, or add the next
    GOAL_CLOSE,  // each arrow of `node` must stand for a route, once none of them waits
} GoalKind;

typedef struct {
    GoalKind kind;
    uint32_t node;
    Route route;
    bool passes_join; // so other routes will ask which node holds the step
    uint32_t rest;    // the goal after this one; every list ends in goal 0, the GOAL_START
    uint64_t hash;    // of this goal and the rest
} Goal;

// A goal that is being worked on, and the state to go back to for its next option.
typedef struct {
    uint32_t goal, option;
    uint32_t change_count, goal_count, later;
    uint64_t hash;
    uint32_t step, node; // what GOAL_START is about; the other one is NO_INDEX
} Attempt;

typedef struct {
    uint32_t *place, old;
} Change;

typedef enum { OPTION_TAKEN, OPTION_REFUSED, OPTION_NONE_LEFT, OPTION_HOPELESS } OptionEnd;

enum { NODE_HOLDS = 1, NODE_IS_PASSED, ARROW_IS_SERVED, FUNCTION_IS_DRAWN }; // the marks

typedef struct {
    Arena *arena;
    const Drawing *drawing;
    const Model *model;
    Surroundings *surroundings;
    LabelChecker checker;
    Indexes chain;

    // These change only through set(), so that the change can be undone.
    uint32_t *owners, *afters;
    uint32_t *passers;   // by step: the first arc of the last route that passed over it, plus 1
    uint32_t *uses;      // by node
    uint32_t *waits;     // by node: how many of its routes are put off
    uint32_t *is_served; // by arrow: it stands for a route
    uint32_t *is_drawn;  // by function
    VECTOR(Change) changes;

    VECTOR(Goal) goals;
    uint32_t first_goal;
    uint32_t later; // a second list, whose goals wait until the first is done
    uint64_t hash;  // of the changes that later goals depend on
} Matcher;

static void set(Matcher *matcher, uint32_t *place, uint32_t value)
{
    VECTOR_PUSH(matcher->arena, &matcher->changes, (Change){place, *place});
    *place = value;
}

static void mark(Matcher *matcher, uint32_t *marks, uint32_t index, uint32_t value)
{
    if (marks[index])
        return;
    set(matcher, &marks[index], value);
    matcher->hash += hash_pair(value, index);
}

static OptionEnd push_on(Matcher *matcher, uint32_t *list, Goal goal)
{
    const Route *route = &goal.route;
    uint32_t arc = route->first ? (uint32_t)(route->first - matcher->model->arcs.items) : 0;
    uint32_t facts[] = {goal.kind, goal.node,   goal.passes_join,   route->from,        route->to,
                        arc,       route->ways, route->is_optional, route->must_not_cut};
    goal.rest = *list;
    goal.hash = hash_pair(text_hash(BYTES_OF(facts)), matcher->goals.items[*list].hash);
    *list = matcher->goals.count;
    VECTOR_PUSH(matcher->arena, &matcher->goals, goal);
    return OPTION_TAKEN;
}

static OptionEnd push(Matcher *matcher, Goal goal)
{
    return push_on(matcher, &matcher->first_goal, goal);
}

// Where a return leads is a guess until what follows the call has its node, so it waits.
static void push_route(Matcher *matcher, uint32_t node, Route route, bool passes_join)
{
    uint32_t *list = &matcher->first_goal;
    if ((route.ways & WAY_OF_LINK(LINK_RETURN)) && matcher->owners[route.to] == UNDECIDED) {
        list = &matcher->later;
        set(matcher, &matcher->waits[node], matcher->waits[node] + 1);
        push_on(matcher, list, (Goal){GOAL_CLOSE, .node = node});
    }
    push_on(matcher, list, (Goal){GOAL_FOLLOW, node, route, .passes_join = passes_join});
}

// Unless another route can come to the step, no later goal cares which node holds it.
static void decide(Matcher *matcher, uint32_t index, uint32_t node, bool is_asked_again)
{
    const ModelStep *step = &matcher->model->steps.items[index];
    set(matcher, &matcher->owners[index], node);
    if (is_asked_again || step->in.count > 1)
        matcher->hash += hash_pair(hash_pair(index, node), NO_INDEX);
    else if (!step->is_optional || step->is_dead || step->kind == STEP_ENTRY)
        matcher->hash += hash_pair(hash_pair(index, node == NO_INDEX), 0);
}

static bool may_hold(const Matcher *matcher, uint32_t step, uint32_t node)
{
    return node_may_start(matcher->drawing, node, step) &&
           surroundings_allow(matcher->surroundings, FIT_HOLDS, step, node);
}

static OptionEnd start_node(Matcher *matcher, uint32_t step, uint32_t node, bool is_asked_again)
{
    if (matcher->owners[step] != UNDECIDED || matcher->uses[node] || !may_hold(matcher, step, node))
        return OPTION_REFUSED;
    decide(matcher, step, node, is_asked_again);
    mark(matcher, matcher->uses, node, NODE_HOLDS);
    mark(matcher, matcher->is_drawn, matcher->model->steps.items[step].function, FUNCTION_IS_DRAWN);
    return push(matcher, (Goal){GOAL_GROW, node, .route = {.from = step, .to = step}});
}

// ---- The goals ----------------------------------------------------------------------------------

static OptionEnd end_node(Matcher *matcher, const Goal *goal)
{
    const Model *model = matcher->model;
    Indexes *chain = &matcher->chain;
    chain->count = 0;
    for (uint32_t step = goal->route.from;;
         step = model->arcs.items[straight_arc(model, step)].to) {
        VECTOR_PUSH(matcher->arena, chain, step);
        if (step == goal->route.to)
            break;
    }
    LabelFault worst = matcher->drawing->reading == READING_STRICT ? LABEL_TRUE : LABEL_INCOMPLETE;
    if (!surroundings_allow(matcher->surroundings, FIT_ENDS, goal->route.to, goal->node) ||
        minimal_overflow(matcher->drawing, goal->node, chain) != NO_INDEX ||
        check_label(&matcher->checker, goal->node, chain).fault > worst)
        return OPTION_REFUSED;
    const Indexes *out = &model->steps.items[goal->route.to].out;
    push(matcher, (Goal){GOAL_CLOSE, .node = goal->node});
    for (uint32_t i = out->count; i-- > 0;)
        push_route(matcher, goal->node, route_of(model, out->items[i]), false);
    return OPTION_TAKEN;
}

// A node that starts with an optional step never grows: passing over that step comes to the same.
static OptionEnd grow(Matcher *matcher, Goal goal, uint32_t option)
{
    const ModelStep *steps = matcher->model->steps.items;
    uint32_t arc = straight_arc(matcher->model, goal.route.to);
    Route onward = arc == NO_INDEX ? (Route){0} : route_of(matcher->model, arc);
    if (option == 0)
        return onward.must_not_cut && !steps[onward.to].is_optional ? OPTION_REFUSED
                                                                    : end_node(matcher, &goal);
    if (option > 1 || arc == NO_INDEX || steps[goal.route.from].is_optional ||
        matcher->owners[onward.to] != UNDECIDED)
        return OPTION_NONE_LEFT;
    decide(matcher, onward.to, goal.node, false);
    set(matcher, &matcher->afters[onward.to], goal.route.to);
    goal.route.to = onward.to;
    return push(matcher, goal);
}

static OptionEnd arrive(Matcher *matcher, Goal goal, uint32_t option)
{
    const Route *route = &goal.route;
    const Node *node = &matcher->drawing->nodes.items[goal.node];
    if (option == 0 && matcher->owners[route->to] == goal.node)
        return route->first->is_never_taken && matcher->afters[route->to] != NO_INDEX
                   ? OPTION_REFUSED
                   : OPTION_TAKEN;
    if (option == 0)
        return surroundings_allow(matcher->surroundings, FIT_STARTS, route->to, goal.node)
                   ? start_node(matcher, route->to, goal.node, goal.passes_join)
                   : OPTION_REFUSED;
    if (option > 1 || !node->is_hollow || node->successors.count != 1 ||
        matcher->uses[goal.node] == NODE_HOLDS)
        return OPTION_NONE_LEFT;
    mark(matcher, matcher->uses, goal.node, NODE_IS_PASSED);
    goal.node = node->successors.items[0];
    return push(matcher, goal);
}

// The strict reading takes no arrow whose label makes no sense on the route.
static bool arrow_fits(const Drawing *drawing, const Arrow *arrow, const Route *route)
{
    return label_fits(drawing, arrow, route) &&
           !(drawing->reading == READING_STRICT && is_unknown_branch(drawing, arrow, route));
}

static OptionEnd take_arrow(Matcher *matcher, Goal goal, const Indexes *out, uint32_t index)
{
    const Drawing *drawing = matcher->drawing;
    const Arrow *arrows = drawing->arrows.items, *arrow = &arrows[out->items[index]];
    uint32_t owner = matcher->owners[goal.route.to];
    bool is_free = matcher->uses[arrow->to] != NODE_HOLDS &&
                   (owner == UNDECIDED || drawing->nodes.items[arrow->to].is_hollow);
    if (owner == NO_INDEX || goal.route.must_not_cut || !(owner == arrow->to || is_free) ||
        !arrow_fits(drawing, arrow, &goal.route) ||
        !surroundings_allow(matcher->surroundings, FIT_ENTERS, goal.route.to, arrow->to))
        return OPTION_REFUSED;
    for (uint32_t i = index; i-- > 0;) {
        const Arrow *earlier = &arrows[out->items[i]];
        if (surroundings_are_twins(matcher->surroundings, matcher->uses, earlier->to, arrow->to) &&
            arrow_fits(drawing, earlier, &goal.route))
            return OPTION_REFUSED;
    }
    for (uint32_t i = 0; i < out->count; i++) {
        const Arrow *parallel = &arrows[out->items[i]];
        if (parallel->to == arrow->to && arrow_fits(drawing, parallel, &goal.route))
            mark(matcher, matcher->is_served, out->items[i], ARROW_IS_SERVED);
    }
    goal.kind = GOAL_ARRIVE;
    goal.node = arrow->to;
    return push(matcher, goal);
}

// The route goes on past a step that no node holds. It may end there, as it does after an exit.
static OptionEnd pass_step(Matcher *matcher, Goal goal)
{
    const Model *model = matcher->model;
    uint32_t index = goal.route.to, passer = (uint32_t)(goal.route.first - model->arcs.items) + 1;
    const ModelStep *step = &model->steps.items[index];
    if (matcher->owners[index] < UNDECIDED ||
        (!step->is_optional && !step_may_be_absent(model, step)))
        return OPTION_REFUSED;
    if (matcher->owners[index] == UNDECIDED)
        decide(matcher, index, NO_INDEX, goal.passes_join);
    if (matcher->passers[index] == passer || (!step->is_optional && !step->is_dead))
        return OPTION_TAKEN;
    set(matcher, &matcher->passers[index], passer);
    goal.route.is_optional |= !step->is_optional;
    for (uint32_t i = step->out.count; i-- > 0;) {
        Route more = route_of(model, step->out.items[i]);
        if (!more.first->is_never_taken)
            push_route(matcher, goal.node, route_joined(goal.route, more),
                       goal.passes_join || step->in.count > 1);
    }
    return OPTION_TAKEN;
}

static OptionEnd follow(Matcher *matcher, Goal goal, uint32_t option)
{
    const Indexes *out = &matcher->drawing->nodes.items[goal.node].out;
    if (option < out->count)
        return take_arrow(matcher, goal, out, option);
    if (option == out->count)
        return goal.route.is_optional ? OPTION_TAKEN : OPTION_REFUSED;
    return option == out->count + 1 ? pass_step(matcher, goal) : OPTION_NONE_LEFT;
}

static OptionEnd close_node(Matcher *matcher, uint32_t node, uint32_t option)
{
    const Drawing *drawing = matcher->drawing;
    const Indexes *out = &drawing->nodes.items[node].out;
    uint32_t waits = matcher->waits[node];
    set(matcher, &matcher->waits[node], waits - (waits > 0));
    for (uint32_t i = 0; waits == 0 && i < out->count; i++) {
        if (!matcher->is_served[out->items[i]] &&
            !node_is_ignored(drawing, drawing->arrows.items[out->items[i]].to, matcher->uses))
            return OPTION_NONE_LEFT;
    }
    return option == 0 ? OPTION_TAKEN : OPTION_NONE_LEFT;
}

// ---- Where to start -----------------------------------------------------------------------------

// The first entry or required step that lacks a node, in a function that has to be whole.
static uint32_t waiting_step(const Matcher *matcher)
{
    const Model *model = matcher->model;
    for (uint32_t f = 0; f < model->functions.count; f++) {
        const ModelFunction *function = &model->functions.items[f];
        if (function->is_excluded || (function->is_omissible && !matcher->is_drawn[f]))
            continue;
        for (uint32_t i = function->entry; i < function->end; i++) {
            if (i == function->entry
                    ? matcher->owners[i] == UNDECIDED
                    : matcher->owners[i] >= UNDECIDED && step_is_needed(&model->steps.items[i]))
                return i;
        }
    }
    return NO_INDEX;
}

// A node that is left over must be dead code, or a function that may be left out. Best is one that
// nothing leads to, and last comes a loose one, which fits almost anywhere.
static uint32_t waiting_node(const Matcher *matcher)
{
    uint32_t found = NO_INDEX;
    for (uint32_t n = 0, best = 0; n < matcher->drawing->nodes.count; n++) {
        const Node *node = &matcher->drawing->nodes.items[n];
        uint32_t rank = node->predecessors.count ? 3 - node->is_hollow : node->out.count ? 4 : 1;
        if (rank > best && !matcher->uses[n] &&
            !node_is_ignored(matcher->drawing, n, matcher->uses)) {
            best = rank;
            found = n;
        }
    }
    return found;
}

// Nodes that nothing leads to come first, then no node for an entry, and then the other nodes.
static OptionEnd start_at_step(Matcher *matcher, uint32_t step, uint32_t option)
{
    uint32_t count = matcher->drawing->nodes.count, node = option % (count + 1);
    const ModelStep *waiting = &matcher->model->steps.items[step];
    if (option == count && waiting->kind == STEP_ENTRY) {
        decide(matcher, step, NO_INDEX, false);
        return OPTION_TAKEN;
    }
    if (option > 2 * count) {
        bool has_hope =
            waiting->is_optional || matcher->model->functions.items[waiting->function].is_omissible;
        for (uint32_t n = 0; n < count && !has_hope; n++)
            has_hope = may_hold(matcher, step, n);
        return has_hope || waiting->in.count != 1 ? OPTION_NONE_LEFT : OPTION_HOPELESS;
    }
    if (node == count || matcher->uses[node] ||
        (matcher->drawing->nodes.items[node].predecessors.count == 0) != (option < count) ||
        !may_hold(matcher, step, node))
        return OPTION_REFUSED;
    for (uint32_t earlier = node; earlier-- > 0;) {
        if (surroundings_are_twins(matcher->surroundings, matcher->uses, earlier, node))
            return OPTION_REFUSED;
    }
    return start_node(matcher, step, node, waiting->kind != STEP_ENTRY && waiting->in.count > 1);
}

static OptionEnd start_at_node(Matcher *matcher, uint32_t node, uint32_t option)
{
    const Model *model = matcher->model;
    const Node *drawn = &matcher->drawing->nodes.items[node];
    if (option == model->steps.count) {
        bool has_hope = drawn->is_hollow || drawn->is_aside;
        for (uint32_t step = 0; step < option && !has_hope; step++)
            has_hope = may_hold(matcher, step, node);
        return has_hope ? OPTION_NONE_LEFT : OPTION_HOPELESS;
    }
    // A node that nothing leads to starts where a block does.
    const ModelStep *step = &model->steps.items[option];
    const Arc *before = step->in.count == 1 ? &model->arcs.items[step->in.items[0]] : NULL;
    if (before && before->is_straight && !model->steps.items[before->from].is_optional &&
        !drawn->predecessors.count && !drawn->claims.count)
        return OPTION_REFUSED;
    if (!step->is_dead || matcher->is_drawn[step->function] || !may_hold(matcher, option, node))
        return start_node(matcher, option, node, false);
    // Dead code may lead into the middle of a block, so the rest of its function comes first.
    mark(matcher, matcher->is_drawn, step->function, FUNCTION_IS_DRAWN);
    return OPTION_TAKEN;
}

// ---- The search ---------------------------------------------------------------------------------

static OptionEnd try_option(Matcher *matcher, Attempt *attempt)
{
    while (matcher->changes.count > attempt->change_count) {
        Change change = VECTOR_POP(&matcher->changes);
        *change.place = change.old;
    }
    Goal goal = matcher->goals.items[attempt->goal];
    uint32_t option = attempt->option++;
    matcher->goals.count = attempt->goal_count;
    matcher->hash = attempt->hash;
    matcher->later = attempt->later;
    // GOAL_START stays on the list until nothing waits.
    matcher->first_goal = goal.kind == GOAL_START ? attempt->goal : goal.rest;
    switch (goal.kind) {
    case GOAL_FOLLOW: return follow(matcher, goal, option);
    case GOAL_ARRIVE: return arrive(matcher, goal, option);
    case GOAL_GROW: return grow(matcher, goal, option);
    case GOAL_CLOSE: return close_node(matcher, goal.node, option);
    default:
        return attempt->step != NO_INDEX ? start_at_step(matcher, attempt->step, option)
                                         : start_at_node(matcher, attempt->node, option);
    }
}

static MatchEnd search(Matcher *matcher)
{
    VECTOR(Attempt) attempts = {0};
    Table seen = {0};
    VECTOR_PUSH(matcher->arena, &matcher->goals, (Goal){.kind = GOAL_START});
    for (uint64_t budget = BUDGET + (uint64_t)BUDGET_FOR_A_STEP * matcher->model->steps.count;
         budget > 0; budget--) {
        if (matcher->first_goal == 0 && matcher->later != 0) {
            Goal due = matcher->goals.items[matcher->later];
            matcher->later = due.rest;
            push(matcher, due);
        }
        Attempt attempt = {matcher->first_goal,    0,
                           matcher->changes.count, matcher->goals.count,
                           matcher->later,         .hash = matcher->hash};
        if (matcher->first_goal == 0 && (attempt.step = waiting_step(matcher)) == NO_INDEX &&
            (attempt.node = waiting_node(matcher)) == NO_INDEX)
            return MATCH_FOUND;
        uint64_t state[] = {matcher->goals.items[matcher->first_goal].hash,
                            matcher->goals.items[matcher->later].hash, matcher->hash};
        uint32_t *visit = table_at(matcher->arena, &seen, BYTES_OF(state));
        if (*visit == NO_INDEX)
            VECTOR_PUSH(matcher->arena, &attempts, attempt);
        *visit = 1;
        for (OptionEnd end = OPTION_REFUSED; end != OPTION_TAKEN;) {
            if (attempts.count == 0 || end == OPTION_HOPELESS)
                return MATCH_IMPOSSIBLE;
            end = try_option(matcher, &VECTOR_LAST(&attempts));
            attempts.count -= end == OPTION_NONE_LEFT;
        }
    }
    return MATCH_OUT_OF_BUDGET;
}

MatchEnd match_exactly(const Drawing *drawing, StepPlacement placement)
{
    Arena scratch = {0};
    const Model *model = drawing->model;
    Matcher matcher = {&scratch,
                       drawing,
                       model,
                       surroundings_build(&scratch, drawing),
                       label_checker_for(&scratch, drawing),
                       .owners = placement.owners,
                       .afters = placement.afters,
                       .passers = ARENA_ARRAY(&scratch, uint32_t, model->steps.count),
                       .uses = ARENA_ARRAY(&scratch, uint32_t, drawing->nodes.count),
                       .waits = ARENA_ARRAY(&scratch, uint32_t, drawing->nodes.count),
                       .is_served = ARENA_ARRAY(&scratch, uint32_t, drawing->arrows.count),
                       .is_drawn = ARENA_ARRAY(&scratch, uint32_t, model->functions.count)};
    for (uint32_t i = 0; i < model->steps.count; i++) {
        placement.owners[i] = UNDECIDED;
        placement.afters[i] = NO_INDEX;
    }
    MatchEnd end = search(&matcher);
    for (uint32_t i = 0; i < model->steps.count; i++)
        placement.owners[i] = placement.owners[i] == UNDECIDED ? NO_INDEX : placement.owners[i];
    arena_free(&scratch);
    return end;
}
