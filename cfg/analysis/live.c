// Live variables. A variable is live where some path leads to a read of it before any store.
//
//   out[B] = the union of in[S] over the successors S
//   in[B]  = gen[B] ∪ (out[B] − kill[B])
#include "cfg/analysis/problems.h"

#include "cfg/analysis/indexes.h"

static void make_live(Dataflow *flow, const Indexes *places)
{
    for (uint32_t i = 0; i < places->count; i++)
        dataflow_gen(flow, places->items[i]);
}

// One fact for each place, made in order, so that both have the same number.
static void at_exit(Dataflow *flow)
{
    const Names *names = &flow->effects->names;
    for (uint32_t place = 0; place < names->count; place++) {
        uint32_t fact = dataflow_fact(flow, place, NO_INDEX);
        flow->facts.items[fact].name = names->items[place];
    }
    make_live(flow, &flow->effects->read_after_exit);
}

// A phi reads an operand at the end of the block that it comes from.
static Indexes read_by_phis(Dataflow *flow, uint32_t index)
{
    Indexes places = {0};
    const Block *blocks = flow->function->blocks.items;
    for (uint32_t e = 0; e < blocks[index].edges.count; e++) {
        const Block *target = &blocks[blocks[index].edges.items[e].to];
        for (uint32_t i = 0; block_has_phi_at(target, i); i++) {
            const Operand *operand = phi_operand(target->operations.items[i], index);
            if (operand->kind == OPERAND_VARIABLE)
                VECTOR_PUSH(flow->arena, &places, operand->index);
        }
    }
    return places;
}

static void at_end_of_block(Dataflow *flow, uint32_t block)
{
    Indexes places = read_by_phis(flow, block);
    make_live(flow, &places);
}

// They are in no successor's `in`, but they do belong in `out`.
static void add_phi_reads(Dataflow *flow, Indexes *out)
{
    for (uint32_t i = 0; i < flow->graph.order.count; i++) {
        uint32_t block = flow->graph.order.items[i];
        Indexes all = read_by_phis(flow, block);
        if (all.count == 0)
            continue;
        indexes_append(flow->arena, &all, &out[block]);
        indexes_sort(&all);
        out[block] = (Indexes){0};
        for (uint32_t k = 0; k < all.count; k++) {
            if (k == 0 || all.items[k] != all.items[k - 1])
                VECTOR_PUSH(flow->arena, &out[block], all.items[k]);
        }
    }
}

static void solve(Dataflow *flow, bool keep_rounds)
{
    dataflow_solve(flow, keep_rounds);
    add_phi_reads(flow, flow->result.out);
    for (uint32_t i = 0; i < flow->rounds.count; i++)
        add_phi_reads(flow, flow->rounds.items[i].out);
}

// Backwards, the store comes first: `x := x + 1` leaves x live.
static void transfer(Dataflow *flow, const Effect *effect)
{
    if (!effect->may_skip_store)
        dataflow_kill(flow, effect->store);
    make_live(flow, &effect->may_read);
    if (!effect->operation || effect->operation->kind != OP_PHI)
        make_live(flow, &effect->reads);
}

const DataflowProblem live_variables = {.direction = BACKWARD,
                                        .meet = ON_SOME_PATH,
                                        .has_gen_and_kill = true,
                                        .boundary = at_exit,
                                        .enter_block = at_end_of_block,
                                        .solve = solve,
                                        .transfer = transfer};
