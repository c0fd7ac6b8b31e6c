// Builds the steps and arcs of the model from the marked CFG.
#include "tools/compare/model/model.h"

bool step_is_needed(const ModelStep *step)
{
    return !step->is_optional && !step->is_dead;
}

bool step_may_be_absent(const Model *model, const ModelStep *step)
{
    const ModelFunction *function = &model->functions.items[step->function];
    return step->is_dead || function->is_excluded ||
           (function->is_omissible && model->options.icfg);
}

bool step_is_border(const ModelStep *step)
{
    return step->kind == STEP_ENTRY || step->kind == STEP_END || step->kind == STEP_EXIT;
}

bool step_does(const ModelStep *step, OperationKind kind)
{
    return step->kind == STEP_OPERATION && step->operation->kind == kind;
}

void model_add_arc(Model *model, Arc arc)
{
    VECTOR_PUSH(model->arena, &model->steps.items[arc.from].out, model->arcs.count);
    VECTOR_PUSH(model->arena, &model->steps.items[arc.to].in, model->arcs.count);
    VECTOR_PUSH(model->arena, &model->arcs, arc);
}

static void add_step(Model *model, StepKind kind, const Operation *operation, Range range)
{
    ModelStep step = {.kind = kind,
                      .function = model->functions.count,
                      .statement = model->steps.count,
                      .operation = operation,
                      .range = range,
                      .is_dead = true};
    bool is_implicit = operation && operation->is_implicit;
    bool is_bool = is_implicit && operation->kind == OP_COPY &&
                   operation->operands[0].constant.kind != CONSTANT_NIL;
    step.invites_cut = kind != STEP_OPERATION || (is_implicit && !is_bool);
    step.is_optional = model->form == FORM_SHAPE ? step_is_border(&step) : step.invites_cut;
    VECTOR_PUSH(model->arena, &model->steps, step);
}

// Gives the first step of each block.
static uint32_t *add_steps(Model *model, const Function *function)
{
    uint32_t *firsts = ARENA_ARRAY(model->arena, uint32_t, function->blocks.count);
    add_step(model, STEP_ENTRY, NULL, function->range);
    for (uint32_t b = 0; b < function->blocks.count; b++) {
        const Block *block = &function->blocks.items[b];
        firsts[b] = model->steps.count;
        for (uint32_t i = 0; i < block->operations.count; i++) {
            const Operation *operation = block->operations.items[i];
            add_step(model, kind_of_marked(operation), operation, operation->range);
        }
        if (block->operations.count == 0)
            add_step(model, STEP_LABEL, NULL, block->range);
        if (block->edges.count == 0)
            add_step(model, STEP_END, NULL, block_last_operation(block)->range);
    }
    add_step(model, STEP_EXIT, NULL, range_at(function->range.file, function->range.end));
    return firsts;
}

static void add_next(Model *model, uint32_t from, uint32_t to)
{
    model_add_arc(model, (Arc){from, to, WAY(EDGE_NEXT), .is_straight = true});
}

static void add_edge(Model *model, uint32_t from, uint32_t to, const Edge *edge)
{
    Arena *arena = model->arena;
    const ModelStep *step = &model->steps.items[from];
    Arc arc = {from, to, WAY(edge->kind), .is_straight = edge->kind == EDGE_NEXT};
    arc.name = arc.is_straight ? NULL : edge_kind_name(edge->kind);
    if (step->kind == STEP_CONSTANT_TEST) {
        arc.is_straight =
            step->operation->operands[0].constant.boolean == (edge->kind == EDGE_TRUE);
        arc.is_never_taken = arc.is_optional = !arc.is_straight;
    } else if (edge->kind == EDGE_CASE) {
        Buffer buffer = {0};
        constant_write(&buffer, edge->value);
        Text constant = buffer_finish(&buffer, arena);
        arc.name = arena_format(arena, "case %s", constant.bytes);
        arc.value = words_as_value(arena, words_of_label(arena, constant.bytes));
        *table_at(arena, &model->values, text_of(arc.value)) = 1;
    }
    model_add_arc(model, arc);
}

static void add_arcs(Model *model, const Function *function, const uint32_t *firsts)
{
    add_next(model, firsts[0] - 1, firsts[0]);
    for (uint32_t b = 0; b < function->blocks.count; b++) {
        const Block *block = &function->blocks.items[b];
        uint32_t last = firsts[b];
        for (uint32_t i = 1; i < block->operations.count; i++, last++)
            add_next(model, last, last + 1);
        for (uint32_t i = 0; i < block->edges.count; i++) {
            const Edge *edge = &block->edges.items[i];
            add_edge(model, last, firsts[edge->to] + edge->at, edge);
        }
        if (block->edges.count == 0) {
            add_next(model, last, last + 1);
            add_next(model, last + 1, model->steps.count - 1);
        }
    }
}

