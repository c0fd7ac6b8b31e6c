// Each instruction on its own: it has a site, its arguments exist and are of the right kind, and
// it may stand in this kind of function.
#include "codegen/bytecode/pools.h"
#include "codegen/bytecode/verify/verifier.h"

// Far more than any stack holds, and small enough that adding to it cannot overflow.
enum { LARGEST_COUNT = INT32_MAX };

Range instruction_place(const Verifier *verifier, uint32_t offset)
{
    if (!verifier->places.instructions)
        return (Range){.file = verifier->places.file};
    return verifier->places.instructions[verifier->function][offset];
}

Diagnostic *instruction_fault(Verifier *verifier, uint32_t offset, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *fault = arena_vformat(&verifier->scratch, format, arguments);
    va_end(arguments);
    Opcode opcode = verifier->code->instructions.items[offset].opcode;
    return report_error(verifier->diagnostics, instruction_place(verifier, offset),
                        "`%s` (instruction %u of `%s`) %s",
                        opcode < OPCODE_COUNT ? opcode_info(opcode)->mnemonic : "?", offset,
                        verifier->code->name, fault);
}

// The functions below give NULL, or the rest of the message.

static const char *site_fault(Verifier *verifier, uint32_t offset, Table *blocks)
{
    const Code *code = verifier->code;
    const Instruction *instruction = &code->instructions.items[offset];
    if (!code_starts_site(code, offset))
        return instruction->starts_step ? "starts a step without a site of its own" : NULL;
    if (instruction->site != (offset == 0 ? 0 : instruction[-1].site + 1) ||
        instruction->site >= code->sites.count)
        return "has no site, or one out of order";
    const Site *site = &code->sites.items[instruction->site];
    if (site->scope >= code->scope_parents.count)
        return "is in a scope that does not exist";
    if (site->block >= code->block_names.count)
        return "is in a block that does not exist";
    if (code_starts_block(code, offset) &&
        !is_new_key(verifier, blocks, text_of(code_block_name(code, offset))))
        return "starts a block that has the name of an earlier one";
    return NULL;
}

typedef struct {
    const char *noun;
    uint32_t count;
} Choices;

static Choices choices_for(const Verifier *verifier, ArgumentKind kind)
{
    const Bytecode *bytecode = verifier->bytecode;
    const Code *code = verifier->code;
    switch (kind) {
    case ARG_COUNT: return (Choices){"count", LARGEST_COUNT};
    case ARG_CONSTANT: return (Choices){"constant", bytecode->constants.count};
    case ARG_NAME: return (Choices){"name", bytecode->names.count};
    case ARG_GLOBAL: return (Choices){"global", bytecode->globals.count};
    case ARG_FUNCTION:
    case ARG_CLOSURE: return (Choices){"function", bytecode->functions.count};
    case ARG_CLASS: return (Choices){"class", bytecode->classes.count};
    case ARG_METHOD: return (Choices){"method", bytecode->method_slots.count};
    case ARG_BUILTIN: return (Choices){"built-in", BUILTIN_COUNT};
    case ARG_SLOT:
    case ARG_LOOP: return (Choices){"slot", code->slots.count};
    case ARG_CAPTURE: return (Choices){"capture", code->captures.count};
    case ARG_TARGET: return (Choices){"target", code->instructions.count};
    case ARG_TABLE: return (Choices){"table", code->tables.count};
    default: return (Choices){"argument", 1};
    }
}

static const char *range_fault(Verifier *verifier, ArgumentKind kind, uint32_t value)
{
    Choices choices = choices_for(verifier, kind);
    if (value >= choices.count)
        return arena_format(&verifier->scratch, "has the %s %u, which must be below %u",
                            choices.noun, value, choices.count);
    if (kind == ARG_TARGET && !code_starts_block(verifier->code, value))
        return arena_format(&verifier->scratch, "jumps to %u, into the middle of a block", value);
    return NULL;
}

static const char *table_fault(Verifier *verifier, const SwitchTable *table)
{
    Table seen[CONSTANT_STRING + 1] = {0};
    for (uint32_t i = 0; i < table->cases.count; i++) {
        const SwitchCase *entry = &table->cases.items[i];
        const char *fault = range_fault(verifier, ARG_CONSTANT, entry->constant);
        fault = fault ? fault : range_fault(verifier, ARG_TARGET, entry->target);
        if (fault)
            return fault;
        const Constant *value = &verifier->bytecode->constants.items[entry->constant];
        if (value->kind == CONSTANT_FLOAT || value->kind == CONSTANT_DONE)
            return "has a case that is no int, string, bool or nil";
        if (!is_new_key(verifier, &seen[value->kind], constant_key(value)))
            return arena_format(&verifier->scratch, "repeats a value in its case number %u", i + 1);
    }
    return range_fault(verifier, ARG_TARGET, table->default_target);
}

