// Sets the judge up, and finds what one graph has and the other lacks: missing code and extra
// nodes.
#include "tools/compare/judge/judge.h"

#include <stdlib.h>
#include <string.h>

StepPlacement placement_new(Arena *arena, const Model *model)
{
    return (StepPlacement){ARENA_ARRAY(arena, uint32_t, model->steps.count),
                           ARENA_ARRAY(arena, uint32_t, model->steps.count)};
}

static bool may_be_left_out(const Judge *judge, uint32_t function)
{
    const ModelFunction *model = &judge->model->functions.items[function];
    return model->is_excluded || (model->is_omissible && !judge->is_drawn[function]);
}

bool step_is_missing(const Judge *judge, uint32_t index)
{
    const ModelStep *step = &judge->model->steps.items[index];
    return judge->placement.owners[index] == NO_INDEX && step_is_needed(step) &&
           !may_be_left_out(judge, step->function);
}

static void gather_steps(Judge *judge)
{
    for (uint32_t i = 0; i < judge->model->steps.count; i++) {
        uint32_t node = judge->placement.owners[i];
        if (node == NO_INDEX)
            continue;
        if (judge->sizes[node]++ == 0)
            VECTOR_PUSH(judge->arena, &judge->nodes, node);
        VECTOR_PUSH(judge->arena, &judge->steps[node], i);
        judge->is_drawn[judge->model->steps.items[i].function] = true;
    }
}

// A stretch of missing steps.
typedef struct {
    Indexes steps;
    uint32_t blocks, last_line;
    uint32_t before; // a node that leads to it, or NO_INDEX
} Gap;

static void widen_gap(Judge *judge, Gap *gap, const Routes *routes, bool *is_seen)
{
    for (uint32_t i = 0; i < routes->count; i++) {
        uint32_t ends[] = {routes->items[i].from, routes->items[i].to};
        for (int e = 0;
             e < 2 && !(routes->items[i].ways & WAYS_OF_LINKS & ~WAY_OF_LINK(LINK_SUMMARY)); e++) {
            if (step_is_missing(judge, ends[e]) && !is_seen[ends[e]]) {
                is_seen[ends[e]] = true;
                VECTOR_PUSH(judge->arena, &gap->steps, ends[e]);
            }
        }
    }
}

static Gap find_gap(Judge *judge, uint32_t start, bool *is_seen)
{
    Gap gap = {.before = NO_INDEX};
    Routes routes = {0};
    is_seen[start] = true;
    VECTOR_PUSH(judge->arena, &gap.steps, start);
    for (uint32_t i = 0; i < gap.steps.count; i++) {
        uint32_t step = gap.steps.items[i], line = judge->model->steps.items[step].range.start.line;
        bool starts_block = true;
        routes_into(&judge->walker, step, &routes);
        for (uint32_t r = 0; r < routes.count; r++) {
            uint32_t owner = judge->placement.owners[routes.items[r].from];
            starts_block &= !routes.items[r].is_straight || owner != NO_INDEX;
            gap.before = gap.before == NO_INDEX ? owner : gap.before;
        }
        gap.blocks += starts_block;
        gap.last_line = line > gap.last_line ? line : gap.last_line;
        widen_gap(judge, &gap, &routes, is_seen);
        routes_from(&judge->walker, step, &routes);
        widen_gap(judge, &gap, &routes, is_seen);
    }
    return gap;
}

static void report_gap(Judge *judge, uint32_t start, const Gap *gap)
{
    Arena *arena = judge->arena;
    const char *code = step_text(judge, start);
    if (gap->last_line > judge->model->steps.items[start].range.start.line)
        code = arena_format(arena, "the code from %s to line %u", code, gap->last_line);
    const char *place = gap->before == NO_INDEX
                            ? ""
                            : arena_format(arena, " after %s", node_name(judge, gap->before));
    const char *amount =
        gap->blocks > 1 ? arena_format(arena, "%u blocks are", gap->blocks) : "a block is";
    GraphMistake *mistake =
        add_mistake(judge, "missing-block", start,
                    "%s missing%s: no node holds %s, and all code that can run is in a block",
                    amount, place, code);
    name_nodes(judge, mistake, gap->before, NO_INDEX);
    mistake->weight = gap->blocks ? gap->blocks : 1;
    mistake->missing_block = code;
    mistake->lacks_edge = gap->before != NO_INDEX;
    mistake->missing_from = gap->before;
    mistake->missing_to = NO_INDEX;
    for (uint32_t i = 0; i < gap->steps.count; i++)
        judge->gaps[gap->steps.items[i]] = judge->judgement.mistakes.count;
}

static void judge_function(Judge *judge, uint32_t index, bool *is_seen)
{
    const ModelFunction *function = &judge->model->functions.items[index];
    VECTOR_PUSH(judge->arena, &judge->judgement.functions, index);
    if (!judge->is_drawn[index]) {
        bool could_choose = !judge->model->options.function && judge->model->form == FORM_DRAWN;
        GraphMistake *mistake =
            add_mistake(judge, "missing-function", function->entry,
                        "the graph of `%s` is missing%s", function->name,
                        could_choose ? "; only `--function NAME` compares one function alone" : "");
        mistake->weight = function->block_count;
        return;
    }
    for (uint32_t i = function->entry; i < function->end; i++) {
        if (step_is_missing(judge, i) && !is_seen[i]) {
            Gap gap = find_gap(judge, i, is_seen);
            report_gap(judge, i, &gap);
        }
    }
}

