// The results in the format `ite-analysis`, which docs/analyses.md describes.
#include "tools/draw/analysis/report.h"

#include "base/json.h"
#include "cfg/analysis/loops.h"

static void write_set(JsonWriter *json, const char *key, const char *const *names,
                      const Indexes *set)
{
    int broken_depth = json->broken_depth;
    json_begin_array(json, key);
    json->broken_depth = 0;
    for (uint32_t i = 0; i < set->count; i++)
        json_put_string(json, NULL, names[set->items[i]]);
    json_end_array(json);
    json->broken_depth = broken_depth;
}

static void write_cell(JsonWriter *json, const Column *column, uint32_t block)
{
    const Indexes *cell = &column->cells[block];
    if (column->kind == CELL_SET)
        write_set(json, column->title, column->names, cell);
    else if (column->kind == CELL_NUMBER)
        json_put_int(json, column->title, cell->items[0]);
    else
        json_put_string(json, column->title,
                        cell->count > 0 ? column->names[cell->items[0]] : NULL);
}

static void write_blocks(JsonWriter *json, const AnalysisTable *table)
{
    const Dataflow *flow = table->flow;
    json_begin_array(json, "blocks");
    for (uint32_t i = 0; i < table->rows.count; i++) {
        uint32_t block = table->rows.items[i];
        json_begin_object(json, NULL);
        json_put_string(json, "id", table->function->blocks.items[block].id);
        for (uint32_t j = 0; j < table->columns.count; j++)
            write_cell(json, &table->columns.items[j], block);
        if (flow && flow->gen) {
            write_set(json, "gen", table->fact_names, &flow->gen[block]);
            write_set(json, "kill", table->fact_names, &flow->kill[block]);
        }
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_rounds(JsonWriter *json, const AnalysisTable *table)
{
    const Dataflow *flow = table->flow;
    json->broken_depth++;
    json_begin_array(json, "rounds");
    for (uint32_t i = 0; i < flow->rounds.count; i++) {
        json_begin_array(json, NULL);
        for (uint32_t j = 0; j < flow->graph.order.count; j++) {
            uint32_t block = flow->graph.order.items[j];
            json_begin_object(json, NULL);
            json_put_string(json, "id", table->function->blocks.items[block].id);
            write_set(json, "in", table->fact_names, &flow->rounds.items[i].in[block]);
            write_set(json, "out", table->fact_names, &flow->rounds.items[i].out[block]);
            json_end_object(json);
        }
        json_end_array(json);
    }
    json_end_array(json);
    json->broken_depth--;
}

static void write_loops(JsonWriter *json, const Loops *loops, const char *const *blocks)
{
    json_begin_array(json, "loops");
    for (uint32_t i = 0; i < loops->headers.count; i++) {
        const Loop *loop = loops->by_header[loops->headers.items[i]];
        json_begin_object(json, NULL);
        json_put_string(json, "header", blocks[loop->header]);
        json_put_string(json, "parent", loop->parent == NO_INDEX ? NULL : blocks[loop->parent]);
        json_put_int(json, "depth", loop->depth);
        write_set(json, "blocks", blocks, &loops->bodies[loop->header]);
        write_set(json, "latches", blocks, &loop->latches);
        json_end_object(json);
    }
    json_end_array(json);
    json_begin_array(json, "irreducible");
    for (uint32_t i = 0; i < loops->irreducible.count; i++) {
        json_begin_object(json, NULL);
        write_set(json, "blocks", blocks, &loops->irreducible.items[i].blocks);
        write_set(json, "entries", blocks, &loops->irreducible.items[i].entries);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_function(JsonWriter *json, const AnalysisTable *table)
{
    Arena scratch = {0};
    const char **blocks = block_names(&scratch, table->function);
    json_begin_object(json, NULL);
    json_put_string(json, "name", table->function->name);
    write_blocks(json, table);
    write_set(json, "unreachable", blocks, &table->unreachable);
    if (table->loops)
        write_loops(json, table->loops, blocks);
    if (table->flow && table->flow->rounds.count > 0)
        write_rounds(json, table);
    json_end_object(json);
    arena_free(&scratch);
}

void analysis_write_json(FILE *out, const Analysis *analysis, const AnalysisTables *tables)
{
    enum { VERSION = 1, LINE_FOR_EACH_BLOCK = 4 };
    JsonWriter json = {.out = out, .broken_depth = LINE_FOR_EACH_BLOCK};
    json_begin_object(&json, NULL);
    json_put_string(&json, "format", "ite-analysis");
    json_put_int(&json, "version", VERSION);
    json_put_string(&json, "analysis", analysis->name);
    json_begin_array(&json, "functions");
    for (uint32_t i = 0; i < tables->count; i++)
        write_function(&json, tables->items[i]);
    json_end_array(&json);
    json_end_object(&json);
}
