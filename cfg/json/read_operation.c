// One operation. Here names become indexes; whether the operands suit the operation is a question
// for cfg_check().
#include "cfg/json/reader.h"

#include <string.h>

#include "base/suggest.h"
#include "lang/numbers.h"

static uint32_t find_or_add_variable(Reader *reader, const char *name)
{
    uint32_t *index = table_at(&reader->scratch, &reader->variables, text_of(name));
    if (*index == NO_INDEX) {
        *index = reader->function->variables.count;
        VECTOR_PUSH(reader->arena, &reader->function->variables,
                    (Variable){name, VARIABLE_TEMPORARY, .range.file = reader->source_file});
    }
    return *index;
}

static uint32_t find_or_add_global(Reader *reader, const char *name)
{
    uint32_t *index = table_at(&reader->scratch, &reader->globals, text_of(name));
    if (*index == NO_INDEX) {
        *index = reader->cfg->globals.count;
        VECTOR_PUSH(reader->arena, &reader->cfg->globals,
                    (Global){.name = name, .range.file = reader->source_file});
    }
    return *index;
}

static uint32_t find_builtin(Reader *reader, const char *name)
{
    Builtin found = builtin_find(name);
    if (found == BUILTIN_COUNT) {
        Suggestion suggestion = {.typed = name};
        for (Builtin builtin = 0; builtin < BUILTIN_COUNT; builtin++)
            suggestion_offer(&suggestion, builtin_signature(builtin)->name);
        reader_unknown(reader, "built-in", name, suggestion.best);
    }
    return found;
}

static bool parse_constant(Arena *arena, Text text, Constant *constant)
{
    switch (constant->kind) {
    case CONSTANT_INT: return int_parse(text, &constant->integer);
    case CONSTANT_FLOAT: return float_parse_written(text, &constant->real);
    case CONSTANT_STRING:
        constant->string = (Text){arena_copy(arena, text.bytes, text.length), text.length};
        return true;
    case CONSTANT_BOOL:
        constant->boolean = text_equals(text, text_of("true"));
        return constant->boolean || text_equals(text, text_of("false"));
    default: return true; // the tag says it all
    }
}

static Operand read_constant(Reader *reader, ConstantKind kind, json_t *value)
{
    Operand operand = {.kind = OPERAND_CONSTANT, .constant.kind = kind};
    const char *tag = constant_type_name(kind);
    Text text = {json_string_value(value), json_string_length(value)};
    if (!json_is_string(value))
        reader_fault(reader, "the value of \"%s\" must be in quotes, as in {\"int\": \"1\"}", tag);
    else if (!parse_constant(reader->arena, text, &operand.constant))
        reader_fault(reader, "\"%.40s\" is no %s", text.bytes, tag);
    return operand;
}

static Operand read_named_operand(Reader *reader, OperandKind kind, Field field)
{
    if (kind == OPERAND_FUNCTION)
        return (Operand){kind,
                         .index = field_reference(reader, field, &reader->functions, "function")};
    const char *name = field_name(reader, field);
    if (!name)
        return (Operand){0};
    if (kind == OPERAND_VARIABLE)
        return (Operand){kind, .index = find_or_add_variable(reader, name)};
    if (kind == OPERAND_GLOBAL)
        return (Operand){kind, .index = find_or_add_global(reader, name)};
    return (Operand){kind, .index = find_builtin(reader, name)};
}

Operand read_operand(Reader *reader, Field field)
{
    static const char *const tags[] = {[OPERAND_VARIABLE] = "var",
                                       [OPERAND_GLOBAL] = "global",
                                       [OPERAND_FUNCTION] = "function",
                                       [OPERAND_BUILTIN] = "builtin"};
    void *member = json_object_size(field.value) == 1 ? json_object_iter(field.value) : NULL;
    const char *tag = member ? json_object_iter_key(member) : "";
    json_t *value = json_object_iter_value(member);
    for (OperandKind kind = OPERAND_VARIABLE; kind <= OPERAND_BUILTIN; kind++) {
        if (strcmp(tag, tags[kind]) == 0)
            return read_named_operand(reader, kind, (Field){tag, value});
    }
    for (ConstantKind kind = CONSTANT_NIL; kind <= CONSTANT_STRING; kind++) {
        if (strcmp(tag, constant_type_name(kind)) == 0)
            return read_constant(reader, kind, value);
    }
    reader_fault(reader,
                 "expected an operand in \"%s\": an object with one of the members var, global, "
                 "function, builtin, int, float, string, bool, nil and done",
                 field.key);
    return (Operand){0};
}