static void judge_coverage(Judge *judge)
{
    bool *is_seen = ARENA_ARRAY(judge->arena, bool, judge->model->steps.count);
    for (uint32_t i = 0; i < judge->model->functions.count; i++) {
        if (!may_be_left_out(judge, i))
            judge_function(judge, i, is_seen);
    }
}

static bool is_stray(const Judge *judge, uint32_t index)
{
    return !judge->sizes[index] && !node_is_ignored(judge->drawing, index, judge->sizes) &&
           !(judge->drawing->nodes.items[index].is_hollow && judge->is_passed[index]);
}

// Gives the first of them that holds a step, or NO_INDEX.
static uint32_t spread_strays(Judge *judge, const Indexes *neighbours, Indexes *group,
                              bool *is_seen)
{
    uint32_t anchor = NO_INDEX;
    for (uint32_t i = neighbours->count; i-- > 0;) {
        uint32_t node = neighbours->items[i];
        anchor = judge->steps[node].count > 0 ? node : anchor;
        if (is_stray(judge, node) && !is_seen[node]) {
            is_seen[node] = true;
            VECTOR_PUSH(judge->arena, group, node);
        }
    }
    return anchor;
}

static bool lacks_blocks(const Judge *judge)
{
    for (uint32_t i = 0; i < judge->judgement.mistakes.count; i++) {
        if (judge->judgement.mistakes.items[i].missing_block)
            return true;
    }
    return false;
}

static void report_strays(Judge *judge, const Indexes *group, uint32_t anchor)
{
    Arena *arena = judge->arena;
    uint32_t first =
        group->items[judge->drawing->nodes.items[group->items[0]].is_implied && group->count > 1];
    const char *more =
        group->count == 1
            ? " stands"
            : arena_format(arena, " and %u more connected with it stand", group->count - 1);
    const char *place =
        anchor == NO_INDEX ? "" : arena_format(arena, ", next to %s,", node_name(judge, anchor));
    GraphMistake *mistake = add_mistake(
        judge, "extra-block", anchor == NO_INDEX ? NO_INDEX : VECTOR_LAST(&judge->steps[anchor]),
        "%s%s%s for no block of the program: %s", node_name(judge, first), place, more,
        lacks_blocks(judge) ? "its edges do not fit the code that is missing"
                            : "its code is all in other nodes");
    mistake->nodes = *group;
    mistake->weight = group->count;
    mistake->blames_nodes = true;
}

static void judge_strays(Judge *judge)
{
    const Drawing *drawing = judge->drawing;
    bool *is_seen = ARENA_ARRAY(judge->arena, bool, drawing->nodes.count);
    for (uint32_t start = 0; start < drawing->nodes.count; start++) {
        Indexes group = {0};
        spread_strays(judge, &(Indexes){&start, 1, 1}, &group, is_seen);
        uint32_t anchor = NO_INDEX;
        for (uint32_t i = 0; i < group.count; i++) {
            const Node *node = &drawing->nodes.items[group.items[i]];
            uint32_t before = spread_strays(judge, &node->predecessors, &group, is_seen);
            uint32_t after = spread_strays(judge, &node->successors, &group, is_seen);
            anchor = anchor != NO_INDEX ? anchor : before != NO_INDEX ? before : after;
        }
        judge->judgement.excuses += 2 * group.count;
        if (group.count > 0)
            report_strays(judge, &group, anchor);
    }
}

// Those about no line come last.
static int compare_mistakes(const void *first, const void *second)
{
    const GraphMistake *a = first, *b = second;
    if (a->line != b->line)
        return a->line - 1 < b->line - 1 ? -1 : 1;
    return strcmp(a->message, b->message);
}

Judgement judge(Arena *arena, const Drawing *drawing, StepPlacement placement)
{
    const Model *model = drawing->model;
    Judge judge = {arena,
                   model,
                   drawing,
                   placement,
                   walker_for(arena, model, placement.owners),
                   .steps = ARENA_ARRAY(arena, Indexes, drawing->nodes.count),
                   .sizes = ARENA_ARRAY(arena, uint32_t, drawing->nodes.count),
                   .is_passed = ARENA_ARRAY(arena, bool, drawing->nodes.count),
                   .is_drawn = ARENA_ARRAY(arena, bool, model->functions.count),
                   .gaps = ARENA_ARRAY(arena, uint32_t, model->steps.count)};
    gather_steps(&judge);
    judge_coverage(&judge);
    judge_nodes(&judge);
    judge_edges(&judge);
    judge_strays(&judge);
    GraphMistakes *mistakes = &judge.judgement.mistakes;
    for (uint32_t i = 0; i < mistakes->count; i++)
        judge.judgement.weight += mistakes->items[i].weight;
    if (mistakes->count > 1)
        qsort(mistakes->items, mistakes->count, sizeof(GraphMistake), compare_mistakes);
    return judge.judgement;
}
