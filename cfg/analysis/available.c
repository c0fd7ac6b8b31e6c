// Available expressions. `a + b` is available where every path has computed it, and has stored to
// neither a nor b since.
//
//   in[B]  = the intersection of out[P] over the predecessors P
//   out[B] = gen[B] ∪ (in[B] − kill[B])
#include "cfg/analysis/problems.h"

#include "cfg/notation.h"

static uint32_t expression_of(Dataflow *flow, const Operation *operation)
{
    Operand first = operation->operands[0];
    Operand last = operation->operands[operation->operand_count - 1];
    Buffer *name = &flow->name;
    buffer_clear(name);
    if (operation->kind == OP_BINARY) {
        operand_write(name, flow->cfg, flow->function, first);
        buffer_format(name, " %s ", operator_spelling(operation->op));
    } else {
        buffer_add_string(name, operator_spelling(operation->op));
    }
    operand_write(name, flow->cfg, flow->function, last);
    return dataflow_fact(flow, buffer_text(name), effects_place(flow->effects, first),
                         effects_place(flow->effects, last));
}

// The store comes last: `x := x + 1` does not leave `x + 1` available.
static void transfer(Dataflow *flow, const Effect *effect)
{
    const Operation *operation = effect->operation;
    if (operation && (operation->kind == OP_UNARY || operation->kind == OP_BINARY))
        dataflow_gen(flow, expression_of(flow, operation));
    dataflow_kill_all(flow, &effect->may_store);
    dataflow_kill(flow, effect->store);
}

const DataflowProblem available_expressions = {
    .direction = FORWARD, .meet = ON_EVERY_PATH, .has_gen_and_kill = true, .transfer = transfer};
