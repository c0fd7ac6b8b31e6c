// The encoding of x86-64 instructions, after volume 2 of Intel's manual. One is laid out as
//
//   [prefix] [REX] [0F] opcode ModRM [SIB] [displacement] [immediate]
//
// ModRM names two operands: a register, and a register or a place in memory. REX holds the fourth
// bit of each register's number, and says whether the operands have 64 bits.
#pragma once

#include "vm/jit/target.h"

enum { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R12 = 12, R13, R14, R15, XMM14 = 30, XMM15 };

typedef struct {
    const char *name;
    uint32_t code;     // the prefix, 0F and the opcode as three bytes, such as 0xF20F58
    uint8_t extension; // stands in ModRM for the register, where there is none
} Mnemonic;

static inline Location sized(Location location, uint8_t size)
{
    location.size = size;
    return location;
}

static inline bool fits_in_32_bits(int64_t value)
{
    return value == (int32_t)value;
}

// The functions are named for the order of the operands in Intel's notation: `r` is a register, `m`
// a register or memory, and `i` an immediate of `size` bytes.
void encode_rm(Assembler *a, Mnemonic mnemonic, Location reg, Location other);
void encode_mr(Assembler *a, Mnemonic mnemonic, Location other, Location reg);
void encode_m(Assembler *a, Mnemonic mnemonic, Location other);
void encode_mi(Assembler *a, Mnemonic mnemonic, Location other, int64_t value, uint8_t size);
void encode_rmi(Assembler *a, Mnemonic mnemonic, Location reg, Location other, int64_t value);

// The register's number is added to the opcode. A `size` of 0 stands for no immediate.
void encode_ri(Assembler *a, Mnemonic mnemonic, Location reg, int64_t value, uint8_t size);

// No operands but those in the name.
void encode_plain(Assembler *a, Mnemonic mnemonic);

// The opcode, and the distance to the target in four bytes.
CodeAddress encode_jump(Assembler *a, Mnemonic mnemonic, CodeAddress target);

// Adds to the last instruction a byte that its name stands for, or the text of a fixed operand.
void encode_suffix(Assembler *a, uint8_t byte);
void list_suffix(Assembler *a, const char *text);
