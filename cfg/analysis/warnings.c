// A warning must never be a false alarm, so both ask for certainty. "Never read" means that neither
// the source nor an operation has the variable as an operand. "Before any store" means on every
// path, which is a fifth dataflow problem: the fact is "x has no value yet".
#include "cfg/analysis/warnings.h"

#include <string.h>

#include "cfg/analysis/dataflow.h"

// The sets of the dataflow problem stay this small, however large the function is.
enum { MOST_FOLLOWED = 100 };

typedef struct {
    const Operand *first_read; // or NULL; capturing it or taking a reference counts
    bool has_value;            // something stores one, or may
    bool is_declared_empty;
    bool may_hold_object;
    bool is_item;     // of a `for ... in`, which needs a variable
    bool is_followed; // by the dataflow problem
} Usage;

typedef struct {
    Arena arena;
    const Cfg *cfg;
    Diagnostics *diagnostics;
    Sharing *sharing;            // found when first needed
    Usage *globals, **variables; // the latter for each function
    bool sees_lifetimes;         // then a variable can matter just by holding an object
    Usage *current;              // those of the function that is being solved
} Checker;

// `var x;`, or a jump past the declaration of x. A written `nil` has a range of its own.
static bool stores_no_value(const Operation *operation)
{
    if (operation->kind != OP_COPY || operation->operands[0].kind != OPERAND_CONSTANT ||
        operation->operands[0].constant.kind != CONSTANT_NIL)
        return false;
    return operation->is_implicit ||
           (range_is_known(operation->result.range) &&
            range_equals(operation->operands[0].range, operation->result.range));
}

static Usage *usage_of(const Checker *checker, uint32_t function, Operand operand)
{
    if (operand.kind == OPERAND_GLOBAL)
        return &checker->globals[operand.index];
    return operand.kind == OPERAND_VARIABLE ? &checker->variables[function][operand.index] : NULL;
}

static void record(Checker *checker, uint32_t function, const Operation *operation)
{
    for (uint32_t i = 0; i < operation->operand_count; i++) {
        const Operand *operand = &operation->operands[i];
        checker->sees_lifetimes |= operand->kind == OPERAND_BUILTIN &&
                                   (operand->index == BUILTIN_WEAK || operand->index == BUILTIN_GC);
        Usage *usage = usage_of(checker, function, *operand);
        if (usage && !usage->first_read)
            usage->first_read = operand;
        if (usage && operation_takes_places(operation))
            usage->has_value = true;
    }
    Usage *usage = usage_of(checker, function, operation->result);
    if (!usage)
        return;
    usage->is_declared_empty |= stores_no_value(operation);
    usage->has_value |= !stores_no_value(operation);
    usage->is_item |= operation->kind == OP_NEXT;
    usage->may_hold_object |=
        operation->kind != OP_COPY || operation->operands[0].kind != OPERAND_CONSTANT;
}

static void record_program(Checker *checker)
{
    const Cfg *cfg = checker->cfg;
    checker->globals = ARENA_ARRAY(&checker->arena, Usage, cfg->globals.count);
    checker->variables = ARENA_ARRAY(&checker->arena, Usage *, cfg->functions.count);
    for (uint32_t i = 0; i < cfg->classes.count; i++)
        checker->sees_lifetimes |=
            members_find(&cfg->classes.items[i].own_methods, "finalize") != NO_INDEX;
    for (uint32_t f = 0; f < cfg->functions.count; f++) {
        const Function *function = cfg->functions.items[f];
        checker->variables[f] = ARENA_ARRAY(&checker->arena, Usage, function->variables.count);
        for (uint32_t b = 0; b < function->blocks.count; b++) {
            for (uint32_t i = 0; i < function->blocks.items[b].operations.count; i++)
                record(checker, f, function->blocks.items[b].operations.items[i]);
        }
    }
}

// As the source has it, without a `#2`.
static Text written_name(const char *name)
{
    return (Text){name, strcspn(name, "#")};
}

static void warn_if_unread(const Checker *checker, const Usage *usage, const char *name,
                           Range range)
{
    const char *dot = strrchr(name, '.'), *bare_name = dot ? dot + 1 : name; // of a static one
    if (usage->first_read || usage->is_item || bare_name[0] == '_' ||
        (checker->sees_lifetimes && usage->may_hold_object))
        return;
    Text written = written_name(name);
    Diagnostic *warning = report_warning(checker->diagnostics, range, "`%.*s` is never read",
                                         TEXT_ARGUMENTS(written));
    add_hint(checker->diagnostics, warning, "remove it, or name it `_%.*s` if that is meant",
             TEXT_ARGUMENTS(written_name(bare_name)));
}

