// Blocks keep their order, so that the listing reads like the source, with one exception: a loop's
// test moves behind the body, where a round takes one jump instead of two.
//
//   test: if not c jump after             jump test
//   body: ...                       body: ...
//         jump test                 test: if c jump body
//   after:                          after:
#include "codegen/generate/layout.h"

// For each block, the last one that has an edge to it.
static uint32_t *find_last_predecessors(Arena *arena, const Function *function)
{
    uint32_t *last = ARENA_ARRAY(arena, uint32_t, function->blocks.count);
    for (uint32_t index = 0; index < function->blocks.count; index++) {
        const Block *block = &function->blocks.items[index];
        for (uint32_t i = 0; block->is_reachable && i < block->edges.count; i++)
            last[block->edges.items[i].to] = index;
    }
    return last;
}

// Whether the block decides between going on inside the loop from it to `end` and leaving.
static bool is_loop_test(const Function *function, uint32_t index, uint32_t end)
{
    const Block *block = &function->blocks.items[index];
    if (end <= index || block->edges.count == 0 || block->edges.items[0].kind != EDGE_TRUE)
        return false;
    uint32_t on_true = block->edges.items[0].to, on_false = block->edges.items[1].to;
    return (on_true > index && on_true <= end) != (on_false > index && on_false <= end);
}

// A `switch` never falls through, and a `next` falls through to its item.
static bool can_fall_back(const Block *block)
{
    EdgeKind kind = block->edges.items[0].kind;
    return kind == EDGE_NEXT || kind == EDGE_TRUE;
}

Indexes lay_out_blocks(Arena *arena, const Function *function)
{
    uint32_t count = function->blocks.count;
    const uint32_t *loop_ends = find_last_predecessors(arena, function);
    uint32_t *test_behind = ARENA_ARRAY(arena, uint32_t, count); // 0 for none: the entry stays
    Indexes order = {0};
    for (uint32_t index = 0; index < count; index++) {
        uint32_t end = loop_ends[index];
        if (!function->blocks.items[index].is_reachable)
            continue;
        if (index > 0 && is_loop_test(function, index, end) && test_behind[end] == 0 &&
            can_fall_back(&function->blocks.items[end])) {
            test_behind[end] = index;
            continue;
        }
        VECTOR_PUSH(arena, &order, index);
        for (uint32_t test = test_behind[index]; test != 0; test = test_behind[test])
            VECTOR_PUSH(arena, &order, test);
    }
    return order;
}
