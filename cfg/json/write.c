// What a pass computes with stands at the top of each object. What only the steppers and the
// messages need is kept apart under `source`, so that two operands are the same when they are
// equal.
#include "cfg/json/write.h"

#include "base/table.h"
#include "cfg/notation.h"
#include "lang/constant_json.h"

typedef struct {
    JsonWriter json;
    const Cfg *cfg;
    const CfgJsonExtras *extras;
    uint32_t function_index;
    const Function *function;

    // Edges share the tails of their lists of jumps, so each function has one table of them.
    Arena arena;
    Table jump_numbers; // by address
    VECTOR(const Jump *) jumps;
} Writer;

const char *function_kind_name(FunctionKind kind)
{
    static const char *const names[] = {[FUNCTION_TOP] = "top",
                                        [FUNCTION_FILE_LEVEL] = "function",
                                        [FUNCTION_METHOD] = "method",
                                        [FUNCTION_CLOSURE] = "closure"};
    return names[kind];
}

const char *jump_kind_name(JumpKind kind)
{
    static const char *const names[] = {
        [JUMP_GOTO] = "goto", [JUMP_BREAK] = "break", [JUMP_CONTINUE] = "continue"};
    return names[kind];
}

static void write_flag(JsonWriter *json, const char *key, bool is_set)
{
    if (is_set)
        json_put_bool(json, key, true);
}

// An unknown range is left out of an object, and is null in an array.
static void write_range(JsonWriter *json, const char *key, Range range)
{
    if (range_is_known(range))
        json_put_range(json, key, range);
    else if (!key)
        json_put_null(json, NULL);
}

static void write_position(JsonWriter *json, const char *key, Position position)
{
    if (position.line == 0)
        return;
    json_begin_array(json, key);
    json_put_int(json, NULL, position.line);
    json_put_int(json, NULL, position.column);
    json_end_array(json);
}

static void write_operand(JsonWriter *json, const char *key, const Cfg *cfg,
                          const Function *function, Operand operand)
{
    if (operand.kind == OPERAND_NONE) {
        json_put_null(json, key);
        return;
    }
    json_begin_object(json, key);
    if (operand.kind == OPERAND_CONSTANT)
        constant_write_json_member(json, operand.constant);
    else if (operand.kind == OPERAND_VARIABLE)
        json_put_string(json, "var", function->variables.items[operand.index].name);
    else if (operand.kind == OPERAND_GLOBAL)
        json_put_string(json, "global", cfg->globals.items[operand.index].name);
    else if (operand.kind == OPERAND_FUNCTION)
        json_put_string(json, "function", cfg->functions.items[operand.index]->name);
    else
        json_put_string(json, "builtin", builtin_signature((Builtin)operand.index)->name);
    json_end_object(json);
}

static void write_source(JsonWriter *json, const Operation *operation)
{
    if (!range_is_known(operation->range))
        return;
    json_begin_object(json, "source");
    write_position(json, "end", operation->range.end);
    write_position(json, "at", operation->at);
    json_begin_array(json, "args");
    for (uint32_t i = 0; i < operation->operand_count; i++)
        write_range(json, NULL, operation->operands[i].range);
    json_end_array(json);
    write_range(json, "result", operation->result.range);
    write_range(json, "store", operation->store_range);
    json_end_object(json);
}

