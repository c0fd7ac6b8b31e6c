// The methods that the entries of a dispatch table hide.
#pragma once

#include "codegen/bytecode/bytecode.h"

// For each entry of the class's table, the names of the functions that it overrides, in the order
// in which `super` reaches them.
Names *find_overridden(Arena *arena, const Bytecode *bytecode, const Class *class);

const char *method_function_name(const Bytecode *bytecode, const Member *method);
