// Bytecode as text. The listing is also the assembly language: it holds all that a run needs.
#pragma once

#include "codegen/bytecode/bytecode.h"

// Remarks beside the instructions, such as what fusing did. `write` may add nothing.
typedef struct {
    void *context;
    void (*write)(void *context, Buffer *remark, uint32_t function, uint32_t offset);
} Remarks;

// `remarks` may be NULL.
void listing_print(FILE *out, const Bytecode *bytecode, const Remarks *remarks);
void listing_print_json(FILE *out, const Bytecode *bytecode, const Remarks *remarks);

// One instruction, on one line: `load n`, `call_function fib 1`, `jump B2`. A `switch` comes
// without its cases.
void instruction_write(Buffer *buffer, const Bytecode *bytecode, const Code *code, uint32_t offset);

// The same with each target as an offset, `jump 12`, for a reader who is to find the blocks.
void instruction_write_with_offsets(Buffer *buffer, const Bytecode *bytecode, const Code *code,
                                    uint32_t offset);

// What an argument refers to; NULL for a count, a constant or a table.
const char *argument_name(const Bytecode *bytecode, const Code *code, ArgumentKind kind,
                          uint32_t value);
