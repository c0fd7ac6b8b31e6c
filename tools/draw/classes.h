// What `ite classes` shows: the layouts and dispatch tables that the VM works with.
#pragma once

#include <stdio.h>

#include "codegen/bytecode/bytecode.h"

void classes_print(FILE *out, const Bytecode *bytecode);
void classes_print_json(FILE *out, const Bytecode *bytecode);
void classes_print_dot(FILE *out, const Bytecode *bytecode);
