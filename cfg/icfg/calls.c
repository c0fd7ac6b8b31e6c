// The rules of the operations that may run code. Each watches its callee or receiver. When a
// function turns up there it becomes a target, the arguments flow to its parameters, and what it
// returns flows to the result. A method gets only the instances that led to it as its `this`.
#include <string.h>

#include "cfg/icfg/flow.h"

void flow_enter(Flow *flow, uint32_t function)
{
    if (flow->functions[function].is_entered)
        return;
    flow->functions[function].is_entered = true;
    VECTOR_PUSH(flow->solver.arena, &flow->newly_entered, function);
}

static bool has_final_targets(const Use *use)
{
    return use->flow->functions[use->function].has_final_targets;
}

static void stay(Use *use)
{
    if (!has_final_targets(use))
        use->targets->may_stay = true;
}

// False if it was a target already.
static bool add_target(Use *use, TargetKind kind, uint32_t index)
{
    Flow *flow = use->flow;
    Target target = {kind, index};
    if (!bitset_add(flow->solver.arena, &use->linked, target_number(target)))
        return false;
    if (!has_final_targets(use))
        VECTOR_PUSH(flow->arena, &use->targets->targets, target);
    return true;
}

static void give_results_of(Use *use, uint32_t function)
{
    solver_flow(&use->flow->solver, use->flow->functions[function].returned, use->result);
}

// `receiver` is NO_INDEX unless the callee is a method. With the wrong number of arguments the run
// ends before anything is entered.
static void call_function(Use *use, uint32_t callee, uint32_t receiver)
{
    Flow *flow = use->flow;
    const Function *function = flow->cfg->functions.items[callee];
    Cell parameters = flow->functions[callee].variables;
    if (function->parameter_count != use->argument_count + (receiver != NO_INDEX))
        return;
    if (receiver != NO_INDEX)
        solver_add(&flow->solver, parameters++, receiver);
    if (!add_target(use, function->is_generator ? TARGET_CREATE : TARGET_CALL, callee))
        return;
    flow_enter(flow, callee);
    for (uint32_t i = 0; i < use->argument_count; i++)
        solver_flow(&flow->solver, use_cell(use, use->arguments[i]), parameters + i);
    if (function->is_generator) {
        stay(use);
        use_give(use, flow_value(flow, ABSTRACT_GENERATOR, callee));
    } else {
        give_results_of(use, callee);
    }
}

static void rule_call(const Rule *rule, uint32_t value)
{
    Use *use = rule->context;
    AbstractValue callee = use->flow->values.items[value];
    if (callee.kind == ABSTRACT_FUNCTION) {
        call_function(use, callee.index, NO_INDEX);
    } else if (callee.kind == ABSTRACT_BUILTIN &&
               builtin_accepts(callee.index, use->argument_count) &&
               add_target(use, TARGET_BUILTIN, callee.index)) {
        stay(use);
        add_builtin_rules(use, callee.index);
    }
}

// NO_INDEX unless the value is an instance with that method.
static uint32_t find_method(const Flow *flow, uint32_t value, const char *name)
{
    AbstractValue object = flow->values.items[value];
    if (object.kind != ABSTRACT_INSTANCE)
        return NO_INDEX;
    const Members *methods = &flow->cfg->classes.items[object.index].methods;
    uint32_t method = members_find(methods, name);
    return method == NO_INDEX ? NO_INDEX : methods->items[method].function;
}

// The methods that no class declares: `next` of generators and iterators, `get` of weak references.
static void call_built_in_method(Use *use, AbstractValue receiver, const char *name)
{
    Flow *flow = use->flow;
    bool enumerates = receiver.kind == ABSTRACT_GENERATOR || receiver.kind == ABSTRACT_ITERATOR;
    if (use->argument_count > 0 || !(enumerates || receiver.kind == ABSTRACT_WEAK) ||
        strcmp(name, enumerates ? "next" : "get") != 0)
        return;
    stay(use); // a generator that has finished is not entered again
    if (enumerates)
        use_give(use, flow_value(flow, ABSTRACT_DONE, 0));
    if (receiver.kind != ABSTRACT_GENERATOR)
        solver_flow(&flow->solver, receiver.index, use->result);
    else if (add_target(use, TARGET_RESUME, receiver.index))
        give_results_of(use, receiver.index);
}

