// Reading a variable is an operation: with `a` at 1, `a + (a := 5)` is 6. Yet `a + b` should stay
// one line. So a variable is named in the operation that uses it, and copied at the point of the
// read only where a later operand could store to it:
//
//   t1 := a
//   a := 5
//   t2 := t1 + a
//
// We learn that by counting. An operand that waits leaves a gap in its block and remembers how
// often its variable could have changed so far. If the count has grown when the last sibling is
// lowered, the copy fills the gap.
#include "cfg/lower/lowering.h"

void note_effects(Lowering *lowering, const Operation *operation)
{
    const Symbol *stored = operand_symbol(lowering, operation->result);
    if (stored)
        lowering->symbols[stored->index].stores++;
    lowering->calls += operation_may_run_code(operation);
    lowering->stores_through_refs += operation->kind == OP_SET_REF;
}

// A closure may resume the generator that owns a variable. The top level never goes on during a
// call, so its own stores to a global do not count.
static bool call_could_change(const Lowering *lowering, const Symbol *symbol)
{
    bool owner_may_run = symbol->owner != lowering->source && symbol->owner->is_generator;
    return symbol->is_address_taken || symbol->is_assigned_outside ||
           (symbol->is_assigned && owner_may_run);
}

static uint64_t changes_so_far(const Lowering *lowering, const Symbol *symbol)
{
    return lowering->symbols[symbol->index].stores +
           (call_could_change(lowering, symbol) ? lowering->calls : 0) +
           (symbol->is_address_taken ? lowering->stores_through_refs : 0);
}

// A finalizer may run between any two steps.
bool finalizer_could_change(const Lowering *lowering, Operand operand)
{
    const Symbol *symbol = operand_symbol(lowering, operand);
    return lowering->has_finalizer && symbol && call_could_change(lowering, symbol);
}

Waiting start_waiting(Lowering *lowering, Operand operand)
{
    Waiting waiting = {.operand = operand, .block = lowering->block, .scope = lowering->scope};
    const Symbol *symbol = operand_symbol(lowering, operand);
    if (symbol) {
        Block *block = &lowering->function->blocks.items[lowering->block];
        waiting.position = block->operations.count;
        waiting.changes = changes_so_far(lowering, symbol);
        VECTOR_PUSH(&lowering->scratch, &block->operations, NULL);
    }
    return waiting;
}

Operand stop_waiting(Lowering *lowering, Waiting waiting)
{
    const Symbol *symbol = operand_symbol(lowering, waiting.operand);
    if (!symbol || changes_so_far(lowering, symbol) == waiting.changes)
        return waiting.operand;
    Operation *copy = new_copy(lowering, waiting.operand);
    copy->scope = waiting.scope;
    copy->result = new_temporary(lowering, waiting.operand.range);
    lowering->function->blocks.items[waiting.block].operations.items[waiting.position] = copy;
    return copy->result;
}

// Evaluates the operands in the chosen order, and fills `operands` in the written one.
void lower_operands(Lowering *lowering, const AstNode *node, Operand *operands)
{
    uint32_t count = ordered_operand_count(node);
    Waiting *waiting = ARENA_ARRAY(&lowering->scratch, Waiting, count);
    for (uint32_t turn = 0; turn < count; turn++) {
        uint32_t index = order_operand_at_turn(lowering->order, lowering->ast, node, turn);
        Operand value = lower_value(lowering, ordered_operand(node, index));
        waiting[index] = start_waiting(lowering, value);
    }
    for (uint32_t i = 0; i < count; i++)
        operands[i] = stop_waiting(lowering, waiting[i]);
}
