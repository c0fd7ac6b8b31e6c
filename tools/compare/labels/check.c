// Holds a node's label against the steps in it. Each claim must name one of them, and the code must
// be in their order, with no piece used twice. A node may also name an optional step that touches
// it, as a test does that says `if found break`.
#include "tools/compare/labels/labels.h"

LabelChecker label_checker_for(Arena *arena, const Drawing *drawing)
{
    uint32_t keys = drawing->model->keys.count, steps = drawing->model->steps.count;
    return (LabelChecker){arena,
                          drawing,
                          .held = ARENA_ARRAY(arena, uint32_t, keys),
                          .touched = ARENA_ARRAY(arena, uint32_t, keys),
                          .claimed = ARENA_ARRAY(arena, uint32_t, keys),
                          .visited = ARENA_ARRAY(arena, uint32_t, steps),
                          .in_line = ARENA_ARRAY(arena, uint32_t, steps),
                          .quoted = ARENA_ARRAY(arena, uint32_t, steps),
                          .listed = ARENA_ARRAY(arena, uint32_t, steps)};
}

const StepMention *claim_names(const Claim *claim, const ModelStep *step)
{
    for (uint32_t i = 0; i < step->mentions.count; i++) {
        const StepMention *mention = &step->mentions.items[i];
        if (mention->key == claim->keys[0] || mention->key == claim->keys[1])
            return mention;
    }
    return NULL;
}

static const ModelStep *step_at(const LabelChecker *checker, uint32_t index)
{
    return &checker->drawing->model->steps.items[index];
}

static void stamp_keys(LabelChecker *checker, uint32_t index, uint32_t *keys)
{
    const ModelStep *step = step_at(checker, index);
    for (uint32_t i = 0; i < step->mentions.count; i++)
        keys[step->mentions.items[i].key] = checker->stamp;
}

static bool is_stamped(const LabelChecker *checker, const Claim *claim, const uint32_t *keys)
{
    return keys[claim->keys[0]] == checker->stamp || keys[claim->keys[1]] == checker->stamp;
}

// What follows a call may also repeat the call, since that is where its result arrives. Beyond a
// join or a branch, an operation runs more or less often than the node, so only jumps count there.
static void touch_neighbours(LabelChecker *checker, uint32_t start, bool is_forward)
{
    bool is_border = step_is_border(step_at(checker, start));
    VECTOR_PUSH(checker->arena, &checker->waiting, start);
    while (checker->waiting.count > 0) {
        uint32_t near = VECTOR_POP(&checker->waiting);
        const ModelStep *step = step_at(checker, near);
        const Indexes *arcs = is_forward ? &step->out : &step->in;
        for (uint32_t i = 0; i < arcs->count; i++) {
            const Arc *arc = &checker->drawing->model->arcs.items[arcs->items[i]];
            uint32_t index = is_forward ? arc->to : arc->from;
            const ModelStep *far = step_at(checker, index);
            bool is_summary = arc->ways & WAY_OF_LINK(LINK_SUMMARY);
            bool is_in_line = checker->in_line[near] == checker->stamp && arc->is_straight;
            bool is_optional = far->is_optional && (is_summary || !(arc->ways & WAYS_OF_LINKS));
            bool is_work = far->kind == STEP_OPERATION && !step_does(far, OP_RETURN);
            if ((checker->visited[index] == checker->stamp && !is_in_line) ||
                (is_border && is_work && !far->operation->is_implicit) ||
                !(is_optional || (is_summary && !is_forward)))
                continue;
            checker->visited[index] = checker->stamp;
            checker->in_line[index] = is_in_line ? checker->stamp : 0;
            if (is_in_line || !is_work || !is_optional)
                stamp_keys(checker, index, checker->touched);
            if (is_optional)
                VECTOR_PUSH(checker->arena, &checker->waiting, index);
        }
    }
}

// The step that shows a claim to be wrong, or NO_INDEX where the claim does no harm.
static uint32_t refuting_step(const LabelChecker *checker, const Claim *claim, uint32_t function)
{
    const Indexes *steps = &checker->drawing->model->keys.items[claim->keys[0]];
    uint32_t found = NO_INDEX;
    for (uint32_t i = steps->count; i-- > 0;) {
        const ModelStep *step = step_at(checker, steps->items[i]);
        bool is_reached = checker->visited[steps->items[i]] == checker->stamp;
        bool matters = !step->is_dead && (!step->is_optional || is_reached);
        bool counts =
            claim->is_in_range ? matters && step->function == function : !step_is_border(step);
        if (counts && (found == NO_INDEX || step->function == function))
            found = steps->items[i];
    }
    return found;
}

// How far the code of a label has got through the node's steps.
typedef struct {
    uint32_t position;
    const Claim *claim;
    StepMention mention;
} Progress;

// Finds the claim among the steps from the current position on, and marks those that it lists.
static bool advance(LabelChecker *checker, const Indexes *steps, const Claim *claim, Progress *at)
{
    for (uint32_t p = at->position; p < steps->count; p++) {
        const ModelStep *step = step_at(checker, steps->items[p]);
        const StepMention *found = claim_names(claim, step);
        if (!found || step->is_optional ||
            (at->claim && found->key == at->mention.key &&
             found->last_step == at->mention.last_step))
            continue;
        *at = (Progress){p, claim, *found};
        do {
            const StepMention *same = claim_names(claim, step_at(checker, steps->items[p]));
            if (same)
                (same->is_fragment ? checker->quoted : checker->listed)[steps->items[p]] =
                    checker->stamp;
        } while (++p < steps->count && steps->items[p] <= found->last_step);
        return true;
    }
    return false;
}

