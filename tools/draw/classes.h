// What `ite classes` shows: the layouts and dispatch tables that the VM works with.
#pragma once

#include "base/json.h"
#include "codegen/bytecode/bytecode.h"

void classes_print(FILE *out, const Bytecode *bytecode);
void classes_print_json(FILE *out, const Bytecode *bytecode);
// Only the member `classes`, into an object that is open.
void classes_write_json(JsonWriter *json, const Bytecode *bytecode);
void classes_print_dot(FILE *out, const Bytecode *bytecode);
