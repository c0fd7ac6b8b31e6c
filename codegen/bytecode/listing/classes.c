#include "codegen/bytecode/listing/classes.h"

#include <string.h>

#include "base/table.h"

const char *method_function_name(const Bytecode *bytecode, const Member *method)
{
    return bytecode->functions.items[method->function]->name;
}

static Table index_methods(Arena *arena, const Class *class)
{
    Table entries = {0};
    for (uint32_t i = 0; i < class->methods.count; i++)
        *table_at(arena, &entries, text_of(class->methods.items[i].name)) = i;
    return entries;
}

// The class that stands before the dot, or NO_INDEX.
static uint32_t qualifying_class(const Table *classes, const char *name)
{
    const char *dot = strchr(name, '.');
    return dot ? table_get(classes, (Text){name, (size_t)(dot - name)}) : NO_INDEX;
}

Statics *find_statics(Arena *arena, const Bytecode *bytecode)
{
    Statics *statics = ARENA_ARRAY(arena, Statics, bytecode->classes.count);
    Table classes = {0};
    for (uint32_t i = 0; i < bytecode->classes.count; i++)
        *table_at(arena, &classes, text_of(bytecode->classes.items[i].name)) = i;
    for (uint32_t i = 0; i < bytecode->globals.count; i++) {
        uint32_t owner = qualifying_class(&classes, bytecode->globals.items[i]);
        if (owner != NO_INDEX)
            VECTOR_PUSH(arena, &statics[owner].variables, bytecode->globals.items[i]);
    }
    for (uint32_t i = 0; i < bytecode->functions.count; i++) {
        const Code *code = bytecode->functions.items[i];
        uint32_t owner = qualifying_class(&classes, code->name);
        if (owner != NO_INDEX && code->kind == CODE_FUNCTION)
            VECTOR_PUSH(arena, &statics[owner].functions, code->name);
    }
    return statics;
}

bool has_types(const Bytecode *bytecode)
{
    bool has = bytecode->method_slots.count > 0;
    for (uint32_t i = 0; i < bytecode->classes.count; i++)
        has |= bytecode->classes.items[i].is_interface;
    return has;
}

KeptTables find_kept_tables(Arena *arena, const Bytecode *bytecode, const Class *class)
{
    KeptTables kept = {0};
    Table entries = index_methods(arena, class);
    for (uint32_t i = 1; i < class->order.count + class->interfaces.count; i++) {
        uint32_t index = i < class->order.count ? class->order.items[i]
                                                : class->interfaces.items[i - class->order.count];
        KeptTable table = {.type = &bytecode->classes.items[index]};
        table.other_slot = class_first_other_slot(class, table.type);
        if (table.other_slot == NO_INDEX) {
            VECTOR_PUSH(arena, &kept.sharing, table.type->name);
            continue;
        }
        const Members *slots = class_slots(table.type);
        for (uint32_t slot = 0; slot < slots->count; slot++)
            VECTOR_PUSH(arena, &table.entries,
                        table_get(&entries, text_of(slots->items[slot].name)));
        VECTOR_PUSH(arena, &kept.others, table);
    }
    return kept;
}

Names *find_overridden(Arena *arena, const Bytecode *bytecode, const Class *class)
{
    Table entries = index_methods(arena, class);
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

static void write_names(JsonWriter *json, const char *key, Names names)
{
    json_begin_array(json, key);
    for (uint32_t i = 0; i < names.count; i++)
        json_put_string(json, NULL, names.items[i]);
    json_end_array(json);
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
        write_names(json, "overrides", overridden[entry]);
        json_end_object(json);
    }
    json_end_array(json);
    arena_free(&scratch);
}

static void write_signatures(JsonWriter *json, const Bytecode *bytecode, const Class *interface)
{
    json_begin_array(json, "signatures");
    for (uint32_t slot = 0; slot < interface->signatures.count; slot++) {
        json_begin_object(json, NULL);
        json_put_int(json, "index", slot);
        write_member(json, bytecode, interface, &interface->signatures.items[slot]);
        json_put_int(json, "params", interface->signatures.items[slot].parameter_count);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_kept_tables(JsonWriter *json, const Bytecode *bytecode, const Class *class)
{
    Arena scratch = {0};
    KeptTables kept = find_kept_tables(&scratch, bytecode, class);
    write_names(json, "shared_with", kept.sharing);
    json_begin_array(json, "tables");
    for (uint32_t i = 0; i < kept.others.count; i++) {
        const KeptTable *table = &kept.others.items[i];
        json_begin_object(json, NULL);
        json_put_string(json, "type", table->type->name);
        json_begin_array(json, "functions");
        for (uint32_t slot = 0; slot < table->entries.count; slot++)
            json_put_string(
                json, NULL,
                method_function_name(bytecode, &class->methods.items[table->entries.items[slot]]));
        json_end_array(json);
        json_end_object(json);
    }
    json_end_array(json);
    arena_free(&scratch);
}

void classes_write_json(JsonWriter *json, const Bytecode *bytecode)
{
    Arena scratch = {0};
    const Statics *statics = find_statics(&scratch, bytecode);
    bool is_typed = has_types(bytecode);
    json_begin_array(json, "classes");
    for (uint32_t i = 0; i < bytecode->classes.count; i++) {
        const Class *class = &bytecode->classes.items[i];
        json_begin_object(json, NULL);
        json_put_string(json, "name", class->name);
        write_classes(json, bytecode, "bases", &class->bases);
        write_classes(json, bytecode, "order", &class->order);
        write_fields(json, bytecode, class);
        write_methods(json, bytecode, class);
        if (class->is_interface)
            write_signatures(json, bytecode, class);
        else if (is_typed)
            write_kept_tables(json, bytecode, class);
        if (statics[i].variables.count + statics[i].functions.count > 0) {
            write_names(json, "static_variables", statics[i].variables);
            write_names(json, "static_functions", statics[i].functions);
        }
        json_end_object(json);
    }
    json_end_array(json);
    arena_free(&scratch);
}
