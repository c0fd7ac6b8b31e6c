#include "tools/orders/constraints.h"

#include <stdlib.h>

static int compare_by_operation(const void *first, const void *second)
{
    const Constraint *a = first, *b = second;
    return position_compare(a->operation->at, b->operation->at);
}

// Kahn's topological sort, which always takes the leftmost operand that waits for no other.
static Indexes sort_operands(Arena *arena, const Constraint *first, const Constraint *end)
{
    uint32_t count = ordered_operand_count(first->operation);
    uint32_t *waits = ARENA_ARRAY(arena, uint32_t, count);
    Indexes *followers = ARENA_ARRAY(arena, Indexes, count);
    for (const Constraint *constraint = first; constraint < end; constraint++) {
        waits[constraint->after]++;
        VECTOR_PUSH(arena, &followers[constraint->before], constraint->after);
    }

    Indexes sorted = {0};
    for (uint32_t next = 0; next < count;) {
        uint32_t operand = next++;
        if (waits[operand] != 0)
            continue;
        waits[operand] = NO_INDEX;
        VECTOR_PUSH(arena, &sorted, operand);
        for (uint32_t i = 0; i < followers[operand].count; i++) {
            uint32_t follower = followers[operand].items[i];
            if (--waits[follower] == 0 && follower < next)
                next = follower;
        }
    }
    return sorted;
}

bool constraints_solve(Arena *arena, const Constraint *constraints, Order *order)
{
    VECTOR(Constraint) all = {0};
    for (; constraints; constraints = constraints->next)
        VECTOR_PUSH(arena, &all, *constraints);
    if (all.count > 0)
        qsort(all.items, all.count, sizeof(Constraint), compare_by_operation);

    for (uint32_t first = 0, end = 0; first < all.count; first = end) {
        const AstNode *operation = all.items[first].operation;
        while (end < all.count && all.items[end].operation == operation)
            end++;
        Indexes operands = sort_operands(arena, &all.items[first], &all.items[end]);
        if (operands.count < ordered_operand_count(operation))
            return false;
        OrderChoice choice = {operation->at, operands};
        if (!order_choice_is_left_to_right(&choice))
            VECTOR_PUSH(arena, &order->choices, choice);
    }
    return true;
}
