#include "cfg/cfg.h"

#include <string.h>

const OperationInfo *operation_info(OperationKind kind)
{
    static const OperationInfo infos[] = {
#define X(kind, name, fewest, most, has_result) {name, fewest, most, has_result},
        OPERATIONS(X)
#undef X
    };
    return &infos[kind];
}

bool operation_ends_block(const Operation *operation)
{
    OperationKind kind = operation->kind;
    return kind == OP_IF || kind == OP_SWITCH || kind == OP_NEXT || kind == OP_RETURN;
}

bool operation_takes_places(const Operation *operation)
{
    return operation->kind == OP_CLOSURE || operation->kind == OP_REF_VARIABLE;
}

bool operation_may_run_code(const Operation *operation)
{
    switch (operation->kind) {
    case OP_CALL:
        return operation->operands[0].kind != OPERAND_BUILTIN ||
               operation->operands[0].index == BUILTIN_GC;
    case OP_CALL_METHOD:
    case OP_CALL_SUPER:
    case OP_NEW:
    case OP_YIELD:
    case OP_ITERATE:
    case OP_NEXT: return true;
    default: return false;
    }
}

Operation *block_last_operation(const Block *block)
{
    return block->operations.count ? VECTOR_LAST(&block->operations) : NULL;
}

// While the optimiser edits a block, an operation may be NULL.
bool block_has_phi_at(const Block *block, uint32_t index)
{
    const Operation *operation =
        index < block->operations.count ? block->operations.items[index] : NULL;
    return operation && operation->kind == OP_PHI;
}

uint32_t block_phi_count(const Block *block)
{
    uint32_t count = 0;
    while (block_has_phi_at(block, count))
        count++;
    return count;
}

// The blocks are mostly in ascending order, so a binary search mostly finds the one.
Operand *phi_operand(const Operation *phi, uint32_t from)
{
    uint32_t low = 0;
    for (uint32_t high = phi->operand_count; low + 1 < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (phi->from[middle] <= from)
            low = middle;
        else
            high = middle;
    }
    if (low < phi->operand_count && phi->from[low] == from)
        return &phi->operands[low];
    for (uint32_t i = phi->operand_count; i-- > 0;) {
        if (phi->from[i] == from)
            return &phi->operands[i];
    }
    return NULL;
}

const char *edge_kind_name(EdgeKind kind)
{
    static const char *const names[] = {
        [EDGE_NEXT] = "next",       [EDGE_TRUE] = "true", [EDGE_FALSE] = "false",
        [EDGE_CASE] = "case",       [EDGE_ITEM] = "item", [EDGE_DONE] = "done",
        [EDGE_DEFAULT] = "default",
    };
    return names[kind];
}

const char *variable_kind_name(VariableKind kind)
{
    static const char *const names[] = {
        [VARIABLE_PARAMETER] = "parameter", [VARIABLE_CAPTURE] = "capture",
        [VARIABLE_LOCAL] = "local",         [VARIABLE_TEMPORARY] = "temporary",
        [VARIABLE_LOOP] = "loop",
    };
    return names[kind];
}

uint32_t cfg_find_function(const Cfg *cfg, const char *name)
{
    for (uint32_t i = 0; i < cfg->functions.count; i++) {
        if (strcmp(cfg->functions.items[i]->name, name) == 0)
            return i;
    }
    return NO_INDEX;
}

uint32_t function_find_block(const Function *function, const char *id)
{
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        if (strcmp(function->blocks.items[i].id, id) == 0)
            return i;
    }
    return NO_INDEX;
}

void function_mark_reachable(Function *function)
{
    Arena scratch = {0};
    Indexes reachable = function_reverse_postorder(&scratch, function);
    for (uint32_t i = 0; i < function->blocks.count; i++)
        function->blocks.items[i].is_reachable = false;
    for (uint32_t i = 0; i < reachable.count; i++)
        function->blocks.items[reachable.items[i]].is_reachable = true;
    arena_free(&scratch);
}

Indexes *function_predecessors(Arena *arena, const Function *function)
{
    Indexes *predecessors = ARENA_ARRAY(arena, Indexes, function->blocks.count);
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        const Block *block = &function->blocks.items[i];
        for (uint32_t e = 0; block->is_reachable && e < block->edges.count; e++)
            VECTOR_PUSH(arena, &predecessors[block->edges.items[e].to], i);
    }
    return predecessors;
}

// The search takes a block's edges from the last to the first and fills the list from its end, so
// the successor of the first edge is finished last and stands first.
Indexes function_reverse_postorder(Arena *arena, const Function *function)
{
    uint32_t count = function->blocks.count, depth = 0, first = count;
    uint32_t *order = ARENA_ARRAY(arena, uint32_t, count);
    uint32_t *stack = ARENA_ARRAY(arena, uint32_t, count);
    uint32_t *edges_taken = ARENA_ARRAY(arena, uint32_t, count);
    bool *seen = ARENA_ARRAY(arena, bool, count);
    if (count > 0) {
        stack[depth++] = 0;
        seen[0] = true;
    }
    while (depth > 0) {
        uint32_t index = stack[depth - 1];
        const Block *block = &function->blocks.items[index];
        if (edges_taken[index] == block->edges.count) {
            order[--first] = stack[--depth];
            continue;
        }
        uint32_t to = block->edges.items[block->edges.count - ++edges_taken[index]].to;
        if (!seen[to])
            stack[depth++] = to;
        seen[to] = true;
    }
    return (Indexes){order + first, count - first, count - first};
}
