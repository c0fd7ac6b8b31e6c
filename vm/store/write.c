// Saves what `persistent()` leads to. A breadth-first search numbers the objects, as a copying
// collector would, and so also finds the shortest path to anything that cannot be saved.
#include <inttypes.h>

#include "base/json.h"
#include "lang/numbers.h"
#include "vm/data/strings.h"
#include "vm/heap/events.h"
#include "vm/inspect.h"
#include "vm/store/store.h"

enum { LINKS_AT_EACH_END = 6 };

// Many readers of JSON would round an int beyond this.
#define LARGEST_PLAIN_INT (INT64_C(1) << 53)

typedef struct {
    Value value;
    uint32_t holder; // the object in which the search first met it
} Found;

typedef struct {
    const Vm *vm;
    Arena arena;
    VECTOR(Found) objects;
    Table by_address, by_text;
    JsonWriter json;
    Buffer text;
} Writer;

// ---- Numbering ----

// A long string is an object too, so that it is written once however many places hold it.
static bool has_number(Value value)
{
    return is_object(value) && (value.tag != TAG_STRING || is_long_string(value));
}

static uint32_t *number_at(Writer *writer, Value value)
{
    uintptr_t address = (uintptr_t)value.as.object;
    return table_at(&writer->arena, &writer->by_address,
                    (Text){(const char *)&address, sizeof address});
}

static void meet(Writer *writer, Value value, uint32_t holder)
{
    uint32_t *number = has_number(value) ? number_at(writer, value) : NULL;
    if (!number || *number != NO_INDEX)
        return;
    uint32_t *first = value.tag == TAG_STRING
                          ? table_at(&writer->arena, &writer->by_text, string_text(value.as.string))
                          : number;
    if (*first == NO_INDEX) {
        *first = writer->objects.count;
        VECTOR_PUSH(&writer->arena, &writer->objects, (Found){value, holder});
    }
    *number = *first;
}

// Only data can be saved. The rest stands for code or for a moment of this run.
static bool can_be_saved(Value value)
{
    switch (value.tag) {
    case TAG_NIL:
    case TAG_DONE:
    case TAG_BOOL:
    case TAG_INT:
    case TAG_FLOAT:
    case TAG_STRING:
    case TAG_RANGE: return true;
    case TAG_LIST:
    case TAG_MAP:
    case TAG_INSTANCE: return !object_is_freed(value.as.object);
    default: return false;
    }
}

// Gives the first value that cannot be saved, or nil.
static Found number_objects(Writer *writer)
{
    Value map = vm_persistent_map(writer->vm);
    if (!can_be_saved(map))
        return (Found){map, NO_INDEX};
    meet(writer, map, NO_INDEX);
    for (uint32_t i = 0; i < writer->objects.count; i++) {
        Value holder = writer->objects.items[i].value;
        Child child;
        for (uint32_t cursor = 0; value_next_child(writer->vm, holder, &cursor, &child, NULL);) {
            if (!can_be_saved(child.value))
                return (Found){child.value, i};
            meet(writer, child.key, i);
            meet(writer, child.value, i);
        }
    }
    return (Found){NIL_VALUE, NO_INDEX};
}

// ---- Refusing ----

// `.next` or `[3]`
static void add_link(const Writer *writer, Buffer *path, Found found)
{
    Value holder = writer->objects.items[found.holder].value;
    Buffer label = {0};
    Child child;
    for (uint32_t cursor = 0; value_next_child(writer->vm, holder, &cursor, &child, &label);)
        if (child.value.tag == found.value.tag && child.value.as.object == found.value.as.object)
            break;
    buffer_format(path, holder.tag == TAG_INSTANCE ? ".%s" : "[%s]", buffer_string(&label));
    buffer_free(&label);
}

