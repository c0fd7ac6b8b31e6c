// The working set. Nothing is ever removed from it: a fact holds if it was made after the set was
// last cleared and after each of its places was last killed. So gen and kill take constant time.
#include "cfg/analysis/dataflow.h"

uint32_t dataflow_fact(Dataflow *flow, uint32_t place, uint32_t other_place)
{
    Fact fact = {.places = {place, other_place}};
    dataflow_key_number(flow, place);
    dataflow_key_number(flow, other_place);
    uint32_t *number = table_at(flow->arena, &flow->fact_numbers, buffer_text(&flow->key));
    buffer_clear(&flow->key);
    if (*number == NO_INDEX) {
        *number = flow->facts.count;
        VECTOR_PUSH(flow->arena, &flow->facts, fact);
    }
    return *number;
}

void dataflow_key_number(Dataflow *flow, uint32_t number)
{
    buffer_add(&flow->key, (Text){(const char *)&number, sizeof number});
}

// Two constants are identical exactly if their literals are, whereas a nan has many bit patterns.
// The length keeps a literal apart from what follows it.
void dataflow_key_constant(Dataflow *flow, Constant constant)
{
    size_t start = flow->key.length;
    constant_write(&flow->key, constant);
    dataflow_key_number(flow, (uint32_t)(flow->key.length - start));
}

void dataflow_name_fact(Dataflow *flow, uint32_t fact, Buffer *name)
{
    flow->facts.items[fact].name = arena_copy(flow->arena, buffer_text(name).bytes, name->length);
    buffer_free(name);
}

void dataflow_gen(Dataflow *flow, uint32_t fact)
{
    Fact *made = &flow->facts.items[fact];
    made->made_at = ++flow->clock;
    if (made->places[0] != NO_INDEX)
        flow->latest[made->places[0]] = fact;
    if (made->listed_at <= flow->cleared_at) {
        made->listed_at = flow->clock;
        VECTOR_PUSH(flow->arena, &flow->listed, fact);
    }
}

void dataflow_kill(Dataflow *flow, uint32_t place)
{
    if (place == NO_INDEX)
        return;
    if (flow->killed_at[place] <= flow->cleared_at)
        VECTOR_PUSH(flow->arena, &flow->killed, place);
    flow->killed_at[place] = ++flow->clock;
}

void dataflow_kill_all(Dataflow *flow, const Indexes *places)
{
    for (uint32_t i = 0; i < places->count; i++)
        dataflow_kill(flow, places->items[i]);
}

bool dataflow_holds(const Dataflow *flow, uint32_t fact)
{
    const Fact *made = &flow->facts.items[fact];
    for (size_t i = 0; i < COUNT_OF(made->places); i++) {
        if (made->places[i] != NO_INDEX && flow->killed_at[made->places[i]] > made->made_at)
            return false;
    }
    return made->made_at > flow->cleared_at;
}

const Fact *dataflow_fact_about(const Dataflow *flow, uint32_t place)
{
    uint32_t fact = place == NO_INDEX ? NO_INDEX : flow->latest[place];
    return fact != NO_INDEX && dataflow_holds(flow, fact) ? &flow->facts.items[fact] : NULL;
}

void dataflow_load(Dataflow *flow, const Indexes *facts)
{
    flow->cleared_at = flow->clock;
    flow->listed.count = flow->killed.count = 0;
    for (uint32_t i = 0; i < facts->count; i++)
        dataflow_gen(flow, facts->items[i]);
}

void dataflow_save(const Dataflow *flow, Arena *arena, Indexes *facts)
{
    facts->count = 0;
    for (uint32_t i = 0; i < flow->listed.count; i++) {
        if (dataflow_holds(flow, flow->listed.items[i]))
            VECTOR_PUSH(arena, facts, flow->listed.items[i]);
    }
}
