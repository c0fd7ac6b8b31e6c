// Values flow along a graph whose nodes are the functions, the built-ins and then all variables. If
// a parameter escapes, so does every argument for it, so a worklist follows the edges backwards.
#include "tools/grader/grading/rules/escape.h"

#include <string.h>

typedef struct {
    Arena *arena;
    const Cfg *cfg;
    uint32_t *first_variables; // the node of each function's
    Indexes *sources;          // for each node, those whose value it gets
    bool *escapes;
    Indexes worklist;
} EscapeAnalysis;

static void mark_escaping(EscapeAnalysis *analysis, uint32_t node)
{
    if (node == NO_INDEX || analysis->escapes[node])
        return;
    analysis->escapes[node] = true;
    VECTOR_PUSH(analysis->arena, &analysis->worklist, node);
}

static void add_flow(EscapeAnalysis *analysis, uint32_t source, uint32_t target)
{
    if (target == NO_INDEX)
        mark_escaping(analysis, source);
    else if (source != NO_INDEX)
        VECTOR_PUSH(analysis->arena, &analysis->sources[target], source);
}

static uint32_t node_of(const EscapeAnalysis *analysis, uint32_t function, Operand operand)
{
    if (operand.kind == OPERAND_VARIABLE)
        return analysis->first_variables[function] + operand.index;
    if (operand.kind == OPERAND_BUILTIN)
        return analysis->cfg->functions.count + operand.index;
    return operand.kind == OPERAND_FUNCTION ? operand.index : NO_INDEX;
}

// The parameter that gets this operand, where the callee is known; else NO_INDEX.
static uint32_t parameter_for(const EscapeAnalysis *analysis, const Operation *operation,
                              uint32_t operand)
{
    Operand callee = operation->operands[0];
    if (operation->kind != OP_CALL || callee.kind != OPERAND_FUNCTION ||
        operand > analysis->cfg->functions.items[callee.index]->parameter_count)
        return NO_INDEX;
    return analysis->first_variables[callee.index] + operand - 1;
}

// A captured variable is one variable under two names, and escapes if the closure does.
static void follow_closure(EscapeAnalysis *analysis, uint32_t function, const Operation *operation)
{
    uint32_t closure = operation->target;
    uint32_t captures = analysis->first_variables[closure] +
                        analysis->cfg->functions.items[closure]->parameter_count;
    add_flow(analysis, closure, node_of(analysis, function, operation->result));
    for (uint32_t i = 0; i < operation->operand_count; i++) {
        uint32_t outer = node_of(analysis, function, operation->operands[i]);
        add_flow(analysis, outer, captures + i);
        add_flow(analysis, captures + i, outer);
        add_flow(analysis, outer, closure);
    }
}

static void follow_operation(EscapeAnalysis *analysis, uint32_t function,
                             const Operation *operation)
{
    if (operation->kind == OP_CLOSURE) {
        follow_closure(analysis, function, operation);
        return;
    }
    for (uint32_t i = operation->kind == OP_CALL; i < operation->operand_count; i++)
        add_flow(analysis, node_of(analysis, function, operation->operands[i]),
                 parameter_for(analysis, operation, i));
}

static void follow_function(EscapeAnalysis *analysis, uint32_t index, const char *ruled)
{
    const Function *function = analysis->cfg->functions.items[index];
    // A generator's frame outlives the call, and a method is found by its name alone.
    bool variables_escape = function->is_generator || strcmp(function->name, ruled) == 0;
    if (function->kind == FUNCTION_METHOD || function->is_generator)
        mark_escaping(analysis, index);
    for (uint32_t i = 0; variables_escape && i < function->variables.count; i++)
        mark_escaping(analysis, analysis->first_variables[index] + i);
    for (uint32_t b = 0; b < function->blocks.count; b++)
        for (uint32_t i = 0; i < function->blocks.items[b].operations.count; i++)
            follow_operation(analysis, index, function->blocks.items[b].operations.items[i]);
}

const bool *find_non_escaping(Arena *arena, const Cfg *cfg, const char *ruled)
{
    uint32_t count = cfg->functions.count, nodes = count + BUILTIN_COUNT;
    EscapeAnalysis analysis = {arena, cfg, .first_variables = ARENA_ARRAY(arena, uint32_t, count)};
    for (uint32_t f = 0; f < count; f++) {
        analysis.first_variables[f] = nodes;
        nodes += cfg->functions.items[f]->variables.count;
    }
    analysis.sources = ARENA_ARRAY(arena, Indexes, nodes);
    analysis.escapes = ARENA_ARRAY(arena, bool, nodes);
    for (uint32_t f = 0; f < count; f++)
        follow_function(&analysis, f, ruled);
    while (analysis.worklist.count > 0) {
        const Indexes *sources = &analysis.sources[VECTOR_POP(&analysis.worklist)];
        for (uint32_t i = 0; i < sources->count; i++)
            mark_escaping(&analysis, sources->items[i]);
    }
    bool *never_escapes = ARENA_ARRAY(arena, bool, count + BUILTIN_COUNT);
    for (uint32_t f = 0; f < count + BUILTIN_COUNT; f++)
        never_escapes[f] = !analysis.escapes[f];
    return never_escapes;
}

Indexes functions_named_in(Arena *arena, const Function *function)
{
    Indexes named = {0};
    for (uint32_t b = 0; b < function->blocks.count; b++) {
        const Block *block = &function->blocks.items[b];
        for (uint32_t i = 0; block->is_reachable && i < block->operations.count; i++) {
            const Operation *operation = block->operations.items[i];
            for (uint32_t k = 0; k < operation->operand_count; k++)
                if (operation->operands[k].kind == OPERAND_FUNCTION)
                    VECTOR_PUSH(arena, &named, operation->operands[k].index);
        }
    }
    return named;
}
