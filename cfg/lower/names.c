#include "cfg/lower/names.h"

#include <inttypes.h>

#include "base/table.h"

typedef struct {
    Arena *arena, scratch;
    Cfg *cfg;
    Table program_names;   // which temporaries skip
    Names temporary_names; // t1, t2, ..., made once for all functions
    uint32_t last_number;
} Naming;

// `uses` holds the last number that each name was given.
static const char *unique_name(Arena *arena, Arena *scratch, Table *uses, const char *name)
{
    uint32_t *count = table_at(scratch, uses, text_of(name));
    *count = *count == NO_INDEX ? 1 : *count + 1;
    if (*count == 1)
        return name;
    const char *numbered = arena_format(arena, "%s#%" PRIu32, name, *count);
    if (table_get(uses, text_of(numbered)) != NO_INDEX)
        return unique_name(arena, scratch, uses, name);
    return numbered;
}

// Each name holds those of all the functions around it. That would take quadratic room under
// thousands of them, so the middle of a very long one is left out.
static const char *shortened(Arena *arena, const char *name)
{
    enum { KEPT = 200 };
    Text text = text_of(name);
    if (text.length <= 2 * KEPT)
        return name;
    size_t head = 0, tail = 0;
    while (head < KEPT / 2)
        utf8_read(text, &head);
    while (tail < text.length - KEPT)
        utf8_read(text, &tail);
    return arena_format(arena, "%.*s…%s", (int)head, name, name + tail);
}

static const char *qualified_name(Naming *naming, const AstFunction *source)
{
    const Function *function = naming->cfg->functions.items[source->index];
    if (function->kind == FUNCTION_TOP)
        return "<top>";
    if (function->kind == FUNCTION_FILE_LEVEL)
        return function->bare_name;
    const char *outer = function->kind == FUNCTION_METHOD
                            ? naming->cfg->classes.items[function->class_index].name
                            : naming->cfg->functions.items[source->enclosing->index]->name;
    outer = shortened(&naming->scratch, outer);
    if (function->bare_name)
        return arena_format(naming->arena, "%s.%s", outer, function->bare_name);
    return arena_format(naming->arena, "%s.<func@%" PRIu32 ":%" PRIu32 ">", outer,
                        source->range.start.line, source->range.start.column);
}

static const char *temporary_name(Naming *naming, uint32_t index)
{
    while (naming->temporary_names.count <= index) {
        const char *name = arena_format(naming->arena, "t%" PRIu32, ++naming->last_number);
        if (table_get(&naming->program_names, text_of(name)) == NO_INDEX)
            VECTOR_PUSH(&naming->scratch, &naming->temporary_names, name);
    }
    return naming->temporary_names.items[index];
}

static bool has_made_up_name(const Variable *variable)
{
    return variable->kind == VARIABLE_TEMPORARY || variable->kind == VARIABLE_LOOP;
}

static void name_temporaries(Naming *naming, Function *function)
{
    uint32_t count = 0;
    for (uint32_t b = 0; b < function->blocks.count; b++) {
        const Block *block = &function->blocks.items[b];
        for (uint32_t i = 0; i < block->operations.count; i++) {
            Operand result = block->operations.items[i]->result;
            if (result.kind == OPERAND_VARIABLE && !function->variables.items[result.index].name)
                function->variables.items[result.index].name = temporary_name(naming, count++);
        }
    }
}

// NULL unless the operand is written as a name that a variable could shadow.
static const char *outer_name(const Cfg *cfg, Operand operand)
{
    switch (operand.kind) {
    case OPERAND_GLOBAL: return cfg->globals.items[operand.index].name;
    case OPERAND_FUNCTION: return cfg->functions.items[operand.index]->bare_name;
    case OPERAND_BUILTIN: return builtin_signature(operand.index)->name;
    case OPERAND_CONSTANT: return operand.constant.kind == CONSTANT_DONE ? "done" : NULL;
    default: return NULL;
    }
}

static void reserve_outer_name(const Cfg *cfg, Arena *scratch, Table *uses, Operand operand)
{
    const char *name = outer_name(cfg, operand);
    if (name)
        *table_at(scratch, uses, text_of(name)) = 1;
}

static void name_variables(Naming *naming, Function *function)
{
    Arena scratch = {0};
    Table uses = {0};
    for (uint32_t b = 0; b < function->blocks.count; b++) {
        const Block *block = &function->blocks.items[b];
        for (uint32_t i = 0; i < block->operations.count; i++) {
            const Operation *operation = block->operations.items[i];
            reserve_outer_name(naming->cfg, &scratch, &uses, operation->result);
            for (uint32_t o = 0; o < operation->operand_count; o++)
                reserve_outer_name(naming->cfg, &scratch, &uses, operation->operands[o]);
        }
    }
    for (uint32_t i = 0; i < function->variables.count; i++) {
        Variable *variable = &function->variables.items[i];
        variable->name = has_made_up_name(variable)
                             ? NULL
                             : unique_name(naming->arena, &scratch, &uses, variable->name);
    }
    arena_free(&scratch);
}

static void reserve_program_name(Naming *naming, const char *name)
{
    if (name && name[0] == 't')
        *table_at(&naming->scratch, &naming->program_names, text_of(name)) = 1;
}

void name_everything(Arena *arena, Cfg *cfg, const Ast *ast)
{
    Naming naming = {.arena = arena, .cfg = cfg};
    for (uint32_t i = 0; i < ast->variables.count; i++)
        reserve_program_name(&naming, ast->variables.items[i]->name);
    for (uint32_t i = 0; i < ast->functions.count; i++)
        reserve_program_name(&naming, ast->functions.items[i]->name.text);

    Table globals = {0}, functions = {0};
    for (uint32_t i = 0; i < cfg->globals.count; i++) {
        Global *global = &cfg->globals.items[i];
        global->name = unique_name(arena, &naming.scratch, &globals, global->name);
    }
    for (uint32_t i = 0; i < cfg->classes.count; i++)
        reserve_program_name(&naming, cfg->classes.items[i].name);
    for (uint32_t i = 0; i < cfg->functions.count; i++) {
        Function *function = cfg->functions.items[i];
        function->name = unique_name(arena, &naming.scratch, &functions,
                                     qualified_name(&naming, ast->functions.items[i]));
        name_variables(&naming, function);
        name_temporaries(&naming, function);
    }
    arena_free(&naming.scratch);
}
