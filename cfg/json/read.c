// Reading goes in four stages: text to a JSON tree, names to indexes, deriving what was left out,
// and the checker that every CFG must pass. Each stage runs only if the one before found no fault.
#include "cfg/json/reader.h"

#include <inttypes.h>
#include <string.h>

#include "base/encoding.h"
#include "cfg/check.h"
#include "cfg/json/read.h"
#include "cfg/json/widen.h"
#include "cfg/json/write.h"

#define TOP_NAME "<top>"

static json_t *parse(Reader *reader)
{
    Text text = reader->diagnostics->sources->items[reader->json_file]->text;
    if (!check_encoding(reader->diagnostics, reader->json_file, text))
        return NULL;
    if (text_trim(text).length == 0) {
        reader_fault(reader, "this file is empty; expected a CFG in JSON");
        return NULL;
    }
    json_error_t error;
    json_t *root = json_loadb(text.bytes, text.length,
                              JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &error);
    if (!root && json_error_code(&error) == json_error_out_of_memory)
        out_of_memory();
    if (!root) {
        Position at = {error.line > 0 ? (uint32_t)error.line : 1,
                       error.column > 0 ? (uint32_t)error.column : 1};
        report_error(reader->diagnostics, range_at(reader->json_file, at), "this is not JSON: %s",
                     error.text);
    }
    return root;
}

static bool read_header(Reader *reader, json_t *root)
{
    const char *format = json_string_value(json_object_get(root, "format"));
    if (!format || strcmp(format, "ite-cfg") != 0) {
        reader_fault(reader, "expected an object with \"format\": \"ite-cfg\"%s%.40s%s",
                     format ? ", not \"" : "", format ? format : "", format ? "\"" : "");
        return false;
    }
    uint32_t version = field_number(reader, field_required(reader, root, "version"), 1);
    if (version == 0)
        reader_unknown(reader, "version", "0", "1");
    if (version > CFG_JSON_VERSION)
        reader_fault(reader,
                     "this is version %" PRIu32 " of ite-cfg, and this ite reads up to version %d",
                     version, CFG_JSON_VERSION);
    Sources *sources = reader->diagnostics->sources;
    const char *path = json_string_value(json_object_get(root, "file"));
    reader->source_file = sources_add_without_text(
        reader->diagnostics->arena, sources, path ? path : sources->items[reader->json_file]->path);
    return reader->fault_count == 0;
}

static void read_globals(Reader *reader, Field list)
{
    for (size_t i = 0, count = field_length(reader, list); i < count; i++) {
        json_t *object = item_object(reader, list, i);
        Global global = {.name = field_name(reader, field_required(reader, object, "name"))};
        global.range = read_range(reader, field_of(object, "range"));
        if (reader_declare(reader, &reader->globals, "global", global.name,
                           reader->cfg->globals.count))
            VECTOR_PUSH(reader->arena, &reader->cfg->globals, global);
    }
}

static void add_function(Reader *reader, const char *name, FunctionKind kind)
{
    if (!reader_declare(reader, &reader->functions, "function", name, reader->cfg->functions.count))
        return;
    Function *function = ARENA_NEW(reader->arena, Function);
    *function =
        (Function){.name = name, .bare_name = derive_bare_name(reader->arena, name), .kind = kind};
    VECTOR_PUSH(reader->arena, &reader->cfg->functions, function);
}

// Gives each function's object. The top level comes first, wherever the file has it.
static json_t **name_functions(Reader *reader, Field list)
{
    size_t count = field_length(reader, list);
    json_t **objects = ARENA_ARRAY(&reader->scratch, json_t *, count + 1);
    add_function(reader, TOP_NAME, FUNCTION_TOP);
    for (size_t i = 0; i < count; i++) {
        json_t *object = item_object(reader, list, i);
        const char *name = field_name(reader, field_required(reader, object, "name"));
        if (name && !objects[0] && strcmp(name, TOP_NAME) == 0) {
            objects[0] = object;
        } else {
            objects[reader->cfg->functions.count] = object;
            add_function(reader, name, FUNCTION_FILE_LEVEL);
        }
    }
    if (!objects[0] && reader->fault_count == 0)
        reader_fault(reader, "there is no function `" TOP_NAME "`, where the program starts");
    return objects;
}

