// What listings say of classes: their layouts, and the methods that a dispatch table hides.
#pragma once

#include "base/json.h"
#include "codegen/bytecode/bytecode.h"

// For each entry of the class's table, the names of the functions that it overrides, in the order
// in which `super` reaches them.
Names *find_overridden(Arena *arena, const Bytecode *bytecode, const Class *class);

// The static members of a class are the globals and file-level functions named `Class.member`.
typedef struct {
    Names variables, functions;
} Statics;

// For each class.
Statics *find_statics(Arena *arena, const Bytecode *bytecode);

typedef struct {
    const Class *type;
    uint32_t other_slot; // see class_first_other_slot()
    Indexes entries;     // for each slot, the entry of the dispatch table with the same method
} KeptTable;

// The tables that a class keeps for its ancestors, in a program with interfaces or typed calls.
typedef struct {
    Names sharing; // the types that its dispatch table serves for
    VECTOR(KeptTable) others;
} KeptTables;

bool has_types(const Bytecode *bytecode);
KeptTables find_kept_tables(Arena *arena, const Bytecode *bytecode, const Class *class);

const char *method_function_name(const Bytecode *bytecode, const Member *method);

// Only the member `classes`, into an object that is open.
void classes_write_json(JsonWriter *json, const Bytecode *bytecode);
