// The catalogue gives objects the names by which a reader knows them: a number, and an origin.
//
// Numbers count from 1 in order of allocation. They leave out the storage of lists and maps, which
// collectors grow in different ways, so an object has the same number under every collector.
#pragma once

#include "base/table.h"
#include "vm/object.h"
#include "vm/vm.h"

// One kind of object, made at one allocation site.
typedef struct {
    const char *type; // the class of an instance; else `list`, `closure`, ...
    Range range;
    const char *quote; // the start of the source there; empty without source
} Origin;

// Sixty-four serials, with a bit for each that has a number.
typedef struct {
    uint64_t numbered;
    uint32_t numbers_before;
} SerialGroup;

// Start with the first two members.
typedef struct {
    Arena *arena;
    const Bytecode *bytecode;
    VECTOR(SerialGroup) groups;
    uint32_t count; // of numbers given
    VECTOR(Origin) origins;
    Table origin_ids;
} Catalogue;

bool is_storage(const Object *object);

// Must be told of every allocation.
void catalogue_add(Catalogue *catalogue, const Object *object);

// These two read only the header. Storage has the number 0.
uint32_t catalogue_number(const Catalogue *catalogue, const Object *object);
uint32_t catalogue_origin(Catalogue *catalogue, const Vm *vm, const Object *object);

// What the collector keeps in each header and a reader wants to see: "count", "pool" or NULL.
const char *header_note(const char *collector);
