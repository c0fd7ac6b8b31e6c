// A round carries a fact over only one back edge, so loops that are nested n deep take n rounds,
// each of which copies every set. This worklist algorithm passes on single changes instead.
//
// Where sets meet by union, a change is that a set gains a fact. Where they meet by intersection,
// it loses one. Either way the change spreads along every edge, and through each block that neither
// makes nor kills the fact. It is never undone, so each fact crosses each edge at most once.
#include "cfg/analysis/changes.h"

#include "cfg/bitset.h"

typedef struct {
    Bitset inflow, outflow;
    Bitset made;         // the facts that it makes whatever holds
    Bitset killed, read; // places; `read` stays empty where nothing depends on it
    bool is_stale;       // a fact about a place that it reads has changed
} Node;

// A change that has come to the start of a block.
typedef struct {
    uint32_t block, fact;
} Change;

typedef struct {
    Arena arena;
    Dataflow *flow;
    Node *nodes;
    VECTOR(Change) changes;
    Indexes stale_blocks;
    Indexes list; // room for a set, which any function may overwrite
} Worklist;

static void describe_block(Worklist *work, uint32_t block)
{
    Dataflow *flow = work->flow;
    Node *node = &work->nodes[block];
    dataflow_run_block(flow, block, &(Indexes){0});
    dataflow_save(flow, &work->arena, &work->list);
    bitset_add_all(&work->arena, &node->made, &work->list);
    bitset_add_all(&work->arena, &node->killed, &flow->killed);
    if (flow->problem->has_gen_and_kill)
        return;
    for (uint32_t i = 0; i < flow->function->blocks.items[block].operations.count; i++) {
        Effect effect = effect_of(flow->effects, block, i);
        bitset_add_all(&work->arena, &node->read, &effect.reads);
    }
}

static bool is_about(const Fact *fact, const Bitset *places)
{
    return bitset_has(places, fact->places[0]) || bitset_has(places, fact->places[1]);
}

// False if the set has had this change already.
static bool apply_change(Worklist *work, Bitset *set, uint32_t fact)
{
    return work->flow->problem->meet == ON_SOME_PATH ? bitset_add(&work->arena, set, fact)
                                                     : bitset_remove(set, fact);
}

// The facts that would change in `set` if it met `other`.
static const Indexes *find_changes(Worklist *work, const Bitset *set, const Bitset *other)
{
    bool gains = work->flow->problem->meet == ON_SOME_PATH;
    work->list.count = 0;
    bitset_list_difference(&work->arena, gains ? other : set, gains ? set : other, &work->list);
    return &work->list;
}

static void change_outflow(Worklist *work, uint32_t block, uint32_t fact)
{
    if (!apply_change(work, &work->nodes[block].outflow, fact))
        return;
    const Indexes *successors = &work->flow->graph.successors[block];
    for (uint32_t i = 0; i < successors->count; i++)
        VECTOR_PUSH(&work->arena, &work->changes, (Change){successors->items[i], fact});
}

static void change_inflow(Worklist *work, Change change)
{
    Node *node = &work->nodes[change.block];
    const Fact *fact = &work->flow->facts.items[change.fact];
    if (!apply_change(work, &node->inflow, change.fact))
        return;
    if (!bitset_has(&node->made, change.fact) && !is_about(fact, &node->killed))
        change_outflow(work, change.block, change.fact);
    if (!node->is_stale && is_about(fact, &node->read)) {
        node->is_stale = true;
        VECTOR_PUSH(&work->arena, &work->stale_blocks, change.block);
    }
}

// Once `a = 1` is lost, `b := a` no longer makes `b = 1`. Only running the block can tell.
static void run_again(Worklist *work, uint32_t block)
{
    Node *node = &work->nodes[block];
    node->is_stale = false;
    work->list.count = 0;
    bitset_list(&work->arena, &node->inflow, &work->list);
    dataflow_run_block(work->flow, block, &work->list);
    dataflow_save(work->flow, &work->arena, &work->list);
    Bitset outflow = {0};
    bitset_add_all(&work->arena, &outflow, &work->list);
    const Indexes *facts = find_changes(work, &node->outflow, &outflow);
    for (uint32_t i = 0; i < facts->count; i++)
        change_outflow(work, block, facts->items[i]);
}

// The first changes come from the edges that the first round saw too early, such as back edges.
static void meet_inputs(Worklist *work, uint32_t block)
{
    const Indexes *inputs = &work->flow->graph.predecessors[block];
    for (uint32_t i = 0; i < inputs->count; i++) {
        const Indexes *facts =
            find_changes(work, &work->nodes[block].inflow, &work->nodes[inputs->items[i]].outflow);
        for (uint32_t j = 0; j < facts->count; j++)
            change_inflow(work, (Change){block, facts->items[j]});
    }
}

void dataflow_follow_changes(Dataflow *flow, Indexes *inflow, Indexes *outflow)
{
    const Indexes *blocks = &flow->graph.order;
    Worklist work = {.flow = flow};
    work.nodes = ARENA_ARRAY(&work.arena, Node, flow->graph.start + 1);
    for (uint32_t node = 0; node <= flow->graph.start; node++) {
        bitset_add_all(&work.arena, &work.nodes[node].inflow, &inflow[node]);
        bitset_add_all(&work.arena, &work.nodes[node].outflow, &outflow[node]);
    }
    for (uint32_t i = 0; i < blocks->count; i++)
        describe_block(&work, blocks->items[i]);
    for (uint32_t i = 0; i < blocks->count; i++)
        meet_inputs(&work, blocks->items[i]);
    while (work.changes.count > 0 || work.stale_blocks.count > 0) {
        if (work.changes.count > 0)
            change_inflow(&work, VECTOR_POP(&work.changes));
        else
            run_again(&work, VECTOR_POP(&work.stale_blocks));
    }
    for (uint32_t block = 0; block < flow->graph.start; block++) {
        inflow[block].count = outflow[block].count = 0;
        bitset_list(flow->arena, &work.nodes[block].inflow, &inflow[block]);
        bitset_list(flow->arena, &work.nodes[block].outflow, &outflow[block]);
    }
    arena_free(&work.arena);
}