static void refuse(Writer *writer, Diagnostics *diagnostics, Found culprit)
{
    VECTOR(Found) links = {0}; // the last one first
    for (Found link = culprit; link.holder != NO_INDEX; link = writer->objects.items[link.holder])
        VECTOR_PUSH(&writer->arena, &links, link);
    Buffer *path = &writer->text;
    for (uint32_t i = links.count; i-- > 0;) {
        if (i > LINKS_AT_EACH_END && links.count - i > LINKS_AT_EACH_END) {
            buffer_format(path, " ... %" PRIu32 " more ... ", i + 1 - LINKS_AT_EACH_END);
            i = LINKS_AT_EACH_END - 1;
        }
        add_link(writer, path, links.items[i]);
    }
    Value value = culprit.value;
    bool is_freed = is_object(value) && object_is_freed(value.as.object);
    bool is_function =
        value.tag == TAG_CLOSURE || value.tag == TAG_FUNCTION || value.tag == TAG_BUILTIN;
    Diagnostic *error = report_error(
        diagnostics, NOWHERE, "cannot save the %s%s at `persistent()%s`", is_freed ? "freed " : "",
        is_function             ? value.tag == TAG_CLOSURE ? "closure" : "function"
        : value.tag == TAG_WEAK ? "weak reference"
                                : value_type_name(value),
        buffer_string(path));
    add_hint(diagnostics, error,
             "the store is unchanged; it takes only numbers, strings, bools, nil, done, ranges, "
             "lists, maps and instances");
}

// ---- Writing ----

static void write_tagged(Writer *writer, const char *key, Value value)
{
    JsonWriter *json = &writer->json;
    buffer_clear(&writer->text);
    if (value.tag == TAG_FLOAT)
        float_write(&writer->text, value.as.real);
    else if (value.tag == TAG_INT)
        buffer_format(&writer->text, "%" PRId64, value.as.integer);
    else if (value.tag == TAG_DONE)
        buffer_add_string(&writer->text, "done");
    json_begin_object(json, key);
    if (is_object(value))
        json_put_int(json, "object", *number_at(writer, value));
    else
        json_put_text(json, value_type_name(value), buffer_text(&writer->text));
    json_end_object(json);
}

static void write_value(Writer *writer, const char *key, Value value)
{
    JsonWriter *json = &writer->json;
    if (value.tag == TAG_NIL)
        json_put_null(json, key);
    else if (value.tag == TAG_BOOL)
        json_put_bool(json, key, value.as.integer);
    else if (value.tag == TAG_INT && value.as.integer <= LARGEST_PLAIN_INT &&
             value.as.integer >= -LARGEST_PLAIN_INT)
        json_put_int(json, key, value.as.integer);
    else if (value.tag == TAG_STRING && !has_number(value))
        json_put_text(json, key, string_text(value.as.string));
    else
        write_tagged(writer, key, value);
}

static void write_instance(Writer *writer, Value instance)
{
    const Class *class = instance_class(instance);
    json_put_string(&writer->json, "class", class->name);
    json_begin_object(&writer->json, "fields");
    for (uint32_t i = 0; i < class->fields.count; i++)
        write_value(writer, class->fields.items[i].name, instance.as.instance->fields[i]);
    json_end_object(&writer->json);
}

static void write_collection(Writer *writer, Value object)
{
    JsonWriter *json = &writer->json;
    json_begin_array(json, value_type_name(object));
    if (object.tag == TAG_RANGE) {
        write_value(writer, NULL, int_value(object.as.range->from));
        write_value(writer, NULL, int_value(object.as.range->to));
        write_value(writer, NULL, int_value(object.as.range->step));
    }
    Child child;
    for (uint32_t cursor = 0; value_next_child(writer->vm, object, &cursor, &child, NULL);) {
        if (object.tag == TAG_MAP) {
            json_begin_array(json, NULL);
            write_value(writer, NULL, child.key);
        }
        write_value(writer, NULL, child.value);
        if (object.tag == TAG_MAP)
            json_end_array(json);
    }
    json_end_array(json);
}

static void write_objects(Writer *writer)
{
    JsonWriter *json = &writer->json;
    json_begin_object(json, NULL);
    json_put_string(json, "format", "ite-store");
    json_put_int(json, "version", STORE_VERSION);
    json_begin_array(json, "objects");
    for (uint32_t i = 0; i < writer->objects.count; i++) {
        Value object = writer->objects.items[i].value;
        json_begin_object(json, NULL);
        if (object.tag == TAG_STRING)
            json_put_text(json, "string", string_text(object.as.string));
        else if (object.tag == TAG_INSTANCE)
            write_instance(writer, object);
        else
            write_collection(writer, object);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}

bool store_write(Diagnostics *diagnostics, const Vm *vm, FILE *out)
{
    Writer writer = {.vm = vm, .json = {.out = out, .broken_depth = 2}};
    Found culprit = number_objects(&writer);
    if (culprit.value.tag == TAG_NIL)
        write_objects(&writer);
    else
        refuse(&writer, diagnostics, culprit);
    buffer_free(&writer.text);
    arena_free(&writer.arena);
    return culprit.value.tag == TAG_NIL;
}
