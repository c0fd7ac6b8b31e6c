// All three sources of rows go through one builder, which is what makes their bytes comparable.
#include "grader/grading/answers/analysis_rows.h"

#include <string.h>

#include "grader/folder.h"

static const char *row_key(Arena *arena, const char *function, const char *block)
{
    return arena_format(arena, "%s of %s", block, function);
}

// A file of nothing but functions has a top level too, which nobody thinks of.
static bool is_asked_for(const AnalysisForm *form, uint32_t function)
{
    if (form->function != NO_INDEX)
        return form->function == function;
    const Function *top = form->cfg->functions.items[0];
    const Block *entry = &top->blocks.items[0];
    bool is_empty = entry->operations.count == 1 && entry->edges.count == 0;
    return function > 0 || !is_empty || form->cfg->functions.count == 1;
}

RowBuilder row_builder(Arena *arena, const AnalysisForm *form)
{
    RowBuilder builder = {.arena = arena, .form = form};
    for (uint32_t f = 0; f < form->cfg->functions.count; f++) {
        const Function *function = form->cfg->functions.items[f];
        for (uint32_t b = 0; b < function->blocks.count; b++) {
            const Block *block = &function->blocks.items[b];
            if (!block->is_reachable || !is_asked_for(form, f))
                *table_at(arena, &builder.ignored,
                          text_of(row_key(arena, function->name, block->id))) = b;
        }
    }
    return builder;
}

static const char *without_spaces(Arena *arena, const char *item)
{
    char *packed = arena_allocate(arena, strlen(item) + 1, 1), *end = packed;
    for (bool is_quoted = false; *item; item++) {
        if (is_quoted && item[0] == '\\' && item[1])
            *end++ = *item++;
        else if (*item == '"')
            is_quoted = !is_quoted;
        if (is_quoted || (*item != ' ' && *item != '\t'))
            *end++ = *item;
    }
    return packed;
}

void row_add_cell(RowBuilder *builder, const Column *column, Names items)
{
    Buffer *cells = &builder->cells;
    for (uint32_t i = 0; i < items.count; i++)
        items.items[i] = without_spaces(builder->arena, items.items[i]);
    sort_names(&items);
    bool is_set = column->kind == CELL_SET;
    buffer_format(cells, "%s%s %s", cells->length ? ", " : "", column->title, is_set ? "{" : "");
    for (uint32_t i = 0; i < items.count; i++)
        if (i == 0 || strcmp(items.items[i], items.items[i - 1]) != 0)
            buffer_format(cells, "%s%s", i ? ", " : "", items.items[i]);
    if (is_set || items.count == 0)
        buffer_add_string(cells, is_set ? "}" : "-");
}

void row_end(RowBuilder *builder, const char *function, const char *block)
{
    Row row = {row_key(builder->arena, function, block),
               buffer_finish(&builder->cells, builder->arena)};
    if (table_get(&builder->ignored, text_of(row.key)) == NO_INDEX)
        VECTOR_PUSH(builder->arena, &builder->rows, row);
}

static void add_table(RowBuilder *builder, const AnalysisTable *table)
{
    Arena *arena = builder->arena;
    for (uint32_t r = 0; r < table->rows.count; r++) {
        uint32_t block = table->rows.items[r];
        for (uint32_t c = 0; c < builder->form->columns.count; c++) {
            const Column *column = &table->columns.items[c];
            Names items = {0};
            for (uint32_t i = 0; i < column->cells[block].count; i++) {
                uint32_t item = column->cells[block].items[i];
                VECTOR_PUSH(arena, &items,
                            column->names ? column->names[item] : arena_format(arena, "%u", item));
            }
            row_add_cell(builder, column, items);
        }
        row_end(builder, table->function->name, table->function->blocks.items[block].id);
    }
}

Rows analysis_rows(Arena *arena, const Analysis *analysis, AnalysisForm *form)
{
    Analyzer analyzer = {.arena = arena, .cfg = form->cfg};
    RowBuilder builder = row_builder(arena, form);
    for (uint32_t f = 0; f < form->cfg->functions.count; f++) {
        if (!is_asked_for(form, f))
            continue;
        const AnalysisTable *table = analyze(&analyzer, analysis, f, false);
        form->columns.items = table->columns.items;
        // A tree's second column, `children`, only repeats its first.
        form->columns.count = table->tree ? 1 : table->columns.count;
        add_table(&builder, table);
    }
    return builder.rows;
}

void analysis_print_row_form(FILE *out, const AnalysisForm *form)
{
    fputs("a row is read in the form `B1:", out);
    for (uint32_t c = 0; c < form->columns.count; c++) {
        const Column *column = &form->columns.items[c];
        fprintf(out, "%s %s = %s", c ? "," : "", column->title,
                column->kind == CELL_SET ? "{...}" : "...");
    }
    fputs(form->function == NO_INDEX ? "`, under a line with its function's name\n" : "`\n", out);
}
