// The abstract values and the cells, each made when it is first asked for.
#include "cfg/icfg/flow.h"

static uint32_t *number_at(Flow *flow, Table *table, const uint32_t *key, size_t length)
{
    return table_at(flow->solver.arena, table, (Text){(const char *)key, length * sizeof *key});
}

static uint32_t number_value(Flow *flow, AbstractValue value)
{
    uint32_t key[] = {value.kind, value.index, value.maker};
    uint32_t *number = number_at(flow, &flow->value_numbers, key, COUNT_OF(key));
    if (*number == NO_INDEX) {
        *number = flow->values.count;
        VECTOR_PUSH(flow->solver.arena, &flow->values, value);
    }
    return *number;
}

uint32_t flow_value(Flow *flow, AbstractKind kind, uint32_t index)
{
    return number_value(flow, (AbstractValue){.kind = kind, .index = index});
}

uint32_t flow_instance(Flow *flow, uint32_t class_index, uint32_t maker)
{
    return number_value(
        flow, (AbstractValue){ABSTRACT_INSTANCE, class_index, flow->is_coarse ? 0 : maker});
}

uint32_t flow_sequence(Flow *flow)
{
    return flow_value(flow, ABSTRACT_SEQUENCE, flow->sequence_contents);
}

void flow_start(Flow *flow)
{
    const Cfg *cfg = flow->cfg;
    Solver *solver = &flow->solver;
    flow->globals = solver_new_cells(solver, cfg->globals.count);
    flow->shared_contents = solver_new_cells(solver, 1);
    flow->stored_contents = NO_INDEX;
    flow->sequence_contents = solver_new_cells(solver, 1);
    solver_add(solver, flow->sequence_contents, flow_sequence(flow)); // a character is a string
    flow->functions = ARENA_ARRAY(solver->arena, FunctionCells, cfg->functions.count);
    for (uint32_t i = 0; i < cfg->functions.count; i++) {
        flow->functions[i].variables =
            solver_new_cells(solver, cfg->functions.items[i]->variables.count);
        flow->functions[i].returned = solver_new_cells(solver, 1);
    }
}

static Cell cell_holding(Flow *flow, uint32_t value)
{
    uint32_t *cell = number_at(flow, &flow->constant_cells, &value, 1);
    if (*cell == NO_INDEX) {
        *cell = solver_new_cells(&flow->solver, 1);
        solver_add(&flow->solver, *cell, value);
    }
    return *cell;
}

static Cell constant_cell(Flow *flow, Constant constant)
{
    if (constant.kind == CONSTANT_DONE)
        return cell_holding(flow, flow_value(flow, ABSTRACT_DONE, 0));
    return constant.kind == CONSTANT_STRING ? flow->sequence_contents : NO_INDEX;
}

Cell flow_operand(Flow *flow, uint32_t function, Operand operand)
{
    switch (operand.kind) {
    case OPERAND_NONE: break;
    case OPERAND_CONSTANT: return constant_cell(flow, operand.constant);
    case OPERAND_VARIABLE: return flow->functions[function].variables + operand.index;
    case OPERAND_GLOBAL: return flow->globals + operand.index;
    case OPERAND_FUNCTION:
        return cell_holding(flow, flow_value(flow, ABSTRACT_FUNCTION, operand.index));
    case OPERAND_BUILTIN:
        return cell_holding(flow, flow_value(flow, ABSTRACT_BUILTIN, operand.index));
    }
    return NO_INDEX;
}

Cell flow_field(Flow *flow, uint32_t value, const char *name)
{
    AbstractValue object = flow->values.items[value];
    if (object.kind != ABSTRACT_INSTANCE)
        return NO_INDEX;
    uint32_t offset = members_find(&flow->cfg->classes.items[object.index].fields, name);
    if (offset == NO_INDEX)
        return NO_INDEX;
    uint32_t key[] = {value, offset};
    uint32_t *cell = number_at(flow, &flow->field_cells, key, COUNT_OF(key));
    if (*cell == NO_INDEX)
        *cell = solver_new_cells(&flow->solver, 1);
    return *cell;
}

Cell flow_contents(const Flow *flow, uint32_t value, AbstractKind kind)
{
    AbstractValue object = flow->values.items[value];
    return object.kind == kind ? object.index : NO_INDEX;
}

Cell flow_elements(const Flow *flow, uint32_t value)
{
    Cell elements = flow_contents(flow, value, ABSTRACT_CONTAINER);
    return elements != NO_INDEX ? elements : flow_contents(flow, value, ABSTRACT_SEQUENCE);
}

void use_give(Use *use, uint32_t value)
{
    solver_add(&use->flow->solver, use->result, value);
}

Cell use_make(Use *use, AbstractKind kind)
{
    Flow *flow = use->flow;
    if (use->contents == NO_INDEX)
        use->contents =
            flow->is_coarse ? flow->shared_contents : solver_new_cells(&flow->solver, 1);
    use_give(use, flow_value(flow, kind, use->contents));
    return use->contents;
}

Cell use_cell(const Use *use, Operand operand)
{
    return flow_operand(use->flow, use->function, operand);
}

void use_watch(Use *use, Operand operand, void (*apply)(const Rule *, uint32_t), Cell cell)
{
    solver_watch(&use->flow->solver, use_cell(use, operand), (Rule){apply, use, cell});
}
