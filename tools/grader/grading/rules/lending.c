// The nodes of a graph are the functions, the built-ins and then all variables. Being kept spreads
// from a parameter back to what is handed to it.
#include "tools/grader/grading/rules/lending.h"

#include <string.h>

typedef struct {
    Arena *arena;
    const Cfg *cfg;
    uint32_t *first_variables; // the node of each function's
    Indexes *givers;           // for each node, those whose value it gets
    bool *is_kept;
    Indexes newly_kept;
} Lending;

static void keep(Lending *lending, uint32_t node)
{
    if (node == NO_INDEX || lending->is_kept[node])
        return;
    lending->is_kept[node] = true;
    VECTOR_PUSH(lending->arena, &lending->newly_kept, node);
}

static void hand_over(Lending *lending, uint32_t giver, uint32_t taker)
{
    if (taker == NO_INDEX)
        keep(lending, giver);
    else if (giver != NO_INDEX)
        VECTOR_PUSH(lending->arena, &lending->givers[taker], giver);
}

static uint32_t node_of(const Lending *lending, uint32_t function, Operand operand)
{
    if (operand.kind == OPERAND_VARIABLE)
        return lending->first_variables[function] + operand.index;
    if (operand.kind == OPERAND_BUILTIN)
        return lending->cfg->functions.count + operand.index;
    return operand.kind == OPERAND_FUNCTION ? operand.index : NO_INDEX;
}

// The parameter that gets this operand, where the callee is known; else NO_INDEX.
static uint32_t taker_of(const Lending *lending, const Operation *operation, uint32_t operand)
{
    Operand callee = operation->operands[0];
    if (operation->kind != OP_CALL || callee.kind != OPERAND_FUNCTION ||
        operand > lending->cfg->functions.items[callee.index]->parameter_count)
        return NO_INDEX;
    return lending->first_variables[callee.index] + operand - 1;
}

// A captured variable is one variable under two names, and is kept where the closure is.
static void follow_closure(Lending *lending, uint32_t function, const Operation *operation)
{
    uint32_t closure = operation->target;
    uint32_t captures =
        lending->first_variables[closure] + lending->cfg->functions.items[closure]->parameter_count;
    hand_over(lending, closure, node_of(lending, function, operation->result));
    for (uint32_t i = 0; i < operation->operand_count; i++) {
        uint32_t outer = node_of(lending, function, operation->operands[i]);
        hand_over(lending, outer, captures + i);
        hand_over(lending, captures + i, outer);
        hand_over(lending, outer, closure);
    }
}

static void follow_operation(Lending *lending, uint32_t function, const Operation *operation)
{
    if (operation->kind == OP_CLOSURE) {
        follow_closure(lending, function, operation);
        return;
    }
    for (uint32_t i = operation->kind == OP_CALL; i < operation->operand_count; i++)
        hand_over(lending, node_of(lending, function, operation->operands[i]),
                  taker_of(lending, operation, i));
}

static void follow_function(Lending *lending, uint32_t index, const char *subject)
{
    const Function *function = lending->cfg->functions.items[index];
    // A generator's frame outlives the call, and a method is found by its name alone.
    bool keeps_variables = function->is_generator || strcmp(function->name, subject) == 0;
    if (function->kind == FUNCTION_METHOD || function->is_generator)
        keep(lending, index);
    for (uint32_t i = 0; keeps_variables && i < function->variables.count; i++)
        keep(lending, lending->first_variables[index] + i);
    for (uint32_t b = 0; b < function->blocks.count; b++)
        for (uint32_t i = 0; i < function->blocks.items[b].operations.count; i++)
            follow_operation(lending, index, function->blocks.items[b].operations.items[i]);
}

const bool *find_only_lent(Arena *arena, const Cfg *cfg, const char *subject)
{
    uint32_t count = cfg->functions.count, nodes = count + BUILTIN_COUNT;
    Lending lending = {arena, cfg, .first_variables = ARENA_ARRAY(arena, uint32_t, count)};
    for (uint32_t f = 0; f < count; f++) {
        lending.first_variables[f] = nodes;
        nodes += cfg->functions.items[f]->variables.count;
    }
    lending.givers = ARENA_ARRAY(arena, Indexes, nodes);
    lending.is_kept = ARENA_ARRAY(arena, bool, nodes);
    for (uint32_t f = 0; f < count; f++)
        follow_function(&lending, f, subject);
    while (lending.newly_kept.count > 0) {
        const Indexes *givers = &lending.givers[VECTOR_POP(&lending.newly_kept)];
        for (uint32_t i = 0; i < givers->count; i++)
            keep(&lending, givers->items[i]);
    }
    bool *is_only_lent = ARENA_ARRAY(arena, bool, count + BUILTIN_COUNT);
    for (uint32_t f = 0; f < count + BUILTIN_COUNT; f++)
        is_only_lent[f] = !lending.is_kept[f];
    return is_only_lent;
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