void operation_write_json_members(JsonWriter *json, const Cfg *cfg, const Function *function,
                                  const Operation *operation)
{
    Buffer text = {0};
    operation_write(&text, cfg, function, operation);
    json_put_text(json, "text", buffer_text(&text));
    buffer_free(&text);

    json_put_string(json, "op", operation_info(operation->kind)->name);
    write_operand(json, "result", cfg, function, operation->result);
    json_begin_array(json, "args");
    for (uint32_t i = 0; i < operation->operand_count; i++)
        write_operand(json, NULL, cfg, function, operation->operands[i]);
    json_end_array(json);

    if (operation->kind == OP_PHI) {
        json_begin_array(json, "from");
        for (uint32_t i = 0; i < operation->operand_count; i++)
            json_put_string(json, NULL, function->blocks.items[operation->from[i]].id);
        json_end_array(json);
    }
    if (operation->op != OPERATOR_NONE)
        json_put_string(json, "operator", operator_spelling(operation->op));
    if (operation->name)
        json_put_string(json, "name", operation->name);
    if (operation->kind == OP_CLOSURE)
        json_put_string(json, "function", cfg->functions.items[operation->target]->name);
    if (operation->kind == OP_NEW)
        json_put_string(json, "class", cfg->classes.items[operation->target].name);
    if (operation->is_typed)
        json_put_string(json, "type", cfg->classes.items[operation->target].name);
    write_flag(json, "in_pool", operation->has_pool);
    write_flag(json, "declares", operation->declares);
    write_flag(json, "implicit", operation->is_implicit);

    json_put_int(json, "scope", operation->scope);
    json_put_int(json, "line", operation->range.start.line);
    json_put_int(json, "col", operation->range.start.column);
    write_source(json, operation);
}

void edge_write_json_members(JsonWriter *json, const Edge *edge, const char *target_id)
{
    json_put_string(json, "to", target_id);
    json_put_string(json, "kind", edge_kind_name(edge->kind));
    if (edge->kind == EDGE_CASE)
        constant_write_json(json, "value", edge->value);
    if (edge->at != 0)
        json_put_int(json, "at", edge->at);
}

static void write_jump_number(Writer *writer, const char *key, const Jump *jump)
{
    if (!jump)
        return;
    uintptr_t address = (uintptr_t)jump;
    uint32_t *number = table_at(&writer->arena, &writer->jump_numbers,
                                (Text){(const char *)&address, sizeof address});
    if (*number == NO_INDEX) {
        *number = writer->jumps.count;
        VECTOR_PUSH(&writer->arena, &writer->jumps, jump);
    }
    json_put_int(&writer->json, key, *number);
}

