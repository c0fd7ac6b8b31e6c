// A mod/ref analysis that ignores the order of operations: one pass links the agents into a call
// graph, and then each cell spreads from those that touch it to their callers.
#include "cfg/analysis/sharing.h"

typedef void Visitor(Sharing *sharing, uint32_t function, const Operation *operation,
                     const Operation *before);

static void visit_operations(Sharing *sharing, Visitor *visit)
{
    for (uint32_t f = 0; f < sharing->cfg->functions.count; f++) {
        const Function *function = sharing->cfg->functions.items[f];
        for (uint32_t b = 0; b < function->blocks.count; b++) {
            const Block *block = &function->blocks.items[b];
            for (uint32_t i = 0; block->is_reachable && i < block->operations.count; i++)
                visit(sharing, f, block->operations.items[i],
                      i > 0 ? block->operations.items[i - 1] : NULL);
        }
    }
}

static uint32_t new_agent(Sharing *sharing)
{
    VECTOR_PUSH(sharing->arena, &sharing->agents, (Agent){0});
    return sharing->agents.count - 1;
}

static uint32_t method_agent(Sharing *sharing, const char *name)
{
    uint32_t *agent = table_at(sharing->arena, &sharing->methods, text_of(name));
    if (*agent == NO_INDEX)
        *agent = new_agent(sharing);
    return *agent;
}

static void add_once(Arena *arena, Indexes *list, uint32_t item)
{
    if (list->count == 0 || VECTOR_LAST(list) != item)
        VECTOR_PUSH(arena, list, item);
}

static void add_call(Sharing *sharing, uint32_t caller, uint32_t callee)
{
    if (callee != NO_INDEX)
        add_once(sharing->arena, &sharing->agents.items[callee].callers, caller);
}

// Calling a generator function runs none of it.
static uint32_t agent_of_call(const Sharing *sharing, uint32_t function)
{
    return sharing->cfg->functions.items[function]->is_generator ? NO_INDEX : function;
}

static uint32_t agent_of_new(const Sharing *sharing, uint32_t class)
{
    const Members *methods = &sharing->cfg->classes.items[class].methods;
    uint32_t init = members_find(methods, "init");
    return init == NO_INDEX ? NO_INDEX : agent_of_call(sharing, methods->items[init].function);
}

static uint32_t agent_of_loop(const Sharing *sharing, uint32_t function, Operand loop,
                              const char *method)
{
    bool may_run_code = sharing->may_run_code[sharing->first_variable[function] + loop.index];
    return may_run_code ? table_get(&sharing->methods, text_of(method)) : NO_INDEX;
}

uint32_t sharing_agent(const Sharing *sharing, uint32_t function, const Operation *operation)
{
    const Operand *first = operation->operands;
    switch (operation->kind) {
    case OP_CALL:
        if (first->kind == OPERAND_FUNCTION)
            return agent_of_call(sharing, first->index);
        return first->kind == OPERAND_BUILTIN ? NO_INDEX : sharing->function_values;
    case OP_CALL_METHOD:
    case OP_CALL_SUPER: return table_get(&sharing->methods, text_of(operation->name));
    case OP_NEW: return agent_of_new(sharing, operation->target);
    case OP_ITERATE: return agent_of_loop(sharing, function, operation->result, "iter");
    case OP_NEXT: return agent_of_loop(sharing, function, *first, "next");
    case OP_GET_REF: return sharing->references[ACCESS_READ];
    case OP_SET_REF: return sharing->references[ACCESS_STORE];
    default: return NO_INDEX;
    }
}

static uint32_t find_cell(uint32_t *cells, uint32_t number)
{
    while (cells[number] != number)
        number = cells[number] = cells[cells[number]];
    return number;
}

uint32_t sharing_cell(const Sharing *sharing, uint32_t function, Operand operand)
{
    if (operand.kind == OPERAND_GLOBAL)
        return operand.index;
    if (operand.kind != OPERAND_VARIABLE)
        return NO_INDEX;
    const Variable *variable =
        &sharing->cfg->functions.items[function]->variables.items[operand.index];
    bool is_shared = variable->is_boxed || variable->kind == VARIABLE_CAPTURE;
    return is_shared ? sharing->cells[sharing->first_variable[function] + operand.index] : NO_INDEX;
}

