// Two ways to tell nodes apart. Neither ever rules out a placement without mistakes.
#include "tools/compare/match/match.h"

enum {
    DEEPEST = 3000, // looking further ahead could overflow the C stack
    FEW_STEPS = 8,
    COLOURING_ROUNDS = 8,
};

typedef enum { HOLDS, ENTERS } Question;

struct Surroundings {
    Arena *arena;
    const Drawing *drawing;
    uint8_t **answers;   // by step and node: for each question, a bit for "asked" and one for "no"
    uint32_t *stretches; // by step: the same number for those that may share a node
    uint32_t *most_in, *most_out; // by step: how many neighbours its node can have
    uint32_t depth;

    uint64_t *colours; // by node: a hash of its label and its neighbourhood
    Indexes *arrows;   // by node: those that leave or enter it
    uint32_t *images;  // by node: the one with which it changes places; mostly itself
    Indexes moved;
};

// ---- A node against a step ----------------------------------------------------------------------
// A node may hold a step only if each arc of the step has an arrow to a node that may hold the
// arc's target, and each arrow has such an arc. This is bisimulation, worked out on demand. A pair
// that is met again round a loop is assumed to fit, so an answer errs only towards "it may".

static bool ask(Surroundings *surroundings, Question question, uint32_t step, uint32_t node);

