// Two ways to tell nodes apart. Neither ever rules out a placement without mistakes.
#include "tools/compare/match/match.h"

// Looking further ahead could overflow the C stack.
enum { DEEPEST = 3000, FEW_STEPS = 8, TWIN_DEPTH = 3 };

struct Surroundings {
    Arena *arena;
    const Drawing *drawing;
    uint8_t **answers; // by step and node: for each question, a bit for "asked" and one for "no"
    uint32_t *most_in, *most_out; // by step: how many neighbours its node can have
    uint32_t depth;
    uint64_t *arrivals; // by node: a hash of the arrows to it
};

// ---- A node against a step ----------------------------------------------------------------------
// A node may hold a step only if each arc of the step has an arrow to a node that may hold the
// arc's target, and each arrow has such an arc. This is bisimulation, worked out on demand. A pair
// that is met again round a loop is assumed to fit, so an answer errs only towards "it may".

// Whether the node's first claim may be true if the node starts at the step. A label can also name
// an optional step or a call next to its node.
static bool may_list(const Model *model, uint32_t index, const Node *node)
{
    const Claim *claim = node->claims.items;
    const ModelStep *start = &model->steps.items[index];
    for (uint32_t i = 0; start->in.count > 1 && i < start->in.count; i++) {
        if (model->arcs.items[start->in.items[i]].is_straight)
            return true; // dead code leads into the middle of a block
    }
    if (!node->claims.count || claim->is_in_range || claim->keys[0] != claim->keys[1])
        return true;
    const Indexes *named = &model->keys.items[claim->keys[0]];
    for (uint32_t i = 0; i < named->count; i++) {
        const ModelStep *step = &model->steps.items[named->items[i]];
        if (i == FEW_STEPS || step->is_optional || (model->options.icfg && step->out.count > 1))
            return true;
    }
    for (uint32_t length = 0; length < DEEPEST; length++) {
        uint32_t arc = straight_arc(model, index);
        bool is_named = claim_names(claim, &model->steps.items[index]);
        if (is_named || arc == NO_INDEX)
            return is_named;
        index = model->arcs.items[arc].to;
    }
    return true;
}

static bool may_start(Surroundings *surroundings, uint32_t index, uint32_t node)
{
    const Node *drawn = &surroundings->drawing->nodes.items[node];
    return drawn->predecessors.count <= surroundings->most_in[index] &&
           may_list(surroundings->drawing->model, index, drawn) &&
           surroundings_allow(surroundings, FIT_HOLDS, index, node);
}

static bool may_enter(Surroundings *surroundings, uint32_t index, uint32_t node)
{
    const Model *model = surroundings->drawing->model;
    const ModelStep *step = &model->steps.items[index];
    const Node *drawn = &surroundings->drawing->nodes.items[node];
    if (model->functions.items[step->function].is_excluded || may_start(surroundings, index, node))
        return true;
    for (uint32_t i = 0; !step_is_needed(step) && i < step->out.count; i++) {
        if (surroundings_allow(surroundings, FIT_ENTERS, model->arcs.items[step->out.items[i]].to,
                               node))
            return true;
    }
    return drawn->is_hollow && drawn->successors.count == 1 &&
           surroundings_allow(surroundings, FIT_ENTERS, index, drawn->successors.items[0]);
}

// Whether every right drawing has an arrow for the arc.
static bool needs_arrow(const Model *model, const Arc *arc)
{
    for (uint32_t length = 0; !arc->is_optional && length < DEEPEST; length++) {
        const ModelStep *step = &model->steps.items[arc->to];
        if (!step->is_optional || step->out.count != 1)
            return !step->is_optional && !step_may_be_absent(model, step);
        arc = &model->arcs.items[step->out.items[0]];
    }
    return false;
}

static bool may_end(Surroundings *surroundings, uint32_t index, uint32_t node)
{
    const Model *model = surroundings->drawing->model;
    const Indexes *arcs = &model->steps.items[index].out;
    const Node *nodes = surroundings->drawing->nodes.items;
    const Indexes *successors = &nodes[node].successors;
    if (successors->count > surroundings->most_out[index])
        return false;
    // Both lists are often in the same order, so each search starts where the last one ended.
    for (uint32_t a = 0, s = 0; a < arcs->count; a++) {
        const Arc *arc = &model->arcs.items[arcs->items[a]];
        bool is_matched = !needs_arrow(model, arc);
        for (uint32_t tried = 0; !is_matched && tried < successors->count; tried++, s++)
            is_matched = surroundings_allow(surroundings, FIT_ENTERS, arc->to,
                                            successors->items[s % successors->count]);
        if (!is_matched)
            return false;
    }
    for (uint32_t s = 0, a = 0; s < successors->count; s++) {
        uint32_t function = nodes[successors->items[s]].function;
        bool is_matched =
            function < UNKNOWN_FUNCTION && model->functions.items[function].is_excluded;
        for (uint32_t tried = 0; !is_matched && tried < arcs->count; tried++, a++)
            is_matched = surroundings_allow(surroundings, FIT_ENTERS,
                                            model->arcs.items[arcs->items[a % arcs->count]].to,
                                            successors->items[s]);
        if (!is_matched)
            return false;
    }
    return true;
}

static bool may_hold(Surroundings *surroundings, uint32_t index, uint32_t node)
{
    const Model *model = surroundings->drawing->model;
    uint32_t straight = straight_arc(model, index);
    return !surroundings->drawing->nodes.items[node].invented &&
           ((straight != NO_INDEX &&
             surroundings_allow(surroundings, FIT_HOLDS, model->arcs.items[straight].to, node)) ||
            surroundings_allow(surroundings, FIT_ENDS, index, node));
}

