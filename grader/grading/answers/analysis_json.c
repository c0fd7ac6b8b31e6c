// Reads the JSON of `ite analyze`, as far as it is graded: `functions`, each with `name` and
// `blocks`, each with `id` and a member for each column.
#include <jansson.h>

#include "grader/grading/answers/analysis_rows.h"

static bool add_item(Arena *arena, Names *items, const json_t *value)
{
    if (json_is_string(value))
        VECTOR_PUSH(arena, items, json_string_value(value));
    else if (json_is_number(value))
        VECTOR_PUSH(arena, items, arena_format(arena, "%.10g", json_number_value(value)));
    return json_is_string(value) || json_is_number(value);
}

static bool read_cell(Arena *arena, const json_t *cell, Names *items)
{
    if (!json_is_array(cell))
        return json_is_null(cell) || add_item(arena, items, cell);
    for (size_t i = 0; i < json_array_size(cell); i++)
        if (!add_item(arena, items, json_array_get(cell, i)))
            return false;
    return true;
}

// A cell that cannot be read is left out, which makes its row wrong.
static void read_block(RowBuilder *builder, const json_t *block)
{
    for (uint32_t c = 0; c < builder->form->columns.count; c++) {
        const Column *column = &builder->form->columns.items[c];
        Names items = {0};
        if (read_cell(builder->arena, json_object_get(block, column->title), &items))
            row_add_cell(builder, column, items);
    }
}

static const char *read_functions(RowBuilder *builder, const json_t *functions)
{
    if (!json_is_array(functions))
        return "there is no list `functions`";
    for (size_t f = 0; f < json_array_size(functions); f++) {
        const json_t *function = json_array_get(functions, f);
        const char *name = json_string_value(json_object_get(function, "name"));
        const json_t *blocks = json_object_get(function, "blocks");
        if (!name || !json_is_array(blocks))
            return "each function needs a `name` and a list `blocks`";
        for (size_t b = 0; b < json_array_size(blocks); b++) {
            const json_t *block = json_array_get(blocks, b);
            const char *id = json_string_value(json_object_get(block, "id"));
            if (!id)
                return "each block needs an `id`";
            read_block(builder, block);
            row_end(builder, name, id);
        }
    }
    return NULL;
}

const char *analysis_rows_read_json(Arena *arena, const AnalysisForm *form, Text json, Rows *rows)
{
    json_error_t error;
    json_t *root = json_loadb(json.bytes, json.length, 0, &error);
    if (!root)
        return arena_format(arena, "line %d: %s", error.line, error.text);
    RowBuilder builder = row_builder(arena, form);
    const char *problem = read_functions(&builder, json_object_get(root, "functions"));
    json_decref(root);
    *rows = builder.rows;
    return problem;
}
