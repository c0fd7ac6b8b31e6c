// Whether each label tells the truth about its node, and under `--lines` the whole truth. A node
// may also name an optional step that touches it, as a test does that says `if found break`.
#include "tools/compare/judge/judge.h"

// Where in its node a key is met, counted from 1; 0 if it only touches the node.
typedef struct {
    uint32_t node; // plus 1
    uint32_t first, last;
} Meeting;

typedef struct {
    Judge *judge;
    Meeting *meetings;  // by key
    bool *is_misplaced; // by key: a node claims it wrongly
    uint32_t *visits;   // by step
    Indexes waiting;
} Checking;

static void meet(Checking *checking, uint32_t node, uint32_t index, uint32_t position)
{
    const ModelStep *step = &checking->judge->model->steps.items[index];
    checking->visits[index] = node + 1;
    for (uint32_t i = 0; i < step->mentions.count; i++) {
        Meeting *meeting = &checking->meetings[step->mentions.items[i].key];
        if (meeting->node != node + 1)
            *meeting = (Meeting){node + 1, position, position};
        meeting->first = position ? meeting->first : 0;
        meeting->last = position;
    }
}

static bool is_written_code(const ModelStep *step)
{
    return step->kind == STEP_OPERATION && !step->operation->is_implicit;
}

// What follows a call may repeat its statement, since that is where the result arrives.
static void meet_neighbours(Checking *checking, uint32_t node, bool is_forward)
{
    const Judge *judge = checking->judge;
    const Model *model = judge->model;
    bool is_border = step_is_border(&model->steps.items[judge->steps[node].items[0]]);
    for (uint32_t i = 0; i < judge->steps[node].count; i++)
        VECTOR_PUSH(judge->arena, &checking->waiting, judge->steps[node].items[i]);
    while (checking->waiting.count > 0) {
        const ModelStep *step = &model->steps.items[VECTOR_POP(&checking->waiting)];
        const Indexes *arcs = is_forward ? &step->out : &step->in;
        for (uint32_t i = 0; i < arcs->count; i++) {
            const Arc *arc = &model->arcs.items[arcs->items[i]];
            uint32_t far = is_forward ? arc->to : arc->from;
            bool is_summary = arc->ways & WAY_OF_LINK(LINK_SUMMARY);
            bool is_optional =
                model->steps.items[far].is_optional && (is_summary || !(arc->ways & WAYS_OF_LINKS));
            if (checking->visits[far] == node + 1 ||
                (is_border && is_written_code(&model->steps.items[far])) ||
                !(is_optional || (is_summary && !is_forward)))
                continue;
            meet(checking, node, far, 0);
            if (is_optional)
                VECTOR_PUSH(judge->arena, &checking->waiting, far);
        }
    }
}

// The step that shows a claim to be wrong, or NO_INDEX where it does no harm.
static uint32_t refuting_step(const Judge *judge, const Claim *claim, uint32_t function)
{
    const Indexes *steps = &judge->model->keys.items[claim->key].steps;
    uint32_t found = NO_INDEX;
    for (uint32_t i = steps->count; i-- > 0;) {
        const ModelStep *step = &judge->model->steps.items[steps->items[i]];
        if (step->function == function && judge->gaps[steps->items[i]])
            return steps->items[i];
        bool counts = claim->is_in_range ? step_is_needed(step) && step->function == function
                                         : !step_is_border(step);
        if (counts && (found == NO_INDEX || step->function == function))
            found = steps->items[i];
    }
    return found;
}

