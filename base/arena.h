// An arena frees memory by lifetime: everything that a phase builds goes into one, and is released
// at once. `Arena arena = {0};` is an empty arena.
#pragma once

#include <stdarg.h>
#include <stddef.h>

#include "base/memory.h"

typedef struct ArenaChunk ArenaChunk;

typedef struct {
    ArenaChunk *chunks;
    char *next;
    size_t room;
    size_t chunk_size;
} Arena;

// Zeroed room for `count` items, aligned for pointers, 64-bit integers and doubles.
void *arena_allocate(Arena *arena, size_t count, size_t item_size);
void arena_free(Arena *arena);

#define ARENA_NEW(arena, Type) ((Type *)arena_allocate(arena, 1, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_allocate(arena, count, sizeof(Type)))

// A copy of `size` bytes, followed by a NUL.
void *arena_copy(Arena *arena, const void *bytes, size_t size);
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
char *arena_vformat(Arena *arena, const char *format, va_list arguments);
