// A snapshot is the heap at one moment: where each object lies, and whether a root leads to it. The
// search from the roots is breadth first, so following `holder` gives a shortest path to one.
// It is valid until the VM goes on.
#pragma once

#include "tools/heap/catalogue.h"
#include "tools/heap/references.h"
#include "vm/heap/events.h"

typedef enum {
    FATE_LIVE,
    FATE_GARBAGE, // no root leads to it, but it is not freed yet
    FATE_FREED,   // by free(); references to it may dangle
    FATE_COUNT,
} Fate;

// A piece of memory that is taken: an object, or the storage of one.
typedef struct {
    const Object *object;
    Placement place;
    uint32_t number; // 0 for storage
    uint32_t origin;
    uint32_t size;
    uint32_t owner; // of storage: its list or map, or NO_INDEX once that has outgrown it
    uint64_t bytes; // with its storage
    Fate fate;

    uint32_t distance; // from a root, 1 and up; 0 where none leads to it
    uint32_t holder;   // the piece before it on the path; at distance 1, the root
    uint32_t root;     // at which that path starts
} Piece;

typedef struct {
    Placement start;
    uint64_t size;
    uint32_t cell_size;  // 0 outside a page
    uint32_t first, end; // its pieces, in order of address
    uint64_t taken;      // bytes
    uint64_t extent;     // where its last piece ends
} Region;

typedef struct {
    uint64_t objects, bytes;
} Amount;

typedef struct {
    Arena *arena;
    const Vm *vm;
    Catalogue *catalogue;
    Roots roots;
    VECTOR(Region) regions;
    VECTOR(Piece) pieces;
    Indexes objects; // the pieces that are no storage, by number
    Amount amounts[FATE_COUNT];
} Snapshot;

Snapshot snapshot_take(Arena *arena, const Vm *vm, Catalogue *catalogue);

// Both give NULL where there is none.
const Piece *snapshot_numbered(const Snapshot *snapshot, uint64_t number);
const Piece *snapshot_find(const Snapshot *snapshot, const Object *object);

const Piece *snapshot_object(const Snapshot *snapshot, uint32_t index); // into `objects`
const Origin *piece_origin(const Snapshot *snapshot, const Piece *piece);
const char *fate_name(Fate fate);

// The word for whose sake a conservative collector keeps this garbage, or NULL.
const Root *piece_mistaken_root(const Snapshot *snapshot, const Piece *piece);

// The name of its fate, or "kept by mistake".
const char *piece_state(const Snapshot *snapshot, const Piece *piece);

// `#7` for an object of the heap, and else the value as it prints.
const char *value_in_words(const Snapshot *snapshot, Value value);

// What an object shows in place of parts, such as the text of a string; or NULL.
const char *piece_content(const Snapshot *snapshot, const Piece *piece);

// The share, in percent, of holes in the memory up to each region's last piece.
uint32_t snapshot_fragmentation(const Snapshot *snapshot);
