// Finds a placement that explains a wrong drawing with few mistakes. It has no say in the verdict.
//
// A greedy pass gives each step the node with the most evidence for it: the label, the arrows from
// the nodes placed so far, and the number of branches. Then we climb: pin one step to another
// node, blamed ones first, run the pass again, and keep the pin if the judge finds less to blame.
#include <string.h>

#include "tools/compare/match/match.h"

enum {
    BUDGET = 1500000, // in steps and nodes looked at
    // The weights of the evidence.
    FOR_SHAPE = 6,
    FOR_LABEL = 12,
    AGAINST_LABEL = 11,
    FOR_ARROW = 8,
    FOR_BRANCH = 4,
};

typedef struct {
    Arena *arena;
    const Drawing *drawing;
    const Model *model;
    Indexes order;    // of the steps: each after one that leads to it
    uint32_t *nexts;  // by step: the first required one that follows it, or else itself
    uint32_t *ends;   // by step: the last required one of its block
    uint32_t *widths; // by step: how many other blocks its block leads to
    uint32_t *pins;   // by step: a node, NO_INDEX or UNDECIDED
    uint64_t effort;

    // Of the current pass:
    StepPlacement placement;
    Walker walker;
    Routes arrivals, departures;
    uint32_t *sizes; // by node: how many required steps it holds, plus 1; or 0
    int *votes;      // by node: the evidence of the arrows
    Indexes candidates;
    bool *is_blamed; // by node: a mistake names it
} Explainer;

// ---- What is worked out once --------------------------------------------------------------------

// Appends the steps that `root` newly reaches, breadth first.
static void order_from(Explainer *explainer, uint32_t root, uint32_t *visits)
{
    const Model *model = explainer->model;
    bool may_be_absent = step_may_be_absent(model, &model->steps.items[root]);
    uint32_t turn = explainer->order.count;
    if (!visits[root]++)
        VECTOR_PUSH(explainer->arena, &explainer->order, root);
    for (; turn < explainer->order.count; turn++) {
        const Indexes *out = &model->steps.items[explainer->order.items[turn]].out;
        for (uint32_t i = 0; i < out->count; i++) {
            uint32_t to = model->arcs.items[out->items[i]].to;
            if ((may_be_absent || !step_may_be_absent(model, &model->steps.items[to])) &&
                !visits[to]++)
                VECTOR_PUSH(explainer->arena, &explainer->order, to);
        }
    }
}

// What may be left out comes last, and takes only the nodes that are left over.
static void order_steps(Explainer *explainer)
{
    const Model *model = explainer->model;
    uint32_t *visits = ARENA_ARRAY(explainer->arena, uint32_t, model->steps.count);
    for (int round = 0; round < 2; round++) {
        for (uint32_t i = 0; i < model->steps.count; i++) {
            const ModelStep *step = &model->steps.items[i];
            const ModelFunction *function = &model->functions.items[step->function];
            if (!function->is_excluded &&
                (round == 1 || !(function->is_omissible || step->is_dead)))
                order_from(explainer, i, visits);
        }
    }
}

static void measure_blocks(Explainer *explainer)
{
    const Model *model = explainer->model;
    uint32_t *sources = ARENA_ARRAY(explainer->arena, uint32_t, model->steps.count); // plus 1
    Routes *routes = &explainer->departures;
    for (uint32_t i = 0; i < model->steps.count; i++) {
        explainer->placement.owners[i] = NO_INDEX;
        explainer->ends[i] = explainer->nexts[i] = i;
    }
    for (uint32_t turn = explainer->order.count; turn-- > 0;) {
        uint32_t step = explainer->order.items[turn];
        routes_from(&explainer->walker, step, routes);
        for (uint32_t i = 0; i < routes->count; i++) {
            const Route *route = &routes->items[i];
            explainer->nexts[step] = routes->items[0].to;
            if (route->is_straight && model->options.blocks != COMPARE_MINIMAL)
                explainer->ends[step] = explainer->ends[route->to];
            explainer->widths[step] += !route->is_optional && sources[route->to] != step + 1;
            sources[route->to] = step + 1;
        }
    }
}

// Only 0, 1, 2 and many are told apart, so that a slip in one arm does not disguise a switch.
static bool branches_alike(const Explainer *explainer, uint32_t step, const Node *node)
{
    uint32_t width = 0, expected = explainer->widths[explainer->ends[step]];
    for (uint32_t i = 0; i < node->successors.count && width < 3; i++) {
        const Node *next = &explainer->drawing->nodes.items[node->successors.items[i]];
        width += !next->is_exit || next->claims.count > 0 || next->out.count > 0;
    }
    return width == (expected < 3 ? expected : 3);
}

