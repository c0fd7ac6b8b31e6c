// A value is 16 bytes: a tag that says what it is, and a payload. Numbers live in the payload, so
// arithmetic never allocates. Whatever is larger is an object in the heap (vm/object.h), and the
// payload points to it.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    TAG_NIL, // this and the next have no payload
    TAG_DONE,
    TAG_BOOL, // `integer` is 0 or 1
    TAG_INT,
    TAG_FLOAT,
    TAG_FUNCTION,   // a file-level function, which captures nothing
    TAG_BUILTIN,    // `integer` is a Builtin
    TAG_GLOBAL_REF, // `integer` is the global's index
    TAG_POOL,

    // Objects. Each repeats the tag in its header.
    TAG_STRING,
    TAG_LIST,
    TAG_MAP,
    TAG_RANGE,
    TAG_ITERATOR,
    TAG_CLOSURE,
    TAG_GENERATOR,
    TAG_INSTANCE,
    TAG_BOX,   // a variable in the heap, and at the same time the ref to it
    TAG_PLACE, // a ref to an element or a field
    TAG_WEAK,

    // Only in headers, never in values.
    TAG_ITEMS,   // the storage of a list
    TAG_ENTRIES, // the storage of a map
    TAG_UNUSED,  // memory that holds no object
} Tag;

typedef struct Object Object;
typedef struct Routine Routine;

typedef union {
    int64_t integer;
    double real;
    struct PoolName {
        uint32_t depth;  // of the call that owns the pool; only this decides equality
        uint32_t serial; // under `--gc pools`, tells that call from later ones at the same depth
    } pool;
    const Routine *routine;
    Object *object;
    struct String *string;
    struct List *list;
    struct Map *map;
    struct IntRange *range;
    struct Iterator *iterator;
    struct Closure *closure;
    struct Generator *generator;
    struct Instance *instance;
    struct Box *box;
    struct Place *place;
    struct Weak *weak;
} Payload;

typedef struct PoolName PoolName;

typedef struct {
    Payload as;
    Tag tag;
} Value;

#define NIL_VALUE ((Value){.tag = TAG_NIL})
#define DONE_VALUE ((Value){.tag = TAG_DONE})

// For the few lines that the interpreter runs all the time.
// With sanitizers, compilers need many minutes for a loop into which everything is forced.
#if defined(ITE_SANITIZED) || defined(__SANITIZE_ADDRESS__)
#define ALWAYS_INLINE static inline
#else
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#endif
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

ALWAYS_INLINE Value bool_value(bool truth)
{
    return (Value){.as.integer = truth, .tag = TAG_BOOL};
}

ALWAYS_INLINE Value int_value(int64_t integer)
{
    return (Value){.as.integer = integer, .tag = TAG_INT};
}

ALWAYS_INLINE Value float_value(double real)
{
    return (Value){.as.real = real, .tag = TAG_FLOAT};
}

ALWAYS_INLINE Value object_value(Tag tag, void *object)
{
    return (Value){.as.object = object, .tag = tag};
}

ALWAYS_INLINE bool is_object(Value value)
{
    return value.tag >= TAG_STRING;
}

ALWAYS_INLINE bool is_number(Value value)
{
    return value.tag == TAG_INT || value.tag == TAG_FLOAT;
}

ALWAYS_INLINE bool is_ref(Value value)
{
    return value.tag == TAG_BOX || value.tag == TAG_PLACE || value.tag == TAG_GLOBAL_REF;
}

ALWAYS_INLINE double number_as_float(Value number)
{
    return number.tag == TAG_INT ? (double)number.as.integer : number.as.real;
}

// Reading and writing member by member. A plain `*to = *from` becomes one 16-byte load, which
// stalls the processor when the tag and the payload have just been stored separately.
ALWAYS_INLINE Value value_read(const Value *from)
{
    return (Value){.as.integer = from->as.integer, .tag = from->tag};
}

ALWAYS_INLINE void value_write(Value *to, Value value)
{
    to->as.integer = value.as.integer;
    to->tag = value.tag;
}

ALWAYS_INLINE void values_copy(Value *to, const Value *from, uint32_t count)
{
    for (const Value *end = from + count; from != end; from++, to++)
        value_write(to, value_read(from));
}
