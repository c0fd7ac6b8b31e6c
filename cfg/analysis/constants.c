// Constant propagation. `x = 3` holds where every path leaves 3 in x.
//
// The textbook's lattice has three levels, and a set of such facts shows them all: a block that no
// round has reached yet has every fact (undefined), one fact about x is a constant, and none is
// "not a constant". What an operation makes depends on what holds, so there is no gen or kill set.
#include "cfg/analysis/problems.h"

#include "cfg/analysis/fold.h"

static bool value_of(const Dataflow *flow, Operand operand, Constant *value)
{
    const Fact *fact = dataflow_fact_about(flow, effects_place(flow->effects, operand));
    if (fact)
        *value = fact->value;
    else if (operand.kind == OPERAND_CONSTANT)
        *value = operand.constant;
    return fact || operand.kind == OPERAND_CONSTANT;
}

static bool evaluate(const Dataflow *flow, const Operation *operation, Constant *result)
{
    Constant a, b;
    switch (operation->kind) {
    case OP_COPY: return value_of(flow, operation->operands[0], result);
    case OP_UNARY:
        return value_of(flow, operation->operands[0], &a) && fold_unary(operation->op, a, result);
    case OP_BINARY:
        return value_of(flow, operation->operands[0], &a) &&
               value_of(flow, operation->operands[1], &b) &&
               fold_binary(flow->arena, operation->op, a, b, result);
    default: return false;
    }
}

static uint32_t fact_of(Dataflow *flow, uint32_t place, Constant value)
{
    dataflow_key_constant(flow, value);
    uint32_t fact = dataflow_fact(flow, place, NO_INDEX);
    flow->facts.items[fact].value = value;
    if (!flow->facts.items[fact].name) {
        Buffer name = {0};
        buffer_format(&name, "%s = ", flow->effects->names.items[place]);
        constant_write(&name, value);
        dataflow_name_fact(flow, fact, &name);
    }
    return fact;
}

static void transfer(Dataflow *flow, const Effect *effect)
{
    Constant value;
    bool is_constant = effect->store != NO_INDEX && evaluate(flow, effect->operation, &value);
    dataflow_kill_all(flow, &effect->may_store);
    dataflow_kill(flow, effect->store);
    if (is_constant)
        dataflow_gen(flow, fact_of(flow, effect->store, value));
}

const DataflowProblem constant_values = {
    .direction = FORWARD, .meet = ON_EVERY_PATH, .transfer = transfer};