static void mark_live(Model *model, uint32_t entry)
{
    Indexes waiting = {0};
    VECTOR_PUSH(model->arena, &waiting, entry);
    while (waiting.count > 0) {
        ModelStep *step = &model->steps.items[VECTOR_POP(&waiting)];
        for (uint32_t i = 0; step->is_dead && i < step->out.count; i++) {
            const Arc *arc = &model->arcs.items[step->out.items[i]];
            if (!arc->is_never_taken)
                VECTOR_PUSH(model->arena, &waiting, arc->to);
        }
        step->is_dead = false;
    }
}

// Only live arrivals make a join. Where dead code arrives, books differ on whether a block starts.
static void mark_join(Model *model, ModelStep *step)
{
    uint32_t live = 0;
    for (uint32_t i = 0; i < step->in.count; i++) {
        const Arc *arc = &model->arcs.items[step->in.items[i]];
        live += !arc->is_never_taken && !model->steps.items[arc->from].is_dead;
    }
    step->invites_cut |= live < step->in.count;
    // A dead `return` goes back to no caller.
    if (step->kind == STEP_END && step->is_dead)
        model->arcs.items[step->out.items[0]].is_optional = true;
    bool stands_alone = live > 1 || step_is_border(step);
    for (uint32_t i = 0; i < step->in.count; i++) {
        Arc *arc = &model->arcs.items[step->in.items[i]];
        arc->is_straight &= !stands_alone && model->steps.items[arc->from].is_dead == step->is_dead;
    }
}

// The step that control reaches from an optional one, or NO_INDEX.
static uint32_t step_after_optional(const Model *model, uint32_t index)
{
    const ModelStep *step = &model->steps.items[index];
    for (uint32_t i = 0; step->is_optional && !step_is_border(step) && i < step->out.count; i++) {
        const Arc *arc = &model->arcs.items[step->out.items[i]];
        if (!arc->is_never_taken)
            return arc->to;
    }
    return NO_INDEX;
}

// An empty endless loop needs a node all the same.
static void require_empty_loops(Model *model)
{
    uint32_t *walks = ARENA_ARRAY(model->arena, uint32_t, model->steps.count);
    for (uint32_t start = 0; start < model->steps.count; start++) {
        uint32_t index = start;
        for (; index != NO_INDEX && !walks[index]; index = step_after_optional(model, index))
            walks[index] = start + 1;
        if (index != NO_INDEX && walks[index] == start + 1)
            model->steps.items[index].is_optional = false;
    }
}

static uint32_t *add_function(Model *model, const Function *marked, const Function *plain)
{
    ModelFunction function = {.name = plain->name, .entry = model->steps.count};
    uint32_t *firsts = add_steps(model, marked);
    add_arcs(model, marked, firsts);
    mark_live(model, function.entry);
    function.end = model->steps.count;
    // An empty function needs a node all the same.
    ModelStep *first = &model->steps.items[firsts[0]];
    first->is_optional &= !step_does(first, OP_RETURN);
    for (uint32_t i = 0; i < plain->blocks.count; i++)
        function.block_count += plain->blocks.items[i].is_reachable;
    function.is_omissible = model->form == FORM_DRAWN && function.block_count == 1 &&
                            plain->blocks.items[0].edges.count == 0;
    VECTOR_PUSH(model->arena, &model->functions, function);
    return firsts;
}

Model *model_build(Arena *arena, Reference reference, const CompareOptions *options, Form form,
                   uint32_t function)
{
    Model *model = ARENA_NEW(arena, Model);
    *model = (Model){arena, *options, form, reference.ast->sources, .cfg = reference.cfg};
    Cfg *cfg = lower_marked(arena, reference, options->whole_conditions, form != FORM_SHAPE);
    uint32_t **first_steps = ARENA_ARRAY(arena, uint32_t *, cfg->functions.count);
    for (uint32_t i = 0; i < cfg->functions.count; i++) {
        first_steps[i] =
            add_function(model, cfg->functions.items[i], reference.cfg->functions.items[i]);
        model->functions.items[i].is_excluded = function != NO_INDEX && function != i;
        model->functions.items[i].is_omissible &= function == NO_INDEX;
    }
    for (uint32_t i = 0; i < model->steps.count; i++)
        mark_join(model, &model->steps.items[i]);
    if (options->icfg)
        model_add_links(model, cfg, first_steps, function);
    model_add_keys(model, reference.ast, cfg);
    require_empty_loops(model);
    return model;
}
