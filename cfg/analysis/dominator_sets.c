// Dominators as a dataflow problem: a block's are itself and those that all its predecessors share.
// The sets can be quadratic in the blocks, so only `--rounds` takes this way.
#include "cfg/analysis/dominators.h"

static void add_block(Dataflow *flow, uint32_t block)
{
    const char *id = flow->function->blocks.items[block].id;
    dataflow_gen(flow, dataflow_fact(flow, text_of(id), NO_INDEX, NO_INDEX));
}

const DataflowProblem dominator_sets = {
    .direction = FORWARD, .meet = ON_EVERY_PATH, .enter_block = add_block};

const DataflowProblem postdominator_sets = {
    .direction = BACKWARD_WITH_ENDLESS_LOOPS, .meet = ON_EVERY_PATH, .enter_block = add_block};