static void join_captures(Sharing *sharing, uint32_t function, const Operation *closure)
{
    uint32_t first_capture = sharing->first_variable[closure->target] +
                             sharing->cfg->functions.items[closure->target]->parameter_count;
    for (uint32_t i = 0; i < closure->operand_count; i++) {
        uint32_t variable = sharing->first_variable[function] + closure->operands[i].index;
        uint32_t cell = find_cell(sharing->cells, variable);
        sharing->cells[find_cell(sharing->cells, first_capture + i)] = cell;
    }
}

// Whether the operation before a loop has just made its source, as a list or a range.
static bool makes_plain_source(const Operation *before, Operand source)
{
    if (!before || source.kind != OPERAND_VARIABLE || before->result.kind != OPERAND_VARIABLE ||
        before->result.index != source.index)
        return false;
    if (before->kind != OP_CALL || before->operands[0].kind != OPERAND_BUILTIN)
        return before->kind == OP_LIST;
    Builtin builtin = (Builtin)before->operands[0].index;
    return builtin == BUILTIN_RANGE || builtin == BUILTIN_LIST || builtin == BUILTIN_KEYS ||
           builtin == BUILTIN_SPLIT || builtin == BUILTIN_SLICE || builtin == BUILTIN_ARGS;
}

static void classify(Sharing *sharing, uint32_t function, const Operation *operation,
                     const Operation *before)
{
    if (operation->kind == OP_CLOSURE)
        join_captures(sharing, function, operation);
    if (operation->kind != OP_ITERATE)
        return;
    Operand source = operation->operands[0];
    if (!makes_plain_source(before, source) || sharing_cell(sharing, function, source) != NO_INDEX)
        sharing->may_run_code[sharing->first_variable[function] + operation->result.index] = true;
}

// A call has locals of its own, which no caller can hold; a resumed generator has its old ones.
static void add_access(Sharing *sharing, uint32_t function, Operand operand, Access access)
{
    uint32_t cell = sharing_cell(sharing, function, operand);
    if (cell == NO_INDEX)
        return;
    const Function *owner = sharing->cfg->functions.items[function];
    bool is_own = operand.kind == OPERAND_VARIABLE &&
                  owner->variables.items[operand.index].kind != VARIABLE_CAPTURE;
    CellAccess *record = &sharing->accesses[cell][access];
    record->happens = true;
    record->happens_from_afar |= !is_own;
    if (!is_own || owner->is_generator)
        add_once(sharing->arena, &record->agents, function);
}

static void add_reference(Sharing *sharing, uint32_t cell)
{
    for (Access access = 0; access < ACCESS_COUNT; access++) {
        uint32_t agent = sharing->references[access];
        if (sharing->agents.items[agent].callers.count == 0)
            continue; // nothing in the program does this through a reference
        CellAccess *record = &sharing->accesses[cell][access];
        record->happens = record->happens_from_afar = true;
        add_once(sharing->arena, &record->agents, agent);
    }
}

static void link_agents(Sharing *sharing, uint32_t function, const Operation *operation,
                        const Operation *before)
{
    (void)before;
    add_call(sharing, function, sharing_agent(sharing, function, operation));
    if (operation->kind == OP_CLOSURE)
        add_call(sharing, sharing->function_values, agent_of_call(sharing, operation->target));
    for (uint32_t i = operation->kind == OP_CALL; i < operation->operand_count; i++) {
        if (operation->operands[i].kind == OPERAND_FUNCTION)
            add_call(sharing, sharing->function_values,
                     agent_of_call(sharing, operation->operands[i].index));
    }
}

static void record_accesses(Sharing *sharing, uint32_t function, const Operation *operation,
                            const Operation *before)
{
    (void)before;
    if (operation->kind == OP_REF_VARIABLE)
        add_reference(sharing, sharing_cell(sharing, function, operation->operands[0]));
    for (uint32_t i = 0; !operation_takes_places(operation) && i < operation->operand_count; i++)
        add_access(sharing, function, operation->operands[i], ACCESS_READ);
    add_access(sharing, function, operation->result, ACCESS_STORE);
}

