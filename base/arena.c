// Memory in three layers. The C library gives it, and never NULL. An arena takes it in chunks, and
// hands those out piece by piece. A vector lives in an arena, and doubles when it is full.
#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier): asks the C library for madvise()

#include "base/arena.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

// ---- Allocation that cannot fail ----------------------------------------------------------------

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

// ---- Arenas -------------------------------------------------------------------------------------
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

enum { ALIGNMENT = 8, FIRST_CHUNK_SIZE = 4096, LARGEST_CHUNK_SIZE = 32 << 20, HUGE_PAGE = 2 << 20 };

struct ArenaChunk {
    ArenaChunk *previous;
    _Alignas(ALIGNMENT) char bytes[];
};

// With small pages, a large program spends a third of its compile time on page faults.
static void ask_for_huge_pages(char *bytes, size_t size)
{
#ifdef MADV_HUGEPAGE
    size_t skipped = -(uintptr_t)bytes % HUGE_PAGE;
    if (size >= 4 * (size_t)HUGE_PAGE)
        madvise(bytes + skipped, size - skipped, MADV_HUGEPAGE);
#else
    (void)bytes, (void)size;
#endif
}

static char *add_chunk(Arena *arena, size_t size)
{
    ArenaChunk *chunk = memory_allocate(1, sizeof(ArenaChunk) + size);
    ask_for_huge_pages(chunk->bytes, size);
    chunk->previous = arena->chunks;
    arena->chunks = chunk;
    return chunk->bytes;
}

void *arena_allocate(Arena *arena, size_t count, size_t item_size)
{
    size_t size = (memory_size(count, item_size) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (size > arena->room || !arena->next) {
        // Chunks start small, so that a one-line program touches few pages.
        if (arena->chunk_size < LARGEST_CHUNK_SIZE)
            arena->chunk_size = arena->chunk_size ? 2 * arena->chunk_size : FIRST_CHUNK_SIZE;
        if (size > arena->chunk_size / 4)
            return add_chunk(arena, size);
        arena->next = add_chunk(arena, arena->chunk_size);
        arena->room = arena->chunk_size;
    }
    void *memory = arena->next;
    arena->next += size;
    arena->room -= size;
    return memory;
}

void arena_free(Arena *arena)
{
    while (arena->chunks) {
        ArenaChunk *previous = arena->chunks->previous;
        free(arena->chunks);
        arena->chunks = previous;
    }
    *arena = (Arena){0};
}

void *arena_copy(Arena *arena, const void *bytes, size_t size)
{
    void *copy = arena_allocate(arena, size + 1, 1);
    if (size)
        memcpy(copy, bytes, size);
    return copy;
}

char *arena_vformat(Arena *arena, const char *format, va_list arguments)
{
    va_list measured;
    va_copy(measured, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, measured) + 1;
    va_end(measured);
    char *text = arena_allocate(arena, size, 1);
    vsnprintf(text, size, format, arguments);
    return text;
}

char *arena_format(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

// ---- Vectors ------------------------------------------------------------------------------------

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
