#include "cfg/analysis/indexes.h"

#include <stdlib.h>

static int compare_indexes(const void *first, const void *second)
{
    uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    return (a > b) - (a < b);
}

void indexes_append(Arena *arena, Indexes *list, const Indexes *more)
{
    for (uint32_t i = 0; i < more->count; i++)
        VECTOR_PUSH(arena, list, more->items[i]);
}

void indexes_sort(Indexes *indexes)
{
    if (indexes->count > 1)
        qsort(indexes->items, indexes->count, sizeof(uint32_t), compare_indexes);
}

bool indexes_contain(const Indexes *ascending, uint32_t index)
{
    return ascending->count > 0 &&
           bsearch(&index, ascending->items, ascending->count, sizeof index, compare_indexes);
}
