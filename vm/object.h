// The objects of the heap. Each is one block of memory that starts with a header, and nothing
// points into its middle, so a collector may move it with memcpy().
//
// What grows, a list or a map, keeps its contents in a second object, its storage. Storage is only
// bytes to a collector: the values in it count as children of the list or map.
#pragma once

#include <stddef.h>

#include "vm/tier.h"
#include "vm/value.h"

struct Object {
    uint8_t tag;
    uint8_t is_watched; // stores into it go through the collector's barrier
    uint8_t colour;     // the collector's; PERMANENT for a string that lives outside the heap
    uint8_t age : 7;    // the collector's
    uint8_t is_being_printed : 1;
    uint32_t count;  // the collector's
    uint32_t serial; // from 1 in order of allocation; it stays when the object moves
    uint32_t site;   // in the observed loop, the instruction that made it; see vm_site()
};

enum { PERMANENT = 0xFF };

// No `new` tells the class of an instance from a store, so its `site` is this plus the class's
// index.
enum { FIRST_STORED_SITE = 1 << 30 };

// Sizes are the language's (docs/vm.md), so that a heap limit stops a program at the same place on
// every machine. A pointer, and the member after it, each start a word of 8 bytes. Where pointers
// are shorter, as in WebAssembly, that pads them.
#define WORD _Alignas(8)

// UTF-8, followed by a NUL. Unless it is all ASCII, the byte offset of every STRING_STRIDE-th
// character follows that, which makes indexing take constant time.
typedef struct String {
    Object header;
    uint32_t size;   // in bytes
    uint32_t length; // in characters
    uint32_t hash;   // 0 until a map needs it
    char bytes[];
} String;

enum { STRING_STRIDE = 16 };

typedef struct {
    Object header;
    uint32_t capacity;
    Value values[];
} Items;

typedef struct List {
    Object header;
    WORD Items *items; // NULL while the capacity is 0
    WORD uint32_t length;
    uint32_t capacity;
} List;

// Two values without their padding. A removed entry has the key nil.
typedef struct {
    Payload key, value;
    uint8_t key_tag, value_tag;
    uint32_t next; // in the same bucket, or NO_INDEX
} Entry;

// The entries in order of insertion, followed by as many buckets: the index of each chain's first.
typedef struct {
    Object header;
    uint32_t capacity; // 1 << bits
    uint32_t bits;
    Entry entries[];
} Entries;

typedef struct Map {
    Object header;
    WORD Entries *table; // NULL until the first key
    WORD uint32_t count;
    uint32_t used;       // entries, with the removed ones
    uint32_t recent;     // the entry last found
    bool has_long_chain; // or had one since it was last packed; see vm/data/collections.h
    bool is_numbered;    // entry i has the key i, and the buckets are not in use
} Map;

typedef struct IntRange {
    Object header;
    int64_t from, to, step;
    uint64_t length;
} IntRange;

typedef struct Iterator {
    Object header;
    Value source; // nil once it has given `done`
    uint64_t position;
} Iterator;

typedef struct Box {
    Object header;
    Value value;
} Box;

typedef struct Closure {
    Object header;
    const Routine *routine;
    Payload captures[]; // boxes
} Closure;

typedef enum {
    GENERATOR_NEW,
    GENERATOR_PAUSED,
    GENERATOR_RUNNING,
    GENERATOR_FINISHED
} GeneratorState;

// A frame saved in the heap. While it runs, and once it has finished, it holds nothing.
typedef struct Generator {
    Object header;
    WORD const Routine *routine;
    WORD Closure *closure;   // or NULL
    WORD TierAddress resume; // where a tier can go on with it, or NULL
    WORD uint32_t offset;    // of the `yield` at which it is paused
    uint32_t saved_count;    // the slots, and then the operand stack
    GeneratorState state;
    Value saved[];
} Generator;

typedef struct Layout Layout;

typedef struct Instance {
    Object header;
    const Layout *layout;
    Value fields[];
} Instance;

typedef struct Place {
    Object header;
    Value container; // a list, a map or an instance
    Value key;       // for an instance, the field's offset
} Place;

typedef struct Weak {
    Object header;
    Value target; // no child: the collector updates or clears it
} Weak;

// The sizes in which the heap limit is counted. They are multiples of 8, and at least 24.
enum { OBJECT_ALIGNMENT = 8 };

ALWAYS_INLINE uint64_t string_offsets_start(uint64_t size)
{
    return (offsetof(String, bytes) + size + OBJECT_ALIGNMENT) & ~(uint64_t)(OBJECT_ALIGNMENT - 1);
}

ALWAYS_INLINE uint64_t string_object_size(uint64_t size, uint64_t length)
{
    uint64_t offset_pairs = size == length ? 0 : length / STRING_STRIDE / 2 + 1;
    return string_offsets_start(size) + offset_pairs * 2 * sizeof(uint32_t);
}

ALWAYS_INLINE uint64_t items_size(uint64_t capacity)
{
    return sizeof(Items) + capacity * sizeof(Value);
}

ALWAYS_INLINE uint64_t entries_size(uint64_t capacity)
{
    return sizeof(Entries) + capacity * (sizeof(Entry) + sizeof(uint32_t));
}

// What `type()` gives: for an instance, the name of its class.
const char *value_type_name(Value value);

// `list`, `box`, `instance`, `list storage`, ...
const char *object_kind_name(const Object *object);

uint64_t object_size(const Object *object);

// The object that a value keeps alive: NULL for a number, a string constant and the like.
ALWAYS_INLINE Object *value_heap_object(Value value)
{
    if (!is_object(value) || (value.tag == TAG_STRING && value.as.object->colour == PERMANENT))
        return NULL;
    return value.as.object;
}

// References are visited by address, so that a collector can redirect them. None of them is NULL
// or leads to a permanent string.
typedef struct {
    void (*visit)(void *context, Object **reference);
    void *context;
} Visitor;

void visit_values(Value *values, size_t count, Visitor visitor);

// The storage comes before the values in it. A paused generator first forgets what is out of scope.
void object_visit_children(Object *object, Visitor visitor);

// The same without the forgetting, so it writes nothing unless the visitor moves an object. A
// watched generator has forgotten already, in heap_filled().
void object_read_children(Object *object, Visitor visitor);
