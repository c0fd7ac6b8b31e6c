// Fills a program's tables of constants and of member names so that each is there once.
#pragma once

#include "base/table.h"
#include "codegen/bytecode/bytecode.h"

// Start with `{.arena = arena, .bytecode = bytecode}`.
typedef struct {
    Arena *arena;
    Bytecode *bytecode;
    Table constants[CONSTANT_STRING + 1]; // one for each kind
    Table names;
} Pools;

uint32_t pool_constant(Pools *pools, Constant constant);
uint32_t pool_name(Pools *pools, const char *name);
uint32_t pool_method_slot(Pools *pools, MethodSlot named);
void pool_member_names(Pools *pools);

// Bytes that tell a constant from the others of its kind. They may lie inside the constant.
Text constant_key(const Constant *constant);
