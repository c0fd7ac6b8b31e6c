// Reads a computed graph in the format `ite-cfg` or `ite-icfg`. It need not be a program that can
// run: blocks need only their ids and edges. An operation counts by its line, and where it has no
// `op` also by its `text`, which a pass that rewrites operations does not keep up to date.
#include <jansson.h>
#include <string.h>

#include "base/encoding.h"
#include "cfg/json/write.h"
#include "tools/compare/drawing/drawing.h"

static const char *string_at(const json_t *object, const char *name)
{
    return json_string_value(json_object_get(object, name));
}

static uint32_t number_at(const json_t *object, const char *name)
{
    json_int_t number = json_integer_value(json_object_get(object, name));
    return number > 0 && number < UINT32_MAX ? (uint32_t)number : 0;
}

static void read_operation(Arena *arena, const json_t *operation, Node *node)
{
    const char *text = string_at(operation, "text");
    node->test_at = (Position){number_at(operation, "line"), number_at(operation, "col")};
    if (node->test_at.line)
        VECTOR_PUSH(arena, &node->rows, arena_format(arena, "line %u", node->test_at.line));
    if (text && !string_at(operation, "op"))
        VECTOR_PUSH(arena, &node->rows, arena_copy(arena, text, strlen(text)));
    node->is_block = true;
    node->code_rows++;
}

static void read_block(Drawing *drawing, const json_t *block, const char *function,
                       bool is_qualified, Table *ids)
{
    Arena *arena = drawing->arena;
    const char *id = string_at(block, "id");
    if (!id || table_get(ids, text_of(id)) != NO_INDEX) {
        drawing->problem = id ? arena_format(arena, "two blocks have the id `%s`", id)
                              : "each block needs an `id`, which is a string";
        return;
    }
    const char *name = is_qualified ? arena_format(arena, "%s:%s", function, id) : id;
    Node node = {arena_copy(arena, name, strlen(name)), NO_INDEX, .has_own_label = true};
    function = function ? function : string_at(block, "function");
    if (function && (node.function = cfg_find_function(drawing->model->cfg, function)) == NO_INDEX)
        node.function = UNKNOWN_FUNCTION;
    const json_t *operations = json_object_get(block, "ops");
    for (size_t i = 0; i < json_array_size(operations); i++)
        read_operation(arena, json_array_get(operations, i), &node);
    node.is_hollow = !node.is_block && drawing->model->options.blocks == COMPARE_ANY_BLOCKS;
    *table_at(arena, ids, text_of(id)) = drawing_add_node(drawing, node);
}

static unsigned way_named(const char *kind)
{
    for (EdgeKind i = 0; i < EDGE_KIND_COUNT; i++) {
        if (strcmp(kind, edge_kind_name(i)) == 0)
            return WAY(i);
    }
    for (Link link = LINK_CALL; link <= LINK_SUMMARY; link++) {
        if (strcmp(kind, link_name(link)) == 0)
            return WAY_OF_LINK(link);
    }
    return 0;
}

// A constant is an object with one member, such as {"int": "1"}.
static void read_value(Arena *arena, json_t *constant, Arrow *arrow)
{
    const json_t *member = json_object_iter_value(json_object_iter(constant));
    Text text = json_is_string(member)
                    ? (Text){json_string_value(member), json_string_length(member)}
                    : text_of("");
    Buffer literal = {0};
    if (json_object_get(constant, "string"))
        constant_write(&literal, (Constant){.kind = CONSTANT_STRING, .string = text});
    else
        buffer_add(&literal, text);
    text = buffer_finish(&literal, arena);
    arrow->label = arena_format(arena, "case %s", text.bytes);
    arrow->value = words_as_value(arena, words_of_label(arena, text.bytes));
}

static void read_edge(Drawing *drawing, const json_t *edge, uint32_t from, const Table *ids)
{
    Arena *arena = drawing->arena;
    const char *to = string_at(edge, "to"), *kind = string_at(edge, "kind");
    Arrow arrow = {from, to ? table_get(ids, text_of(to)) : NO_INDEX,
                   .label = arena_format(arena, "%s", kind ? kind : "next"), .is_exact = true};
    arrow.ways = way_named(arrow.label);
    const char *name = drawing->nodes.items[from].name;
    if (arrow.to == NO_INDEX) {
        drawing->problem = arena_format(arena, "an edge of `%s` leads to `%s`, which is no block",
                                        name, to ? to : "");
    } else if (!arrow.ways) {
        drawing->problem =
            arena_format(arena, "an edge of `%s` has the unknown kind `%s`", name, arrow.label);
    } else {
        if (arrow.ways == WAY(EDGE_CASE))
            read_value(arena, json_object_get(edge, "value"), &arrow);
        drawing_add_arrow(drawing, arrow);
    }
}

// `owner` is a function of a CFG, or the whole of an ICFG.
static void read_blocks(Drawing *drawing, const json_t *owner, const char *function,
                        bool is_qualified)
{
    const json_t *blocks = json_object_get(owner, "blocks");
    uint32_t first = drawing->nodes.count;
    Table ids = {0};
    for (size_t i = 0; i < json_array_size(blocks) && !drawing->problem; i++)
        read_block(drawing, json_array_get(blocks, i), function, function && is_qualified, &ids);
    for (size_t i = 0; i < json_array_size(blocks) && !drawing->problem; i++) {
        const json_t *edges = json_object_get(json_array_get(blocks, i), "edges");
        for (size_t e = 0; e < json_array_size(edges); e++)
            read_edge(drawing, json_array_get(edges, e), first + (uint32_t)i, &ids);
    }
    if (drawing->nodes.count > first)
        drawing_imply_entry(drawing, first);
}

static void read_root(Drawing *drawing, const json_t *root)
{
    bool is_icfg = drawing->model->options.icfg;
    const char *format = string_at(root, "format"), *wanted = is_icfg ? "ite-icfg" : "ite-cfg";
    const json_t *functions = json_object_get(root, "functions");
    if (!format || strcmp(format, wanted) != 0)
        drawing->problem = arena_format(drawing->arena, "its `format` must be \"%s\", %s `--icfg`",
                                        wanted, is_icfg ? "under" : "without");
    else if (number_at(root, "version") == 0 || number_at(root, "version") > CFG_JSON_VERSION)
        drawing->problem =
            arena_format(drawing->arena, "its `version` must be from 1 to %d", CFG_JSON_VERSION);
    else if (is_icfg)
        read_blocks(drawing, root, NULL, false);
    for (size_t i = 0; !is_icfg && i < json_array_size(functions); i++) {
        const json_t *function = json_array_get(functions, i);
        read_blocks(drawing, function, string_at(function, "name"), json_array_size(functions) > 1);
    }
}

void drawing_read_json(Drawing *drawing, Text json)
{
    drawing->problem = decode_text(drawing->arena, "it", &json);
    if (drawing->problem)
        return;
    json_error_t error;
    json_t *root = json_loadb(json.bytes, json.length, JSON_ALLOW_NUL, &error);
    if (root)
        read_root(drawing, root);
    else
        drawing->problem =
            arena_format(drawing->arena, "it is not JSON: %s, at line %d", error.text, error.line);
    json_decref(root);
}
