// A `switch` finds its target in a dense table, or else by binary search. A hash table would be
// slow for cases that were chosen to collide, and a step must be quick in every program.
#include <stdlib.h>

#include "vm/data/strings.h"
#include "vm/program.h"

// A dense table may have this many places for each case.
enum { SPARSENESS = 4 };

static int compare_cases(const void *first, const void *second)
{
    const SortedCase *a = first, *b = second;
    if (a->number != b->number)
        return a->number < b->number ? -1 : 1;
    if (a->string.length != b->string.length)
        return a->string.length < b->string.length ? -1 : 1;
    return a->string.length ? memcmp(a->string.bytes, b->string.bytes, a->string.length) : 0;
}

static void sort_cases(SortedCases *cases)
{
    if (cases->count > 0)
        qsort(cases->items, cases->count, sizeof(SortedCase), compare_cases);
}

static uint32_t search_cases(const SortedCases *cases, uint64_t number, Text string)
{
    if (cases->count == 0)
        return NO_INDEX;
    SortedCase wanted = {number, string, NO_INDEX};
    const SortedCase *found =
        bsearch(&wanted, cases->items, cases->count, sizeof wanted, compare_cases);
    return found ? found->target : NO_INDEX;
}

static void make_dense_part(JumpTable *jumps, Arena *arena, const Bytecode *bytecode,
                            const SwitchTable *table)
{
    int64_t lowest = INT64_MAX, highest = INT64_MIN;
    uint64_t count = 0;
    for (uint32_t i = 0; i < table->cases.count; i++) {
        Constant constant = bytecode->constants.items[table->cases.items[i].constant];
        if (constant.kind != CONSTANT_INT)
            continue;
        count++;
        lowest = constant.integer < lowest ? constant.integer : lowest;
        highest = constant.integer > highest ? constant.integer : highest;
    }
    uint64_t span = (uint64_t)highest - (uint64_t)lowest;
    if (span >= count * SPARSENESS)
        return;
    jumps->lowest = lowest;
    jumps->dense_count = (uint32_t)span + 1;
    jumps->dense = ARENA_ARRAY(arena, uint32_t, jumps->dense_count);
    for (uint32_t i = 0; i < jumps->dense_count; i++)
        jumps->dense[i] = table->default_target;
}

static void add_case(JumpTable *jumps, Arena *arena, Constant constant, uint32_t target)
{
    switch (constant.kind) {
    case CONSTANT_NIL: jumps->nil_target = target; break;
    case CONSTANT_BOOL: jumps->bool_targets[constant.boolean] = target; break;
    case CONSTANT_INT:
        if (jumps->dense)
            jumps->dense[constant.integer - jumps->lowest] = target;
        else
            VECTOR_PUSH(arena, &jumps->ints,
                        ((SortedCase){(uint64_t)constant.integer, {0}, target}));
        break;
    case CONSTANT_STRING:
        VECTOR_PUSH(arena, &jumps->strings,
                    ((SortedCase){text_hash(constant.string), constant.string, target}));
        if (constant.string.length > jumps->longest_string)
            jumps->longest_string = constant.string.length;
        break;
    default: break;
    }
}

JumpTable jump_table_build(Arena *arena, const Bytecode *bytecode, const SwitchTable *table)
{
    uint32_t otherwise = table->default_target;
    JumpTable jumps = {.default_target = otherwise,
                       .nil_target = otherwise,
                       .bool_targets = {otherwise, otherwise}};
    make_dense_part(&jumps, arena, bytecode, table);
    for (uint32_t i = 0; i < table->cases.count; i++) {
        SwitchCase arm = table->cases.items[i];
        add_case(&jumps, arena, bytecode->constants.items[arm.constant], arm.target);
    }
    sort_cases(&jumps.ints);
    sort_cases(&jumps.strings);
    return jumps;
}

static uint32_t find_case(const JumpTable *table, Value value)
{
    switch (value.tag) {
    case TAG_NIL: return table->nil_target;
    case TAG_BOOL: return table->bool_targets[value.as.integer];
    case TAG_INT: {
        uint64_t index = (uint64_t)value.as.integer - (uint64_t)table->lowest;
        return index < table->dense_count
                   ? table->dense[index]
                   : search_cases(&table->ints, (uint64_t)value.as.integer, (Text){0});
    }
    case TAG_STRING:
        return value.as.string->size <= table->longest_string
                   ? search_cases(&table->strings, text_hash(string_text(value.as.string)),
                                  string_text(value.as.string))
                   : NO_INDEX;
    default: return NO_INDEX;
    }
}

uint32_t jump_table_target(const JumpTable *table, Value value)
{
    uint32_t target = find_case(table, value);
    return target == NO_INDEX ? table->default_target : target;
}
