// A class is declared with bases, fields and methods. Laying it out adds what it inherits: the C3
// order of its ancestors, an offset for each field, and a dispatch table.
//
// An interface is a Class with signatures in place of fields and methods. Either is a *type*, and
// numbers its methods: a typed call names a type, and a *slot* in that numbering.
#pragma once

#include "base/diagnostics.h"

typedef struct {
    const char *name;
    Range range;
    uint32_t owner;           // the class that declares it
    uint32_t function;        // a method's code; NO_INDEX for a field or a signature
    uint32_t parameter_count; // without `this`
} Member;

typedef VECTOR(Member) Members;

typedef struct {
    const char *name;
    Range range; // of the name
    bool is_interface;
    Indexes bases; // as written, with the interfaces
    Members own_fields, own_methods, own_signatures;

    // Filled in by classes_lay_out().
    Indexes order;      // C3, starting with the class itself; it has no other interface
    Members fields;     // the index is the offset in an instance; the first base's come first
    Members methods;    // the dispatch table: for each name, the first method in `order`
    Members signatures; // of an interface, with those that it inherits
    Indexes interfaces; // among its ancestors
} Class;

typedef VECTOR(Class) Classes;

enum { MAX_INHERITED_ENTRIES = 4000000 };

// Reports cycles, repeated bases, hierarchies without a C3 order, and names that are declared
// twice or are both field and method, and classes that do not fit their interfaces. The indexes in
// `bases` must be in range.
bool classes_lay_out(Arena *arena, Classes *classes, Diagnostics *diagnostics);

// A field, until it is given a function or parameters.
Member new_member(const char *name, Range range, uint32_t owner);

// "class" or "interface".
const char *class_noun(const Class *type);

// A class's methods, or an interface's signatures.
const Members *class_slots(const Class *type);

// NO_INDEX where the type has no such method.
uint32_t class_find_slot(const Class *type, const char *name);

// Whether an instance of `actual` is one of `type`.
bool class_has_type(const Class *actual, uint32_t type);

// The first slot in which one of a class's types has another method than the class. NO_INDEX means
// that the dispatch table serves for that type too, as it always does under single inheritance.
uint32_t class_first_other_slot(const Class *actual, const Class *type);

// An index into `members`, or NO_INDEX.
uint32_t members_find(const Members *members, const char *name);

// What `super.name` means in a method of `current`, for an instance of `actual`; or NULL.
const Member *class_find_super_method(const Classes *classes, uint32_t actual, uint32_t current,
                                      const char *name);
