// Live variables. A variable is live where some path leads to a read of it before any store.
//
//   out[B] = the union of in[S] over the successors S
//   in[B]  = gen[B] ∪ (out[B] − kill[B])
#include "cfg/analysis/problems.h"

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
static void at_end_of_block(Dataflow *flow, uint32_t index)
{
    const Block *blocks = flow->function->blocks.items;
    for (uint32_t e = 0; e < blocks[index].edges.count; e++) {
        const Block *target = &blocks[blocks[index].edges.items[e].to];
        for (uint32_t i = 0; block_has_phi_at(target, i); i++) {
            const Operand *operand = phi_operand(target->operations.items[i], index);
            if (operand->kind == OPERAND_VARIABLE)
                dataflow_gen(flow, operand->index);
        }
    }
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
                                        .transfer = transfer};
