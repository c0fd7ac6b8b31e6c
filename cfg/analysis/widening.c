// Solves the interval analysis. Plain rounds would count through a loop as the run does: [0, 0],
// [0, 1], [0, 2], and so on. So where an edge that closes a cycle brings a wider interval, the
// bound that has moved jumps to the end of the ints: it is *widened*. Once a round changes nothing
// the facts are true, and further rounds *narrow* those bounds again, to what the loop's test
// allows.
//
// What enters a loop from outside is joined and not widened. Otherwise an inner loop would lose the
// bounds of the outer loop's counter.
#include "cfg/analysis/widening.h"

#include <stdlib.h>

#include "cfg/analysis/indexes.h"

typedef Interval Combine(Interval old, Interval next);

typedef struct {
    Dataflow *flow;
    Arena scratch;
    uint32_t *ranks;    // each block's place in a round
    uint32_t unreached; // the one fact of a block to which no edge can be taken, so far
    bool is_narrowing;
    bool *is_current; // of each block: what its edges bring has not changed since its last turn
    Indexes entering, returning; // what the edges from earlier and from later blocks bring
} Widener;

static bool is_reached(const Widener *widener, const Indexes *set)
{
    return set->count != 1 || set->items[0] != widener->unreached;
}

static void make_unreached(Widener *widener, Indexes *set)
{
    set->count = 0;
    VECTOR_PUSH(&widener->scratch, set, widener->unreached);
}

// Combines the working set into `set`. Only a place of which both know keeps a fact, except that
// narrowing loses none.
static void combine(Widener *widener, Indexes *set, Combine *how)
{
    Dataflow *flow = widener->flow;
    if (!is_reached(widener, set)) {
        dataflow_save(flow, &widener->scratch, set);
        return;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < set->count; i++) {
        const Fact *old = &flow->facts.items[set->items[i]];
        const Fact *next = dataflow_fact_about(flow, old->places[0]);
        Interval both = next ? how(old->interval, next->interval) : old->interval;
        if (next && next != old && next->is_range == old->is_range && both.low <= both.high)
            set->items[kept++] = interval_fact(flow, old->places[0], both, old->is_range);
        else if (next == old || how == interval_narrow)
            set->items[kept++] = set->items[i];
    }
    set->count = kept;
}

static void combine_set(Widener *widener, Indexes *set, const Indexes *other, Combine *how)
{
    if (!is_reached(widener, other))
        return;
    dataflow_load(widener->flow, other);
    combine(widener, set, how);
}

static void join_edges(Widener *widener, uint32_t from, uint32_t to, Indexes *set)
{
    Dataflow *flow = widener->flow;
    const Block *block = &flow->function->blocks.items[from];
    for (uint32_t i = 0; i < block->edges.count; i++) {
        if (block->edges.items[i].to != to || !is_reached(widener, &flow->result.out[from]))
            continue;
        dataflow_load(flow, &flow->result.out[from]);
        if (intervals_follow_edge(flow, from, &block->edges.items[i]))
            combine(widener, set, interval_join);
    }
}

// Fills `entering` and `returning`, and tells whether a cycle closes at the block.
static bool gather(Widener *widener, uint32_t block)
{
    const Digraph *graph = &widener->flow->graph;
    const Indexes *inputs = &graph->predecessors[block];
    bool closes_cycle = false;
    make_unreached(widener, &widener->entering);
    make_unreached(widener, &widener->returning);
    for (uint32_t i = 0; i < inputs->count; i++) {
        uint32_t from = inputs->items[i];
        bool returns = from != graph->start && widener->ranks[from] >= widener->ranks[block];
        closes_cycle |= returns;
        if (from == graph->start)
            widener->entering.count = 0; // nothing is known at the entry
        else if (i == 0 || from != inputs->items[i - 1])
            join_edges(widener, from, block, returns ? &widener->returning : &widener->entering);
    }
    return closes_cycle;
}

