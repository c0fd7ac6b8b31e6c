// Intervals (Cousot and Cousot, 1977). `x = [0, 9]` holds where every run leaves an int from 0 to 9
// in x. A variable without a fact may hold anything, of any type, and so may a sum with it.
//
// Unlike in the other analyses, an edge tells something too: on the `true` edge of `if i < 10`, i
// is at most 9.
#include "cfg/analysis/problems.h"

#include <stdlib.h>

#include "cfg/analysis/fold.h"
#include "cfg/analysis/widening.h"

enum { LAST_CHARACTER = 0x10FFFF };

uint32_t interval_fact(Dataflow *flow, uint32_t place, Interval interval, bool is_range)
{
    buffer_add(&flow->key, (Text){(const char *)&interval, sizeof interval});
    dataflow_key_number(flow, is_range);
    uint32_t number = dataflow_fact(flow, place, NO_INDEX);
    Fact *fact = &flow->facts.items[number];
    if (!fact->name) {
        fact->interval = interval;
        fact->is_range = is_range;
        Buffer name = {0};
        buffer_format(&name, "%s = %s", flow->effects->names.items[place], is_range ? "range" : "");
        interval_write(&name, interval);
        dataflow_name_fact(flow, number, &name);
    }
    return number;
}

static void assume(Dataflow *flow, Operand operand, Interval interval, bool is_range)
{
    uint32_t place = effects_place(flow->effects, operand);
    dataflow_kill(flow, place);
    if (place != NO_INDEX)
        dataflow_gen(flow, interval_fact(flow, place, interval, is_range));
}

static const Fact *fact_about(const Dataflow *flow, Operand operand)
{
    return dataflow_fact_about(flow, effects_place(flow->effects, operand));
}

// Whether the operand is known to be an int. If not, its interval is ALL_INTS, which serves the
// operations that end the run on anything but an int.
static bool is_int(const Dataflow *flow, Operand operand, Interval *interval)
{
    const Fact *fact = fact_about(flow, operand);
    if (operand.kind == OPERAND_CONSTANT && operand.constant.kind == CONSTANT_INT) {
        *interval = (Interval){operand.constant.integer, operand.constant.integer};
        return true;
    }
    bool is_known = fact && !fact->is_range;
    *interval = is_known ? fact->interval : ALL_INTS;
    return is_known;
}

static bool takes_only_ints(Operator op)
{
#define X(name, spelling) op == OPERATOR_##name ||
    return BIT_OPERATORS(X) false;
#undef X
}

static bool evaluate_binary(Dataflow *flow, const Operation *operation, Interval *result)
{
    Interval a, b;
    bool is_a_int = is_int(flow, operation->operands[0], &a);
    bool are_ints = is_int(flow, operation->operands[1], &b) && is_a_int;
    if (operator_is_comparison(operation->op) || !(are_ints || takes_only_ints(operation->op)))
        return false;
    Constant exact;
    if (a.low == a.high && b.low == b.high &&
        fold_binary(flow->arena, operation->op, (Constant){CONSTANT_INT, .integer = a.low},
                    (Constant){CONSTANT_INT, .integer = b.low}, &exact))
        *result = (Interval){exact.integer, exact.integer};
    else
        *result = interval_binary(operation->op, a, b);
    return true;
}

// `-a` is `0 - a`, and `~a` is `-1 - a`.
static bool evaluate_unary(const Dataflow *flow, const Operation *operation, Interval *result)
{
    Interval a, from = operation->op == OPERATOR_NEG ? (Interval){0, 0} : (Interval){-1, -1};
    bool is_known = is_int(flow, operation->operands[0], &a);
    *result = interval_binary(OPERATOR_SUB, from, a);
    return operation->op == OPERATOR_COMPLEMENT || (operation->op == OPERATOR_NEG && is_known);
}

static bool calls(const Operation *operation, Builtin builtin)
{
    return operation->kind == OP_CALL && operation->operands[0].kind == OPERAND_BUILTIN &&
           operation->operands[0].index == builtin &&
           builtin_accepts(builtin, operation->operand_count - 1);
}

static bool evaluate_int(Dataflow *flow, const Operation *operation, Interval *result)
{
    switch (operation->kind) {
    case OP_COPY: return is_int(flow, operation->operands[0], result);
    case OP_UNARY: return evaluate_unary(flow, operation, result);
    case OP_BINARY: return evaluate_binary(flow, operation, result);
    default:
        *result = (Interval){0, calls(operation, BUILTIN_ORD) ? LAST_CHARACTER : INT64_MAX};
        return calls(operation, BUILTIN_ORD) || calls(operation, BUILTIN_LEN);
    }
}

