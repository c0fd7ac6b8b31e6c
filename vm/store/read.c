// Reads a store. A tree of the whole file would take a kilobyte for each object, so jansson gets
// one name or value at a time, and only the brackets around those are read here.
#include <inttypes.h>
#include <jansson.h>
#include <string.h>

#include "base/encoding.h"
#include "base/table.h"
#include "lang/numbers.h"
#include "vm/store/store.h"

// A reference has this tag until all objects are read, since it may lead forwards.
#define TAG_REFERENCE TAG_UNUSED

typedef struct {
    Store *store;
    Arena *arena, scratch;
    Text text;
    size_t offset;
    json_t *taken; // the last value that jansson gave
    Table strings, classes, fields;
    const char *problem; // the first; after it nothing more is taken
} Reader;

static bool require(Reader *reader, bool condition, const char *problem)
{
    if (condition || reader->problem)
        return !reader->problem;
    size_t line = 1;
    for (size_t i = 0; i < reader->offset; i++)
        line += reader->text.bytes[i] == '\n';
    reader->problem = arena_format(reader->arena, "line %zu: %s", line, problem);
    return false;
}

// ---- JSON, piece by piece ----

static bool skip(Reader *reader, char sign)
{
    reader->offset += strspn(reader->text.bytes + reader->offset, " \t\r\n");
    bool is_there = !reader->problem && reader->text.bytes[reader->offset] == sign;
    reader->offset += is_there;
    return is_there;
}

static bool expect(Reader *reader, char sign)
{
    return skip(reader, sign) ||
           (!reader->problem &&
            require(reader, false, arena_format(reader->arena, "`%c` is missing", sign)));
}

// `for (bool more = begin(r, "[]"); more; more = next(r, "[]"))` goes through an array's items.
static bool begin(Reader *reader, const char *brackets)
{
    return expect(reader, brackets[0]) && !skip(reader, brackets[1]);
}

static bool next(Reader *reader, const char *brackets)
{
    return !skip(reader, brackets[1]) && expect(reader, ',');
}

// It is valid until the next is taken, and NULL after a problem.
static json_t *take(Reader *reader)
{
    enum { FLAGS = JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL };
    json_decref(reader->taken);
    reader->taken = NULL;
    if (reader->problem)
        return NULL;
    json_error_t error;
    reader->taken =
        json_loadb(reader->text.bytes + reader->offset, reader->text.length - reader->offset,
                   FLAGS | JSON_REJECT_DUPLICATES, &error);
    reader->offset += (size_t)error.position;
    require(reader, reader->taken, error.text);
    return reader->taken;
}

static Text string_of(const json_t *json)
{
    return json_is_string(json) ? (Text){json_string_value(json), json_string_length(json)}
                                : text_of("");
}

static Text take_name(Reader *reader)
{
    Text name = string_of(take(reader));
    require(reader, name.length > 0 && !memchr(name.bytes, 0, name.length), "a name is missing");
    return name;
}

static const char *take_key(Reader *reader)
{
    Text key = take_name(reader);
    expect(reader, ':');
    return key.bytes;
}

// ---- Values and objects ----

static Value number_string(Reader *reader, Text text)
{
    uint32_t *index = table_at(&reader->scratch, &reader->strings, text);
    if (*index == NO_INDEX) {
        *index = reader->store->strings.count;
        VECTOR_PUSH(reader->arena, &reader->store->strings,
                    (Text){arena_copy(reader->arena, text.bytes, text.length), text.length});
    }
    return (Value){.as.integer = *index, .tag = TAG_STRING};
}

static Value decode_tagged(Reader *reader, const json_t *json)
{
    const json_t *target = json_object_get(json, "object");
    Value value = NIL_VALUE;
    if (json_is_integer(target))
        value = (Value){.as.integer = json_integer_value(target), .tag = TAG_REFERENCE};
    else if (int_parse(string_of(json_object_get(json, "int")), &value.as.integer))
        value.tag = TAG_INT;
    else if (float_parse_written(string_of(json_object_get(json, "float")), &value.as.real))
        value.tag = TAG_FLOAT;
    else if (text_equals(string_of(json_object_get(json, "done")), text_of("done")))
        value = DONE_VALUE;
    require(reader, json_object_size(json) == 1 && value.tag != TAG_NIL, "this is no value");
    return value;
}

