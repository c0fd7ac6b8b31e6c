// What the built-ins do to the cells. None of them calls a function, but some hold or move one.
#include "cfg/icfg/flow.h"

// A store may hold any data that an earlier run made, so also instances of every class. One
// abstract container stands for the persistent map and for all the lists and maps that were loaded.
static void make_stored_objects(Flow *flow)
{
    Solver *solver = &flow->solver;
    Cell stored = solver_new_cells(solver, 1);
    flow->stored_contents = solver_new_cells(solver, 1);
    solver_add(solver, stored, flow_value(flow, ABSTRACT_CONTAINER, flow->stored_contents));
    solver_add(solver, stored, flow_value(flow, ABSTRACT_DONE, 0));
    solver_add(solver, stored, flow_sequence(flow));
    solver_flow(solver, stored, flow->stored_contents);
    for (uint32_t i = 0; i < flow->cfg->classes.count; i++) {
        if (flow->cfg->classes.items[i].is_interface)
            continue;
        const Members *fields = &flow->cfg->classes.items[i].fields;
        uint32_t instance = flow_instance(flow, i, 0);
        solver_add(solver, stored, instance);
        for (uint32_t k = 0; k < fields->count; k++)
            solver_flow(solver, stored, flow_field(flow, instance, fields->items[k].name));
    }
}

static void add_persistent_rules(Use *use)
{
    Flow *flow = use->flow;
    if (flow->stored_contents == NO_INDEX)
        make_stored_objects(flow);
    use->opens_store = true;
    use_give(use, flow_value(flow, ABSTRACT_CONTAINER, flow->stored_contents));
    for (uint32_t i = 0; i < flow->cfg->classes.count; i++)
        add_finalizer_rules(use, flow_instance(flow, i, 0));
}

void add_builtin_rules(Use *use, Builtin builtin)
{
    Solver *solver = &use->flow->solver;
    const Operand *arguments = use->arguments;
    switch (builtin) {
    case BUILTIN_MAP: use_make(use, ABSTRACT_CONTAINER); break;
    case BUILTIN_LIST:
        solver_flow(solver, use_cell(use, arguments[1]), use_make(use, ABSTRACT_CONTAINER));
        break;
    case BUILTIN_ARGS:
    case BUILTIN_KEYS:
    case BUILTIN_SPLIT:
        solver_add(solver, use_make(use, ABSTRACT_CONTAINER), flow_sequence(use->flow));
        break;
    case BUILTIN_PUSH:
        use_watch(use, arguments[0], rule_write_element, use_cell(use, arguments[1]));
        break;
    case BUILTIN_POP: use_watch(use, arguments[0], rule_read_element, use->result); break;
    case BUILTIN_SLICE: use_watch(use, arguments[0], rule_copy, NO_INDEX); break;
    case BUILTIN_ITER:
        use_watch(use, arguments[0], rule_read_element, use_make(use, ABSTRACT_ITERATOR));
        break;
    case BUILTIN_WEAK:
        solver_flow(solver, use_cell(use, arguments[0]), use_make(use, ABSTRACT_WEAK));
        break;
    case BUILTIN_PERSISTENT: add_persistent_rules(use); break;
    case BUILTIN_KEEP: solver_flow(solver, use_cell(use, arguments[0]), use->result); break;
    case BUILTIN_READ_LINE:
    case BUILTIN_RANGE:
    case BUILTIN_STR:
    case BUILTIN_TYPE:
    case BUILTIN_FIXED:
    case BUILTIN_CHR: use_give(use, flow_sequence(use->flow)); break;
    // There is no default, so that the compiler asks for the rules of a new built-in.
    case BUILTIN_PRINT:
    case BUILTIN_WRITE:
    case BUILTIN_LEN:
    case BUILTIN_HAS:
    case BUILTIN_REMOVE:
    case BUILTIN_INT:
    case BUILTIN_FLOAT:
    case BUILTIN_ABS:
    case BUILTIN_MIN:
    case BUILTIN_MAX:
    case BUILTIN_SQRT:
    case BUILTIN_ORD:
    case BUILTIN_ASSERT:
    case BUILTIN_GC:
    case BUILTIN_FREE:
    case BUILTIN_POOL:
    case BUILTIN_COUNT: break;
    }
}
