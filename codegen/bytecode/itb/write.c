// Writes an .itb file. It holds nothing that the verifier can work out again.
#include <math.h>
#include <string.h>

#include "base/table.h"
#include "codegen/bytecode/itb.h"
#include "codegen/bytecode/itb/format.h"
#include "codegen/bytecode/spelling.h"

typedef struct {
    Arena scratch;
    Buffer *out;
    const Bytecode *bytecode;
    uint32_t version;
    Table member_names;
    Table file_numbers;
} Writer;

static void put_bytes(Writer *writer, uint64_t value, size_t size)
{
    char bytes[sizeof value];
    for (size_t i = 0; i < size; i++)
        bytes[i] = (char)(value >> (8 * i));
    buffer_add(writer->out, (Text){bytes, size});
}

static void put_byte(Writer *writer, unsigned value)
{
    put_bytes(writer, value, 1);
}

static void put_number(Writer *writer, uint32_t value)
{
    put_bytes(writer, value, sizeof value);
}

static void put_text(Writer *writer, Text text)
{
    put_number(writer, (uint32_t)text.length);
    buffer_add(writer->out, text);
}

static void put_name(Writer *writer, const char *name)
{
    put_text(writer, text_of(name ? name : ""));
}

static void put_names(Writer *writer, const Names *names)
{
    put_number(writer, names->count);
    for (uint32_t i = 0; i < names->count; i++)
        put_name(writer, names->items[i]);
}

static void put_indexes(Writer *writer, const Indexes *indexes)
{
    put_number(writer, indexes->count);
    for (uint32_t i = 0; i < indexes->count; i++)
        put_number(writer, indexes->items[i]);
}

static void put_position(Writer *writer, Position position)
{
    put_number(writer, position.line);
    put_number(writer, position.column);
}

// A file's name follows the first use of its number.
static void put_range(Writer *writer, Range range)
{
    const char *name = range_file_name(writer->bytecode->sources, range);
    uint32_t *number = table_at(&writer->scratch, &writer->file_numbers, text_of(name));
    bool is_new = *number == NO_INDEX;
    if (is_new)
        *number = (uint32_t)writer->file_numbers.count - 1;
    put_number(writer, *number);
    if (is_new)
        put_name(writer, name);
    put_position(writer, range.start);
    put_position(writer, range.end);
}

// Machines differ in the bits of the nan that they compute.
static uint64_t float_bits(double value)
{
    uint64_t bits = UINT64_C(0x7FF8000000000000);
    if (!isnan(value))
        memcpy(&bits, &value, sizeof bits);
    return bits;
}

static void put_constant(Writer *writer, Constant constant)
{
    put_byte(writer, constant.kind);
    switch (constant.kind) {
    case CONSTANT_BOOL: put_byte(writer, constant.boolean); break;
    case CONSTANT_INT: put_bytes(writer, (uint64_t)constant.integer, sizeof(uint64_t)); break;
    case CONSTANT_FLOAT: put_bytes(writer, float_bits(constant.real), sizeof(uint64_t)); break;
    case CONSTANT_STRING: put_text(writer, constant.string); break;
    default: break;
    }
}

static void put_members(Writer *writer, const Members *members)
{
    put_number(writer, members->count);
    for (uint32_t i = 0; i < members->count; i++) {
        put_number(writer, table_get(&writer->member_names, text_of(members->items[i].name)));
        if (members->items[i].function != NO_INDEX)
            put_number(writer, members->items[i].function);
    }
}

static void put_class(Writer *writer, const Class *class)
{
    put_name(writer, class->name);
    put_indexes(writer, &class->bases);
    put_members(writer, &class->own_fields);
    put_members(writer, &class->own_methods);
    if (writer->version < 2)
        return;
    put_byte(writer, class->is_interface);
    put_members(writer, &class->own_signatures);
    for (uint32_t i = 0; i < class->own_signatures.count; i++)
        put_number(writer, class->own_signatures.items[i].parameter_count);
}

static void put_argument(Writer *writer, const Code *code, ArgumentKind kind, uint32_t value)
{
    if (kind == ARG_TABLE) {
        const SwitchTable *table = &code->tables.items[value];
        put_number(writer, table->cases.count);
        for (uint32_t i = 0; i < table->cases.count; i++) {
            put_number(writer, table->cases.items[i].constant);
            put_number(writer, table->cases.items[i].target);
        }
        put_number(writer, table->default_target);
    } else if (kind == ARG_METHOD) {
        put_number(writer, writer->bytecode->method_slots.items[value].type);
        put_number(writer, writer->bytecode->method_slots.items[value].slot);
    } else if (kind != ARG_NONE) {
        put_number(writer, value);
    }
}

static void put_instruction(Writer *writer, const Code *code, uint32_t offset)
{
    const Instruction *instruction = &code->instructions.items[offset];
    bool starts_site = code_starts_site(code, offset);
    bool starts_block = code_starts_block(code, offset);
    put_byte(writer, instruction->opcode);
    put_byte(writer, (instruction->starts_step ? ITB_STARTS_STEP : 0) |
                         (starts_site ? ITB_STARTS_SITE : 0) |
                         (starts_block ? ITB_STARTS_BLOCK : 0));
    put_argument(writer, code, opcode_info(instruction->opcode)->a, instruction->a);
    put_argument(writer, code, opcode_info(instruction->opcode)->b, instruction->b);
    if (starts_block)
        put_name(writer, code_block_name(code, offset));
    if (starts_site) {
        const Site *site = &code->sites.items[instruction->site];
        put_number(writer, site->scope);
        put_range(writer, site->range);
        put_position(writer, site->at);
    }
}

static void put_function(Writer *writer, const Code *code)
{
    put_name(writer, code->name);
    put_name(writer, code->bare_name);
    put_byte(writer, code->kind);
    put_byte(writer, code->is_generator);
    put_number(writer, code->class_index);
    put_number(writer, code->parameter_count);
    put_range(writer, code->range);
    put_names(writer, &code->captures);
    put_indexes(writer, &code->scope_parents);
    put_number(writer, code->slots.count);
    for (uint32_t i = 0; i < code->slots.count; i++) {
        const Slot *slot = &code->slots.items[i];
        put_name(writer, slot->name);
        put_byte(writer, slot->kind);
        put_byte(writer, slot->is_boxed);
        put_number(writer, slot->scope);
    }
    put_number(writer, code->instructions.count);
    for (uint32_t offset = 0; offset < code->instructions.count; offset++)
        put_instruction(writer, code, offset);
}

void itb_write(Buffer *buffer, const Bytecode *bytecode)
{
    Writer writer = {.out = buffer, .bytecode = bytecode, .version = bytecode_version(bytecode)};
    for (uint32_t i = 0; i < bytecode->names.count; i++)
        *table_at(&writer.scratch, &writer.member_names, text_of(bytecode->names.items[i])) = i;

    buffer_add_string(buffer, ITB_MAGIC);
    put_number(&writer, writer.version);
    put_number(&writer, bytecode->constants.count);
    for (uint32_t i = 0; i < bytecode->constants.count; i++)
        put_constant(&writer, bytecode->constants.items[i]);
    put_names(&writer, &bytecode->names);
    put_names(&writer, &bytecode->globals);
    put_number(&writer, bytecode->classes.count);
    for (uint32_t i = 0; i < bytecode->classes.count; i++)
        put_class(&writer, &bytecode->classes.items[i]);
    put_number(&writer, bytecode->functions.count);
    for (uint32_t i = 0; i < bytecode->functions.count; i++)
        put_function(&writer, bytecode->functions.items[i]);
    arena_free(&writer.scratch);
}
