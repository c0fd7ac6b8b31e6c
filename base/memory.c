#include "base/memory.h"

#include <stdint.h>
#include <stdlib.h>

size_t memory_size(size_t count, size_t item_size)
{
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size) || size > PTRDIFF_MAX)
        out_of_memory();
    return size;
}

void *memory_allocate(size_t count, size_t item_size)
{
    size_t size = memory_size(count, item_size);
    void *memory = calloc(size ? size : 1, 1);
    if (!memory)
        out_of_memory();
    return memory;
}

void *memory_resize(void *memory, size_t count, size_t item_size)
{
    size_t size = memory_size(count, item_size);
    void *resized = realloc(memory, size ? size : 1);
    if (!resized)
        out_of_memory();
    return resized;
}