static void name_classes(Reader *reader, Field list)
{
    for (uint32_t i = 0, count = (uint32_t)field_length(reader, list); i < count; i++) {
        json_t *object = item_object(reader, list, i);
        Class class = {.name = field_name(reader, field_required(reader, object, "name"))};
        class.range = read_range(reader, field_of(object, "range"));
        reader_declare(reader, &reader->classes, "class", class.name, i);
        VECTOR_PUSH(reader->arena, &reader->cfg->classes, class);
    }
}

// Only an interface has the list.
static void read_signatures(Reader *reader, Field list, uint32_t index)
{
    Class *class = &reader->cfg->classes.items[index];
    class->is_interface = list.value != NULL;
    if (class->is_interface && class->own_fields.count + class->own_methods.count > 0)
        reader_fault(reader,
                     "it has \"signatures\", so it is an interface, without fields and methods");
    for (size_t i = 0, count = field_length(reader, list); i < count; i++) {
        json_t *item = item_object(reader, list, i);
        Member signature = new_member(field_name(reader, field_required(reader, item, "name")),
                                      class->range, index);
        signature.parameter_count = field_number(reader, field_required(reader, item, "params"), 0);
        VECTOR_PUSH(reader->arena, &class->own_signatures, signature);
    }
}

static void read_class(Reader *reader, json_t *object, uint32_t index)
{
    Class *class = &reader->cfg->classes.items[index];
    reader->owner_kind = "class";
    reader->owner = class->name;
    Field bases = field_of(object, "bases"), fields = field_of(object, "fields");
    for (size_t i = 0, count = field_length(reader, bases); i < count; i++) {
        Field base = {bases.key, json_array_get(bases.value, i)};
        VECTOR_PUSH(reader->arena, &class->bases,
                    field_reference(reader, base, &reader->classes, "class"));
    }
    for (size_t i = 0, count = field_length(reader, fields); i < count; i++) {
        VECTOR_PUSH(reader->arena, &class->own_fields,
                    new_member(item_name(reader, fields, i), class->range, index));
    }
    Field methods = field_of(object, "methods");
    for (size_t i = 0, count = field_length(reader, methods); i < count; i++) {
        json_t *item = item_object(reader, methods, i);
        Member method = {.range = class->range, .owner = index};
        method.name = field_name(reader, field_required(reader, item, "name"));
        method.function = field_reference(reader, field_required(reader, item, "function"),
                                          &reader->functions, "function");
        VECTOR_PUSH(reader->arena, &class->own_methods, method);
    }
    read_signatures(reader, field_of(object, "signatures"), index);
    reader->owner = NULL;
}

static bool read_program(Reader *reader, json_t *root)
{
    Cfg *cfg = reader->cfg;
    Field classes = field_of(root, "classes");
    read_globals(reader, field_of(root, "globals"));
    name_classes(reader, classes);
    json_t **functions = name_functions(reader, field_required(reader, root, "functions"));
    if (reader->fault_count > 0)
        return false;
    for (uint32_t i = 0; i < cfg->classes.count; i++)
        read_class(reader, field_item(classes, i).value, i);
    for (uint32_t i = 0; i < cfg->functions.count; i++)
        read_function(reader, functions[i], cfg->functions.items[i]);
    return reader->fault_count == 0;
}

static bool complete(Reader *reader)
{
    Cfg *cfg = reader->cfg;
    derive_functions(&reader->scratch, cfg);
    for (uint32_t i = 0; i < cfg->functions.count; i++)
        function_widen_scopes(reader->arena, cfg->functions.items[i]);
    return classes_lay_out(reader->arena, &cfg->classes, reader->diagnostics) &&
           cfg_check(cfg, reader->json_file, reader->diagnostics);
}

Cfg *cfg_read_json(Arena *arena, uint32_t file, Diagnostics *diagnostics)
{
    Reader reader = {.arena = arena,
                     .diagnostics = diagnostics,
                     .json_file = file,
                     .cfg = ARENA_NEW(arena, Cfg),
                     .operation = NO_INDEX};
    reader.cfg->sources = diagnostics->sources;
    json_t *root = parse(&reader);
    bool is_read = root && read_header(&reader, root) && read_program(&reader, root);
    json_decref(root);
    bool is_valid = is_read && complete(&reader);
    arena_free(&reader.scratch);
    return is_valid ? reader.cfg : NULL;
}
