// Very busy expressions. `a + b` is very busy where every path goes on to compute it, before it
// stores to a or b. It is the mirror image of available expressions, and tells code hoisting where
// one computation can serve several branches.
//
//   out[B] = the intersection of in[S] over the successors S
//   in[B]  = gen[B] ∪ (out[B] − kill[B])
#include "cfg/analysis/problems.h"

// Backwards, the store comes first: before `x := x + 1`, `x + 1` is very busy.
static void transfer(Dataflow *flow, const Effect *effect)
{
    dataflow_kill(flow, effect->store);
    dataflow_kill_all(flow, &effect->may_store);
    gen_expression(flow, effect->operation);
}

// Without an exit from an endless loop, every expression would count as very busy in it.
const DataflowProblem busy_expressions = {.direction = BACKWARD_WITH_ENDLESS_LOOPS,
                                          .meet = ON_EVERY_PATH,
                                          .has_gen_and_kill = true,
                                          .transfer = transfer};
