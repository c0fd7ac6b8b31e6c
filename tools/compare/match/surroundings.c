// A node may hold a step only if each arc of the step has an arrow to a node that may hold the
// arc's target, and each arrow has such an arc. This is bisimulation, worked out on demand. A pair
// that is met again round a loop is assumed to fit, so an answer errs only towards "it may".
#include "tools/compare/match/surroundings.h"

// Searching further ahead than this could overflow the C stack.
enum { DEEPEST = 3000 };

typedef enum { HOLDS, ENTERS } Question;

struct Surroundings {
    Arena *arena;
    const Drawing *drawing;
    uint8_t **answers; // by step and node: for each question, a bit for "asked" and one for "no"
    uint32_t depth;
    uint32_t *first_twins;
    uint64_t *label_hashes;
};

uint64_t hash_pair(uint64_t a, uint64_t b)
{
    uint64_t bits = (a + 1) * 0x9E3779B97F4A7C15U + b;
    bits = (bits ^ (bits >> 31)) * 0xD6E8FEB86659FD93U;
    bits = (bits ^ (bits >> 29)) * 0xD6E8FEB86659FD93U;
    return bits ^ (bits >> 32);
}

static bool ask(Surroundings *surroundings, Question question, uint32_t step, uint32_t node);

// Whether an arrow to the node can stand for an arc to the step. Steps that may be left out are
// passed over, and so are nodes that may be empty.
static bool may_enter(Surroundings *surroundings, uint32_t index, uint32_t node)
{
    const Model *model = surroundings->drawing->model;
    const ModelStep *step = &model->steps.items[index];
    const Node *drawn = &surroundings->drawing->nodes.items[node];
    if (model->functions.items[step->function].is_excluded || ask(surroundings, HOLDS, index, node))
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

static bool may_hold(Surroundings *surroundings, uint32_t index, uint32_t node)
{
    const Model *model = surroundings->drawing->model;
    const Indexes *arcs = &model->steps.items[index].out;
    const Node *nodes = surroundings->drawing->nodes.items;
    const Indexes *successors = &nodes[node].successors;
    for (uint32_t a = 0; a < arcs->count; a++) {
        const Arc *arc = &model->arcs.items[arcs->items[a]];
        if (arc->is_straight && ask(surroundings, ENTERS, arc->to, node))
            return true; // the block goes on in this node
    }
    for (uint32_t a = 0; a < arcs->count; a++) {
        const Arc *arc = &model->arcs.items[arcs->items[a]];
        bool is_matched = !needs_arrow(model, arc);
        for (uint32_t s = 0; !is_matched && s < successors->count; s++)
            is_matched = ask(surroundings, ENTERS, arc->to, successors->items[s]);
        if (!is_matched)
            return false;
    }
    for (uint32_t s = 0; s < successors->count; s++) {
        uint32_t function = nodes[successors->items[s]].function;
        bool is_matched =
            function < UNKNOWN_FUNCTION && model->functions.items[function].is_excluded;
        for (uint32_t a = 0; !is_matched && a < arcs->count; a++)
            is_matched = ask(surroundings, ENTERS, model->arcs.items[arcs->items[a]].to,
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

static uint64_t hash_label(const Node *node)
{
    bool facts[] = {node->prose,   node->unclear,   node->invented, node->is_caption,
                    node->is_exit, node->is_hollow, node->is_block, node->is_implied};
    uint64_t hash = hash_pair(text_hash((Text){(const char *)facts, sizeof facts}),
                              hash_pair(node->function, node->code_rows));
    for (uint32_t i = 0; i < node->claims.count; i++)
        hash = hash_pair(hash, node->claims.items[i].key);
    return hash;
}

Surroundings *surroundings_build(Arena *arena, const Drawing *drawing)
{
    uint32_t count = drawing->nodes.count;
    Surroundings *surroundings = ARENA_NEW(arena, Surroundings);
    *surroundings =
        (Surroundings){arena, drawing, ARENA_ARRAY(arena, uint8_t *, drawing->model->steps.count),
                       .first_twins = ARENA_ARRAY(arena, uint32_t, count),
                       .label_hashes = ARENA_ARRAY(arena, uint64_t, count)};
    uint64_t *edges = ARENA_ARRAY(arena, uint64_t, count);
    for (uint32_t i = 0; i < drawing->arrows.count; i++) {
        const Arrow *arrow = &drawing->arrows.items[i];
        uint64_t label = text_hash(text_of(arrow->label ? arrow->label : "")) + arrow->ways;
        edges[arrow->from] += hash_pair(label, arrow->to);
        edges[arrow->to] += hash_pair(~label, arrow->from);
    }
    Table firsts = {0};
    for (uint32_t n = 0; n < count; n++) {
        surroundings->label_hashes[n] = hash_label(&drawing->nodes.items[n]);
        uint64_t key[] = {surroundings->label_hashes[n], edges[n]};
        uint32_t *first = table_at(arena, &firsts, (Text){(const char *)key, sizeof key});
        surroundings->first_twins[n] = *first = *first == NO_INDEX ? n : *first;
    }
    return surroundings;
}

uint32_t surroundings_first_twin(const Surroundings *surroundings, uint32_t node)
{
    return surroundings->first_twins[node];
}

uint64_t surroundings_label_hash(const Surroundings *surroundings, uint32_t node)
{
    return surroundings->label_hashes[node];
}