// Writing a jump can add the next one to the table.
static void write_jumps(Writer *writer)
{
    JsonWriter *json = &writer->json;
    if (writer->jumps.count == 0)
        return;
    json_begin_array(json, "jumps");
    for (uint32_t i = 0; i < writer->jumps.count; i++) {
        const Jump *jump = writer->jumps.items[i];
        json_begin_object(json, NULL);
        json_put_string(json, "kind", jump_kind_name(jump->kind));
        if (jump->label)
            json_put_string(json, "label", jump->label);
        write_range(json, "range", jump->range);
        write_jump_number(writer, "jump", jump->next);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_labels(JsonWriter *json, const Label *labels)
{
    if (!labels)
        return;
    json_begin_array(json, "labels");
    for (const Label *label = labels; label; label = label->next) {
        json_begin_object(json, NULL);
        json_put_string(json, "name", label->name);
        write_range(json, "range", label->range);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_operations(Writer *writer, const Block *block)
{
    JsonWriter *json = &writer->json;
    json_begin_array(json, "ops");
    for (uint32_t i = 0; i < block->operations.count; i++) {
        const Operation *operation = block->operations.items[i];
        json_begin_object(json, NULL);
        operation_write_json_members(json, writer->cfg, writer->function, operation);
        write_labels(json, operation->labels);
        write_jump_number(writer, "jump", operation->jumps);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_block(Writer *writer, uint32_t index)
{
    JsonWriter *json = &writer->json;
    const CfgJsonExtras *extras = writer->extras;
    const Block *blocks = writer->function->blocks.items, *block = &blocks[index];
    json_begin_object(json, NULL);
    json_put_string(json, "id", block->id);
    json_put_bool(json, "reachable", block->is_reachable);
    write_labels(json, block->labels);
    if (block->operations.count == 0) {
        json_put_int(json, "scope", block->scope);
        write_range(json, "range", block->range);
    }
    if (extras->block)
        extras->block(extras->context, json, writer->function_index, index);
    write_operations(writer, block);
    json_begin_array(json, "edges");
    for (uint32_t i = 0; i < block->edges.count; i++) {
        const Edge *edge = &block->edges.items[i];
        json_begin_object(json, NULL);
        edge_write_json_members(json, edge, blocks[edge->to].id);
        write_jump_number(writer, "jump", edge->jumps);
        if (extras->edge)
            extras->edge(extras->context, json, writer->function_index, index, i);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}

// Begins an array that stays on one line, and gives what end_line() needs.
static int begin_line(JsonWriter *json, const char *key)
{
    int broken_depth = json->broken_depth;
    json_begin_array(json, key);
    json->broken_depth = 0;
    return broken_depth;
}

static void end_line(JsonWriter *json, int broken_depth)
{
    json_end_array(json);
    json->broken_depth = broken_depth;
}

static void write_names(JsonWriter *json, const char *key, const Function *function,
                        VariableKind kind)
{
    int broken_depth = begin_line(json, key);
    for (uint32_t i = 0; i < function->parameter_count + function->capture_count; i++) {
        if (function->variables.items[i].kind == kind)
            json_put_string(json, NULL, function->variables.items[i].name);
    }
    end_line(json, broken_depth);
}

static void write_variables(JsonWriter *json, const Function *function)
{
    int broken_depth = begin_line(json, "scopes");
    for (uint32_t i = 0; i < function->scope_parents.count; i++)
        json_put_int(json, NULL, function->scope_parents.items[i]);
    end_line(json, broken_depth);

    json_begin_array(json, "variables");
    json->broken_depth = json->depth;
    for (uint32_t i = 0; i < function->variables.count; i++) {
        const Variable *variable = &function->variables.items[i];
        json_begin_object(json, NULL);
        json_put_string(json, "name", variable->name);
        json_put_string(json, "kind", variable_kind_name(variable->kind));
        json_put_int(json, "scope", variable->scope);
        write_flag(json, "boxed", variable->is_boxed);
        write_flag(json, "file_level", variable->is_file_level);
        write_range(json, "range", variable->range);
        json_end_object(json);
    }
    json_end_array(json);
    json->broken_depth = broken_depth;
}

static void write_function(Writer *writer, uint32_t index)
{
    JsonWriter *json = &writer->json;
    const Function *function = writer->cfg->functions.items[index];
    writer->function_index = index;
    writer->function = function;
    writer->jump_numbers = (Table){0};
    writer->jumps.count = 0;

    json_begin_object(json, NULL);
    json_put_string(json, "name", function->name);
    json_put_string(json, "kind", function_kind_name(function->kind));
    write_flag(json, "generator", function->is_generator);
    if (function->class_index != NO_INDEX)
        json_put_string(json, "class", writer->cfg->classes.items[function->class_index].name);
    write_range(json, "range", function->range);
    write_names(json, "params", function, VARIABLE_PARAMETER);
    write_names(json, "captures", function, VARIABLE_CAPTURE);
    write_variables(json, function);
    if (writer->extras->function)
        writer->extras->function(writer->extras->context, json, index);
    write_jump_number(writer, "jump", function->entry_jumps);
    json_begin_array(json, "blocks");
    for (uint32_t i = 0; i < function->blocks.count; i++)
        write_block(writer, i);
    json_end_array(json);
    write_jumps(writer);
    json_end_object(json);
}

static void write_signatures(JsonWriter *json, const Members *signatures)
{
    json_begin_array(json, "signatures");
    for (uint32_t i = 0; i < signatures->count; i++) {
        json_begin_object(json, NULL);
        json_put_string(json, "name", signatures->items[i].name);
        json_put_int(json, "params", signatures->items[i].parameter_count);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_class(JsonWriter *json, const Cfg *cfg, const Class *class)
{
    json_begin_object(json, NULL);
    json_put_string(json, "name", class->name);
    json_begin_array(json, "bases");
    for (uint32_t i = 0; i < class->bases.count; i++)
        json_put_string(json, NULL, cfg->classes.items[class->bases.items[i]].name);
    json_end_array(json);
    json_begin_array(json, "fields");
    for (uint32_t i = 0; i < class->own_fields.count; i++)
        json_put_string(json, NULL, class->own_fields.items[i].name);
    json_end_array(json);
    json_begin_array(json, "methods");
    for (uint32_t i = 0; i < class->own_methods.count; i++) {
        const Member *method = &class->own_methods.items[i];
        json_begin_object(json, NULL);
        json_put_string(json, "name", method->name);
        json_put_string(json, "function", cfg->functions.items[method->function]->name);
        json_end_object(json);
    }
    json_end_array(json);
    if (class->is_interface)
        write_signatures(json, &class->own_signatures);
    write_range(json, "range", class->range);
    json_end_object(json);
}

static void write_declarations(JsonWriter *json, const Cfg *cfg)
{
    json_begin_array(json, "globals");
    for (uint32_t i = 0; i < cfg->globals.count; i++) {
        json_begin_object(json, NULL);
        json_put_string(json, "name", cfg->globals.items[i].name);
        write_range(json, "range", cfg->globals.items[i].range);
        json_end_object(json);
    }
    json_end_array(json);
    json_begin_array(json, "classes");
    for (uint32_t i = 0; i < cfg->classes.count; i++)
        write_class(json, cfg, &cfg->classes.items[i]);
    json_end_array(json);
}

static bool needs_version_2(const Block *block)
{
    bool needs = false;
    for (uint32_t i = 0; i < block->operations.count; i++) {
        const Operation *operation = block->operations.items[i];
        needs |= operation->kind == OP_PHI || operation->is_typed || operation->has_pool;
        for (uint32_t k = 0; k < operation->operand_count; k++)
            needs |= operation->operands[k].kind == OPERAND_BUILTIN &&
                     operation->operands[k].index > LAST_BUILTIN_OF_VERSION_1;
    }
    return needs;
}

uint32_t cfg_json_version(const Cfg *cfg)
{
    for (uint32_t c = 0; cfg && c < cfg->classes.count; c++) {
        if (cfg->classes.items[c].is_interface)
            return 2;
    }
    for (uint32_t f = 0; cfg && f < cfg->functions.count; f++) {
        for (uint32_t b = 0; b < cfg->functions.items[f]->blocks.count; b++) {
            if (needs_version_2(&cfg->functions.items[f]->blocks.items[b]))
                return 2;
        }
    }
    return 1;
}

void cfg_write_json(FILE *out, const Cfg *cfg, uint32_t only_function, const CfgJsonExtras *extras)
{
    cfg_put_json(&(JsonWriter){.out = out}, NULL, cfg, only_function, extras);
}

void cfg_put_json(JsonWriter *out, const char *key, const Cfg *cfg, uint32_t only_function,
                  const CfgJsonExtras *extras)
{
    enum { LINE_FOR_EACH_DECLARATION = 2, LINE_FOR_EACH_OPERATION = 6 };
    static const CfgJsonExtras no_extras = {0};
    Writer writer = {.json = *out, .cfg = cfg, .extras = extras ? extras : &no_extras};
    JsonWriter *json = &writer.json;
    json->broken_depth = out->depth + LINE_FOR_EACH_DECLARATION;
    json_begin_object(json, key);
    json_put_string(json, "format", "ite-cfg");
    json_put_int(json, "version", cfg_json_version(cfg));
    uint32_t file = cfg->functions.items[0]->range.file;
    if (cfg->sources && file < cfg->sources->count)
        json_put_string(json, "file", cfg->sources->items[file]->path);
    if (writer.extras->program)
        writer.extras->program(writer.extras->context, json);
    write_declarations(json, cfg);
    json->broken_depth = out->depth + LINE_FOR_EACH_OPERATION;
    json_begin_array(json, "functions");
    for (uint32_t i = 0; i < cfg->functions.count; i++) {
        if (only_function == NO_INDEX || only_function == i)
            write_function(&writer, i);
    }
    json_end_array(json);
    json_end_object(json);
    out->needs_comma = true;
    arena_free(&writer.arena);
}
