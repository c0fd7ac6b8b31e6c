// Links sites to operations by their indexes, and operations to terms by their source ranges.
#include "tools/stepper/model/debuggee.h"

#include "cfg/notation.h"
#include "codegen/bytecode/listing.h"

const StepPlan *debuggee_plan(const Debuggee *debuggee, uint32_t function, uint32_t offset)
{
    const Code *code = debuggee->bytecode->functions.items[function];
    uint32_t site = code->instructions.items[offset].site;
    return &debuggee->plans.items[debuggee->first_plans.items[function] + site];
}

const Code *plan_code(const Debuggee *debuggee, const StepPlan *plan)
{
    return debuggee->bytecode->functions.items[plan->function];
}

static const char *instructions_text(Arena *arena, const Debuggee *debuggee, const StepPlan *plan)
{
    const Code *code = plan_code(debuggee, plan);
    uint32_t first = plan->site->action;
    while (!code_starts_site(code, first))
        first--;
    Buffer text = {0};
    for (uint32_t offset = first;
         offset == first || (offset < code->instructions.count && !code_starts_site(code, offset));
         offset++) {
        buffer_add_string(&text, offset == first ? "" : "; ");
        instruction_write(&text, debuggee->bytecode, code, offset);
    }
    return buffer_finish(&text, arena).bytes;
}

static void name_operation(Arena *arena, const Cfg *cfg, StepPlan *plan)
{
    const Function *function = cfg->functions.items[plan->function];
    const Operation *operation = plan->operation;
    Buffer text = {0};
    operation_write(&text, cfg, function, operation);
    plan->text = buffer_finish(&text, arena).bytes;
    plan->operand_names = ARENA_ARRAY(arena, const char *, operation->operand_count);
    for (uint32_t i = 0; i < operation->operand_count; i++) {
        operand_write(&text, cfg, function, operation->operands[i]);
        plan->operand_names[i] = buffer_finish(&text, arena).bytes;
    }
}

static void link_terms(const Terms *terms, StepPlan *plan)
{
    const Operation *operation = plan->operation;
    Term *term = terms_find(terms, operation->range);
    // The implicit `return` borrows the range of the last character, which may be a term too.
    if (!term || (operation->kind == OP_RETURN && operation->is_implicit))
        return;
    bool tests_value = operation->kind == OP_IF && operation->operand_count == 1;
    plan->term = term;
    plan->store = terms_find(terms, operation->store_range);
    plan->computes = operation->kind != OP_COPY && operation->kind != OP_ITERATE && !tests_value;
    term->has_operation |= plan->computes;
}

static void link_operation(Arena *arena, const Debuggee *debuggee, StepPlan *plan)
{
    plan->block = &debuggee->cfg->functions.items[plan->function]->blocks.items[plan->site->block];
    if (plan->block->operations.count == 0) {
        plan->text = "(no operation)";
        return;
    }
    plan->operation = plan->block->operations.items[plan->site->operation];
    name_operation(arena, debuggee->cfg, plan);
    link_terms(&debuggee->terms, plan);
}

static void add_plans(Arena *arena, Debuggee *debuggee, uint32_t function)
{
    const Code *code = debuggee->bytecode->functions.items[function];
    VECTOR_PUSH(arena, &debuggee->first_plans, debuggee->plans.count);
    for (uint32_t i = 0; i < code->sites.count; i++) {
        const Site *site = &code->sites.items[i];
        StepPlan plan = {.id = debuggee->plans.count,
                         .function = function,
                         .site = site,
                         .block_name = code->block_names.items[site->block]};
        if (debuggee->cfg)
            link_operation(arena, debuggee, &plan);
        else
            plan.text = instructions_text(arena, debuggee, &plan);
        VECTOR_PUSH(arena, &debuggee->plans, plan);
    }
}

// A name and a variable of the CFG meet at the range of their declaration. A global has NO_INDEX
// for its function.
typedef struct {
    uint32_t function;
    Range range;
} Declaration;

static Text declaration_key(const Declaration *declaration)
{
    return (Text){(const char *)declaration, sizeof *declaration};
}

static Table index_declarations(Arena *arena, const Cfg *cfg)
{
    Table table = {0};
    for (uint32_t i = 0; i < cfg->globals.count; i++) {
        Declaration declaration = {NO_INDEX, cfg->globals.items[i].range};
        *table_at(arena, &table, declaration_key(&declaration)) = i;
    }
    for (uint32_t f = 0; f < cfg->functions.count; f++) {
        const Function *function = cfg->functions.items[f];
        for (uint32_t i = 0; i < function->variables.count; i++) {
            const Variable *variable = &function->variables.items[i];
            Declaration declaration = {f, variable->range};
            if (variable->kind != VARIABLE_TEMPORARY && variable->kind != VARIABLE_LOOP)
                *table_at(arena, &table, declaration_key(&declaration)) = i;
        }
    }
    return table;
}

static VariableAddress address_of(const Debuggee *debuggee, const Table *declarations,
                                  const Term *term)
{
    Declaration declaration = {term->function, term->node->name.symbol->range};
    uint32_t index = table_get(declarations, declaration_key(&declaration));
    if (index == NO_INDEX) {
        declaration.function = NO_INDEX;
        return (VariableAddress){ADDRESS_GLOBAL,
                                 table_get(declarations, declaration_key(&declaration))};
    }
    const Function *function = debuggee->cfg->functions.items[term->function];
    if (function->variables.items[index].kind == VARIABLE_CAPTURE)
        return (VariableAddress){ADDRESS_CAPTURE, index - function->parameter_count};
    const Code *code = debuggee->bytecode->functions.items[term->function];
    return (VariableAddress){ADDRESS_SLOT, code->variable_slots.items[index]};
}

static void find_homes(Arena *arena, Debuggee *debuggee)
{
    Arena scratch = {0};
    Table declarations = index_declarations(&scratch, debuggee->cfg);
    debuggee->addresses = ARENA_ARRAY(arena, VariableAddress, debuggee->terms.list.count);
    for (uint32_t i = 0; i < debuggee->terms.list.count; i++)
        if (debuggee->terms.list.items[i]->kind == TERM_VARIABLE)
            debuggee->addresses[i] =
                address_of(debuggee, &declarations, debuggee->terms.list.items[i]);
    arena_free(&scratch);
}

void debuggee_link(Arena *arena, Debuggee *debuggee, const Order *order)
{
    if (debuggee->ast) {
        debuggee->terms = terms_build(arena, debuggee->ast, order);
        find_homes(arena, debuggee);
    }
    for (uint32_t i = 0; i < debuggee->bytecode->functions.count; i++)
        add_plans(arena, debuggee, i);
}