static LabelCheck check_claims(LabelChecker *checker, const Claims *claims, const Indexes *steps)
{
    Progress at = {0};
    for (uint32_t i = 0; i < claims->count; i++) {
        const Claim *claim = &claims->items[i];
        bool is_held = is_stamped(checker, claim, checker->held);
        if (!claim->is_code)
            checker->claimed[claim->keys[0]] = checker->stamp;
        // `x := nil` may stand for an optional `var x`, so it does not show how far the label is.
        bool may_be_optional = is_stamped(checker, claim, checker->touched);
        Progress unused = at;
        if ((is_held && (!claim->is_code ||
                         advance(checker, steps, claim, may_be_optional ? &unused : &at))) ||
            may_be_optional)
            continue;
        for (uint32_t p = steps->count; is_held && p-- > 0;) {
            uint32_t step = steps->items[p];
            if (claim_names(claim, step_at(checker, step)))
                return (LabelCheck){checker->listed[step] == checker->stamp ? LABEL_DOUBLED
                                                                            : LABEL_OUT_OF_ORDER,
                                    step, claim, at.claim};
        }
        uint32_t step = refuting_step(checker, claim, step_at(checker, steps->items[0])->function);
        if (step != NO_INDEX)
            return (LabelCheck){LABEL_MISPLACED, step, .claim = claim};
    }
    return (LabelCheck){0};
}

static bool has_listed_line(const LabelChecker *checker, const ModelStep *step)
{
    for (uint32_t i = 0; i < step->mentions.count; i++) {
        if (checker->claimed[step->mentions.items[i].key] == checker->stamp)
            return true;
    }
    return false;
}

// Each statement is listed by one of its lines, by all of its code, or without `--lines` not at
// all.
static LabelCheck check_statements(const LabelChecker *checker, const Indexes *steps,
                                   bool must_list)
{
    LabelCheck check = {0};
    for (uint32_t first = 0, end = 0; first < steps->count; first = end) {
        bool is_required = false, has_line = false, lacks_code = false;
        uint32_t quoted = NO_INDEX, statement = step_at(checker, steps->items[first])->statement;
        for (; end < steps->count && step_at(checker, steps->items[end])->statement == statement;
             end++) {
            uint32_t index = steps->items[end];
            const ModelStep *step = step_at(checker, index);
            bool is_work = !step->is_optional && step->kind == STEP_OPERATION;
            bool is_listed = checker->listed[index] == checker->stamp;
            is_required |= is_work && !(step_does(step, OP_RETURN) && step->operation->is_implicit);
            has_line |= has_listed_line(checker, step);
            quoted = is_listed || checker->quoted[index] == checker->stamp ? index : quoted;
            lacks_code |= is_work && !is_listed && !step->operation->is_implicit;
        }
        if (must_list && is_required && !has_line && quoted == NO_INDEX)
            return (LabelCheck){LABEL_UNLISTED, .step = steps->items[end - 1]};
        if (!has_line && quoted != NO_INDEX && lacks_code)
            check = (LabelCheck){LABEL_INCOMPLETE, .step = quoted};
    }
    return check;
}

LabelCheck check_label(LabelChecker *checker, uint32_t node, const Indexes *steps)
{
    const Node *drawn = &checker->drawing->nodes.items[node];
    if (drawn->invented)
        return (LabelCheck){.fault = LABEL_INVENTED};
    checker->stamp++;
    for (uint32_t i = 0; drawn->claims.count > 0 && i < steps->count; i++) {
        uint32_t step = steps->items[i];
        checker->visited[step] = checker->in_line[step] = checker->stamp;
        stamp_keys(checker, step,
                   step_at(checker, step)->is_optional ? checker->touched : checker->held);
    }
    if (drawn->claims.count > 0) {
        touch_neighbours(checker, VECTOR_LAST(steps), true);
        touch_neighbours(checker, steps->items[0], false);
    }
    LabelCheck check = check_claims(checker, &drawn->claims, steps);
    // Text that was not read may be what the label seems to lack.
    if (check.fault || drawn->unclear)
        return check;
    check =
        check_statements(checker, steps, checker->drawing->model->options.lines && !drawn->prose);
    for (uint32_t i = 0; check.fault == LABEL_INCOMPLETE && i < drawn->claims.count; i++) {
        if (claim_names(&drawn->claims.items[i], step_at(checker, check.step)))
            check.claim = &drawn->claims.items[i];
    }
    return check;
}

// A minimal block is one operation, or one statement that is drawn without its temporaries.
uint32_t minimal_overflow(const Drawing *drawing, uint32_t node, const Indexes *steps)
{
    const ModelStep *first = NULL;
    for (uint32_t i = 0; drawing->model->options.blocks == COMPARE_MINIMAL && i < steps->count;
         i++) {
        const ModelStep *step = &drawing->model->steps.items[steps->items[i]];
        if (step->is_optional)
            continue;
        if (first &&
            (drawing->nodes.items[node].code_rows > 1 || step->statement != first->statement))
            return i;
        first = step;
    }
    return NO_INDEX;
}
