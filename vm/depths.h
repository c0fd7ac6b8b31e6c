// In verified code the operand stack has one depth at each instruction, whichever path leads there.
#pragma once

#include "codegen/bytecode/bytecode.h"

// The depth before each instruction; NO_INDEX for one that is never reached.
uint32_t *stack_depths(Arena *arena, const Bytecode *bytecode, const Code *code);
