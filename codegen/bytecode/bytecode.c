// The opcode table, and the questions about instructions whose answers follow from it.
#include "codegen/bytecode/bytecode.h"

#include "base/table.h"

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

uint32_t bytecode_version(const Bytecode *bytecode)
{
    bool is_newer = false;
    for (uint32_t i = 0; i < bytecode->classes.count; i++)
        is_newer |= bytecode->classes.items[i].is_interface;
    for (uint32_t f = 0; f < bytecode->functions.count; f++) {
        const Code *code = bytecode->functions.items[f];
        for (uint32_t i = 0; i < code->instructions.count; i++) {
            const Instruction *instruction = &code->instructions.items[i];
            is_newer |= instruction->opcode > BC_NOP ||
                        (opcode_info(instruction->opcode)->a == ARG_BUILTIN &&
                         instruction->a > LAST_BUILTIN_OF_VERSION_1);
        }
    }
    return is_newer ? 2 : 1;
}

const Member *bytecode_slot_method(const Bytecode *bytecode, uint32_t method_slot)
{
    MethodSlot named = bytecode->method_slots.items[method_slot];
    return &class_slots(&bytecode->classes.items[named.type])->items[named.slot];
}

const char *bytecode_find_static(Arena *arena, const Bytecode *bytecode, const Class *class,
                                 const char *name)
{
    Table known = {0};
    for (uint32_t i = 0; i < bytecode->globals.count; i++)
        *table_at(arena, &known, text_of(bytecode->globals.items[i])) = i;
    for (uint32_t i = 0; i < bytecode->functions.count; i++)
        if (bytecode->functions.items[i]->kind == CODE_FUNCTION)
            *table_at(arena, &known, text_of(bytecode->functions.items[i]->name)) = i;
    for (uint32_t i = 0; i < class->order.count; i++) {
        const char *qualified =
            arena_format(arena, "%s.%s", bytecode->classes.items[class->order.items[i]].name, name);
        if (table_get(&known, text_of(qualified)) != NO_INDEX)
            return qualified;
    }
    return NULL;
}

uint32_t instruction_pops(const Bytecode *bytecode, const Instruction *instruction)
{
    const OpcodeInfo *info = opcode_info(instruction->opcode);
    if (info->a == ARG_CLOSURE)
        return bytecode->functions.items[instruction->a]->captures.count;
    if (info->a == ARG_COUNT)
        return info->pops + instruction->a;
    return info->pops + (info->b == ARG_COUNT ? instruction->b : 0);
}

bool opcode_falls_through(Opcode opcode)
{
    return opcode != BC_JUMP && opcode != BC_SWITCH && opcode != BC_RETURN;
}

uint32_t instruction_target_count(const Code *code, const Instruction *instruction)
{
    const OpcodeInfo *info = opcode_info(instruction->opcode);
    if (info->a == ARG_TABLE)
        return code->tables.items[instruction->a].cases.count + 1;
    return info->a == ARG_TARGET || info->b == ARG_TARGET;
}

uint32_t instruction_target(const Code *code, const Instruction *instruction, uint32_t index)
{
    const OpcodeInfo *info = opcode_info(instruction->opcode);
    if (info->a != ARG_TABLE)
        return info->a == ARG_TARGET ? instruction->a : instruction->b;
    const SwitchTable *table = &code->tables.items[instruction->a];
    return index < table->cases.count ? table->cases.items[index].target : table->default_target;
}

bool code_starts_site(const Code *code, uint32_t offset)
{
    const Instruction *instructions = code->instructions.items;
    return offset == 0 || instructions[offset].site != instructions[offset - 1].site;
}

static uint32_t block_at(const Code *code, uint32_t offset)
{
    return code->sites.items[code->instructions.items[offset].site].block;
}

bool code_starts_block(const Code *code, uint32_t offset)
{
    return offset == 0 || block_at(code, offset) != block_at(code, offset - 1);
}

const char *code_block_name(const Code *code, uint32_t offset)
{
    return code->block_names.items[block_at(code, offset)];
}

// Whether it does more than fetch an operand, put a result away or go on to the next block.
static bool acts(Opcode opcode)
{
    return opcode > BC_REF_GLOBAL && opcode != BC_JUMP && opcode != BC_NOP;
}

void code_complete_sites(Code *code)
{
    const Instruction *instructions = code->instructions.items;
    for (uint32_t offset = 0; offset < code->instructions.count; offset++) {
        Site *site = &code->sites.items[instructions[offset].site];
        if (code_starts_site(code, offset)) {
            site->operation = code_starts_block(code, offset) ? 0 : site[-1].operation + 1;
            site->action = offset;
        } else if (acts(instructions[offset].opcode) && !acts(instructions[site->action].opcode)) {
            site->action = offset;
        }
    }
}

void code_translate_targets(Code *code, const uint32_t *offsets)
{
    for (uint32_t i = 0; i < code->instructions.count; i++) {
        Instruction *instruction = &code->instructions.items[i];
        const OpcodeInfo *info = opcode_info(instruction->opcode);
        if (info->a == ARG_TARGET)
            instruction->a = offsets[instruction->a];
        if (info->b == ARG_TARGET)
            instruction->b = offsets[instruction->b];
    }
    for (uint32_t i = 0; i < code->tables.count; i++) {
        SwitchTable *table = &code->tables.items[i];
        table->default_target = offsets[table->default_target];
        for (uint32_t k = 0; k < table->cases.count; k++)
            table->cases.items[k].target = offsets[table->cases.items[k].target];
    }
}