// ---- The greedy pass ----------------------------------------------------------------------------

static bool lists(const Explainer *explainer, uint32_t node, uint32_t step)
{
    const Claims *claims = &explainer->drawing->nodes.items[node].claims;
    for (uint32_t i = 0; i < claims->count; i++) {
        if (claim_names(&claims->items[i], &explainer->model->steps.items[step]))
            return true;
    }
    return false;
}

// Whether the node is meant for the optional step, rather than for the code next to it.
static bool asks_for(const Explainer *explainer, uint32_t node, uint32_t index)
{
    const Node *drawn = &explainer->drawing->nodes.items[node];
    const ModelStep *step = &explainer->model->steps.items[index];
    if (step->kind == STEP_ENTRY)
        return drawn->is_implied ||
               ((drawn->is_entry || (drawn->is_hollow && !drawn->rows.count)) &&
                !drawn->code_rows && !drawn->predecessors.count);
    if (step_is_border(step))
        return drawn->is_exit && !drawn->code_rows;
    return drawn->claims.count > 0 && claim_names(drawn->claims.items, step) &&
           (explainer->nexts[index] == index || !lists(explainer, node, explainer->nexts[index]));
}

// The evidence of the node's own label and shape. A node that no arrow votes for should be loose.
static int likeness(const Explainer *explainer, uint32_t index, uint32_t node)
{
    const Node *drawn = &explainer->drawing->nodes.items[node];
    const ModelStep *step = &explainer->model->steps.items[index];
    int evidence = branches_alike(explainer, index, drawn) ? FOR_SHAPE : 0;
    evidence += !drawn->predecessors.count ? FOR_BRANCH : explainer->votes[node] ? 0 : -FOR_BRANCH;
    // One slip gives a node one more way in, but does not make it a great join.
    evidence -= drawn->predecessors.count > explainer->arrivals.count + 1 ? FOR_ARROW : 0;
    if (drawn->claims.count > 0) {
        const ModelStep *end = &explainer->model->steps.items[explainer->ends[index]];
        if (!lists(explainer, node, index) && !lists(explainer, node, explainer->ends[index]))
            return evidence - AGAINST_LABEL;
        evidence += FOR_LABEL;
        evidence += claim_names(drawn->claims.items, step) ? FOR_ARROW : 0;
        evidence += claim_names(&VECTOR_LAST(&drawn->claims), end) ? FOR_ARROW : 0;
    }
    if (step->is_optional && asks_for(explainer, node, index))
        evidence += FOR_LABEL;
    return evidence - (drawn->is_hollow && !step->is_optional ? AGAINST_LABEL : 0);
}

static void vote(Explainer *explainer, uint32_t node, int weight)
{
    if (explainer->sizes[node])
        return;
    if (!explainer->votes[node])
        VECTOR_PUSH(explainer->arena, &explainer->candidates, node);
    explainer->votes[node] += weight;
}

// Each placed neighbour of the step's block votes for the nodes at the other end of its arrows.
static void collect_votes(Explainer *explainer, uint32_t step)
{
    const Drawing *drawing = explainer->drawing;
    for (uint32_t r = 0; r < explainer->arrivals.count; r++) {
        const Route *route = &explainer->arrivals.items[r];
        uint32_t from = explainer->placement.owners[route->from];
        for (uint32_t i = 0; from < UNDECIDED && i < drawing->nodes.items[from].out.count; i++) {
            const Arrow *arrow = &drawing->arrows.items[drawing->nodes.items[from].out.items[i]];
            int weight = FOR_ARROW + (arrow->label ? FOR_BRANCH : 0);
            vote(explainer, arrow->to, label_fits(drawing, arrow, route) ? weight : 1);
        }
    }
    routes_from(&explainer->walker, explainer->ends[step], &explainer->departures);
    for (uint32_t r = 0; r < explainer->departures.count; r++) {
        uint32_t to = explainer->placement.owners[explainer->departures.items[r].to];
        for (uint32_t i = 0; to < UNDECIDED && i < drawing->nodes.items[to].predecessors.count; i++)
            vote(explainer, drawing->nodes.items[to].predecessors.items[i], FOR_BRANCH);
    }
}