// The result lasts until the next call.
static const Indexes *find_inflow(Widener *widener, uint32_t block)
{
    Indexes *entering = &widener->entering, *returning = &widener->returning;
    const Indexes *old = &widener->flow->result.in[block];
    if (!gather(widener, block))
        return entering;
    if (!widener->is_narrowing) {
        combine_set(widener, entering, old, interval_join);
        combine_set(widener, entering, returning, interval_widen);
        return entering;
    }
    combine_set(widener, entering, returning, interval_join);
    if (!is_reached(widener, entering) || !is_reached(widener, old))
        return is_reached(widener, old) ? entering : old;
    returning->count = 0;
    indexes_append(&widener->scratch, returning, old);
    combine_set(widener, returning, entering, interval_narrow);
    return returning;
}

static int compare_keys(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

// Puts the facts in `set` in the order of their places, so that a variable keeps its position from
// round to round. False if it held them already. Its old items stay, for the rounds that are kept.
static bool replace(Dataflow *flow, Indexes *set, const Indexes *facts)
{
    enum { FACT_BITS = 32 };
    uint64_t *keys = memory_allocate(facts->count, sizeof *keys);
    for (uint32_t i = 0; i < facts->count; i++)
        keys[i] =
            (uint64_t)flow->facts.items[facts->items[i]].places[0] << FACT_BITS | facts->items[i];
    qsort(keys, facts->count, sizeof *keys, compare_keys);
    bool differs = set->count != facts->count;
    for (uint32_t i = 0; !differs && i < facts->count; i++)
        differs = set->items[i] != (uint32_t)keys[i];
    if (differs)
        *set =
            (Indexes){ARENA_ARRAY(flow->arena, uint32_t, facts->count), facts->count, facts->count};
    for (uint32_t i = 0; differs && i < set->count; i++)
        set->items[i] = (uint32_t)keys[i];
    free(keys);
    return differs;
}

static bool update(Widener *widener, uint32_t block)
{
    Dataflow *flow = widener->flow;
    Indexes *in = &flow->result.in[block], *out = &flow->result.out[block];
    bool has_changed =
        !widener->is_current[block] && replace(flow, in, find_inflow(widener, block));
    widener->is_current[block] = true;
    if (!has_changed)
        return false;
    for (uint32_t i = 0; i < flow->graph.successors[block].count; i++)
        widener->is_current[flow->graph.successors[block].items[i]] = false;
    if (is_reached(widener, in)) {
        dataflow_run_block(flow, block, in);
        dataflow_save(flow, &widener->scratch, &widener->entering);
        replace(flow, out, &widener->entering);
    } else {
        *out = *in;
    }
    return true;
}

static void run_rounds(Widener *widener, bool keep_rounds)
{
    Dataflow *flow = widener->flow;
    size_t size = flow->graph.start * sizeof(Indexes);
    widener->is_current = ARENA_ARRAY(&widener->scratch, bool, flow->graph.start);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (uint32_t i = 0; i < flow->graph.order.count; i++)
            has_changed |= update(widener, flow->graph.order.items[i]);
        if (keep_rounds)
            VECTOR_PUSH(flow->arena, &flow->rounds,
                        (BlockFacts){arena_copy(flow->arena, flow->result.in, size),
                                     arena_copy(flow->arena, flow->result.out, size)});
    }
}

void solve_by_widening(Dataflow *flow, bool keep_rounds)
{
    Widener widener = {.flow = flow, .unreached = dataflow_fact(flow, NO_INDEX, NO_INDEX)};
    flow->facts.items[widener.unreached].name = "unreached";
    Indexes unreached = {0};
    VECTOR_PUSH(flow->arena, &unreached, widener.unreached);
    widener.ranks = digraph_new_map(&widener.scratch, &flow->graph);
    for (uint32_t i = 0; i < flow->graph.order.count; i++) {
        uint32_t block = flow->graph.order.items[i];
        widener.ranks[block] = i;
        flow->result.in[block] = flow->result.out[block] = unreached;
    }
    run_rounds(&widener, keep_rounds);
    flow->widening_rounds = flow->rounds.count;
    widener.is_narrowing = true;
    run_rounds(&widener, keep_rounds);
    arena_free(&widener.scratch);
    buffer_free(&flow->key);
}
