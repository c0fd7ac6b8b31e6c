// Memory for objects that move. A space is filled from its start by bumping a pointer, and emptied
// as a whole. It is made of chunks, so that it can grow, but offsets count as if it were one piece.
#pragma once

#include "vm/heap/heap.h"

// Colours 0 and 1 are left to a collector's other objects.
enum { FORWARDED = 2, FIRST_SPACE_COLOUR = 3 };

typedef struct Chunk Chunk;

typedef struct {
    const char *name;
    uint8_t colour; // of its objects, which is how a collector tells where one is
    Chunk *first, *last;
    uint64_t size, object_count;
} Space;

// Two spaces that take turns: objects are made in `from`, and a collection copies them to `to`.
typedef struct {
    Space from, to;
} Semispaces;

Semispaces semispaces_named(const char *name);

// Frees what is left in `from`, and lets the two change places.
void semispaces_flip(Semispaces *spaces, Heap *heap);
void semispaces_walk(const Semispaces *spaces, const HeapWalker *walker);
void semispaces_free(Semispaces *spaces);

Object *space_allocate(Space *space, Heap *heap, Tag tag, uint64_t size);

// Copies an object to the end of the space.
Object *space_move_in(Space *space, Heap *heap, Object *object);

// Copies an object, and leaves a forwarding pointer in its old place.
void object_move(Heap *heap, Object *object, Object *copy, uint64_t size);

// NULL if the object has not moved.
Object *object_forwarded(const Object *object);

// Goes through a space's objects, also those that are added meanwhile. Start with `{&space}`.
typedef struct {
    const Space *space;
    Chunk *chunk;
    uint64_t position;
} SpaceCursor;

Object *space_next(SpaceCursor *cursor);
