// One function: its scopes and variables, then its blocks, then their edges, since each refers to
// what came before.
#include "cfg/json/reader.h"

#include <inttypes.h>
#include <string.h>

#include "cfg/json/write.h"

static void read_scope_table(Reader *reader, json_t *object)
{
    Field list = field_of(object, "scopes");
    size_t count = field_length(reader, list);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t parent = field_number(reader, field_item(list, i), 0);
        if (parent > 0 && parent >= i)
            reader_fault(reader, "the parent of scope %" PRIu32 " must come before it", i);
        VECTOR_PUSH(reader->arena, &reader->function->scope_parents, parent);
    }
    if (count == 0)
        VECTOR_PUSH(reader->arena, &reader->function->scope_parents, 0);
}

uint32_t read_scope(Reader *reader, json_t *object)
{
    uint32_t scope = field_number(reader, field_of(object, "scope"), NO_INDEX);
    uint32_t count = reader->function->scope_parents.count;
    if (count == 1)
        return NO_INDEX;
    if (scope != NO_INDEX && scope >= count)
        reader_fault(reader, "there is no scope %" PRIu32, scope);
    return scope;
}

static void add_variable(Reader *reader, const char *name, VariableKind kind)
{
    Function *function = reader->function;
    if (reader_declare(reader, &reader->variables, "variable", name, function->variables.count))
        VECTOR_PUSH(reader->arena, &function->variables,
                    (Variable){name, kind, .is_boxed = kind == VARIABLE_CAPTURE,
                               .range.file = reader->source_file});
}

static uint32_t read_names(Reader *reader, Field list, VariableKind kind)
{
    uint32_t before = reader->function->variables.count;
    for (size_t i = 0, count = field_length(reader, list); i < count; i++)
        add_variable(reader, item_name(reader, list, i), kind);
    return reader->function->variables.count - before;
}

// Only "params" and "captures" make a parameter or a capture.
static VariableKind read_variable_kind(Reader *reader, json_t *object)
{
    const char *name = field_name(reader, field_of(object, "kind"));
    for (VariableKind kind = VARIABLE_PARAMETER; name && kind <= VARIABLE_LOOP; kind++) {
        if (strcmp(name, variable_kind_name(kind)) == 0)
            return kind < VARIABLE_LOCAL ? VARIABLE_LOCAL : kind;
    }
    if (name)
        reader_unknown(reader, "kind of variable", name, NULL);
    return VARIABLE_LOCAL;
}

static void read_variable(Reader *reader, json_t *object)
{
    Function *function = reader->function;
    const char *name = field_name(reader, field_required(reader, object, "name"));
    if (!name)
        return;
    VariableKind kind = read_variable_kind(reader, object);
    if (table_get(&reader->variables, text_of(name)) >=
        function->parameter_count + function->capture_count)
        add_variable(reader, name, kind);
    Variable *variable = &function->variables.items[table_get(&reader->variables, text_of(name))];
    uint32_t scope = read_scope(reader, object);
    if (scope != NO_INDEX && (variable->kind == VARIABLE_LOCAL || variable->kind == VARIABLE_LOOP))
        variable->scope = scope;
    variable->is_boxed |= field_flag(reader, field_of(object, "boxed"));
    variable->is_file_level = field_flag(reader, field_of(object, "file_level"));
    variable->range = read_range(reader, field_of(object, "range"));
}

static void read_variables(Reader *reader, json_t *object)
{
    Function *function = reader->function;
    function->parameter_count = read_names(reader, field_of(object, "params"), VARIABLE_PARAMETER);
    function->capture_count = read_names(reader, field_of(object, "captures"), VARIABLE_CAPTURE);
    Field list = field_of(object, "variables");
    for (size_t i = 0, count = field_length(reader, list); i < count; i++)
        read_variable(reader, item_object(reader, list, i));
}

static void read_block(Reader *reader, json_t *object, uint32_t index)
{
    Block block = {.id = field_name(reader, field_required(reader, object, "id"))};
    reader_declare(reader, &reader->blocks, "block", block.id, index);
    reader->block = block.id;
    block.labels = read_labels(reader, object);
    block.range = read_range(reader, field_of(object, "range"));
    uint32_t scope = read_scope(reader, object);
    block.scope = scope == NO_INDEX ? 0 : scope;
    Field list = field_of(object, "ops");
    for (uint32_t i = 0, count = (uint32_t)field_length(reader, list); i < count; i++) {
        reader->operation = i;
        VECTOR_PUSH(reader->arena, &block.operations,
                    read_operation(reader, item_object(reader, list, i)));
    }
    VECTOR_PUSH(reader->arena, &reader->function->blocks, block);
    reader->block = NULL;
    reader->operation = NO_INDEX;
}

static EdgeKind read_edge_kind(Reader *reader, json_t *object)
{
    const char *name = field_name(reader, field_of(object, "kind"));
    for (EdgeKind kind = 0; name && kind < EDGE_KIND_COUNT; kind++) {
        if (strcmp(name, edge_kind_name(kind)) == 0)
            return kind;
    }
    if (name)
        reader_unknown(reader, "kind of edge", name, NULL);
    return EDGE_NEXT;
}