static bool may_enter(Surroundings *surroundings, uint32_t index, uint32_t node)
{
    const Model *model = surroundings->drawing->model;
    const ModelStep *step = &model->steps.items[index];
    const Node *drawn = &surroundings->drawing->nodes.items[node];
    if (model->functions.items[step->function].is_excluded ||
        (drawn->predecessors.count <= surroundings->most_in[index] &&
         ask(surroundings, HOLDS, index, node)))
        return true;
    for (uint32_t i = 0; !step_is_needed(step) && i < step->out.count; i++) {
        if (ask(surroundings, ENTERS, model->arcs.items[step->out.items[i]].to, node))
            return true;
    }
    return drawn->is_hollow && drawn->successors.count == 1 &&
           ask(surroundings, ENTERS, index, drawn->successors.items[0]);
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

// Whether the node's first claim names only steps that lie in other blocks.
static bool claims_other_block(const Surroundings *surroundings, uint32_t index, const Node *node)
{
    const Model *model = surroundings->drawing->model;
    const Claim *claim = node->claims.items;
    if (!node->claims.count || claim->is_in_range || claim->keys[0] != claim->keys[1])
        return false;
    const Indexes *named = &model->keys.items[claim->keys[0]];
    for (uint32_t i = 0; i < named->count; i++) {
        const ModelStep *step = &model->steps.items[named->items[i]];
        if (i == FEW_STEPS || step->is_optional || (model->options.icfg && step->out.count != 1) ||
            surroundings->stretches[named->items[i]] == surroundings->stretches[index] ||
            (step->out.count == 1 && model->arcs.items[step->out.items[0]].ways != WAY(EDGE_NEXT)))
            return false;
    }
    return true;
}

static bool may_hold(Surroundings *surroundings, uint32_t index, uint32_t node)
{
    const Model *model = surroundings->drawing->model;
    const Indexes *arcs = &model->steps.items[index].out;
    const Node *nodes = surroundings->drawing->nodes.items;
    const Indexes *successors = &nodes[node].successors;
    uint32_t straight = straight_arc(model, index);
    if (nodes[node].invented || claims_other_block(surroundings, index, &nodes[node]))
        return false;
    if (straight != NO_INDEX && ask(surroundings, HOLDS, model->arcs.items[straight].to, node))
        return true; // the block goes on in this node
    if (successors->count > surroundings->most_out[index])
        return false;
    // Both lists are often in the same order, so each search starts where the last one ended.
    for (uint32_t a = 0, s = 0; a < arcs->count; a++) {
        const Arc *arc = &model->arcs.items[arcs->items[a]];
        bool is_matched = !needs_arrow(model, arc);
        for (uint32_t tried = 0; !is_matched && tried < successors->count; tried++, s++)
            is_matched =
                ask(surroundings, ENTERS, arc->to, successors->items[s % successors->count]);
        if (!is_matched)
            return false;
    }
    for (uint32_t s = 0, a = 0; s < successors->count; s++) {
        uint32_t function = nodes[successors->items[s]].function;
        bool is_matched =
            function < UNKNOWN_FUNCTION && model->functions.items[function].is_excluded;
        for (uint32_t tried = 0; !is_matched && tried < arcs->count; tried++, a++)
            is_matched =
                ask(surroundings, ENTERS, model->arcs.items[arcs->items[a % arcs->count]].to,
                    successors->items[s]);
        if (!is_matched)
            return false;
    }
    return true;
}

static bool ask(Surroundings *surroundings, Question question, uint32_t step, uint32_t node)
{
    uint8_t **row = &surroundings->answers[step];
    if (!*row)
        *row = ARENA_ARRAY(surroundings->arena, uint8_t, surroundings->drawing->nodes.count);
    uint8_t *answer = &(*row)[node], asked = 1U << (2 * question), refused = 2 * asked;
    if (!(*answer & asked) && surroundings->depth < DEEPEST) {
        *answer |= asked;
        surroundings->depth++;
        if (!(question == HOLDS ? may_hold : may_enter)(surroundings, step, node))
            *answer |= refused;
        surroundings->depth--;
    }
    return !(*answer & refused);
}

bool surroundings_may_hold(Surroundings *surroundings, uint32_t step, uint32_t node)
{
    return ask(surroundings, HOLDS, step, node);
}

bool surroundings_may_enter(Surroundings *surroundings, uint32_t step, uint32_t node)
{
    return ask(surroundings, ENTERS, step, node);
}

// ---- A node against another ---------------------------------------------------------------------
// Colour refinement gives each node a hash of its label, and then in each round adds its
// neighbours' hashes. Nodes of different colours are no twins. For equal ones we try to build the
// exchange.

static uint64_t hash_label(const Node *node)
{
    bool facts[] = {node->prose,    node->unclear,   node->invented,         node->is_caption,
                    node->is_exit,  node->is_hollow, node->is_block,         node->is_implied,
                    node->is_aside, node->is_ours,   node->has_open_polarity};
    uint64_t hash = hash_pair(text_hash((Text){(const char *)facts, sizeof facts}),
                              hash_pair(node->function, node->code_rows));
    hash = hash_pair(hash, hash_pair(node->test_at.line, node->test_at.column));
    for (uint32_t i = 0; i < node->claims.count; i++) {
        const Claim *claim = &node->claims.items[i];
        hash = hash_pair(hash + claim->is_in_range, hash_pair(claim->keys[0], claim->keys[1]));
    }
    return hash;
}

// The arrow's label and direction, as seen from one of its ends. Also gives the other end.
static uint64_t hash_arrow(const Surroundings *surroundings, uint32_t node, uint32_t i,
                           uint32_t *far)
{
    const Arrow *arrow = &surroundings->drawing->arrows.items[surroundings->arrows[node].items[i]];
    *far = arrow->from == node ? arrow->to : arrow->from;
    uint64_t label = arrow->label ? text_hash(text_of(arrow->label)) + arrow->ways : 0;
    return hash_pair(label, 4 * arrow->hinted_ways + 2 * arrow->has_hint + (arrow->from == node));
}

static void refine_colours(Surroundings *surroundings)
{
    uint32_t count = surroundings->drawing->nodes.count, far;
    uint64_t *next = ARENA_ARRAY(surroundings->arena, uint64_t, count);
    for (int round = 0; round < COLOURING_ROUNDS; round++) {
        uint64_t *colours = surroundings->colours;
        for (uint32_t n = 0; n < count; n++) {
            next[n] = hash_pair(colours[n], 0);
            for (uint32_t i = 0; i < surroundings->arrows[n].count; i++) {
                uint64_t arrow = hash_arrow(surroundings, n, i, &far);
                next[n] += hash_pair(arrow, colours[far]);
            }
        }
        surroundings->colours = next;
        next = colours;
    }
}

static bool exchange(Surroundings *surroundings, uint32_t first, uint32_t second,
                     const uint32_t *uses)
{
    uint32_t *images = surroundings->images;
    if (surroundings->colours[first] != surroundings->colours[second] || first == second ||
        uses[first] || uses[second] || images[first] != first || images[second] != second)
        return false;
    images[first] = second;
    images[second] = first;
    VECTOR_PUSH(surroundings->arena, &surroundings->moved, first);
    return true;
}

// Each neighbour of the node must be a neighbour of its image too, or change places with one.
static void exchange_neighbours(Surroundings *surroundings, uint32_t node, const uint32_t *uses)
{
    uint32_t image = surroundings->images[node], far, other;
    for (uint32_t i = 0; i < surroundings->arrows[node].count; i++) {
        uint64_t arrow = hash_arrow(surroundings, node, i, &far);
        bool is_done = false;
        for (int pass = 0; pass < 2; pass++) {
            for (uint32_t j = 0; !is_done && j < surroundings->arrows[image].count; j++)
                is_done = hash_arrow(surroundings, image, j, &other) == arrow &&
                          (pass == 0 ? other == surroundings->images[far]
                                     : exchange(surroundings, far, other, uses));
        }
    }
}

// Whether the exchange turns the node's arrows into those of its image.
static bool keeps_arrows(const Surroundings *surroundings, uint32_t node)
{
    uint32_t image = surroundings->images[node], far;
    uint64_t balance = 0;
    for (uint32_t i = 0; i < surroundings->arrows[node].count; i++) {
        uint64_t arrow = hash_arrow(surroundings, node, i, &far);
        balance += hash_pair(arrow, surroundings->images[far]);
    }
    for (uint32_t i = 0; i < surroundings->arrows[image].count; i++) {
        uint64_t arrow = hash_arrow(surroundings, image, i, &far);
        balance -= hash_pair(arrow, far);
    }
    return balance == 0;
}

bool surroundings_are_twins(Surroundings *surroundings, uint32_t first, uint32_t second,
                            const uint32_t *uses)
{
    Indexes *moved = &surroundings->moved;
    bool are_twins = exchange(surroundings, first, second, uses);
    for (uint32_t i = 0; are_twins && i < moved->count; i++) {
        exchange_neighbours(surroundings, moved->items[i], uses);
        are_twins = keeps_arrows(surroundings, moved->items[i]);
    }
    // A neighbour that stayed put at first may have moved since.
    for (uint32_t i = 0; are_twins && i < moved->count; i++)
        are_twins = keeps_arrows(surroundings, moved->items[i]);
    while (moved->count > 0) {
        uint32_t node = VECTOR_POP(moved), image = surroundings->images[node];
        surroundings->images[node] = node;
        surroundings->images[image] = image;
    }
    return are_twins;
}

// A node has the most neighbours when no optional step next to it is drawn. Dead code can lead
// into the middle of a node, so a function that has some gets no bounds.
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
        surroundings->most_in[i] = is_free ? NO_INDEX : routes.count;
        routes_from(&walker, i, &routes);
        surroundings->most_out[i] = is_free ? NO_INDEX : routes.count;
    }
}

