// A line with an instruction. The opcode table says which arguments to expect. What an instruction
// makes plain need not be declared: `store x` makes a slot, `yield` a generator.
#include <string.h>

#include "codegen/bytecode/assemble/assembler.h"
#include "codegen/bytecode/spelling.h"

Position take_position(Line *line)
{
    uint32_t number = take_number(line, "a line number");
    take_symbol(line, ":");
    return (Position){number, take_number(line, "a column")};
}

Range take_range(Line *line, uint32_t file)
{
    Position start = take_position(line);
    take_symbol(line, "-");
    return (Range){start, take_position(line), file};
}

uint32_t take_scope(Line *line)
{
    return accept_keyword(line, "scope") ? take_number(line, "the number of a scope") : 0;
}

uint32_t add_slot(Assembler *assembler, Symbol *symbol, Slot slot)
{
    Code *code = assembler->body.code;
    symbol->value = code->slots.count;
    VECTOR_PUSH(assembler->arena, &code->slots, slot);
    if (slot.kind == SLOT_LOOP)
        VECTOR_PUSH(assembler->arena, &code->slots, slot);
    return symbol->value;
}

uint32_t mention_global(Assembler *assembler, Word word, bool defines)
{
    uint32_t global = symbol_mention(assembler->arena, &assembler->globals, word);
    assembler->globals.list.items[global].is_defined |= defines;
    if (global == assembler->bytecode->globals.count)
        VECTOR_PUSH(assembler->arena, &assembler->bytecode->globals, word.name);
    return global;
}

static uint32_t mention_slot(Assembler *assembler, Word word, Opcode opcode)
{
    Body *body = &assembler->body;
    uint32_t number = symbol_mention(assembler->arena, &body->slots, word);
    Symbol *symbol = &body->slots.list.items[number];
    symbol->is_defined |= opcode == BC_STORE || opcode == BC_NEW_BOX || opcode == BC_ITERATE;
    if (symbol->value == NO_INDEX) {
        SlotKind kind = opcode_info(opcode)->a == ARG_LOOP ? SLOT_LOOP : SLOT_VARIABLE;
        add_slot(assembler, symbol, (Slot){.name = word.name, .kind = kind});
    }
    Slot *slot = &body->code->slots.items[symbol->value];
    if (opcode == BC_NEW_BOX && slot->kind != SLOT_LOOP &&
        symbol->value >= body->code->parameter_count)
        slot->is_boxed = true;
    return symbol->value;
}

static uint32_t find_closure(Assembler *assembler, Word word)
{
    uint32_t function = symbol_find(&assembler->line, &assembler->functions, word, "function");
    Code *code = function == NO_INDEX ? NULL : assembler->bytecode->functions.items[function];
    if (code && code->kind == CODE_FUNCTION)
        code->kind = CODE_CLOSURE;
    return function;
}

static uint32_t take_named_argument(Assembler *assembler, Opcode opcode, ArgumentKind kind)
{
    static const char *const nouns[] = {
        [ARG_NAME] = "the name of a field or method", [ARG_GLOBAL] = "the name of a global",
        [ARG_FUNCTION] = "the name of a function",    [ARG_CLOSURE] = "the name of a function",
        [ARG_CLASS] = "the name of a class",          [ARG_BUILTIN] = "the name of a built-in",
        [ARG_SLOT] = "the name of a variable",        [ARG_LOOP] = "a name for the loop",
        [ARG_CAPTURE] = "the name of a capture",      [ARG_TARGET] = "a label",
    };
    Line *line = &assembler->line;
    Word word = take_word(line, nouns[kind]);
    if (line->has_failed)
        return 0;
    switch (kind) {
    case ARG_NAME: return pool_name(&assembler->pools, word.name);
    case ARG_GLOBAL: return mention_global(assembler, word, opcode != BC_LOAD_GLOBAL);
    case ARG_FUNCTION: return symbol_find(line, &assembler->functions, word, "function");
    case ARG_CLOSURE: return find_closure(assembler, word);
    case ARG_CLASS: return symbol_find(line, &assembler->classes, word, "class");
    case ARG_BUILTIN: return symbol_find(line, &assembler->builtins, word, "built-in");
    case ARG_CAPTURE: return symbol_find(line, &assembler->body.captures, word, "`.capture`");
    case ARG_TARGET: return symbol_mention(assembler->arena, &assembler->body.labels, word);
    default: return mention_slot(assembler, word, opcode);
    }
}

