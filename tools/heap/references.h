// Every reference has a name that a reader knows: a root is a variable or an operand, and a part of
// an object is a field, an element or a key.
#pragma once

#include "vm/inspect.h"
#include "vm/observer.h"

// Other holders are the indexes of frames.
enum {
    HELD_STATICALLY = -1,
    HELD_FOR_FINALIZER = -2,
    HELD_BY_MISTAKE = -3,
    HELD_PERSISTENTLY = -4
};

typedef struct {
    int32_t holder;
    const char *holder_name; // "static", a function's name, "finalizer queue", ...
    const char *name;
    const Object *target;
} Root;

typedef VECTOR(Root) Roots;

// Those that lead into the heap, with each holder's together: the file-level variables, the frames
// from the outermost, the persistent map, the instances that wait for their finalizer, and last the
// words that a conservative collector mistakes for references.
Roots gather_roots(Arena *arena, const Vm *vm, const Bytecode *bytecode);

// Goes through what an object holds. Start with the first two members, and `label` if it is wanted.
typedef struct {
    const Vm *vm;
    const Object *whole;
    Buffer *label;
    uint32_t cursor;
    Child child;          // the part that was just given
    const Object *target; // its object, or NULL
} Parts;

// A key that lives in the heap is a part too, after its value.
bool parts_next(Parts *parts);

Value value_of(const Object *object);

// The storage of a list or a map, or NULL.
const Object *storage_of(const Object *object);
