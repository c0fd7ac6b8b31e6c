#include "base/vector.h"

#include <string.h>

void *vector_grow(Arena *arena, const void *items, uint32_t *capacity, size_t item_size)
{
    uint32_t count = *capacity;
    if (count > UINT32_MAX / 2)
        out_of_memory();
    // Most vectors of large items, such as a block's edges, never get a second one.
    *capacity = count ? 2 * count : item_size > 2 * sizeof(void *) ? 1 : 2;
    void *grown = arena_allocate(arena, *capacity, item_size);
    if (count)
        memcpy(grown, items, count * item_size);
    return grown;
}