static void warn_of_read(const Checker *checker, const char *name, Range declaration, Range read)
{
    Text written = written_name(name);
    Diagnostic *warning =
        report_warning(checker->diagnostics, read, "`%.*s` is read before any store, so it is nil",
                       TEXT_ARGUMENTS(written));
    add_note(checker->diagnostics, warning, declaration, "it is declared here");
}

static void make_unset(Dataflow *flow, uint32_t place)
{
    const Checker *checker = flow->context;
    if (place < flow->function->variables.count && checker->current[place].is_followed)
        dataflow_gen(flow, dataflow_fact(flow, place, NO_INDEX));
}

static void at_entry(Dataflow *flow)
{
    for (uint32_t i = 0; i < flow->function->variables.count; i++)
        make_unset(flow, i);
}

static void transfer(Dataflow *flow, const Effect *effect)
{
    dataflow_kill(flow, effect->store);
    if (effect->store != NO_INDEX && stores_no_value(effect->operation))
        make_unset(flow, effect->store);
}

static const DataflowProblem unset_variables = {
    .direction = FORWARD, .meet = ON_EVERY_PATH, .boundary = at_entry, .transfer = transfer};

// One warning for a variable is enough: `first_read` is cleared with it.
static void check_reads(Dataflow *flow, const Effect *effect)
{
    const Checker *checker = flow->context;
    for (uint32_t i = 0; i < effect->operation->operand_count; i++) {
        Operand operand = effect->operation->operands[i];
        if (operand.kind != OPERAND_VARIABLE || !dataflow_fact_about(flow, operand.index) ||
            !checker->current[operand.index].first_read)
            continue;
        const Variable *variable = &flow->function->variables.items[operand.index];
        warn_of_read(checker, variable->name, variable->range, operand.range);
        checker->current[operand.index].first_read = NULL;
    }
}

// A jump past the declaration of a file-level variable is no operation, but leaves it unreachable.
static void find_skipped_declarations(const Function *function, Usage *usages)
{
    for (uint32_t b = 0; b < function->blocks.count; b++) {
        const Block *block = &function->blocks.items[b];
        for (uint32_t i = 0; !block->is_reachable && i < block->operations.count; i++) {
            Operand result = block->operations.items[i]->result;
            if (result.kind == OPERAND_VARIABLE)
                usages[result.index].is_declared_empty = true;
        }
    }
}

static uint32_t choose_followed(const Function *function, Usage *usages)
{
    uint32_t count = 0;
    find_skipped_declarations(function, usages);
    for (uint32_t i = 0; i < function->variables.count && count < MOST_FOLLOWED; i++) {
        const Variable *variable = &function->variables.items[i];
        usages[i].is_followed = variable->kind == VARIABLE_LOCAL && !variable->is_boxed &&
                                usages[i].is_declared_empty && usages[i].first_read;
        count += usages[i].is_followed;
    }
    return count;
}

static void check_function(Checker *checker, uint32_t index)
{
    const Function *function = checker->cfg->functions.items[index];
    checker->current = checker->variables[index];
    for (uint32_t i = 0; i < function->variables.count; i++) {
        const Variable *variable = &function->variables.items[i];
        if (variable->kind == VARIABLE_LOCAL && !variable->is_read)
            warn_if_unread(checker, &checker->current[i], variable->name, variable->range);
    }
    if (choose_followed(function, checker->current) == 0)
        return;
    if (!checker->sharing)
        checker->sharing = find_sharing(&checker->arena, checker->cfg);
    Arena scratch = {0};
    Dataflow *flow =
        dataflow_new(&scratch, &unset_variables, effects_of(&scratch, checker->sharing, index));
    flow->context = checker;
    dataflow_solve(flow, false);
    for (uint32_t i = 0; i < flow->graph.order.count; i++)
        dataflow_visit_block(flow, flow->graph.order.items[i], check_reads);
    arena_free(&scratch);
}

void cfg_warn_of_variables(const Cfg *cfg, Diagnostics *diagnostics)
{
    Checker checker = {.cfg = cfg, .diagnostics = diagnostics};
    record_program(&checker);
    for (uint32_t i = 0; i < cfg->globals.count; i++) {
        const Global *global = &cfg->globals.items[i];
        const Usage *usage = &checker.globals[i];
        if (!global->is_read)
            warn_if_unread(&checker, usage, global->name, global->range);
        if (usage->first_read && !usage->has_value)
            warn_of_read(&checker, global->name, global->range, usage->first_read->range);
    }
    for (uint32_t i = 0; i < cfg->functions.count; i++)
        check_function(&checker, i);
    arena_free(&checker.arena);
}
