#include "codegen/bytecode/listing/classes.h"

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

static void write_classes(JsonWriter *json, const Bytecode *bytecode, const char *key,
                          const Indexes *classes)
{
    json_begin_array(json, key);
    for (uint32_t i = 0; i < classes->count; i++)
        json_put_string(json, NULL, bytecode->classes.items[classes->items[i]].name);
    json_end_array(json);
}

static void write_member(JsonWriter *json, const Bytecode *bytecode, const Class *class,
                         const Member *member)
{
    const Class *owner = &bytecode->classes.items[member->owner];
    json_put_string(json, "name", member->name);
    json_put_string(json, "class", owner->name);
    json_put_bool(json, "inherited", owner != class);
}

static void write_fields(JsonWriter *json, const Bytecode *bytecode, const Class *class)
{
    json_begin_array(json, "fields");
    for (uint32_t offset = 0; offset < class->fields.count; offset++) {
        json_begin_object(json, NULL);
        json_put_int(json, "offset", offset);
        write_member(json, bytecode, class, &class->fields.items[offset]);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_methods(JsonWriter *json, const Bytecode *bytecode, const Class *class)
{
    Arena scratch = {0};
    const Names *overridden = find_overridden(&scratch, bytecode, class);
    json_begin_array(json, "methods");
    for (uint32_t entry = 0; entry < class->methods.count; entry++) {
        json_begin_object(json, NULL);
        json_put_int(json, "index", entry);
        write_member(json, bytecode, class, &class->methods.items[entry]);
        json_put_string(json, "function",
                        method_function_name(bytecode, &class->methods.items[entry]));
        json_begin_array(json, "overrides");
        for (uint32_t i = 0; i < overridden[entry].count; i++)
            json_put_string(json, NULL, overridden[entry].items[i]);
        json_end_array(json);
        json_end_object(json);
    }
    json_end_array(json);
    arena_free(&scratch);
}

void classes_write_json(JsonWriter *json, const Bytecode *bytecode)
{
    json_begin_array(json, "classes");
    for (uint32_t i = 0; i < bytecode->classes.count; i++) {
        const Class *class = &bytecode->classes.items[i];
        json_begin_object(json, NULL);
        json_put_string(json, "name", class->name);
        write_classes(json, bytecode, "bases", &class->bases);
        write_classes(json, bytecode, "order", &class->order);
        write_fields(json, bytecode, class);
        write_methods(json, bytecode, class);
        json_end_object(json);
    }
    json_end_array(json);
}
