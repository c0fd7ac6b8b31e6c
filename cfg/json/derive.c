// A file may leave out whatever follows from its operations: that a variable is boxed, that a
// function is a closure or a generator, which class `super` starts from.
#include "cfg/json/reader.h"

#include <string.h>

static Variable *variable_of(const Function *function, Operand operand)
{
    return operand.kind == OPERAND_VARIABLE ? &function->variables.items[operand.index] : NULL;
}

static void derive_from_operation(Function *function, const Operation *operation, bool *is_set)
{
    function->is_generator |= operation->kind == OP_YIELD;
    Variable *result = variable_of(function, operation->result);
    if (result)
        is_set[operation->result.index] = true;
    if (result && operation->kind == OP_ITERATE && result->kind >= VARIABLE_LOCAL)
        result->kind = VARIABLE_LOOP;
    for (uint32_t i = 0; operation_takes_places(operation) && i < operation->operand_count; i++) {
        Variable *place = variable_of(function, operation->operands[i]);
        if (!place)
            continue;
        place->is_boxed = is_set[operation->operands[i].index] = true;
        if (place->kind == VARIABLE_TEMPORARY)
            place->kind = VARIABLE_LOCAL;
    }
}

// A name that is neither listed nor stored to is a slip, not a variable that is always nil.
static void refuse_unknown_variables(Reader *reader, const Block *block, bool *is_set)
{
    reader->block = block->id;
    for (uint32_t i = 0; i < block->operations.count; i++) {
        const Operation *operation = block->operations.items[i];
        reader->operation = i;
        for (uint32_t j = 0; j < operation->operand_count; j++) {
            const Variable *variable = variable_of(reader->function, operation->operands[j]);
            if (!variable || is_set[operation->operands[j].index])
                continue;
            is_set[operation->operands[j].index] = true;
            reader_fault(reader,
                         "there is no variable `%s`: nothing stores to it, and it is not listed",
                         variable->name);
        }
    }
    reader->block = NULL;
    reader->operation = NO_INDEX;
}

void derive_variables(Reader *reader, uint32_t declared_count)
{
    Function *function = reader->function;
    bool *is_set = ARENA_ARRAY(&reader->scratch, bool, function->variables.count);
    for (uint32_t i = 0; i < declared_count; i++)
        is_set[i] = true;
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        const Block *block = &function->blocks.items[i];
        for (uint32_t j = 0; j < block->operations.count; j++)
            derive_from_operation(function, block->operations.items[j], is_set);
    }
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        if (function->blocks.items[i].is_reachable)
            refuse_unknown_variables(reader, &function->blocks.items[i], is_set);
    }
}

// An operation that a pass added is in the scope of the one before it, or else of the one after,
// so that adding it ends no lifetime early.
void derive_operation_scopes(Function *function)
{
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        Operation **operations = function->blocks.items[i].operations.items;
        uint32_t count = function->blocks.items[i].operations.count, first = 0;
        while (first < count && operations[first]->scope == NO_INDEX)
            first++;
        uint32_t scope = first < count ? operations[first]->scope : 0;
        for (uint32_t j = 0; j < count; j++) {
            if (operations[j]->scope == NO_INDEX)
                operations[j]->scope = scope;
            scope = operations[j]->scope;
        }
    }
}

static void classify_function(Function *function, FunctionKind kind, uint32_t class_index)
{
    if (function->kind == FUNCTION_FILE_LEVEL)
        function->kind = kind;
    if (function->class_index == NO_INDEX)
        function->class_index = class_index;
}

// A closure is in the class of its maker, so one that has learnt its class is visited again.
static void classify_closures(Arena *scratch, Cfg *cfg, const Function *maker, Indexes *pending)
{
    for (uint32_t i = 0; i < maker->blocks.count; i++) {
        const Block *block = &maker->blocks.items[i];
        for (uint32_t j = 0; j < block->operations.count; j++) {
            const Operation *operation = block->operations.items[j];
            if (operation->kind != OP_CLOSURE)
                continue;
            Function *closure = cfg->functions.items[operation->target];
            if (closure->class_index == NO_INDEX && maker->class_index != NO_INDEX)
                VECTOR_PUSH(scratch, pending, operation->target);
            classify_function(closure, FUNCTION_CLOSURE, maker->class_index);
        }
    }
}

void derive_functions(Arena *scratch, Cfg *cfg)
{
    for (uint32_t i = 0; i < cfg->classes.count; i++) {
        const Members *methods = &cfg->classes.items[i].own_methods;
        for (uint32_t j = 0; j < methods->count; j++) {
            Function *function = cfg->functions.items[methods->items[j].function];
            classify_function(function, FUNCTION_METHOD, i);
            methods->items[j].parameter_count =
                function->parameter_count - (function->parameter_count > 0);
        }
    }
    Indexes pending = {0};
    for (uint32_t i = 0; i < cfg->functions.count; i++) {
        if (cfg->functions.items[i]->capture_count > 0)
            classify_function(cfg->functions.items[i], FUNCTION_CLOSURE, NO_INDEX);
        VECTOR_PUSH(scratch, &pending, i);
    }
    while (pending.count > 0)
        classify_closures(scratch, cfg, cfg->functions.items[VECTOR_POP(&pending)], &pending);
}

// `outer.inner#2` prints as `inner`; `<top>` and `outer.<func@3:9>` have no name.
const char *derive_bare_name(Arena *arena, const char *name)
{
    const char *dot = strrchr(name, '.'), *last = dot ? dot + 1 : name;
    size_t length = strcspn(last, "#");
    return length == 0 || *last == '<' ? NULL : arena_copy(arena, last, length);
}