// The items of a range lie between its start and its end, and the end is none of them.
static bool evaluate_range(const Dataflow *flow, const Operation *operation, Interval *items)
{
    if (operation->kind == OP_ITERATE || operation->kind == OP_COPY) {
        const Fact *source = fact_about(flow, operation->operands[0]);
        *items = source ? source->interval : ALL_INTS;
        return source && source->is_range;
    }
    if (!calls(operation, BUILTIN_RANGE))
        return false;
    const Operand *arguments = operation->operands + 1;
    uint32_t count = operation->operand_count - 1;
    Interval from = {0, 0}, to, step = {1, 1};
    is_int(flow, arguments[count > 1], &to);
    if (count > 1)
        is_int(flow, arguments[0], &from);
    if (count > 2)
        is_int(flow, arguments[2], &step);
    *items = from;
    if (step.high > 0 && to.high > from.low)
        items->high = step.low < 0 && from.high >= to.high ? from.high : to.high - 1;
    if (step.low < 0 && to.low < from.low)
        items->low = to.low + 1;
    return true;
}

static void transfer(Dataflow *flow, const Effect *effect)
{
    const Operation *operation = effect->operation;
    if (operation && operation->kind == OP_PHI)
        return; // it has acted on the edge
    Interval interval;
    bool gives_int = operation && evaluate_int(flow, operation, &interval);
    bool gives_range = operation && !gives_int && evaluate_range(flow, operation, &interval);
    // The loop's own state speaks for the range from here on, which keeps the table short.
    if (gives_range && operation->kind == OP_ITERATE)
        dataflow_kill(flow, effects_place(flow->effects, operation->operands[0]));
    dataflow_kill_all(flow, &effect->may_store);
    dataflow_kill(flow, effect->store);
    if (gives_int || gives_range)
        assume(flow, operation->result, interval, gives_range);
}

// Beside anything but an int, a comparison tells nothing: `i < n` holds for every i if n is 1e30.
static bool follow_comparison(Dataflow *flow, Operand left, unsigned outcomes, Operand right)
{
    Interval a, b;
    if (!is_int(flow, left, &a) || !is_int(flow, right, &b))
        return true;
    Interval new_a = interval_compared(a, outcomes, b);
    if (new_a.low > new_a.high)
        return false;
    assume(flow, left, new_a, false);
    assume(flow, right, interval_compared(b, mirrored_outcomes(outcomes), a), false);
    return true;
}

// A `next` stores on its `item` edge only.
static void follow_next(Dataflow *flow, const Operation *next, const Edge *edge)
{
    const Fact *source = fact_about(flow, next->operands[0]);
    if (edge->kind == EDGE_DONE)
        dataflow_kill(flow, effects_place(flow->effects, next->operands[0]));
    else if (source && source->is_range)
        assume(flow, next->result, source->interval, false);
}

static bool follow_test(Dataflow *flow, const Block *block, const Edge *edge)
{
    const Operation *last = block_last_operation(block);
    if (edge->kind == EDGE_ITEM || edge->kind == EDGE_DONE)
        follow_next(flow, last, edge);
    if (edge->kind == EDGE_CASE)
        return follow_comparison(flow, last->operands[0], IS_EQUAL,
                                 (Operand){OPERAND_CONSTANT, .constant = edge->value});
    if ((edge->kind != EDGE_TRUE && edge->kind != EDGE_FALSE) || last->operand_count == 1)
        return true;
    unsigned outcomes = true_outcomes(last->op) ^ (edge->kind == EDGE_FALSE ? ALL_OUTCOMES : 0);
    return follow_comparison(flow, last->operands[0], outcomes, last->operands[1]);
}

// The phis of a block act together, so all their operands are read before any result is stored.
static void follow_phis(Dataflow *flow, uint32_t from, const Block *target)
{
    uint32_t count = block_phi_count(target);
    uint32_t *facts = memory_allocate(count, sizeof *facts);
    for (uint32_t i = 0; i < count; i++) {
        const Operation *phi = target->operations.items[i];
        uint32_t place = effects_place(flow->effects, phi->result);
        Interval interval;
        bool is_known = place != NO_INDEX && is_int(flow, *phi_operand(phi, from), &interval);
        facts[i] = is_known ? interval_fact(flow, place, interval, false) : NO_INDEX;
    }
    for (uint32_t i = 0; i < count; i++) {
        dataflow_kill(flow, effects_place(flow->effects, target->operations.items[i]->result));
        if (facts[i] != NO_INDEX)
            dataflow_gen(flow, facts[i]);
    }
    free(facts);
}

bool intervals_follow_edge(Dataflow *flow, uint32_t from, const Edge *edge)
{
    const Block *blocks = flow->function->blocks.items;
    if (!follow_test(flow, &blocks[from], edge))
        return false;
    follow_phis(flow, from, &blocks[edge->to]);
    dataflow_kill_all(flow, &flow->effects->by_finalizers.places[ACCESS_STORE]);
    return true;
}

const DataflowProblem integer_intervals = {
    .direction = FORWARD,
    .transfer = transfer,
    .solve = solve_by_widening,
    .method = "Forwards, by joining intervals. Where a loop closes, they widen and later narrow."};
