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

static void report_missing_block(Judge *judge, uint32_t start)
{
    const Model *model = judge->model;
    uint32_t before = NO_INDEX;
    routes_into(&judge->walker, start, &judge->routes);
    for (uint32_t i = 0; i < judge->routes.count && before == NO_INDEX; i++)
        before = judge->placement.owners[judge->routes.items[i].from];
    const char *code = step_text(judge, start);
    GraphMistake *mistake = add_mistake(
        judge, "missing-block", start,
        "a block is missing%s%s: no node holds %s, and all code that can run is in a block",
        before == NO_INDEX ? "" : " after ", before == NO_INDEX ? "" : node_name(judge, before),
        code);
    name_nodes(judge, mistake, before, NO_INDEX);
    mistake->missing_block = code;
    mistake->lacks_edge = before != NO_INDEX;
    mistake->missing_from = before;
    for (uint32_t step = start; !judge->gaps[step] && judge->placement.owners[step] == NO_INDEX;) {
        judge->gaps[step] = judge->judgement.mistakes.count;
        uint32_t arc = straight_arc(model, step);
        step = arc == NO_INDEX ? step : model->arcs.items[arc].to;
    }
}

static void judge_function(Judge *judge, uint32_t index)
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
        if (step_is_missing(judge, i) && !judge->gaps[i])
            report_missing_block(judge, i);
    }
}

// The entry that we implied is no mistake of its own where the node after it is one.
static void judge_stray(Judge *judge, uint32_t index)
{
    const Node *node = &judge->drawing->nodes.items[index];
    if (judge->sizes[index] || node_is_ignored(judge->drawing, index, judge->sizes) ||
        (node->is_hollow && judge->is_passed[index]) ||
        (node->is_implied && !judge->sizes[node->successors.items[0]]))
        return;
    const Indexes *near = node->predecessors.count ? &node->predecessors : &node->successors;
    const Indexes *steps = &judge->steps[near->count ? near->items[0] : index];
    GraphMistake *mistake = add_mistake(
        judge, "extra-block", steps->count ? VECTOR_LAST(steps) : NO_INDEX,
        "%s stands for no block of the program: no code that is left over fits its label and edges",
        node_name(judge, index));
    name_nodes(judge, mistake, index, NO_INDEX);
    judge->judgement.excuses += 2;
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
    for (uint32_t i = 0; i < model->functions.count; i++) {
        if (!may_be_left_out(&judge, i))
            judge_function(&judge, i);
    }
    judge_nodes(&judge);
    judge_edges(&judge);
    for (uint32_t i = 0; i < drawing->nodes.count; i++)
        judge_stray(&judge, i);
    GraphMistakes *mistakes = &judge.judgement.mistakes;
    for (uint32_t i = 0; i < mistakes->count; i++)
        judge.judgement.weight += mistakes->items[i].weight;
    if (mistakes->count > 1)
        qsort(mistakes->items, mistakes->count, sizeof(GraphMistake), compare_mistakes);
    return judge.judgement;
}