static void call_method(Use *use, uint32_t receiver, const char *name)
{
    Flow *flow = use->flow;
    uint32_t method = find_method(flow, receiver, name);
    if (method != NO_INDEX) {
        call_function(use, method, receiver);
        return;
    }
    solver_watch(&flow->solver, flow_field(flow, receiver, name), (Rule){rule_call, use, NO_INDEX});
    call_built_in_method(use, flow->values.items[receiver], name);
}

static void rule_call_method(const Rule *rule, uint32_t value)
{
    Use *use = rule->context;
    AbstractValue object = use->flow->values.items[value];
    // A typed call ends the run unless the receiver has its type.
    if (!use->operation->is_typed ||
        (object.kind == ABSTRACT_INSTANCE &&
         class_has_type(&use->flow->cfg->classes.items[object.index], use->operation->target)))
        call_method(use, value, use->operation->name);
}

// What `super` means depends on the class of `this`, not only on the class that says it.
static void rule_call_super(const Rule *rule, uint32_t value)
{
    Use *use = rule->context;
    const Cfg *cfg = use->flow->cfg;
    AbstractValue object = use->flow->values.items[value];
    if (object.kind != ABSTRACT_INSTANCE)
        return;
    const Member *method = class_find_super_method(&cfg->classes, object.index,
                                                   cfg->functions.items[use->function]->class_index,
                                                   use->operation->name);
    if (method)
        call_function(use, method->function, value);
}

void add_finalizer_rules(Use *use, uint32_t instance)
{
    Flow *flow = use->flow;
    uint32_t finalizer = find_method(flow, instance, "finalize");
    if (finalizer != NO_INDEX) {
        add_target(use, TARGET_FINALIZER, finalizer);
        solver_add(&flow->solver, flow->functions[finalizer].variables, instance);
        flow_enter(flow, finalizer);
    }
}

static void add_new_rules(Use *use)
{
    Flow *flow = use->flow;
    uint32_t instance = flow_instance(flow, use->operation->target, use->number);
    use_give(use, instance);
    use->result = NO_INDEX; // it is the instance, whatever `init` gives

    uint32_t init = find_method(flow, instance, "init");
    if (init != NO_INDEX)
        call_function(use, init, instance);
    else
        stay(use);
    add_finalizer_rules(use, instance);
}

// The loop's variable comes to hold what is enumerated.
static void rule_iterate(const Rule *rule, uint32_t value)
{
    Use *use = rule->context;
    uint32_t method = find_method(use->flow, value, "iter");
    if (method != NO_INDEX) {
        call_function(use, method, value);
    } else {
        stay(use);
        use_give(use, value);
    }
}

static void rule_next(const Rule *rule, uint32_t value)
{
    Use *use = rule->context;
    Cell elements = flow_elements(use->flow, value);
    if (elements != NO_INDEX) {
        stay(use);
        solver_flow(&use->flow->solver, elements, rule->cell);
    } else {
        call_method(use, value, "next");
    }
}

static void rule_drop_done(const Rule *rule, uint32_t value)
{
    Flow *flow = rule->context;
    if (flow->values.items[value].kind != ABSTRACT_DONE)
        solver_add(&flow->solver, rule->cell, value);
}

// A `done` that `next()` gives ends the loop, and so never becomes its item.
static void add_next_rules(Use *use)
{
    Solver *solver = &use->flow->solver;
    Cell item = use->result;
    use->result = solver_new_cells(solver, 1);
    solver_watch(solver, use->result, (Rule){rule_drop_done, use->flow, item});
    use_watch(use, use->operation->operands[0], rule_next, item);
}

void add_call_rules(Use *use)
{
    const Operation *operation = use->operation;
    const Operand *operands = operation->operands;
    bool is_new = operation->kind == OP_NEW;
    use->arguments = is_new ? operands : operands + 1;
    use->argument_count = operation->operand_count - !is_new - operation->has_pool;
    switch (operation->kind) {
    case OP_CALL: use_watch(use, operands[0], rule_call, NO_INDEX); break;
    case OP_CALL_METHOD: use_watch(use, operands[0], rule_call_method, NO_INDEX); break;
    case OP_CALL_SUPER: use_watch(use, operands[0], rule_call_super, NO_INDEX); break;
    case OP_ITERATE: use_watch(use, operands[0], rule_iterate, NO_INDEX); break;
    case OP_NEXT: add_next_rules(use); break;
    default: add_new_rules(use);
    }
}
