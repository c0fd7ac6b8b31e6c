// Reads the JSON of `ite analyze`, as far as it is graded: `functions`, each with `name` and
// `blocks`, each with `id` and a member for each column.
#include <jansson.h>

#include "tools/grader/grading/answers/facts.h"
#include "tools/grader/grading/answers/table.h"

static bool add_item(Arena *arena, Names *items, const json_t *value)
{
    if (json_is_string(value))
        VECTOR_PUSH(arena, items, fact_key(arena, json_string_value(value)));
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
static const char *read_block(Arena *arena, TableAnswer *answer, uint32_t function,
                              const json_t *block)
{
    const char *id = json_string_value(json_object_get(block, "id"));
    if (!id)
        return "each block needs an `id`";
    if (function == NO_INDEX || !answer->task->tables[function])
        return NULL;
    uint32_t index = table_get(&answer->tables[function].blocks, text_of(id));
    if (index == NO_INDEX)
        return arena_format(arena, "the graph has no block `%s`", id);
    for (uint32_t c = 0; c < answer->task->column_count; c++) {
        AnswerCell *cell = answer_cell(answer, function, index, c);
        if (cell->is_given)
            return arena_format(arena, "the block `%s` is there twice", id);
        const char *title = answer->task->first->columns.items[c].title;
        Names items = {0};
        if (read_cell(arena, json_object_get(block, title), &items))
            *cell = cell_of(items);
    }
    return NULL;
}

static const char *read_functions(Arena *arena, TableAnswer *answer, const json_t *functions)
{
    if (!json_is_array(functions))
        return "there is no list `functions`";
    for (size_t f = 0; f < json_array_size(functions); f++) {
        const json_t *function = json_array_get(functions, f);
        const char *name = json_string_value(json_object_get(function, "name"));
        const json_t *blocks = json_object_get(function, "blocks");
        if (!name || !json_is_array(blocks))
            return "each function needs a `name` and a list `blocks`";
        uint32_t index = cfg_find_function(answer->task->cfg, name);
        for (size_t b = 0; b < json_array_size(blocks); b++) {
            const char *problem = read_block(arena, answer, index, json_array_get(blocks, b));
            if (problem)
                return problem;
        }
        if (index == NO_INDEX)
            return arena_format(arena, "the program has no function `%s`", name);
    }
    return NULL;
}

const char *table_mark_json(Marks *marks, const TableTask *task, Text json)
{
    json_error_t error;
    json_t *root = json_loadb(json.bytes, json.length, 0, &error);
    if (!root)
        return arena_format(marks->arena, "line %d: %s", error.line, error.text);
    TableAnswer answer = table_answer(marks->arena, task);
    const char *problem = read_functions(marks->arena, &answer, json_object_get(root, "functions"));
    json_decref(root);
    if (!problem)
        table_mark(marks, &answer);
    return problem;
}
