// Reaching definitions. A store to x reaches a point if some path leads there from it without
// another store to x.
//
//   in[B]  = the union of out[P] over the predecessors P
//   out[B] = gen[B] ∪ (in[B] − kill[B])
#include "cfg/analysis/problems.h"

#include <inttypes.h>

// `effect` is NULL at the entry.
static void define(Dataflow *flow, uint32_t place, const Effect *effect)
{
    Buffer *name = &flow->name;
    buffer_clear(name);
    buffer_format(name, "%s@", flow->effects->names.items[place]);
    if (effect && effect->operation)
        buffer_format(name, "%s:%" PRIu32, flow->function->blocks.items[effect->block].id,
                      effect->index);
    else
        buffer_add_string(name, effect ? "finalizer" : "entry");
    uint32_t fact = dataflow_fact(flow, buffer_text(name), place, NO_INDEX);
    flow->facts.items[fact].definition = effect ? effect->operation : NULL;
    dataflow_gen(flow, fact);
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
