#include "tools/draw/classes/overrides.h"

#include "base/table.h"

const char *method_function_name(const Bytecode *bytecode, const Member *method)
{
    return bytecode->functions.items[method->function]->name;
}

Names *find_overridden(Arena *arena, const Bytecode *bytecode, const Class *class)
{
    Table entries = {0};
    for (uint32_t i = 0; i < class->methods.count; i++)
        *table_at(arena, &entries, text_of(class->methods.items[i].name)) = i;

    Names *overridden = ARENA_ARRAY(arena, Names, class->methods.count);
    for (uint32_t i = 0; i < class->order.count; i++) {
        const Members *own = &bytecode->classes.items[class->order.items[i]].own_methods;
        for (uint32_t k = 0; k < own->count; k++) {
            const Member *method = &own->items[k];
            uint32_t entry = table_get(&entries, text_of(method->name));
            if (method->owner != class->methods.items[entry].owner)
                VECTOR_PUSH(arena, &overridden[entry], method_function_name(bytecode, method));
        }
    }
    return overridden;
}