Surroundings *surroundings_build(Arena *arena, const Drawing *drawing)
{
    const Model *model = drawing->model;
    uint32_t count = drawing->nodes.count;
    Surroundings *surroundings = ARENA_NEW(arena, Surroundings);
    *surroundings = (Surroundings){arena,
                                   drawing,
                                   ARENA_ARRAY(arena, uint8_t *, model->steps.count),
                                   .stretches = ARENA_ARRAY(arena, uint32_t, model->steps.count),
                                   .most_in = ARENA_ARRAY(arena, uint32_t, model->steps.count),
                                   .most_out = ARENA_ARRAY(arena, uint32_t, model->steps.count),
                                   .colours = ARENA_ARRAY(arena, uint64_t, count),
                                   .arrows = ARENA_ARRAY(arena, Indexes, count),
                                   .images = ARENA_ARRAY(arena, uint32_t, count)};
    // A run of straight arcs takes the number of the run that it joins, or else a new one.
    uint32_t *stretches = surroundings->stretches;
    for (uint32_t start = 0; start < model->steps.count; start++) {
        uint32_t step = start, arc;
        for (; !stretches[step]; step = arc == NO_INDEX ? step : model->arcs.items[arc].to) {
            stretches[step] = start + 1;
            arc = straight_arc(model, step);
        }
        for (uint32_t joined = stretches[step], at = start; stretches[at] != joined;
             at = model->arcs.items[straight_arc(model, at)].to)
            stretches[at] = joined;
    }
    for (uint32_t i = 0; i < drawing->arrows.count; i++) {
        VECTOR_PUSH(arena, &surroundings->arrows[drawing->arrows.items[i].from], i);
        VECTOR_PUSH(arena, &surroundings->arrows[drawing->arrows.items[i].to], i);
    }
    for (uint32_t n = 0; n < count; n++) {
        surroundings->colours[n] = hash_label(&drawing->nodes.items[n]);
        surroundings->images[n] = n;
    }
    bound_neighbours(surroundings);
    refine_colours(surroundings);
    return surroundings;
}
