// A growable array in an arena. A zeroed vector is empty. Growing moves the items, so keep
// indexes, not pointers, into a vector that still grows.
#pragma once

#include <stdint.h>

#include "base/arena.h"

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
