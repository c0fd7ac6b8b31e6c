// Reaching definitions. A store to x reaches a point if some path leads there from it without
// another store to x.
//
//   in[B]  = the union of out[P] over the predecessors P
//   out[B] = gen[B] ∪ (in[B] − kill[B])
#include "cfg/analysis/problems.h"

#include <inttypes.h>

static const char *definition_name(const Dataflow *flow, uint32_t place, const Effect *effect)
{
    const char *variable = flow->effects->names.items[place];
    if (!effect || !effect->operation)
        return arena_format(flow->arena, "%s@%s", variable, effect ? "finalizer" : "entry");
    return arena_format(flow->arena, "%s@%s:%" PRIu32, variable,
                        flow->function->blocks.items[effect->block].id, effect->index);
}

// `effect` is NULL at the entry. All stores by finalizers, which have no operation, count as one.
static void define(Dataflow *flow, uint32_t place, const Effect *effect)
{
    if (effect) {
        dataflow_key_number(flow, effect->operation ? effect->block : NO_INDEX);
        dataflow_key_number(flow, effect->operation ? effect->index : NO_INDEX);
    }
    uint32_t number = dataflow_fact(flow, place, NO_INDEX);
    Fact *fact = &flow->facts.items[number];
    if (!fact->name) {
        fact->name = definition_name(flow, place, effect);
        fact->definition = effect ? effect->operation : NULL;
    }
    dataflow_gen(flow, number);
}

static void at_entry(Dataflow *flow)
{
    const Indexes *places = &flow->effects->set_at_entry;
    for (uint32_t i = 0; i < places->count; i++)
        define(flow, places->items[i], NULL);
}

// A store that may not happen is a definition, but kills no other.
static void transfer(Dataflow *flow, const Effect *effect)
{
    for (uint32_t i = 0; i < effect->may_store.count; i++)
        define(flow, effect->may_store.items[i], effect);
    if (effect->store == NO_INDEX)
        return;
    if (!effect->may_skip_store)
        dataflow_kill(flow, effect->store);
    define(flow, effect->store, effect);
}

const DataflowProblem reaching_definitions = {.direction = FORWARD,
                                              .meet = ON_SOME_PATH,
                                              .has_gen_and_kill = true,
                                              .boundary = at_entry,
                                              .transfer = transfer};