static Value decode(Reader *reader, const json_t *json)
{
    if (!json || json_is_null(json))
        return NIL_VALUE;
    if (json_is_boolean(json))
        return bool_value(json_is_true(json));
    if (json_is_integer(json))
        return int_value(json_integer_value(json));
    if (json_is_real(json))
        return float_value(json_real_value(json));
    return json_is_string(json) ? number_string(reader, string_of(json))
                                : decode_tagged(reader, json);
}

static void add_value(Reader *reader, Value value)
{
    VECTOR_PUSH(reader->arena, &reader->store->values, value);
}

static void read_value(Reader *reader)
{
    add_value(reader, decode(reader, take(reader)));
}

static void read_entry(Reader *reader)
{
    expect(reader, '[');
    read_value(reader);
    expect(reader, ',');
    read_value(reader);
    expect(reader, ']');
}

static uint32_t read_class(Reader *reader)
{
    Text name = take_name(reader);
    uint32_t *index = table_at(&reader->scratch, &reader->classes, name);
    if (*index == NO_INDEX) {
        *index = reader->store->classes.count;
        VECTOR_PUSH(reader->arena, &reader->store->classes,
                    arena_copy(reader->arena, name.bytes, name.length));
    }
    return *index;
}

// The class may be named after its fields, so each name is only a string for now.
static void read_fields(Reader *reader)
{
    for (bool more = begin(reader, "{}"); more; more = next(reader, "{}")) {
        add_value(reader, number_string(reader, text_of(take_key(reader))));
        read_value(reader);
    }
}

static Tag read_parts(Reader *reader, const char *key)
{
    Tag tag = strcmp(key, "list") == 0     ? TAG_LIST
              : strcmp(key, "map") == 0    ? TAG_MAP
              : strcmp(key, "range") == 0  ? TAG_RANGE
              : strcmp(key, "string") == 0 ? TAG_STRING
                                           : TAG_INSTANCE;
    if (tag == TAG_STRING) {
        read_value(reader);
        require(reader, json_is_string(reader->taken), "this is no string");
    } else if (tag == TAG_INSTANCE) {
        require(reader, strcmp(key, "fields") == 0, "this is no kind of object");
        read_fields(reader);
    } else {
        for (bool more = begin(reader, "[]"); more; more = next(reader, "[]"))
            (tag == TAG_MAP ? read_entry : read_value)(reader);
    }
    return tag;
}

static void read_object(Reader *reader)
{
    Store *store = reader->store;
    StoredObject object = {.first = store->values.count, .class_index = NO_INDEX};
    uint32_t members = 0;
    for (bool more = begin(reader, "{}"); more; more = next(reader, "{}"), members++) {
        const char *key = take_key(reader);
        if (strcmp(key, "class") == 0)
            object.class_index = read_class(reader);
        else
            object.tag = read_parts(reader, key);
    }
    bool is_instance = object.tag == TAG_INSTANCE;
    require(reader,
            object.tag != TAG_NIL && members == 1U + is_instance &&
                is_instance == (object.class_index != NO_INDEX),
            "this is no kind of object");
    object.count = store->values.count - object.first;
    VECTOR_PUSH(reader->arena, &store->objects, object);
}

// ---- What can be checked only when all is read ----

static bool resolve(const Store *store, Value *value)
{
    if ((uint64_t)value->as.integer >= store->objects.count)
        return false;
    const StoredObject *target = &store->objects.items[value->as.integer];
    value->tag = target->tag;
    if (target->tag == TAG_STRING)
        *value = store->values.items[target->first];
    return true;
}

static Value number_field(Reader *reader, uint32_t class_index, Value name)
{
    Store *store = reader->store;
    int64_t key[] = {class_index, name.as.integer};
    uint32_t *index =
        table_at(&reader->scratch, &reader->fields, (Text){(const char *)key, sizeof key});
    if (*index == NO_INDEX) {
        *index = store->fields.count;
        VECTOR_PUSH(reader->arena, &store->fields,
                    (StoredField){class_index, store->strings.items[name.as.integer].bytes});
    }
    return int_value(*index);
}

// `holders` has the last object in which each key was seen.
static const char *check_keys(Reader *reader, Table *holders, uint32_t number)
{
    const StoredObject *object = &reader->store->objects.items[number];
    for (uint32_t i = 0; i < object->count; i += 2) {
        Value *key = &reader->store->values.items[object->first + i];
        if (key->tag != TAG_INT && key->tag != TAG_STRING)
            return "has a key that is neither an int nor a string";
        int64_t bytes[] = {key->tag, key->as.integer};
        uint32_t *holder =
            table_at(&reader->scratch, holders, (Text){(const char *)bytes, sizeof bytes});
        if (*holder == number)
            return "has a key twice";
        *holder = number;
        if (object->tag == TAG_INSTANCE)
            *key = number_field(reader, object->class_index, *key);
    }
    return NULL;
}

