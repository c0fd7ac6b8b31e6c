// A class is declared with bases, fields and methods. Laying it out adds what it inherits: the C3
// order of its ancestors, an offset for each field, and a dispatch table.
#pragma once

#include "base/diagnostics.h"

typedef struct {
    const char *name;
    Range range;
    uint32_t owner;    // the class that declares it
    uint32_t function; // a method's code; NO_INDEX for a field
} Member;

typedef VECTOR(Member) Members;

typedef struct {
    const char *name;
    Range range;   // of the name
    Indexes bases; // as written
    Members own_fields, own_methods;

    // Filled in by classes_lay_out().
    Indexes order;   // C3, starting with the class itself
    Members fields;  // the index is the offset in an instance; the first base's come first
    Members methods; // the dispatch table: for each name, the first method in `order`
} Class;

typedef VECTOR(Class) Classes;

enum { MAX_INHERITED_ENTRIES = 4000000 };

// Reports cycles, repeated bases, hierarchies without a C3 order, and names that are declared
// twice or are both field and method. The indexes in `bases` must be in range.
bool classes_lay_out(Arena *arena, Classes *classes, Diagnostics *diagnostics);

// An index into `members`, or NO_INDEX.
uint32_t members_find(const Members *members, const char *name);

// What `super.name` means in a method of `current`, for an instance of `actual`; or NULL.
const Member *class_find_super_method(const Classes *classes, uint32_t actual, uint32_t current,
                                      const char *name);
