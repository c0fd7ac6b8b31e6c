// The listing as JSON, for a program that wants to cut it into blocks or count instructions.
#include "codegen/bytecode/listing.h"
#include "codegen/bytecode/listing/classes.h"
#include "lang/constant_json.h"

typedef struct {
    JsonWriter json;
    const Bytecode *bytecode;
    const Remarks *remarks;
    Buffer text;
} Lister;

static void write_names(JsonWriter *json, const char *key, const Names *names)
{
    json_begin_array(json, key);
    for (uint32_t i = 0; i < names->count; i++)
        json_put_string(json, NULL, names->items[i]);
    json_end_array(json);
}

static void write_slots(JsonWriter *json, const Code *code)
{
    static const char *const kinds[] = {
        [SLOT_VARIABLE] = "variable", [SLOT_TEMPORARY] = "temporary", [SLOT_LOOP] = "loop"};
    json_begin_array(json, "slots");
    for (uint32_t i = 0; i < code->slots.count; i++) {
        const Slot *slot = &code->slots.items[i];
        json_begin_object(json, NULL);
        json_put_string(json, "name", slot->name);
        json_put_string(json, "kind", i < code->parameter_count ? "parameter" : kinds[slot->kind]);
        json_put_bool(json, "boxed", slot->is_boxed);
        json_put_int(json, "scope", slot->scope);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_table(Lister *lister, const SwitchTable *table)
{
    JsonWriter *json = &lister->json;
    json_begin_array(json, "cases");
    for (uint32_t i = 0; i < table->cases.count; i++) {
        const SwitchCase *entry = &table->cases.items[i];
        json_begin_object(json, NULL);
        constant_write_json(json, "value", lister->bytecode->constants.items[entry->constant]);
        json_put_int(json, "target", entry->target);
        json_end_object(json);
    }
    json_end_array(json);
    json_put_int(json, "default", table->default_target);
}

static void write_argument(Lister *lister, const Code *code, ArgumentKind kind, uint32_t value)
{
    JsonWriter *json = &lister->json;
    switch (kind) {
    case ARG_NONE: break;
    case ARG_COUNT: json_put_int(json, "count", value); break;
    case ARG_TARGET: json_put_int(json, "target", value); break;
    case ARG_TABLE: write_table(lister, &code->tables.items[value]); break;
    case ARG_METHOD:
        json_put_string(json, "type", argument_name(lister->bytecode, code, kind, value));
        json_put_int(json, "slot", lister->bytecode->method_slots.items[value].slot);
        json_put_string(json, "name", bytecode_slot_method(lister->bytecode, value)->name);
        break;
    case ARG_CONSTANT:
        constant_write_json(json, "value", lister->bytecode->constants.items[value]);
        break;
    default: json_put_string(json, "name", argument_name(lister->bytecode, code, kind, value));
    }
}

static void write_instruction(Lister *lister, uint32_t function, uint32_t offset)
{
    JsonWriter *json = &lister->json;
    const Code *code = lister->bytecode->functions.items[function];
    const Instruction *instruction = &code->instructions.items[offset];
    const OpcodeInfo *info = opcode_info(instruction->opcode);
    const Site *site = &code->sites.items[instruction->site];
    json_begin_object(json, NULL);
    json_put_int(json, "offset", offset);
    json_put_string(json, "op", info->mnemonic);
    write_argument(lister, code, info->a, instruction->a);
    write_argument(lister, code, info->b, instruction->b);
    buffer_clear(&lister->text);
    instruction_write(&lister->text, lister->bytecode, code, offset);
    json_put_text(json, "text", buffer_text(&lister->text));
    json_put_bool(json, "step", instruction->starts_step);
    json_put_string(json, "block", code_block_name(code, offset));
    json_put_int(json, "line", site->at.line);
    json_put_int(json, "col", site->at.column);
    json_put_int(json, "scope", site->scope);

    buffer_clear(&lister->text);
    if (lister->remarks)
        lister->remarks->write(lister->remarks->context, &lister->text, function, offset);
    if (lister->text.length > 0)
        json_put_text(json, "fused", buffer_text(&lister->text));
    json_end_object(json);
}

static void write_function(Lister *lister, uint32_t function)
{
    static const char *const kinds[] = {[CODE_TOP] = "top",
                                        [CODE_FUNCTION] = "function",
                                        [CODE_METHOD] = "method",
                                        [CODE_CLOSURE] = "closure"};
    JsonWriter *json = &lister->json;
    const Code *code = lister->bytecode->functions.items[function];
    json_begin_object(json, NULL);
    json_put_string(json, "name", code->name);
    json_put_string(json, "kind", kinds[code->kind]);
    if (code->class_index != NO_INDEX)
        json_put_string(json, "class", lister->bytecode->classes.items[code->class_index].name);
    json_put_bool(json, "generator", code->is_generator);
    json_begin_array(json, "params");
    for (uint32_t i = 0; i < code->parameter_count; i++)
        json_put_string(json, NULL, code->slots.items[i].name);
    json_end_array(json);
    write_names(json, "captures", &code->captures);
    write_slots(json, code);
    json_put_int(json, "max_stack", code->max_stack);
    json_begin_array(json, "instructions");
    for (uint32_t offset = 0; offset < code->instructions.count; offset++)
        write_instruction(lister, function, offset);
    json_end_array(json);
    json_end_object(json);
}

void listing_print_json(FILE *out, const Bytecode *bytecode, const Remarks *remarks)
{
    Lister lister = {
        .json = {.out = out, .broken_depth = 4}, .bytecode = bytecode, .remarks = remarks};
    JsonWriter *json = &lister.json;
    json_begin_object(json, NULL);
    json_put_string(json, "format", "ite-bytecode");
    json_put_int(json, "version", bytecode_version(bytecode));
    write_names(json, "globals", &bytecode->globals);
    classes_write_json(json, bytecode);
    json_begin_array(json, "functions");
    for (uint32_t function = 0; function < bytecode->functions.count; function++)
        write_function(&lister, function);
    json_end_array(json);
    json_end_object(json);
    buffer_free(&lister.text);
}
