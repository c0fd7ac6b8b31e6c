// Typed access to the JSON tree, with messages that say where in the program a value stands.
#include "cfg/json/reader.h"

#include <inttypes.h>

enum { MOST_FAULTS = 20 };

void reader_fault(Reader *reader, const char *format, ...)
{
    if (reader->fault_count++ >= MOST_FAULTS)
        return;
    Buffer place = {0};
    if (reader->owner)
        buffer_format(&place, "%s `%s`", reader->owner_kind, reader->owner);
    if (reader->block)
        buffer_format(&place, ", block %s", reader->block);
    if (reader->operation != NO_INDEX)
        buffer_format(&place, ", operation %" PRIu32, reader->operation);
    va_list arguments;
    va_start(arguments, format);
    report_error(reader->diagnostics, (Range){.file = reader->json_file}, "%s%s%s",
                 buffer_string(&place), place.length ? ": " : "",
                 arena_vformat(&reader->scratch, format, arguments));
    va_end(arguments);
    buffer_free(&place);
}

void reader_unknown(Reader *reader, const char *what, const char *name, const char *suggestion)
{
    if (suggestion)
        reader_fault(reader, "there is no %s `%s`; did you mean `%s`?", what, name, suggestion);
    else
        reader_fault(reader, "there is no %s `%s`", what, name);
}

static Field field_with(const char *key, json_t *value)
{
    return (Field){key, json_is_null(value) ? NULL : value};
}

Field field_of(json_t *object, const char *key)
{
    return field_with(key, json_object_get(object, key));
}

Field field_required(Reader *reader, json_t *object, const char *key)
{
    Field field = field_of(object, key);
    if (!field.value && object)
        reader_fault(reader, "\"%s\" is missing", key);
    return field;
}

Field field_item(Field array, size_t index)
{
    return field_with(array.key, json_array_get(array.value, index));
}

static bool has_type(Reader *reader, Field field, bool is_right, const char *expected)
{
    if (field.value && !is_right)
        reader_fault(reader, "expected %s in \"%s\"", expected, field.key);
    return is_right;
}

size_t field_length(Reader *reader, Field field)
{
    has_type(reader, field, json_is_array(field.value), "an array");
    return json_array_size(field.value);
}

bool field_flag(Reader *reader, Field field)
{
    has_type(reader, field, json_is_boolean(field.value), "true or false");
    return json_is_true(field.value);
}

// Some tools write every number with a point.
uint32_t field_number(Reader *reader, Field field, uint32_t fallback)
{
    double number = json_is_number(field.value) ? json_number_value(field.value) : -1;
    bool is_whole = number >= 0 && number <= INT32_MAX && number == (uint32_t)number;
    return has_type(reader, field, is_whole, "a whole number, 0 or more") ? (uint32_t)number
                                                                          : fallback;
}

static bool is_name(json_t *value)
{
    Text text = {json_string_value(value), json_string_length(value)};
    for (size_t offset = 0; offset < text.length;) {
        if (is_control_character(utf8_read(text, &offset)))
            return false;
    }
    return text.length > 0;
}

const char *field_name(Reader *reader, Field field)
{
    if (!has_type(reader, field, json_is_string(field.value), "a string") ||
        !has_type(reader, field, is_name(field.value), "a name without control characters"))
        return NULL;
    return arena_copy(reader->arena, json_string_value(field.value),
                      json_string_length(field.value));
}

json_t *item_object(Reader *reader, Field array, size_t index)
{
    Field item = {array.key, json_array_get(array.value, index)};
    return has_type(reader, item, json_is_object(item.value), "objects") ? item.value : NULL;
}

const char *item_name(Reader *reader, Field array, size_t index)
{
    return field_name(reader, (Field){array.key, json_array_get(array.value, index)});
}

uint32_t field_reference(Reader *reader, Field field, const Table *table, const char *what)
{
    const char *name = field_name(reader, field);
    uint32_t index = name ? table_get(table, text_of(name)) : NO_INDEX;
    if (name && index == NO_INDEX)
        reader_unknown(reader, what, name, NULL);
    return index;
}

bool reader_declare(Reader *reader, Table *table, const char *what, const char *name,
                    uint32_t index)
{
    if (!name)
        return false;
    uint32_t *entry = table_at(&reader->scratch, table, text_of(name));
    if (*entry != NO_INDEX) {
        reader_fault(reader, "the %s `%s` is listed twice", what, name);
        return false;
    }
    *entry = index;
    return true;
}