// The free node with the most evidence, or NO_INDEX if none has any.
static uint32_t likeliest_node(Explainer *explainer, uint32_t step)
{
    const Drawing *drawing = explainer->drawing;
    uint32_t best = NO_INDEX;
    collect_votes(explainer, step);
    // Where no arrow leads to a node that will do, every node gets its chance.
    int most = 0, usual = FOR_ARROW + FOR_SHAPE;
    for (int round = 0, enough = usual; round < 2 && most < enough; round++) {
        uint32_t count = round == 0 ? explainer->candidates.count : drawing->nodes.count;
        for (uint32_t i = 0; i < count; i++) {
            uint32_t node = round == 0 ? explainer->candidates.items[i] : i;
            if (explainer->sizes[node] || !node_may_start(drawing, node, step))
                continue;
            int evidence = likeness(explainer, step, node) + explainer->votes[node];
            if (evidence > most && !node_is_ignored(drawing, node, explainer->sizes)) {
                most = evidence;
                best = node;
                enough =
                    drawing->nodes.items[node].claims.count ? 3 * FOR_ARROW + FOR_LABEL : usual;
            }
        }
        explainer->effort += count / 8;
    }
    while (explainer->candidates.count > 0)
        explainer->votes[VECTOR_POP(&explainer->candidates)] = 0;
    return best;
}

// The step could share the node before it. It does, unless the labels or the options suggest a cut.
static uint32_t choose_inside_block(Explainer *explainer, const Route *route, uint32_t before)
{
    const Model *model = explainer->model;
    const Node *node = &explainer->drawing->nodes.items[before];
    if (node->successors.count != 1)
        return before;
    uint32_t next = node->successors.items[0];
    const Node *after = &explainer->drawing->nodes.items[next];
    if (explainer->sizes[next] || after->predecessors.count != 1 ||
        !node_may_start(explainer->drawing, next, route->to))
        return before;
    bool is_full = !lists(explainer, before, route->to) ||
                   (node->code_rows > 0 && explainer->sizes[before] > node->code_rows);
    bool cuts = after->claims.count > 0
                    ? lists(explainer, next, route->to) && is_full
                    : model->options.blocks != COMPARE_MAXIMAL && !after->is_exit && is_full &&
                          model->steps.items[route->from].statement !=
                              model->steps.items[route->to].statement;
    return cuts ? next : before;
}

static uint32_t choose_node(Explainer *explainer, uint32_t index)
{
    const ModelStep *step = &explainer->model->steps.items[index];
    if (step->is_optional) {
        for (uint32_t i = 0; i < explainer->arrivals.count && !step_is_border(step); i++) {
            uint32_t before = explainer->placement.owners[explainer->arrivals.items[i].from];
            if (before < UNDECIDED && explainer->arrivals.items[i].is_straight &&
                lists(explainer, before, index))
                return NO_INDEX;
        }
        uint32_t node = likeliest_node(explainer, index);
        return node != NO_INDEX && asks_for(explainer, node, index) ? node : NO_INDEX;
    }
    uint32_t overfull = NO_INDEX; // a node before it that runs on past the end of its block
    for (uint32_t i = 0; i < explainer->arrivals.count; i++) {
        const Route *route = &explainer->arrivals.items[i];
        uint32_t before = explainer->placement.owners[route->from];
        if (route->is_straight && before < UNDECIDED &&
            !explainer->model->steps.items[route->from].is_optional)
            return choose_inside_block(explainer, route, before);
        if (route->must_not_cut && before == NO_INDEX)
            return NO_INDEX;
        if (before < UNDECIDED && lists(explainer, before, index) && explainer->arrivals.count == 1)
            overfull = before;
    }
    uint32_t node = likeliest_node(explainer, index);
    bool is_listed = node != NO_INDEX && lists(explainer, node, index);
    return is_listed || overfull == NO_INDEX ? node : overfull;
}

// A step goes in a node that is taken only behind a step that leads to it.
static void place_step(Explainer *explainer, uint32_t index)
{
    const ModelStep *steps = explainer->model->steps.items, *step = &steps[index];
    StepPlacement placement = explainer->placement;
    routes_into(&explainer->walker, index, &explainer->arrivals);
    uint32_t node = explainer->pins[index] == UNDECIDED ? choose_node(explainer, index)
                                                        : explainer->pins[index];
    for (uint32_t i = 0; node != NO_INDEX && i < explainer->arrivals.count; i++) {
        uint32_t from = explainer->arrivals.items[i].from;
        if (placement.owners[from] == node && !step_is_border(&steps[from]) && !step->is_optional &&
            steps[from].function == step->function)
            placement.afters[index] = from;
    }
    if (node != NO_INDEX && placement.afters[index] == NO_INDEX &&
        (explainer->sizes[node] || !node_may_start(explainer->drawing, node, index)))
        node = NO_INDEX;
    placement.owners[index] = node;
    if (node != NO_INDEX)
        explainer->sizes[node] += !explainer->sizes[node] + !step->is_optional;
}

