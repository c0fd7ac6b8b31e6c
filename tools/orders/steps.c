#include "tools/orders/steps.h"

#include <stdlib.h>

// Several operations can come from one range, as in `a[i] += 1`, and `repeat` tells them apart.
typedef struct {
    Range range;
    uint32_t kind; // of an operation; NO_INDEX for a temporary
    uint32_t repeat;
} Origin;

static void reserve(StepNames *names, const char *name)
{
    if (name)
        *table_at(names->arena, &names->program_names, text_of(name)) = 0;
}

void step_names_begin_listing(StepNames *names, const Ast *ast)
{
    if (names->listing++ > 0)
        return;
    for (uint32_t i = 0; i < ast->variables.count; i++)
        reserve(names, ast->variables.items[i]->name);
    for (uint32_t i = 0; i < ast->functions.count; i++)
        reserve(names, ast->functions.items[i]->name.text);
}

// The entry of the first origin like this one that the present listing has not had yet.
static uint32_t *next_entry(StepNames *names, Table *table, Origin origin)
{
    Text key = {(const char *)&origin, sizeof origin};
    while (table_get(&names->listed_in, key) == names->listing)
        origin.repeat++;
    *table_at(names->arena, &names->listed_in, key) = names->listing;
    return table_at(names->arena, table, key);
}

static const char *new_name(StepNames *names, const Variable *temporary)
{
    if (names->listing == 1) {
        names->highest_temporary = (uint32_t)strtoul(temporary->name + 1, NULL, 10);
        return arena_format(names->arena, "%s", temporary->name);
    }
    const char *name;
    do
        name = arena_format(names->arena, "t%u", ++names->highest_temporary);
    while (table_get(&names->program_names, text_of(name)) != NO_INDEX);
    return name;
}

// Both arms of an `ite` store to one temporary, which gets its name from the first.
static void rename_temporary(StepNames *names, Variable *temporary, uint32_t index)
{
    uint32_t *renamed_in =
        table_at(names->arena, &names->listed_in, (Text){(const char *)&index, sizeof index});
    if (*renamed_in == names->listing)
        return;
    *renamed_in = names->listing;
    uint32_t *name =
        next_entry(names, &names->temporaries, (Origin){temporary->range, NO_INDEX, 0});
    if (*name == NO_INDEX) {
        *name = names->names.count;
        VECTOR_PUSH(names->arena, &names->names, new_name(names, temporary));
    }
    temporary->name = names->names.items[*name];
}

uint32_t step_names_take(StepNames *names, Function *function, const Operation *operation)
{
    Operand result = operation->result;
    Variable *stored =
        result.kind == OPERAND_VARIABLE ? &function->variables.items[result.index] : NULL;
    if (stored && (stored->kind == VARIABLE_TEMPORARY || stored->kind == VARIABLE_LOOP)) {
        rename_temporary(names, stored, result.index);
        if (operation->kind == OP_COPY && operation->operands[0].kind != OPERAND_CONSTANT &&
            range_equals(operation->range, stored->range))
            return 0;
    }
    uint32_t *number =
        next_entry(names, &names->operations, (Origin){operation->range, operation->kind, 0});
    if (*number == NO_INDEX)
        *number = (uint32_t)names->operations.count;
    return *number;
}
