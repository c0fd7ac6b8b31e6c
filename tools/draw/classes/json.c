// Classes as JSON.
#include "tools/draw/classes.h"
#include "tools/draw/classes/overrides.h"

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

void classes_print_json(FILE *out, const Bytecode *bytecode)
{
    JsonWriter json = {.out = out, .broken_depth = 4};
    json_begin_object(&json, NULL);
    json_put_string(&json, "format", "ite-classes");
    json_put_int(&json, "version", 1);
    classes_write_json(&json, bytecode);
    json_end_object(&json);
}