static const char *check_object(Reader *reader, Table *holders, uint32_t number)
{
    const Store *store = reader->store;
    const StoredObject *object = &store->objects.items[number];
    uint32_t ints = 0;
    for (uint32_t i = 0; i < object->count; i++) {
        Value *part = &store->values.items[object->first + i];
        if (part->tag == TAG_REFERENCE && !resolve(store, part))
            return "refers to an object that is not there";
        ints += part->tag == TAG_INT;
    }
    if (object->tag == TAG_RANGE &&
        (object->count != 3 || ints != 3 || store->values.items[object->first + 2].as.integer == 0))
        return "is no range";
    bool has_keys = object->tag == TAG_MAP || object->tag == TAG_INSTANCE;
    return has_keys ? check_keys(reader, holders, number) : NULL;
}

static void check_objects(Reader *reader)
{
    const Store *store = reader->store;
    if (store->objects.count == 0 || store->objects.items[0].tag != TAG_MAP)
        reader->problem = "its first object must be a map";
    Table holders = {0};
    for (uint32_t i = 0; i < store->objects.count && !reader->problem; i++) {
        const char *fault = check_object(reader, &holders, i);
        if (fault)
            reader->problem = arena_format(reader->arena, "object %" PRIu32 " %s", i, fault);
    }
}

// ---- The file ----

typedef struct {
    bool is_store;
    int64_t version;
} Heading;

// A later version may hold anything, so without `wants_objects` only the heading is looked at.
static Heading read_members(Reader *reader, bool wants_objects)
{
    Heading heading = {0};
    bool has_other_member = false;
    for (bool more = begin(reader, "{}"); more; more = next(reader, "{}")) {
        const char *key = take_key(reader);
        if (strcmp(key, "format") == 0) {
            heading.is_store = text_equals(string_of(take(reader)), text_of("ite-store"));
        } else if (strcmp(key, "version") == 0) {
            heading.version = json_integer_value(take(reader));
        } else if (wants_objects && strcmp(key, "objects") == 0 &&
                   reader->store->objects.count == 0) {
            for (bool has_object = begin(reader, "[]"); has_object; has_object = next(reader, "[]"))
                read_object(reader);
        } else {
            has_other_member = take(reader);
        }
        if (!wants_objects && heading.is_store && heading.version > 0)
            return heading;
    }
    Text rest = text_trim(text_slice(reader->text, reader->offset, reader->text.length));
    require(reader, rest.length == 0, "more follows its end");
    if (!reader->problem && !heading.is_store)
        reader->problem = "it lacks \"format\": \"ite-store\"";
    if (!reader->problem && (heading.version < 1 || has_other_member))
        reader->problem = "it must have a format, a version and objects, and nothing else";
    return heading;
}

const Store *store_read(Diagnostics *diagnostics, const char *name, Text text)
{
    const char *unreadable = decode_text(diagnostics->arena, name, &text);
    if (unreadable) {
        report_error(diagnostics, NOWHERE, "%s", unreadable);
        return NULL;
    }
    Reader reader = {
        .store = ARENA_NEW(diagnostics->arena, Store), .arena = diagnostics->arena, .text = text};
    Heading heading = read_members(&reader, true);
    if (!reader.problem)
        check_objects(&reader);
    const char *problem = reader.problem;
    if (problem) { // the heading may stand after the place of the problem
        reader.problem = NULL;
        reader.offset = 0;
        heading = read_members(&reader, false);
    }
    json_decref(reader.taken);
    arena_free(&reader.scratch);

    if (heading.is_store && heading.version > STORE_VERSION) {
        report_error(diagnostics, NOWHERE,
                     "`%s` is a store of version %" PRId64 ", but this Ite reads up to version %d",
                     name, heading.version, STORE_VERSION);
        return NULL;
    }
    if (!problem)
        return reader.store;
    Diagnostic *error = report_error(diagnostics, NOWHERE, "`%s` is %s: %s", name,
                                     heading.is_store ? "a damaged store" : "not a store",
                                     text.length > 0 ? problem : "it is empty");
    add_hint(diagnostics, error, "to start a new store, name a file that does not exist yet");
    return NULL;
}