bool surroundings_allow(Surroundings *surroundings, Fit question, uint32_t step, uint32_t node)
{
    static bool (*const tests[])(Surroundings *, uint32_t, uint32_t) = {may_hold, may_start,
                                                                        may_end, may_enter};
    uint8_t **row = &surroundings->answers[step];
    if (!*row)
        *row = ARENA_ARRAY(surroundings->arena, uint8_t, surroundings->drawing->nodes.count);
    uint8_t *answer = &(*row)[node], asked = 1U << (2 * question), refused = 2 * asked;
    if (!(*answer & asked) && surroundings->depth < DEEPEST) {
        *answer |= asked;
        surroundings->depth++;
        if (!tests[question](surroundings, step, node))
            *answer |= refused;
        surroundings->depth--;
    }
    return !(*answer & refused);
}

// ---- A node against another ---------------------------------------------------------------------
// Two nodes are twins if they have the same label, and the same arrows to the same neighbours. A
// free neighbour that nothing else leads to goes with its node, so it need only look the same.

static uint64_t hash_label(const Node *node)
{
    bool facts[] = {node->prose,    node->unclear,   node->invented,         node->is_caption,
                    node->is_exit,  node->is_hollow, node->is_block,         node->is_implied,
                    node->is_aside, node->is_ours,   node->has_open_polarity};
    uint64_t hash =
        hash_pair(text_hash(BYTES_OF(facts)), hash_pair(node->function, node->code_rows));
    hash = hash_pair(hash, hash_pair(node->test_at.line, node->test_at.column));
    for (uint32_t i = 0; i < node->claims.count; i++) {
        const Claim *claim = &node->claims.items[i];
        hash = hash_pair(hash + claim->is_in_range, hash_pair(claim->keys[0], claim->keys[1]));
    }
    return hash;
}

static uint64_t hash_arrow(const Arrow *arrow)
{
    return hash_pair(arrow->label ? text_hash(text_of(arrow->label)) : 0,
                     hash_pair(arrow->ways, arrow->hinted_ways));
}

static uint64_t signature(const Drawing *drawing, const uint32_t *uses, uint32_t node, int depth)
{
    const Node *nodes = drawing->nodes.items;
    bool looks_on = depth > 0 && nodes[node].out.count == nodes[node].successors.count;
    uint64_t hash = hash_label(&nodes[node]);
    for (uint32_t i = 0; i < nodes[node].out.count; i++) {
        const Arrow *arrow = &drawing->arrows.items[nodes[node].out.items[i]];
        uint64_t head = arrow->to == node ? NO_INDEX : arrow->to;
        if (looks_on && nodes[arrow->to].predecessors.count == 1 && !uses[arrow->to])
            head = signature(drawing, uses, arrow->to, depth - 1);
        hash += hash_pair(hash_arrow(arrow), head);
    }
    return hash;
}

bool surroundings_are_twins(const Surroundings *surroundings, const uint32_t *uses, uint32_t first,
                            uint32_t second)
{
    return first != second && !uses[first] && !uses[second] &&
           surroundings->arrivals[first] == surroundings->arrivals[second] &&
           signature(surroundings->drawing, uses, first, TWIN_DEPTH) ==
               signature(surroundings->drawing, uses, second, TWIN_DEPTH);
}

// A node has the most neighbours when no optional step next to it is drawn, unless such steps form
// a loop. Dead code can lead into the middle of a node, so a function that has some gets no bounds.
static void bound_neighbours(Surroundings *surroundings)
{
    const Model *model = surroundings->drawing->model;
    uint32_t *owners = ARENA_ARRAY(surroundings->arena, uint32_t, model->steps.count);
    bool *is_unbounded = ARENA_ARRAY(surroundings->arena, bool, model->functions.count);
    for (uint32_t i = 0; i < model->steps.count; i++) {
        const ModelStep *step = &model->steps.items[i];
        owners[i] = step->is_optional && step->in.count && step->out.count ? NO_INDEX : 0;
        is_unbounded[step->function] |=
            step->kind == STEP_CONSTANT_TEST || (step->is_dead && !step_is_border(step));
    }
    Walker walker = walker_for(surroundings->arena, model, owners);
    Routes routes = {0};
    for (uint32_t i = 0; i < model->steps.count; i++) {
        bool is_free = is_unbounded[model->steps.items[i].function];
        routes_into(&walker, i, &routes);
        surroundings->most_in[i] = is_free ? NO_INDEX : routes.count + walker.loops;
        routes_from(&walker, i, &routes);
        surroundings->most_out[i] = is_free ? NO_INDEX : routes.count + walker.loops;
    }
}

Surroundings *surroundings_build(Arena *arena, const Drawing *drawing)
{
    uint32_t steps = drawing->model->steps.count;
    Surroundings *surroundings = ARENA_NEW(arena, Surroundings);
    *surroundings = (Surroundings){arena,
                                   drawing,
                                   ARENA_ARRAY(arena, uint8_t *, steps),
                                   .most_in = ARENA_ARRAY(arena, uint32_t, steps),
                                   .most_out = ARENA_ARRAY(arena, uint32_t, steps),
                                   .arrivals = ARENA_ARRAY(arena, uint64_t, drawing->nodes.count)};
    bound_neighbours(surroundings);
    for (uint32_t i = 0; i < drawing->arrows.count; i++) {
        const Arrow *arrow = &drawing->arrows.items[i];
        if (arrow->from != arrow->to)
            surroundings->arrivals[arrow->to] += hash_pair(hash_arrow(arrow), arrow->from);
    }
    return surroundings;
}
