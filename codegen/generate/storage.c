// A temporary can stay on the operand stack if it is set once, read once later in the same block,
// and lies in position by then. We simulate each block's stack in advance to see which ones do.
//
//   t1 := call f()     call_function f 0
//   t2 := t1 + 1       const 1, add              t1 is in position
//   x := n * t2        load n, swap, mul, store x    one operand can slide under the top
//
// Giving a temporary a slot after all never disturbs the others: it only closes a gap in the stack.
#include "codegen/generate/storage.h"

typedef struct {
    uint32_t stores, reads; // in all reachable blocks
    uint32_t block;         // of the last store
    uint32_t height;        // when it went onto the stack, counted from 1
} Usage;

typedef struct {
    Arena *arena;
    const Cfg *cfg;
    Storage *storage;
    Usage *usages;
    Indexes stack; // may still hold temporaries that have since got a slot
} Planner;

bool is_direct_call(const Cfg *cfg, const Operation *operation)
{
    if (operation->kind != OP_CALL)
        return false;
    const Operand *callee = &operation->operands[0];
    uint32_t argument_count = operation->operand_count - 1;
    if (callee->kind == OPERAND_FUNCTION)
        return cfg->functions.items[callee->index]->parameter_count == argument_count;
    return callee->kind == OPERAND_BUILTIN && builtin_accepts(callee->index, argument_count);
}

static Storage best_storage(const Variable *variable)
{
    if (variable->kind == VARIABLE_CAPTURE)
        return STORAGE_CAPTURE;
    if (variable->is_boxed)
        return STORAGE_BOX;
    return variable->kind == VARIABLE_TEMPORARY ? STORAGE_STACK : STORAGE_SLOT;
}

static bool is_on_stack(const Planner *planner, const Operand *operand)
{
    return operand->kind == OPERAND_VARIABLE && planner->storage[operand->index] == STORAGE_STACK;
}

static void give_slot(Planner *planner, const Operand *operand)
{
    if (is_on_stack(planner, operand))
        planner->storage[operand->index] = STORAGE_TEMPORARY_SLOT;
}

// A phi reads in other blocks than its own, where no last use is looked for.
static void give_lasting_slot(Planner *planner, const Operand *operand)
{
    if (operand->kind == OPERAND_VARIABLE) {
        planner->storage[operand->index] = STORAGE_SLOT;
        planner->usages[operand->index].reads++;
    }
}

static void count_mentions(Planner *planner, const Operation *operation, uint32_t block)
{
    for (uint32_t i = 0; operation->kind == OP_PHI && i < operation->operand_count; i++)
        give_lasting_slot(planner, &operation->operands[i]);
    if (operation->kind == OP_PHI)
        give_lasting_slot(planner, &operation->result);
    for (uint32_t i = 0; i < operation->operand_count; i++) {
        const Operand *operand = &operation->operands[i];
        if (operand->kind != OPERAND_VARIABLE)
            continue;
        Usage *usage = &planner->usages[operand->index];
        if (++usage->reads > 1 || usage->stores == 0 || usage->block != block)
            give_slot(planner, operand);
    }
    if (operation->result.kind == OPERAND_VARIABLE) {
        Usage *usage = &planner->usages[operation->result.index];
        usage->block = block;
        if (++usage->stores > 1)
            give_slot(planner, &operation->result);
    }
}

static uint32_t height_of(const Planner *planner, const Operand *operand)
{
    return is_on_stack(planner, operand) ? planner->usages[operand->index].height : 0;
}

// Keeps the leading operands that were pushed in their order, and one more behind a single gap.
static void keep_operands_in_order(Planner *planner, const Operand *operands, uint32_t count)
{
    uint32_t gap = 0, height = 0;
    while (gap < count && height_of(planner, &operands[gap]) > height)
        height = height_of(planner, &operands[gap++]);
    for (uint32_t i = gap; i < count; i++)
        if (i != gap + 1 || height_of(planner, &operands[i]) <= height)
            give_slot(planner, &operands[i]);
}

static bool pop_if_on_top(Planner *planner, uint32_t variable)
{
    Indexes *stack = &planner->stack;
    while (stack->count > 0 && planner->storage[VECTOR_LAST(stack)] != STORAGE_STACK)
        stack->count--;
    bool is_on_top = stack->count > 0 && VECTOR_LAST(stack) == variable;
    stack->count -= is_on_top;
    return is_on_top;
}

static void simulate_operation(Planner *planner, const Operation *operation)
{
    uint32_t first = is_direct_call(planner->cfg, operation), count = operation->operand_count;
    const Operand *operands = operation->operands;
    if (count > first)
        keep_operands_in_order(planner, operands + first, count - first);

    bool is_buried = false;
    for (uint32_t i = count; i > first && !is_buried; i--)
        if (is_on_stack(planner, &operands[i - 1]))
            is_buried = !pop_if_on_top(planner, operands[i - 1].index);
    for (uint32_t i = first; is_buried && i < count; i++)
        give_slot(planner, &operands[i]);

    if (is_on_stack(planner, &operation->result)) {
        VECTOR_PUSH(planner->arena, &planner->stack, operation->result.index);
        planner->usages[operation->result.index].height = planner->stack.count;
    }
}

Storage *choose_storage(Arena *arena, const Cfg *cfg, const Function *function)
{
    uint32_t variable_count = function->variables.count;
    Planner planner = {.arena = arena,
                       .cfg = cfg,
                       .storage = ARENA_ARRAY(arena, Storage, variable_count),
                       .usages = ARENA_ARRAY(arena, Usage, variable_count)};
    for (uint32_t i = 0; i < variable_count; i++)
        planner.storage[i] = best_storage(&function->variables.items[i]);

    const Block *blocks = function->blocks.items;
    for (uint32_t b = 0; b < function->blocks.count; b++)
        for (uint32_t i = 0; blocks[b].is_reachable && i < blocks[b].operations.count; i++)
            count_mentions(&planner, blocks[b].operations.items[i], b);
    for (uint32_t i = 0; i < variable_count; i++)
        if (best_storage(&function->variables.items[i]) == STORAGE_STACK &&
            planner.usages[i].reads == 0)
            planner.storage[i] = STORAGE_NOWHERE;

    for (uint32_t b = 0; b < function->blocks.count; b++)
        for (uint32_t i = 0; blocks[b].is_reachable && i < blocks[b].operations.count; i++)
            simulate_operation(&planner, blocks[b].operations.items[i]);
    return planner.storage;
}
