// What the operations that only move data do to the cells. `x := a` is a flow. `x := a[i]` depends
// on what `a` is, so it is a rule: for each list that `a` may be, its elements flow to `x`.
#include "cfg/icfg/flow.h"

// The cell that an operation on a place reaches through its first operand, if that has this value.
static Cell place_in(const Use *use, uint32_t value)
{
    switch (use->operation->kind) {
    case OP_GET_FIELD:
    case OP_SET_FIELD:
    case OP_REF_FIELD: return flow_field(use->flow, value, use->operation->name);
    case OP_GET_REF:
    case OP_SET_REF: return flow_contents(use->flow, value, ABSTRACT_REF);
    default: return flow_contents(use->flow, value, ABSTRACT_CONTAINER);
    }
}

static void rule_read_place(const Rule *rule, uint32_t value)
{
    const Use *use = rule->context;
    solver_flow(&use->flow->solver, place_in(use, value), rule->cell);
}

static void rule_write_place(const Rule *rule, uint32_t value)
{
    const Use *use = rule->context;
    solver_flow(&use->flow->solver, rule->cell, place_in(use, value));
}

static void give_ref(Use *use, Cell place)
{
    if (place != NO_INDEX)
        use_give(use, flow_value(use->flow, ABSTRACT_REF, place));
}

static void rule_refer_to_place(const Rule *rule, uint32_t value)
{
    give_ref(rule->context, place_in(rule->context, value));
}

void rule_read_element(const Rule *rule, uint32_t value)
{
    const Use *use = rule->context;
    solver_flow(&use->flow->solver, flow_elements(use->flow, value), rule->cell);
}

void rule_write_element(const Rule *rule, uint32_t value)
{
    const Use *use = rule->context;
    solver_flow(&use->flow->solver, rule->cell,
                flow_contents(use->flow, value, ABSTRACT_CONTAINER));
}

// `+` and `slice` make a string from strings, and a new list from the elements of lists.
void rule_copy(const Rule *rule, uint32_t value)
{
    Use *use = rule->context;
    AbstractValue source = use->flow->values.items[value];
    if (source.kind == ABSTRACT_SEQUENCE)
        use_give(use, value);
    else if (source.kind == ABSTRACT_CONTAINER)
        solver_flow(&use->flow->solver, source.index, use_make(use, ABSTRACT_CONTAINER));
}

static void add_sum_rules(Use *use)
{
    const Operand *operands = use->operation->operands;
    if (use_cell(use, operands[0]) == NO_INDEX || use_cell(use, operands[1]) == NO_INDEX)
        return; // one is a number
    use_watch(use, operands[0], rule_copy, NO_INDEX);
    use_watch(use, operands[1], rule_copy, NO_INDEX);
}

static void add_list_rules(Use *use)
{
    Cell elements = use_make(use, ABSTRACT_CONTAINER);
    for (uint32_t i = 0; i < use->operation->operand_count; i++)
        solver_flow(&use->flow->solver, use_cell(use, use->operation->operands[i]), elements);
}

// A capture and the variable that it captures are one box, so values flow both ways.
static void add_closure_rules(Use *use)
{
    Flow *flow = use->flow;
    const Operation *operation = use->operation;
    Cell captures = flow->functions[operation->target].variables +
                    flow->cfg->functions.items[operation->target]->parameter_count;
    for (uint32_t i = 0; i < operation->operand_count; i++) {
        Cell captured = use_cell(use, operation->operands[i]);
        solver_flow(&flow->solver, captured, captures + i);
        solver_flow(&flow->solver, captures + i, captured);
    }
    use_give(use, flow_value(flow, ABSTRACT_FUNCTION, operation->target));
}

void add_rules(Use *use)
{
    const Operation *operation = use->operation;
    const Operand *operands = operation->operands;
    Solver *solver = &use->flow->solver;
    switch (operation->kind) {
    case OP_COPY:
    case OP_REF_REF: solver_flow(solver, use_cell(use, operands[0]), use->result); break;
    case OP_PHI:
        for (uint32_t i = 0; i < operation->operand_count; i++)
            solver_flow(solver, use_cell(use, operands[i]), use->result);
        break;
    case OP_BINARY:
        if (operation->op == OPERATOR_ADD)
            add_sum_rules(use);
        break;
    case OP_LIST: add_list_rules(use); break;
    case OP_CLOSURE: add_closure_rules(use); break;
    case OP_GET_INDEX: use_watch(use, operands[0], rule_read_element, use->result); break;
    case OP_GET_FIELD:
    case OP_GET_REF: use_watch(use, operands[0], rule_read_place, use->result); break;
    case OP_SET_INDEX:
    case OP_SET_FIELD:
    case OP_SET_REF:
        use_watch(use, operands[0], rule_write_place,
                  use_cell(use, operands[operation->operand_count - 1]));
        break;
    case OP_REF_INDEX:
    case OP_REF_FIELD: use_watch(use, operands[0], rule_refer_to_place, NO_INDEX); break;
    case OP_REF_VARIABLE: give_ref(use, use_cell(use, operands[0])); break;
    case OP_YIELD:
    case OP_RETURN:
        if (operation->operand_count > 0)
            solver_flow(solver, use_cell(use, operands[0]),
                        use->flow->functions[use->function].returned);
        break;
    case OP_CALL:
    case OP_CALL_METHOD:
    case OP_CALL_SUPER:
    case OP_NEW:
    case OP_ITERATE:
    case OP_NEXT: add_call_rules(use); break;
    case OP_UNARY:
    case OP_IF:
    case OP_SWITCH:
    case OPERATION_KIND_COUNT: break;
    }
}