// `starts_loop` tells the first slot of a loop from the second.
static const char *kind_fault(const Verifier *verifier, const Instruction *instruction,
                              const bool *starts_loop)
{
    Code *const *functions = verifier->bytecode->functions.items;
    ArgumentKind kind = opcode_info(instruction->opcode)->a;
    if (kind == ARG_FUNCTION && functions[instruction->a]->kind != CODE_FUNCTION)
        return "needs a file-level function, not a closure, a method or the top level";
    if (kind == ARG_CLOSURE && functions[instruction->a]->kind != CODE_CLOSURE)
        return "needs a closure, not a file-level function, a method or the top level";
    if (kind == ARG_SLOT && verifier->code->slots.items[instruction->a].kind == SLOT_LOOP)
        return "touches the state of a loop, which only `iterate` and `next` may";
    if (kind == ARG_LOOP && !starts_loop[instruction->a])
        return "needs a loop, not a variable";
    if (kind == ARG_CLASS && verifier->bytecode->classes.items[instruction->a].is_interface)
        return "needs a class, not an interface";
    if (instruction->opcode == BC_YIELD && !verifier->code->is_generator)
        return "stands in a function that is no generator";
    if (instruction->opcode == BC_CALL_SUPER && verifier->code->class_index == NO_INDEX)
        return "stands in a function that belongs to no class";
    return NULL;
}

static const char *count_fault(Verifier *verifier, uint32_t count, const char *callee,
                               uint32_t wanted)
{
    if (count == wanted)
        return NULL;
    return arena_format(&verifier->scratch, "passes %u argument%s, but `%s` takes %u", count,
                        count == 1 ? "" : "s", callee, wanted);
}

// The VM goes by the slot without looking. Every table for a type has as many slots as the type.
static const char *typed_call_fault(Verifier *verifier, const Instruction *instruction)
{
    MethodSlot named = verifier->bytecode->method_slots.items[instruction->a];
    const char *fault = range_fault(verifier, ARG_CLASS, named.type);
    if (fault || !verifier->new_arguments) // the classes are not laid out, and have their message
        return fault;
    const Class *type = &verifier->bytecode->classes.items[named.type];
    const Members *slots = class_slots(type);
    if (named.slot >= slots->count)
        return arena_format(&verifier->scratch, "has the slot %u, but `%s` has %u method%s",
                            named.slot, type->name, slots->count, slots->count == 1 ? "" : "s");
    const Member *method = &slots->items[named.slot];
    return type->is_interface
               ? count_fault(verifier, instruction->b, method->name, method->parameter_count)
               : NULL;
}

static const char *call_fault(Verifier *verifier, const Instruction *instruction)
{
    const Bytecode *bytecode = verifier->bytecode;
    uint32_t callee = instruction->a, count = instruction->b;
    if (instruction->opcode == BC_CALL_BUILTIN && !builtin_accepts(callee, count))
        return arena_format(&verifier->scratch, "passes %u argument%s, which `%s` does not take",
                            count, count == 1 ? "" : "s", builtin_signature(callee)->name);
    if (instruction->opcode == BC_CALL_TYPED)
        return typed_call_fault(verifier, instruction);
    if (opcode_info(instruction->opcode)->a == ARG_CLASS && verifier->new_arguments)
        return count_fault(verifier, count, bytecode->classes.items[callee].name,
                           verifier->new_arguments[callee]);
    if (instruction->opcode != BC_CALL_FUNCTION)
        return NULL;
    const Code *code = bytecode->functions.items[callee];
    return count_fault(verifier, count, code->name, code->parameter_count);
}

static const char *argument_fault(Verifier *verifier, const Instruction *instruction,
                                  const bool *starts_loop, uint32_t *tables_used)
{
    if (instruction->opcode >= OPCODE_COUNT)
        return arena_format(&verifier->scratch, "has the unknown opcode %u", instruction->opcode);
    const OpcodeInfo *info = opcode_info(instruction->opcode);
    const char *fault = range_fault(verifier, info->a, instruction->a);
    fault = fault ? fault : range_fault(verifier, info->b, instruction->b);
    fault = fault ? fault : kind_fault(verifier, instruction, starts_loop);
    fault = fault ? fault : call_fault(verifier, instruction);
    if (fault || info->a != ARG_TABLE)
        return fault;
    if (instruction->a != (*tables_used)++)
        return "has a table that is not its own";
    return table_fault(verifier, &verifier->code->tables.items[instruction->a]);
}

static bool *find_loop_starts(Verifier *verifier)
{
    const Code *code = verifier->code;
    bool *starts_loop = ARENA_ARRAY(&verifier->scratch, bool, code->slots.count);
    for (uint32_t i = 0; i < code->slots.count; i++)
        starts_loop[i] = code->slots.items[i].kind == SLOT_LOOP && (i == 0 || !starts_loop[i - 1]);
    return starts_loop;
}

static bool passes(Verifier *verifier, uint32_t offset, const char *fault)
{
    if (fault)
        instruction_fault(verifier, offset, "%s", fault);
    return !fault;
}

bool verify_instructions(Verifier *verifier)
{
    const Code *code = verifier->code;
    Table blocks = {0};
    for (uint32_t offset = 0; offset < code->instructions.count; offset++)
        if (!passes(verifier, offset, site_fault(verifier, offset, &blocks)))
            return false;

    const bool *starts_loop = find_loop_starts(verifier);
    uint32_t tables_used = 0;
    for (uint32_t offset = 0; offset < code->instructions.count; offset++) {
        const Instruction *instruction = &code->instructions.items[offset];
        if (!passes(verifier, offset,
                    argument_fault(verifier, instruction, starts_loop, &tables_used)))
            return false;
    }
    return true;
}