static Constant read_case_value(Reader *reader, json_t *object)
{
    Field field = field_required(reader, object, "value");
    Operand value = field.value ? read_operand(reader, field) : (Operand){0};
    if (value.kind == OPERAND_CONSTANT)
        return value.constant;
    if (value.kind != OPERAND_NONE)
        reader_fault(reader, "the \"value\" of a case must be a constant");
    return (Constant){0};
}

static Edge read_edge(Reader *reader, json_t *object)
{
    Edge edge = {.kind = read_edge_kind(reader, object)};
    edge.to =
        field_reference(reader, field_required(reader, object, "to"), &reader->blocks, "block");
    if (edge.kind == EDGE_CASE)
        edge.value = read_case_value(reader, object);
    edge.jumps = read_jump(reader, object);
    // A pass that drops operations need not look for the dead code that led to them.
    edge.at = field_number(reader, field_of(object, "at"), 0);
    if (edge.to != NO_INDEX && edge.at >= reader->function->blocks.items[edge.to].operations.count)
        edge.at = 0;
    return edge;
}

// A block keeps its edges in the order of their kinds.
static void read_edges(Reader *reader, json_t *object, Block *block)
{
    reader->block = block->id;
    Field list = field_of(object, "edges");
    size_t count = field_length(reader, list);
    Edge *edges = ARENA_ARRAY(&reader->scratch, Edge, count);
    for (size_t i = 0; i < count; i++)
        edges[i] = read_edge(reader, item_object(reader, list, i));
    for (EdgeKind kind = 0; kind < EDGE_KIND_COUNT; kind++) {
        for (size_t i = 0; i < count; i++) {
            if (edges[i].kind == kind)
                VECTOR_PUSH(reader->arena, &block->edges, edges[i]);
        }
    }
    reader->block = NULL;
}

// Like an edge, a phi may name a block that comes later.
static void read_phi_blocks(Reader *reader, json_t *object, const Block *block)
{
    reader->block = block->id;
    for (uint32_t i = 0; i < block->operations.count; i++) {
        Operation *phi = block->operations.items[i];
        if (phi->kind != OP_PHI)
            continue;
        reader->operation = i;
        Field from = field_required(reader, field_item(field_of(object, "ops"), i).value, "from");
        size_t count = field_length(reader, from);
        if (json_is_array(from.value) && count != phi->operand_count)
            reader_fault(reader, "a phi needs one block in \"from\" for each of its \"args\"");
        phi->from = ARENA_ARRAY(reader->arena, uint32_t, count);
        for (size_t k = 0; k < count; k++)
            phi->from[k] = field_reference(reader, (Field){"from", json_array_get(from.value, k)},
                                           &reader->blocks, "block");
    }
    reader->block = NULL;
    reader->operation = NO_INDEX;
}

static void read_blocks(Reader *reader, json_t *object)
{
    Field list = field_required(reader, object, "blocks");
    uint32_t count = (uint32_t)field_length(reader, list);
    if (json_is_array(list.value) && count == 0)
        reader_fault(reader, "\"blocks\" is empty; the first block is the entry");
    for (uint32_t i = 0; i < count; i++)
        read_block(reader, item_object(reader, list, i), i);
    for (uint32_t i = 0; i < count; i++) {
        read_edges(reader, field_item(list, i).value, &reader->function->blocks.items[i]);
        read_phi_blocks(reader, field_item(list, i).value, &reader->function->blocks.items[i]);
    }
}

// Without a kind it stays a file-level function until derive_functions() knows better.
static void read_kind(Reader *reader, json_t *object)
{
    const char *name = field_name(reader, field_of(object, "kind"));
    for (FunctionKind kind = FUNCTION_TOP; name && kind <= FUNCTION_CLOSURE; kind++) {
        if (strcmp(name, function_kind_name(kind)) == 0) {
            reader->function->kind = kind;
            return;
        }
    }
    if (name)
        reader_unknown(reader, "kind of function", name, NULL);
}

void read_function(Reader *reader, json_t *object, Function *function)
{
    reader->function = function;
    reader->owner_kind = "function";
    reader->owner = function->name;
    reader->variables = reader->blocks = (Table){0};

    read_kind(reader, object);
    function->is_generator = field_flag(reader, field_of(object, "generator"));
    function->class_index =
        field_reference(reader, field_of(object, "class"), &reader->classes, "class");
    function->range = read_range(reader, field_of(object, "range"));
    read_jump_table(reader, object);
    function->entry_jumps = read_jump(reader, object);
    read_scope_table(reader, object);
    read_variables(reader, object);
    uint32_t declared_count = function->variables.count;
    read_blocks(reader, object);
    if (reader->fault_count == 0) {
        function_mark_reachable(function);
        derive_variables(reader, declared_count);
        derive_operation_scopes(function);
    }
    reader->owner = NULL;
}
