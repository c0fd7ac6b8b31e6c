#include "codegen/bytecode/opcodes.h"

const OpcodeInfo *opcode_info(Opcode opcode)
{
    static const OpcodeInfo table[] = {
#define X(opcode, mnemonic, a, b, pops, pushes, effect, meaning)                                   \
    {mnemonic, ARG_##a, ARG_##b, pops, pushes, effect, meaning},
        OPCODES(X)
#undef X
    };
    return &table[opcode];
}
