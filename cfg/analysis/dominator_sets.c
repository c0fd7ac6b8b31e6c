// Dominators as a dataflow problem: a block's are itself and those that all its predecessors share.
// The sets can be quadratic in the blocks, so only `--rounds` takes this way.
#include "cfg/analysis/dominators.h"

static void add_block(Dataflow *flow, uint32_t block)
{
    dataflow_key_number(flow, block);
    uint32_t fact = dataflow_fact(flow, NO_INDEX, NO_INDEX);
    flow->facts.items[fact].name = flow->function->blocks.items[block].id;
    dataflow_gen(flow, fact);
}

const DataflowProblem dominator_sets = {
    .direction = FORWARD, .meet = ON_EVERY_PATH, .enter_block = add_block};

const DataflowProblem postdominator_sets = {
    .direction = BACKWARD_WITH_ENDLESS_LOOPS, .meet = ON_EVERY_PATH, .enter_block = add_block};