// `o.name()` may also call a function that a field holds.
static void link_class(Sharing *sharing, const Class *class)
{
    for (uint32_t i = 0; i < class->own_fields.count; i++)
        add_call(sharing, method_agent(sharing, class->own_fields.items[i].name),
                 sharing->function_values);
    for (uint32_t i = 0; i < class->own_methods.count; i++) {
        const Member *method = &class->own_methods.items[i];
        uint32_t callee = agent_of_call(sharing, method->function);
        add_call(sharing, method_agent(sharing, method->name), callee);
        if (text_equals(text_of(method->name), text_of("finalize")))
            add_call(sharing, sharing->finalizers, callee);
    }
}

static void make_agents(Sharing *sharing)
{
    const Cfg *cfg = sharing->cfg;
    for (uint32_t i = 0; i < cfg->functions.count; i++)
        new_agent(sharing);
    sharing->function_values = new_agent(sharing);
    sharing->finalizers = new_agent(sharing);
    sharing->references[ACCESS_READ] = new_agent(sharing);
    sharing->references[ACCESS_STORE] = new_agent(sharing);
    for (uint32_t i = 0; i < cfg->functions.count; i++) {
        if (cfg->functions.items[i]->is_generator)
            add_call(sharing, method_agent(sharing, "next"), i);
    }
    for (uint32_t i = 0; i < cfg->classes.count; i++)
        link_class(sharing, &cfg->classes.items[i]);
}

static uint32_t number_variables(Sharing *sharing)
{
    const Cfg *cfg = sharing->cfg;
    uint32_t count = cfg->globals.count;
    sharing->first_variable = ARENA_ARRAY(sharing->arena, uint32_t, cfg->functions.count);
    for (uint32_t i = 0; i < cfg->functions.count; i++) {
        sharing->first_variable[i] = count;
        count += cfg->functions.items[i]->variables.count;
    }
    sharing->cells = ARENA_ARRAY(sharing->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        sharing->cells[i] = i;
    sharing->accesses = arena_allocate(sharing->arena, count, sizeof *sharing->accesses);
    sharing->may_run_code = ARENA_ARRAY(sharing->arena, bool, count);
    return count;
}

static void push_callers(Sharing *sharing, const Agent *agent, Indexes *pending)
{
    for (uint32_t i = 0; i < agent->callers.count; i++)
        VECTOR_PUSH(sharing->arena, pending, agent->callers.items[i]);
}

// Cells come in ascending order, so an agent that has this one has it last.
static void spread(Sharing *sharing, uint32_t cell, Access access)
{
    Indexes *pending = &sharing->accesses[cell][access].agents;
    while (pending->count > 0) {
        Agent *agent = &sharing->agents.items[VECTOR_POP(pending)];
        Indexes *cells = &agent->cells[access];
        if (cells->count > 0 && VECTOR_LAST(cells) == cell)
            continue;
        VECTOR_PUSH(sharing->arena, cells, cell);
        if (!agent->is_hub)
            push_callers(sharing, agent, pending);
    }
}

static void mark_hubs(Sharing *sharing)
{
    const uint32_t hubs[HUB_COUNT] = {sharing->function_values, method_agent(sharing, "next"),
                                      sharing->references[ACCESS_READ],
                                      sharing->references[ACCESS_STORE]};
    Indexes pending = {0};
    for (size_t i = 0; i < HUB_COUNT; i++) {
        sharing->hubs[i] = hubs[i];
        sharing->agents.items[hubs[i]].is_hub = true;
        push_callers(sharing, &sharing->agents.items[hubs[i]], &pending);
        while (pending.count > 0) {
            Agent *agent = &sharing->agents.items[VECTOR_POP(&pending)];
            if (!agent->reaches_hub[i])
                push_callers(sharing, agent, &pending);
            agent->reaches_hub[i] = true;
        }
    }
}

Sharing *find_sharing(Arena *arena, const Cfg *cfg)
{
    Sharing *sharing = ARENA_NEW(arena, Sharing);
    *sharing = (Sharing){.arena = arena, .cfg = cfg};
    uint32_t count = number_variables(sharing);
    make_agents(sharing);
    visit_operations(sharing, classify);
    for (uint32_t i = 0; i < count; i++)
        sharing->cells[i] = find_cell(sharing->cells, i);
    visit_operations(sharing, link_agents);
    visit_operations(sharing, record_accesses);
    mark_hubs(sharing);
    for (uint32_t cell = 0; cell < count; cell++) {
        spread(sharing, cell, ACCESS_READ);
        spread(sharing, cell, ACCESS_STORE);
    }
    return sharing;
}
