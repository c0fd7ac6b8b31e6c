// One instruction as text: its mnemonic, and its arguments by name rather than by index.
#include "codegen/bytecode/listing.h"
#include "codegen/bytecode/spelling.h"

const char *argument_name(const Bytecode *bytecode, const Code *code, ArgumentKind kind,
                          uint32_t value)
{
    switch (kind) {
    case ARG_NAME: return bytecode->names.items[value];
    case ARG_GLOBAL: return bytecode->globals.items[value];
    case ARG_FUNCTION:
    case ARG_CLOSURE: return bytecode->functions.items[value]->name;
    case ARG_CLASS: return bytecode->classes.items[value].name;
    case ARG_METHOD: return bytecode->classes.items[bytecode->method_slots.items[value].type].name;
    case ARG_BUILTIN: return builtin_signature(value)->name;
    case ARG_SLOT:
    case ARG_LOOP: return code->slots.items[value].name;
    case ARG_CAPTURE: return code->captures.items[value];
    case ARG_TARGET: return code_block_name(code, value);
    default: return NULL;
    }
}

static void write_argument(Buffer *buffer, const Bytecode *bytecode, const Code *code,
                           ArgumentKind kind, uint32_t value)
{
    if (kind == ARG_NONE || kind == ARG_TABLE)
        return;
    buffer_add_string(buffer, " ");
    if (kind == ARG_COUNT)
        buffer_format(buffer, "%u", value);
    else if (kind == ARG_CONSTANT)
        constant_write(buffer, bytecode->constants.items[value]);
    else
        name_write(buffer, argument_name(bytecode, code, kind, value));
    if (kind == ARG_METHOD)
        buffer_format(buffer, "[%u]", bytecode->method_slots.items[value].slot);
}

// `target_kind` is ARG_TARGET for a label, or ARG_COUNT for a plain number.
static void write_instruction(Buffer *buffer, const Bytecode *bytecode, const Code *code,
                              uint32_t offset, ArgumentKind target_kind)
{
    const Instruction *instruction = &code->instructions.items[offset];
    const OpcodeInfo *info = opcode_info(instruction->opcode);
    buffer_add_string(buffer, info->mnemonic);
    write_argument(buffer, bytecode, code, info->a == ARG_TARGET ? target_kind : info->a,
                   instruction->a);
    write_argument(buffer, bytecode, code, info->b == ARG_TARGET ? target_kind : info->b,
                   instruction->b);
}

void instruction_write(Buffer *buffer, const Bytecode *bytecode, const Code *code, uint32_t offset)
{
    write_instruction(buffer, bytecode, code, offset, ARG_TARGET);
}

void instruction_write_with_offsets(Buffer *buffer, const Bytecode *bytecode, const Code *code,
                                    uint32_t offset)
{
    write_instruction(buffer, bytecode, code, offset, ARG_COUNT);
}
