// Available expressions. `a + b` is available where every path has computed it, and has stored to
// neither a nor b since.
//
//   in[B]  = the intersection of out[P] over the predecessors P
//   out[B] = gen[B] ∪ (in[B] − kill[B])
#include "cfg/analysis/problems.h"

#include "cfg/notation.h"

static void name_expression(Dataflow *flow, uint32_t fact, const Operation *operation)
{
    Buffer name = {0};
    if (operation->kind == OP_BINARY) {
        operand_write(&name, flow->cfg, flow->function, operation->operands[0]);
        buffer_format(&name, " %s ", operator_spelling(operation->op));
    } else {
        buffer_add_string(&name, operator_spelling(operation->op));
    }
    operand_write(&name, flow->cfg, flow->function,
                  operation->operands[operation->operand_count - 1]);
    dataflow_name_fact(flow, fact, &name);
}

// Two operations compute the same expression if they have the same operator and operands.
static uint32_t expression_of(Dataflow *flow, const Operation *operation)
{
    const Operand *operands = operation->operands;
    for (uint32_t i = 0; i < operation->operand_count; i++) {
        if (operands[i].kind == OPERAND_CONSTANT)
            dataflow_key_constant(flow, operands[i].constant);
        else
            dataflow_key_number(flow, operands[i].index);
        dataflow_key_number(flow, operands[i].kind);
    }
    dataflow_key_number(flow, operation->op);
    uint32_t fact =
        dataflow_fact(flow, effects_place(flow->effects, operands[0]),
                      effects_place(flow->effects, operands[operation->operand_count - 1]));
    if (!flow->facts.items[fact].name)
        name_expression(flow, fact, operation);
    return fact;
}

void gen_expression(Dataflow *flow, const Operation *operation)
{
    if (operation && (operation->kind == OP_UNARY || operation->kind == OP_BINARY))
        dataflow_gen(flow, expression_of(flow, operation));
}

// The store comes last: `x := x + 1` does not leave `x + 1` available.
static void transfer(Dataflow *flow, const Effect *effect)
{
    gen_expression(flow, effect->operation);
    dataflow_kill_all(flow, &effect->may_store);
    dataflow_kill(flow, effect->store);
}

const DataflowProblem available_expressions = {
    .direction = FORWARD, .meet = ON_EVERY_PATH, .has_gen_and_kill = true, .transfer = transfer};