// The lower the better: first by the cost, and then by how much had to be excused.
static uint64_t place_and_rank(Explainer *explainer)
{
    const Model *model = explainer->model;
    const Drawing *drawing = explainer->drawing;
    for (uint32_t i = 0; i < model->steps.count; i++) {
        bool is_excluded = model->functions.items[model->steps.items[i].function].is_excluded;
        explainer->placement.owners[i] = is_excluded ? NO_INDEX : UNDECIDED;
        explainer->placement.afters[i] = NO_INDEX;
    }
    memset(explainer->sizes, 0, drawing->nodes.count * sizeof(uint32_t));
    for (uint32_t turn = 0; turn < explainer->order.count; turn++)
        place_step(explainer, explainer->order.items[turn]);
    explainer->effort += model->steps.count + 2 * drawing->arrows.count + drawing->nodes.count;
    Arena scratch = {0};
    Judgement judgement = judge(&scratch, drawing, explainer->placement);
    memset(explainer->is_blamed, 0, drawing->nodes.count);
    for (uint32_t m = 0; m < judgement.mistakes.count; m++) {
        for (uint32_t i = 0; i < judgement.mistakes.items[m].nodes.count; i++)
            explainer->is_blamed[judgement.mistakes.items[m].nodes.items[i]] = true;
    }
    arena_free(&scratch);
    return (uint64_t)judgement.weight << 32 | judgement.excuses;
}

// ---- Climbing -----------------------------------------------------------------------------------

// How unlikely the move is to help. Those between loose nodes come first, then between blamed ones.
static int remoteness(const Explainer *explainer, const ModelStep *step, uint32_t from, uint32_t to)
{
    const Node *nodes = explainer->drawing->nodes.items;
    if (from != NO_INDEX && to != NO_INDEX && !nodes[from].predecessors.count &&
        !nodes[to].predecessors.count)
        return 0;
    return 1 + (to != NO_INDEX && !explainer->is_blamed[to]) +
           (from == NO_INDEX ? 2 * step->is_optional : !explainer->is_blamed[from]);
}

// Gives the step its best pin among those that are so remote, and returns the new rank.
static uint64_t move_step(Explainer *explainer, uint32_t step, uint64_t rank, int remote)
{
    const Drawing *drawing = explainer->drawing;
    const ModelStep *moved = &explainer->model->steps.items[step];
    uint32_t chosen = explainer->placement.owners[step], best = explainer->pins[step];
    Indexes nodes = {0};
    for (uint32_t node = NO_INDEX; node != drawing->nodes.count; node++) {
        // Calling a node full of code the entry or the exit would explain nothing.
        if (node != chosen && remoteness(explainer, moved, chosen, node) == remote &&
            (node == NO_INDEX ||
             (node_may_start(drawing, node, step) &&
              !(step_is_border(moved) && drawing->nodes.items[node].code_rows))))
            VECTOR_PUSH(explainer->arena, &nodes, node);
    }
    for (uint32_t i = 0; i < nodes.count && explainer->effort < BUDGET; i++) {
        explainer->pins[step] = nodes.items[i];
        uint64_t new_rank = place_and_rank(explainer);
        best = new_rank < rank ? nodes.items[i] : best;
        rank = new_rank < rank ? new_rank : rank;
    }
    explainer->pins[step] = best;
    return nodes.count ? place_and_rank(explainer) : rank;
}

Judgement explain_mistakes(Arena *arena, const Drawing *drawing)
{
    const Model *model = drawing->model;
    Explainer explainer = {arena,
                           drawing,
                           model,
                           .nexts = ARENA_ARRAY(arena, uint32_t, model->steps.count),
                           .ends = ARENA_ARRAY(arena, uint32_t, model->steps.count),
                           .widths = ARENA_ARRAY(arena, uint32_t, model->steps.count),
                           .pins = ARENA_ARRAY(arena, uint32_t, model->steps.count),
                           .placement = placement_new(arena, model),
                           .sizes = ARENA_ARRAY(arena, uint32_t, drawing->nodes.count),
                           .is_blamed = ARENA_ARRAY(arena, bool, drawing->nodes.count),
                           .votes = ARENA_ARRAY(arena, int, drawing->nodes.count)};
    explainer.walker = walker_for(arena, model, explainer.placement.owners);
    for (uint32_t i = 0; i < model->steps.count; i++)
        explainer.pins[i] = UNDECIDED;
    order_steps(&explainer);
    measure_blocks(&explainer);
    uint64_t rank = place_and_rank(&explainer), best_possible = (uint64_t)1 << 32;
    for (int remote = 0; remote <= 4;) {
        uint64_t before = rank;
        for (uint32_t i = 0;
             i < explainer.order.count && rank > best_possible && explainer.effort < BUDGET; i++)
            rank = move_step(&explainer, explainer.order.items[i], rank, remote);
        remote = rank < before ? 0 : remote + 1;
    }
    return judge(arena, drawing, explainer.placement);
}
