// Adds the edges of the ICFG to the model. A call leads to the callee's entry step, and a return
// leaves from its exit step, so that they fit a drawing with such nodes and one without.
#include "tools/compare/model/model.h"

typedef struct {
    Model *model;
    const Icfg *icfg;
    uint32_t *const *first_steps;
    uint32_t *return_counts; // by function
    Table shared;            // for a function and a step, how many of its returns lead there
} Linking;

static uint32_t first_step(const Linking *linking, const IcfgBlock *part)
{
    return linking->first_steps[part->function][part->block] + part->first;
}

static uint32_t last_step(const Linking *linking, const IcfgBlock *part)
{
    return first_step(linking, part) + (part->count ? part->count - 1 : 0);
}

static uint32_t *sharers(Linking *linking, uint32_t function, uint32_t target)
{
    uint32_t pair[] = {function, target};
    uint32_t *count = table_at(linking->model->arena, &linking->shared, BYTES_OF(pair));
    *count = *count == NO_INDEX ? 0 : *count;
    return count;
}

static void count_returns(Linking *linking, const IcfgBlock *part)
{
    const ModelStep *last = &linking->model->steps.items[last_step(linking, part)];
    linking->return_counts[part->function] += step_does(last, OP_RETURN) && !last->is_dead;
    for (uint32_t i = 0; i < part->edges.count; i++) {
        if (part->edges.items[i].link == LINK_RETURN)
            ++*sharers(linking, part->function, part->edges.items[i].to);
    }
}

static void add_link(Linking *linking, const IcfgBlock *part, const IcfgEdge *edge)
{
    Model *model = linking->model;
    const IcfgBlock *target = &linking->icfg->blocks.items[edge->to];
    Arc arc = {last_step(linking, part), first_step(linking, target), WAY_OF_LINK(edge->link),
               .name = link_name(edge->link)};
    bool enters = edge->link == LINK_CALL || edge->link == LINK_RESUME;
    if (enters && target->block == 0 && target->first == 0)
        arc.to = model->functions.items[target->function].entry;
    if (edge->link == LINK_RETURN) {
        uint32_t *count = sharers(linking, part->function, edge->to);
        if (*count == 0)
            return;
        if (*count == linking->return_counts[part->function]) {
            arc.from = model->functions.items[part->function].end - 1;
            *count = 0;
        }
    }
    model_add_arc(model, arc);
}

static void make_summary(Model *model, const ModelStep *call, bool may_stay)
{
    Arc *arc = &model->arcs.items[call->out.items[0]];
    arc->ways = WAY_OF_LINK(LINK_SUMMARY) | (may_stay ? WAY(EDGE_NEXT) : 0);
    arc->name = link_name(LINK_SUMMARY);
    arc->is_optional = !may_stay;
    arc->is_straight = false;
}

static void link_part(Linking *linking, const IcfgBlock *part)
{
    Model *model = linking->model;
    const ModelStep *last = &model->steps.items[last_step(linking, part)];
    for (uint32_t i = 0; i < part->edges.count; i++) {
        const IcfgEdge *edge = &part->edges.items[i];
        if (edge->link == LINK_SUMMARY)
            make_summary(model, last, edge->may_stay);
        else if (edge->link != LINK_LOCAL)
            add_link(linking, part, edge);
        // The two edges of a `for ... in` over a generator are its summary.
        bool is_summed_up = edge->link != LINK_LOCAL && step_does(last, OP_NEXT);
        for (uint32_t e = 0; is_summed_up && e < 2; e++)
            model->arcs.items[last->out.items[e]].is_optional = true;
    }
}

static void choose_functions(Model *model, const Icfg *icfg, uint32_t chosen)
{
    const bool *is_reached =
        chosen == NO_INDEX ? NULL
                           : functions_reached_from(model->arena, icfg->cfg, icfg->targets, chosen);
    for (uint32_t i = 0; i < model->functions.count; i++) {
        ModelFunction *function = &model->functions.items[i];
        function->is_excluded &= !(is_reached && is_reached[i]);
        function->is_omissible =
            model->form == FORM_DRAWN && !is_reached && !icfg->targets[i].is_live;
    }
}

void model_add_links(Model *model, Cfg *cfg, uint32_t *const *first_steps, uint32_t function)
{
    // What only the other edge of a constant test leads to calls nothing.
    for (uint32_t f = 0; f < cfg->functions.count; f++) {
        Function *marked = cfg->functions.items[f];
        for (uint32_t b = 0; b < marked->blocks.count; b++)
            marked->blocks.items[b].is_reachable = !model->steps.items[first_steps[f][b]].is_dead;
    }
    const Icfg *icfg = icfg_build(model->arena, cfg);
    Linking linking = {model, icfg, first_steps,
                       .return_counts = ARENA_ARRAY(model->arena, uint32_t, cfg->functions.count)};
    for (uint32_t i = 0; i < icfg->blocks.count; i++)
        count_returns(&linking, &icfg->blocks.items[i]);
    for (uint32_t i = 0; i < icfg->blocks.count; i++)
        link_part(&linking, &icfg->blocks.items[i]);
    choose_functions(model, icfg, function);
}
