// What listings say of classes: their layouts, and the methods that a dispatch table hides.
#pragma once

#include "base/json.h"
#include "codegen/bytecode/bytecode.h"

// For each entry of the class's table, the names of the functions that it overrides, in the order
// in which `super` reaches them.
Names *find_overridden(Arena *arena, const Bytecode *bytecode, const Class *class);

const char *method_function_name(const Bytecode *bytecode, const Member *method);

// Only the member `classes`, into an object that is open.
void classes_write_json(JsonWriter *json, const Bytecode *bytecode);
