// Reads an .itb file, trusting nothing in it. The first fault sticks: from then on every read gives
// zero and every list ends, so that the parts need not test after each read. A list grows with the
// items that are really there, whatever its count claims. What the numbers mean is for the
// verifier.
#include <string.h>

#include "base/encoding.h"
#include "codegen/bytecode/itb.h"
#include "codegen/bytecode/itb/format.h"
#include "codegen/bytecode/verify.h"

typedef struct {
    Arena *arena;
    Text bytes;
    size_t offset;
    uint32_t version;
    Range whole_file;
    Bytecode *bytecode;
    Indexes files; // among the sources, by their number in the file
    const char *fault;
    size_t fault_offset;
} Reader;

static bool require(Reader *reader, bool condition, const char *fault)
{
    if (!condition && !reader->fault) {
        reader->fault = fault;
        reader->fault_offset = reader->offset;
    }
    return !reader->fault;
}

static Text take_bytes(Reader *reader, size_t size)
{
    if (!require(reader, size <= reader->bytes.length - reader->offset, "it ends too early"))
        return text_of("");
    reader->offset += size;
    return text_slice(reader->bytes, reader->offset - size, reader->offset);
}

static uint64_t take_unsigned(Reader *reader, size_t size)
{
    Text bytes = take_bytes(reader, size);
    uint64_t value = 0;
    for (size_t i = 0; i < bytes.length; i++)
        value |= (uint64_t)(unsigned char)bytes.bytes[i] << (8 * i);
    return value;
}

static uint32_t take_number(Reader *reader)
{
    return (uint32_t)take_unsigned(reader, sizeof(uint32_t));
}

static unsigned take_byte_up_to(Reader *reader, unsigned largest, const char *fault)
{
    unsigned value = (unsigned)take_unsigned(reader, 1);
    return require(reader, value <= largest, fault) ? value : 0;
}

static bool take_bool(Reader *reader)
{
    return take_byte_up_to(reader, 1, "a flag is neither 0 nor 1");
}

static Text take_text(Reader *reader)
{
    Text text = take_bytes(reader, take_number(reader));
    require(reader, utf8_prefix_length(text) == text.length, "a text is not UTF-8");
    return (Text){arena_copy(reader->arena, text.bytes, text.length), text.length};
}

static const char *take_name(Reader *reader)
{
    Text text = take_text(reader);
    require(reader, strlen(text.bytes) == text.length, "a name holds a NUL");
    return text.bytes;
}

static void take_names(Reader *reader, Names *names)
{
    for (uint32_t left = take_number(reader); left > 0 && !reader->fault; left--)
        VECTOR_PUSH(reader->arena, names, take_name(reader));
}

static void take_indexes(Reader *reader, Indexes *indexes)
{
    for (uint32_t left = take_number(reader); left > 0 && !reader->fault; left--)
        VECTOR_PUSH(reader->arena, indexes, take_number(reader));
}

static Position take_position(Reader *reader)
{
    uint32_t line = take_number(reader);
    return (Position){line, take_number(reader)};
}

static Range take_range(Reader *reader)
{
    uint32_t number = take_number(reader);
    if (!require(reader, number <= reader->files.count, "a range is in an unknown source"))
        return reader->whole_file;
    if (number == reader->files.count) {
        const char *name = take_name(reader);
        VECTOR_PUSH(reader->arena, &reader->files,
                    sources_add_without_text(reader->arena, reader->bytecode->sources, name));
    }
    Position start = take_position(reader);
    return (Range){start, take_position(reader), reader->files.items[number]};
}

static Constant take_constant(Reader *reader)
{
    Constant constant = {
        .kind = take_byte_up_to(reader, CONSTANT_STRING, "a constant is of an unknown type")};
    if (constant.kind == CONSTANT_BOOL)
        constant.boolean = take_bool(reader);
    else if (constant.kind == CONSTANT_STRING)
        constant.string = take_text(reader);
    else if (constant.kind == CONSTANT_INT || constant.kind == CONSTANT_FLOAT) // the same 64 bits
        constant.integer = (int64_t)take_unsigned(reader, sizeof(uint64_t));
    return constant;
}

static void take_members(Reader *reader, Members *members, bool are_methods)
{
    const Bytecode *bytecode = reader->bytecode;
    for (uint32_t left = take_number(reader); left > 0 && !reader->fault; left--) {
        uint32_t name = take_number(reader);
        uint32_t function = are_methods ? take_number(reader) : NO_INDEX;
        if (require(reader, name < bytecode->names.count, "a class has a member without a name"))
            VECTOR_PUSH(reader->arena, members,
                        (Member){bytecode->names.items[name], reader->whole_file,
                                 bytecode->classes.count, function, 0});
    }
}

static Class take_class(Reader *reader)
{
    Class class = {.name = take_name(reader), .range = reader->whole_file};
    take_indexes(reader, &class.bases);
    take_members(reader, &class.own_fields, false);
    take_members(reader, &class.own_methods, true);
    if (reader->version < 2)
        return class;
    class.is_interface = take_bool(reader);
    take_members(reader, &class.own_signatures, false);
    for (uint32_t i = 0; i < class.own_signatures.count; i++)
        class.own_signatures.items[i].parameter_count = take_number(reader);
    return class;
}