static OperationKind read_kind(Reader *reader, json_t *object)
{
    const char *name = field_name(reader, field_required(reader, object, "op"));
    if (!name)
        return OP_COPY;
    for (OperationKind kind = 0; kind < OPERATION_KIND_COUNT; kind++) {
        if (strcmp(name, operation_info(kind)->name) == 0)
            return kind;
    }
    Suggestion suggestion = {.typed = name};
    for (OperationKind kind = 0; kind < OPERATION_KIND_COUNT; kind++)
        suggestion_offer(&suggestion, operation_info(kind)->name);
    reader_unknown(reader, "kind of operation", name, suggestion.best);
    return OP_COPY;
}

static Operator read_operator(Reader *reader, json_t *object, bool is_unary)
{
    const char *spelling = field_name(reader, field_required(reader, object, "operator"));
    Operator op = spelling ? operator_find(spelling, is_unary) : OPERATOR_NONE;
    if (spelling && op == OPERATOR_NONE)
        reader_unknown(reader, is_unary ? "unary operator" : "binary operator", spelling, NULL);
    return op;
}

// Only what the kind needs is read, so a pass that changes the kind need not tidy up.
static void read_detail(Reader *reader, json_t *object, Operation *operation)
{
    switch (operation->kind) {
    case OP_UNARY:
    case OP_BINARY:
        operation->op = read_operator(reader, object, operation->kind == OP_UNARY);
        break;
    case OP_IF:
        if (operation->operand_count == 2)
            operation->op = read_operator(reader, object, false);
        break;
    case OP_CALL_METHOD:
        operation->name = field_name(reader, field_required(reader, object, "name"));
        operation->target =
            field_reference(reader, field_of(object, "type"), &reader->classes, "class");
        operation->is_typed = operation->target != NO_INDEX;
        break;
    case OP_GET_FIELD:
    case OP_SET_FIELD:
    case OP_REF_FIELD:
    case OP_CALL_SUPER:
        operation->name = field_name(reader, field_required(reader, object, "name"));
        break;
    case OP_CLOSURE:
        operation->target = field_reference(reader, field_required(reader, object, "function"),
                                            &reader->functions, "function");
        break;
    case OP_NEW:
        operation->has_pool = field_flag(reader, field_of(object, "in_pool"));
        operation->target = field_reference(reader, field_required(reader, object, "class"),
                                            &reader->classes, "class");
        break;
    default: break;
    }
}

Operation *read_operation(Reader *reader, json_t *object)
{
    Operation *operation = ARENA_NEW(reader->arena, Operation);
    operation->kind = read_kind(reader, object);
    Field arguments = field_of(object, "args"), result = field_of(object, "result");
    operation->operand_count = (uint32_t)field_length(reader, arguments);
    operation->operands = ARENA_ARRAY(reader->arena, Operand, operation->operand_count);
    for (uint32_t i = 0; i < operation->operand_count; i++)
        operation->operands[i] = read_operand(reader, field_item(arguments, i));
    if (result.value)
        operation->result = read_operand(reader, result);
    read_detail(reader, object, operation);
    operation->declares = field_flag(reader, field_of(object, "declares")) && result.value;
    operation->is_implicit = field_flag(reader, field_of(object, "implicit"));
    operation->scope = read_scope(reader, object);
    operation->labels = read_labels(reader, object);
    operation->jumps = read_jump(reader, object);
    read_operation_positions(reader, object, operation);
    return operation;
}