static void blame(Judge *judge, GraphMistake *mistake, uint32_t node)
{
    name_nodes(judge, mistake, node, NO_INDEX);
    mistake->blames_nodes = true;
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

static void report_misplaced(Judge *judge, uint32_t node, const Claim *claim, uint32_t step)
{
    uint32_t owner = judge->placement.owners[step];
    const char *place = owner == NO_INDEX
                            ? "elsewhere"
                            : arena_format(judge->arena, "in %s", node_name(judge, owner));
    blame(judge,
          add_mistake(judge, "label", step,
                      "%s lists %s, which belongs %s: by its edges, %s is the block of %s",
                      node_name(judge, node), claim->text, place, node_name(judge, node),
                      step_text(judge, main_step(judge, node))),
          node);
}

// The jump that leads to a step is the likeliest thing to have been overlooked.
static const char *why_apart(Judge *judge, uint32_t step)
{
    Routes routes = {0};
    routes_into(&judge->walker, step, &routes);
    for (uint32_t i = 0; i < routes.count; i++) {
        if (routes.items[i].jump != NO_INDEX)
            return route_rule(judge, &routes.items[i]);
    }
    return "a block has one way in, at its start, and branches only at its end";
}

// Code that seemed to be missing is in this node, which thus stands for several blocks.
static void reword_gap(Judge *judge, uint32_t node, const Claim *claim, uint32_t step)
{
    GraphMistakes *mistakes = &judge->judgement.mistakes;
    uint32_t gap = judge->gaps[step] - 1;
    if (!mistakes->items[gap].missing_block)
        return;
    GraphMistake *split =
        add_mistake(judge, "split", step, "%s must be split, as %s is not in the block of %s: %s",
                    node_name(judge, node), claim->text, step_text(judge, main_step(judge, node)),
                    why_apart(judge, step));
    blame(judge, split, node);
    split->weight = mistakes->items[gap].weight;
    mistakes->items[gap] = VECTOR_POP(mistakes);
}

// Each of these gives whether it found a mistake.
static bool judge_claims(Checking *checking, uint32_t node)
{
    Judge *judge = checking->judge;
    const Claims *claims = &judge->drawing->nodes.items[node].claims;
    uint32_t function = judge->model->steps.items[judge->steps[node].items[0]].function;
    bool is_wrong = false;
    for (uint32_t i = 0; i < claims->count; i++) {
        const Claim *claim = &claims->items[i];
        bool is_met = checking->meetings[claim->key].node == node + 1;
        uint32_t step = is_met ? NO_INDEX : refuting_step(judge, claim, function);
        if (step != NO_INDEX && judge->gaps[step])
            reword_gap(judge, node, claim, step);
        else if (step != NO_INDEX && !is_wrong)
            report_misplaced(judge, node, claim, step);
        is_wrong |= step != NO_INDEX;
        checking->is_misplaced[claim->key] |= step != NO_INDEX;
    }
    return is_wrong;
}

static bool judge_order(Checking *checking, uint32_t node)
{
    Judge *judge = checking->judge;
    const Claims *claims = &judge->drawing->nodes.items[node].claims;
    const Claim *latest = NULL;
    for (uint32_t i = 0; i < claims->count && !judge->is_overfull[node]; i++) {
        const Claim *claim = &claims->items[i];
        const Meeting *meeting = &checking->meetings[claim->key];
        if (!claim->is_code || meeting->node != node + 1 || meeting->first == 0 ||
            judge->model->keys.items[claim->key].first_needed_in == NO_INDEX)
            continue;
        if (latest && meeting->last < checking->meetings[latest->key].first) {
            blame(judge,
                  add_mistake(judge, "label", judge->steps[node].items[meeting->last - 1],
                              "%s lists %s before %s, but a block holds its code in the order in "
                              "which it runs",
                              node_name(judge, node), latest->text, claim->text),
                  node);
            return true;
        }
        if (!latest || meeting->first > checking->meetings[latest->key].first)
            latest = claim;
    }
    return false;
}

static bool judge_invented(Judge *judge, uint32_t node)
{
    const char *row = judge->drawing->nodes.items[node].invented;
    if (row)
        blame(judge,
              add_mistake(judge, "label", main_step(judge, node),
                          "%s lists `%.200s`, which is not in the program: by its edges, %s is the "
                          "block of %s",
                          node_name(judge, node), row, node_name(judge, node),
                          step_text(judge, main_step(judge, node))),
              node);
    return row != NULL;
}

// Gives whether the label was read well enough to say what it leaves out.
static bool is_understood(Judge *judge, uint32_t index)
{
    const Node *node = &judge->drawing->nodes.items[index];
    const char *row = node->unclear ? node->unclear : node->prose;
    if (node->unclear || (row && judge->model->options.lines)) {
        add_doubt(judge,
                  "cannot read `%.200s` in the label of %s; list lines, as in `3, 5-7`, or copy "
                  "the code from the program",
                  row, node_name(judge, index));
    } else if (row && !judge->judgement.note) {
        Buffer note = {0};
        buffer_add_visible(
            &note,
            text_of(arena_format(
                judge->arena, "note: prose in the nodes, such as `%.200s`, was not checked", row)));
        judge->judgement.note = buffer_finish(&note, judge->arena).bytes;
    }
    return !row;
}

static bool is_accounted_for(const Checking *checking, uint32_t node, const ModelStep *step)
{
    for (uint32_t i = 0; i < step->mentions.count; i++) {
        uint32_t key = step->mentions.items[i].key;
        if (checking->is_misplaced[key] ||
            drawing_find_claim(checking->judge->drawing, node, key) != NO_INDEX)
            return true;
    }
    return false;
}

// One operation of a statement stands for the others in its node.
static void judge_complete(const Checking *checking, uint32_t node)
{
    Judge *judge = checking->judge;
    const Indexes *steps = &judge->steps[node];
    const ModelStep *all = judge->model->steps.items;
    for (uint32_t first = 0, end = 0; first < steps->count; first = end) {
        bool is_required = false, is_listed = false;
        for (; end < steps->count &&
               all[steps->items[end]].statement == all[steps->items[first]].statement;
             end++) {
            const ModelStep *step = &all[steps->items[end]];
            is_required |= !step->is_optional && step->kind == STEP_OPERATION &&
                           !(step_does(step, OP_RETURN) && step->operation->is_implicit);
            is_listed |= is_accounted_for(checking, node, step);
        }
        if (is_required && !is_listed) {
            uint32_t step = steps->items[end - 1];
            blame(judge,
                  add_mistake(judge, "label", step,
                              "%s does not list %s: each node must list its source lines or its "
                              "operations",
                              node_name(judge, node), step_text(judge, step)),
                  node);
            return;
        }
    }
}

void judge_labels(Judge *judge)
{
    Arena *arena = judge->arena;
    Checking checking = {judge, ARENA_ARRAY(arena, Meeting, judge->model->keys.count),
                         ARENA_ARRAY(arena, bool, judge->model->keys.count),
                         .visits = ARENA_ARRAY(arena, uint32_t, judge->model->steps.count)};
    Indexes blameless = {0};
    for (uint32_t n = 0; n < judge->nodes.count; n++) {
        uint32_t node = judge->nodes.items[n];
        for (uint32_t i = 0; i < judge->steps[node].count; i++)
            meet(&checking, node, judge->steps[node].items[i], i + 1);
        if (judge->drawing->nodes.items[node].claims.count > 0) {
            meet_neighbours(&checking, node, true);
            meet_neighbours(&checking, node, false);
        }
        if (!judge_invented(judge, node) && !judge_claims(&checking, node) &&
            !judge_order(&checking, node) && is_understood(judge, node))
            VECTOR_PUSH(arena, &blameless, node);
    }
    for (uint32_t i = 0; judge->model->options.lines && i < blameless.count; i++)
        judge_complete(&checking, blameless.items[i]);
}
