// Where the phases keep what they build: in arenas, and in vectors that grow there.
#pragma once

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

// ---- Allocation ---------------------------------------------------------------------------------
// Allocation that cannot fail: the phases never test for NULL, because running out of memory
// leaves through a handler. The VM's heap is separate and has its own limit.

// Defined by whoever embeds the phases: the `ite` command, a unit test, a fuzzer.
_Noreturn void out_of_memory(void);

// Zeroed room for `count` items. Release it with free().
void *memory_allocate(size_t count, size_t item_size);

// Like realloc(): added room is not zeroed.
void *memory_resize(void *memory, size_t count, size_t item_size);

// count * item_size; a product that overflows is out of memory.
size_t memory_size(size_t count, size_t item_size);

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

// ---- Arenas -------------------------------------------------------------------------------------
// An arena frees memory by lifetime: everything that a phase builds goes into one, and is released
// at once. `Arena arena = {0};` is an empty arena.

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

// ---- Vectors ------------------------------------------------------------------------------------
// A growable array in an arena. A zeroed vector is empty. Growing moves the items, so keep
// indexes, not pointers, into a vector that still grows.

#define NO_INDEX UINT32_MAX

#define VECTOR(Type)                                                                               \
    struct {                                                                                       \
        Type *items; /* NOLINT(bugprone-macro-parentheses): a type takes none */                   \
        uint32_t count, capacity;                                                                  \
    }

typedef VECTOR(uint32_t) Indexes;
typedef VECTOR(const char *) Names;

// The item is evaluated after the vector has grown, so it must not push to the same vector.
#define VECTOR_PUSH(arena, vector, ...)                                                            \
    do {                                                                                           \
        if ((vector)->count == (vector)->capacity)                                                 \
            (vector)->items =                                                                      \
                vector_grow(arena, (vector)->items, &(vector)->capacity, sizeof *(vector)->items); \
        (vector)->items[(vector)->count] = (__VA_ARGS__);                                          \
        (vector)->count++;                                                                         \
    } while (0)

#define VECTOR_LAST(vector) ((vector)->items[(vector)->count - 1])
#define VECTOR_POP(vector) ((vector)->items[--(vector)->count])

void *vector_grow(Arena *arena, const void *items, uint32_t *capacity, size_t item_size);