// TYPE[SLOT]
static uint32_t take_method_slot(Assembler *assembler, Opcode opcode)
{
    Line *line = &assembler->line;
    MethodSlot named = {.type = take_named_argument(assembler, opcode, ARG_CLASS)};
    take_symbol(line, "[");
    named.slot = take_number(line, "the number of a slot");
    take_symbol(line, "]");
    return pool_method_slot(&assembler->pools, named);
}

static uint32_t take_argument(Assembler *assembler, Opcode opcode, ArgumentKind kind)
{
    Body *body = &assembler->body;
    switch (kind) {
    case ARG_NONE: return 0;
    case ARG_COUNT:
        return take_number(&assembler->line, opcode == BC_LIST ? "the number of elements"
                                                               : "the number of arguments");
    case ARG_CONSTANT: return pool_constant(&assembler->pools, take_constant(&assembler->line));
    case ARG_METHOD: return take_method_slot(assembler, opcode);
    case ARG_TABLE:
        VECTOR_PUSH(assembler->arena, &body->code->tables, (SwitchTable){0});
        body->lacks_default = true;
        return body->code->tables.count - 1;
    default: return take_named_argument(assembler, opcode, kind);
    }
}

// case CONSTANT -> LABEL
// default -> LABEL
static void read_case(Assembler *assembler, Word keyword, bool is_default)
{
    Line *line = &assembler->line;
    Body *body = &assembler->body;
    if (!body->lacks_default) {
        line_error(line, keyword.range, "`%s` belongs between a `switch` and its default",
                   keyword.name);
        return;
    }
    uint32_t constant = is_default ? 0 : take_argument(assembler, BC_SWITCH, ARG_CONSTANT);
    take_symbol(line, "->");
    uint32_t label = take_argument(assembler, BC_SWITCH, ARG_TARGET);
    SwitchTable *table = &VECTOR_LAST(&body->code->tables);
    if (is_default)
        table->default_target = label;
    else
        VECTOR_PUSH(assembler->arena, &table->cases, (SwitchCase){constant, label});
    body->lacks_default = !is_default;
}

// @LINE:COL [LINE:COL-LINE:COL] [scope N]
static void read_place(Assembler *assembler, Written *written)
{
    Line *line = &assembler->line;
    written->has_place = accept_symbol(line, "@");
    if (!written->has_place)
        return;
    written->site.at = take_position(line);
    bool has_range = !line_is_over(line) && !text_starts_with(line->rest, "scope");
    written->site.range = has_range ? take_range(line, assembler->source)
                                    : usual_range(assembler->source, written->site.at);
    written->site.scope = take_scope(line);
}

void read_instruction(Assembler *assembler, Word mnemonic, bool starts_step)
{
    Line *line = &assembler->line;
    Body *body = &assembler->body;
    bool is_default = strcmp(mnemonic.name, "default") == 0;
    if (is_default || strcmp(mnemonic.name, "case") == 0) {
        read_case(assembler, mnemonic, is_default);
        return;
    }
    end_cases(assembler);
    uint32_t number = symbol_find(line, &assembler->mnemonics, mnemonic, "instruction");
    Opcode opcode = number == NO_INDEX ? BC_NOP : (Opcode)number;
    const OpcodeInfo *info = opcode_info(opcode);
    Instruction instruction = {.opcode = opcode, .starts_step = starts_step};
    instruction.a = take_argument(assembler, opcode, info->a);
    if (info->b != ARG_NONE)
        accept_symbol(line, ",");
    instruction.b = take_argument(assembler, opcode, info->b);
    body->code->is_generator |= opcode == BC_YIELD && body->index != 0;

    VECTOR_PUSH(assembler->arena, &body->code->instructions, instruction);
    VECTOR_PUSH(assembler->arena, &body->places, range_between(mnemonic.range, line->taken));
    read_place(assembler, &body->coming);
    VECTOR_PUSH(assembler->arena, &body->written, body->coming);
    body->coming = (Written){0};
}
