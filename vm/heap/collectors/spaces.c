#include "vm/heap/collectors/spaces.h"

#include <stdlib.h>
#include <string.h>

#include "vm/heap/collectors/collectors.h"

enum { SMALLEST_CHUNK = 4 * 1024, LARGEST_CHUNK = 256 * 1024 };

struct Chunk {
    Chunk *next;
    uint64_t used, capacity;
    _Alignas(OBJECT_ALIGNMENT) char bytes[];
};

// Every object has room for this: see OBJECT_ALIGNMENT.
typedef struct {
    Object header;
    Object *copy;
} Forwarding;

Semispaces semispaces_named(const char *name)
{
    return (Semispaces){.from = {.name = name, .colour = FIRST_SPACE_COLOUR},
                        .to = {.name = name, .colour = FIRST_SPACE_COLOUR + 1}};
}

static Placement place_in(const Space *space, uint64_t offset)
{
    return (Placement){space->name, space->colour - FIRST_SPACE_COLOUR, offset};
}

static bool add_chunk(Space *space, uint64_t wanted)
{
    uint64_t capacity = space->size < LARGEST_CHUNK ? space->size + SMALLEST_CHUNK : LARGEST_CHUNK;
    capacity = capacity < wanted ? wanted : capacity;
    Chunk *chunk = malloc(sizeof(Chunk) + capacity);
    if (!chunk)
        return false;
    *chunk = (Chunk){.capacity = capacity};
    *(space->last ? &space->last->next : &space->first) = chunk;
    space->last = chunk;
    return true;
}

static Object *bump(Space *space, uint64_t size)
{
    if ((!space->last || space->last->capacity - space->last->used < size) &&
        !add_chunk(space, size))
        return NULL;
    Object *object = (Object *)(space->last->bytes + space->last->used);
    space->last->used += size;
    space->size += size;
    space->object_count++;
    return object;
}

static void tell_arrival(Heap *heap, HeapEventKind kind, const Space *space, const Object *object,
                         uint64_t size)
{
    if (heap->listener)
        heap_tell_listener(
            heap, (HeapEvent){kind, object, size, NULL, place_in(space, space->size - size)});
}

Object *space_allocate(Space *space, Heap *heap, Tag tag, uint64_t size)
{
    Object *object = bump(space, size);
    if (!object)
        return NULL;
    heap_write_header(heap, object, tag, size);
    object->colour = space->colour;
    tell_arrival(heap, HEAP_ALLOCATE, space, object, size);
    return object;
}

void object_move(Heap *heap, Object *object, Object *copy, uint64_t size)
{
    if (!copy)
        out_of_memory(); // half a collection cannot be undone
    memcpy(copy, object, size);
    object->colour = FORWARDED;
    ((Forwarding *)object)->copy = copy;
    heap->used += size;
    heap->work += size / sizeof(Value);
}

Object *object_forwarded(const Object *object)
{
    return object->colour == FORWARDED ? ((const Forwarding *)object)->copy : NULL;
}

Object *space_move_in(Space *space, Heap *heap, Object *object)
{
    uint64_t size = object_size(object);
    Object *copy = bump(space, size);
    object_move(heap, object, copy, size);
    copy->colour = space->colour;
    tell_arrival(heap, HEAP_MOVE, space, copy, size);
    return copy;
}

// A forwarding pointer has overwritten what tells the size, so that is read from the copy.
Object *space_next(SpaceCursor *cursor)
{
    if (!cursor->chunk)
        cursor->chunk = cursor->space->first;
    if (cursor->chunk && cursor->position == cursor->chunk->used && cursor->chunk->next) {
        cursor->chunk = cursor->chunk->next;
        cursor->position = 0;
    }
    if (!cursor->chunk || cursor->position == cursor->chunk->used)
        return NULL;
    Object *object = (Object *)(cursor->chunk->bytes + cursor->position);
    cursor->position +=
        object_size(object->colour == FORWARDED ? object_forwarded(object) : object);
    return object;
}

static void empty(Space *space)
{
    for (Chunk *chunk = space->first, *next; chunk; chunk = next) {
        next = chunk->next;
        free(chunk);
    }
    *space = (Space){.name = space->name, .colour = space->colour};
}

// Only a listener makes us look at the garbage: the collector itself never touches it.
void semispaces_flip(Semispaces *spaces, Heap *heap)
{
    SpaceCursor cursor = {.space = &spaces->from};
    for (const Object *object; heap->listener && (object = space_next(&cursor));) {
        if (object->colour != FORWARDED)
            heap_tell(heap, HEAP_FREE, object, object_size(object));
    }
    heap->used -= spaces->from.size;
    empty(&spaces->from);
    *spaces = (Semispaces){.from = spaces->to, .to = spaces->from};
}

// The idle space counts at the size of the busy one, since a collection may need that much.
void semispaces_walk(const Semispaces *spaces, const HeapWalker *walker)
{
    walker->region(walker->context, place_in(&spaces->from, 0), spaces->from.size, 0);
    SpaceCursor cursor = {.space = &spaces->from};
    uint64_t offset = 0;
    for (const Object *object; (object = space_next(&cursor)); offset += object_size(object))
        walker->object(walker->context, object, place_in(&spaces->from, offset));
    walker->region(walker->context, place_in(&spaces->to, 0), spaces->from.size, 0);
}

void semispaces_free(Semispaces *spaces)
{
    empty(&spaces->from);
    empty(&spaces->to);
}
