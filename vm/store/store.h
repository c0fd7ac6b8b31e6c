// Persistent objects outlive their run. What `persistent()` leads to is saved as a table of
// numbered objects (docs/store.md), so sharing and cycles are kept, and nothing needs recursion.
//
//   text ─read.c→ Store ─load.c→ the heap ─write.c→ text
//
// A Store belongs to no run, so a stepper that runs a program again and again reads the file once.
#pragma once

#include "base/diagnostics.h"
#include "lang/classes.h"
#include "vm/value.h"
#include "vm/vm.h"

enum { STORE_VERSION = 1 };

// Its parts are `count` values of the store, from `first` on: a list's elements, a map's keys and
// values in turn, an instance's fields (as ints that index `fields`) and values in turn, a range's
// three ints, or a string.
typedef struct {
    Tag tag;
    uint32_t first, count;
    uint32_t class_index; // of an instance, into `classes`
} StoredObject;

typedef struct {
    uint32_t class_index;
    const char *name;
} StoredField;

// In place of a pointer, a value has an index into `strings` or into `objects` as its `integer`.
struct Store {
    VECTOR(StoredObject) objects; // the first is the map that `persistent()` gives
    VECTOR(Value) values;
    VECTOR(Text) strings;
    Names classes;
    VECTOR(StoredField) fields;
};

// NULL after reporting that the text is damaged or too new. A NUL must follow it. `name` is the
// file's.
const Store *store_read(Diagnostics *diagnostics, const char *name, Text text);

// False after reporting a class or field that the store has and the program lacks.
bool store_fits(Diagnostics *diagnostics, const char *name, const Store *store,
                const Classes *classes);

// Makes the objects of the run's store, which must fit the program. It is an instruction's work, in
// the sense of vm/machine.h.
bool store_load(Vm *vm, Value *map);

// For a run that has called `persistent()`. False, with nothing written, after reporting a value
// that cannot be saved.
bool store_write(Diagnostics *diagnostics, const Vm *vm, FILE *out);