static uint32_t take_argument(Reader *reader, Code *code, ArgumentKind kind)
{
    if (kind == ARG_METHOD) {
        uint32_t type = take_number(reader);
        VECTOR_PUSH(reader->arena, &reader->bytecode->method_slots,
                    (MethodSlot){type, take_number(reader)});
        return reader->bytecode->method_slots.count - 1;
    }
    if (kind != ARG_TABLE)
        return kind == ARG_NONE ? 0 : take_number(reader);
    SwitchTable table = {0};
    for (uint32_t left = take_number(reader); left > 0 && !reader->fault; left--) {
        uint32_t constant = take_number(reader);
        VECTOR_PUSH(reader->arena, &table.cases, (SwitchCase){constant, take_number(reader)});
    }
    table.default_target = take_number(reader);
    VECTOR_PUSH(reader->arena, &code->tables, table);
    return code->tables.count - 1;
}

static Site take_site(Reader *reader, const Code *code)
{
    Site site = {.block = code->block_names.count - 1, .scope = take_number(reader)};
    site.range = take_range(reader);
    site.at = take_position(reader);
    return site;
}

static Instruction take_instruction(Reader *reader, Code *code)
{
    Opcode opcode = take_byte_up_to(reader, OPCODE_COUNT - 1, "an opcode is unknown");
    unsigned flags = take_byte_up_to(reader, ITB_STARTS_STEP | ITB_STARTS_SITE | ITB_STARTS_BLOCK,
                                     "an instruction has an unknown flag");
    Instruction instruction = {.opcode = opcode, .starts_step = flags & ITB_STARTS_STEP};
    instruction.a = take_argument(reader, code, opcode_info(opcode)->a);
    instruction.b = take_argument(reader, code, opcode_info(opcode)->b);
    if (flags & ITB_STARTS_BLOCK)
        VECTOR_PUSH(reader->arena, &code->block_names, take_name(reader));
    if (flags & (ITB_STARTS_SITE | ITB_STARTS_BLOCK))
        VECTOR_PUSH(reader->arena, &code->sites, take_site(reader, code));
    instruction.site = code->sites.count - 1;
    return instruction;
}

static Slot take_slot(Reader *reader)
{
    Slot slot = {.name = take_name(reader)};
    slot.kind = take_byte_up_to(reader, SLOT_LOOP, "a slot is of an unknown kind");
    slot.is_boxed = take_bool(reader);
    slot.scope = take_number(reader);
    return slot;
}

static Code *take_function(Reader *reader)
{
    Code *code = ARENA_NEW(reader->arena, Code);
    code->name = take_name(reader);
    const char *bare_name = take_name(reader);
    code->bare_name = *bare_name ? bare_name : NULL;
    code->kind = take_byte_up_to(reader, CODE_CLOSURE, "a function is of an unknown kind");
    code->is_generator = take_bool(reader);
    code->class_index = take_number(reader);
    code->parameter_count = take_number(reader);
    code->range = take_range(reader);
    take_names(reader, &code->captures);
    take_indexes(reader, &code->scope_parents);
    for (uint32_t left = take_number(reader); left > 0 && !reader->fault; left--)
        VECTOR_PUSH(reader->arena, &code->slots, take_slot(reader));
    for (uint32_t left = take_number(reader); left > 0 && !reader->fault; left--)
        VECTOR_PUSH(reader->arena, &code->instructions, take_instruction(reader, code));
    return code;
}

static void take_program(Reader *reader)
{
    Bytecode *bytecode = reader->bytecode;
    for (uint32_t left = take_number(reader); left > 0 && !reader->fault; left--)
        VECTOR_PUSH(reader->arena, &bytecode->constants, take_constant(reader));
    take_names(reader, &bytecode->names);
    take_names(reader, &bytecode->globals);
    for (uint32_t left = take_number(reader); left > 0 && !reader->fault; left--)
        VECTOR_PUSH(reader->arena, &bytecode->classes, take_class(reader));
    for (uint32_t left = take_number(reader); left > 0 && !reader->fault; left--)
        VECTOR_PUSH(reader->arena, &bytecode->functions, take_function(reader));
    require(reader, reader->offset == reader->bytes.length, "it goes on after the last function");
}

static bool take_header(Reader *reader, Diagnostics *diagnostics)
{
    if (!text_equals(take_bytes(reader, ITB_MAGIC_SIZE), text_of(ITB_MAGIC))) {
        bool is_garbled = text_starts_with(reader->bytes, "\x89ITB");
        Diagnostic *error = report_error(diagnostics, reader->whole_file, "%s",
                                         is_garbled ? "the start of the bytecode file is damaged; "
                                                      "was it copied as text?"
                                                    : "this is not an Ite bytecode file");
        add_hint(diagnostics, error, "`ite build FILE.ite -o FILE.itb` makes one");
        return false;
    }
    uint32_t version = reader->version = take_number(reader);
    if (version > ITB_VERSION) {
        Diagnostic *error =
            report_error(diagnostics, reader->whole_file,
                         "this is bytecode of version %u, but this Ite reads up to version %d",
                         version, ITB_VERSION);
        add_hint(diagnostics, error, "build it again from its source, or use a newer Ite");
        return false;
    }
    require(reader, version > 0, "its version is 0");
    return true;
}

Bytecode *itb_read(Arena *arena, Text bytes, uint32_t file, Diagnostics *diagnostics)
{
    Bytecode *bytecode = ARENA_NEW(arena, Bytecode);
    bytecode->sources = diagnostics->sources;
    Reader reader = {
        .arena = arena, .bytes = bytes, .whole_file = {.file = file}, .bytecode = bytecode};
    if (!take_header(&reader, diagnostics))
        return NULL;
    take_program(&reader);
    if (reader.fault) {
        report_error(diagnostics, reader.whole_file,
                     "the bytecode file is damaged near byte %zu: %s", reader.fault_offset,
                     reader.fault);
        return NULL;
    }
    bool is_sound = verify_bytecode(arena, bytecode, (VerifierPlaces){.file = file}, diagnostics);
    return is_sound ? bytecode : NULL;
}
