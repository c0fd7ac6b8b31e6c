// The results as tables, laid out as they are on paper.
#include "tools/draw/analysis/report.h"

#include <inttypes.h>

#include "cfg/analysis/loops.h"
#include "cfg/notation.h"

// One long cell must not pad every row, so a wider one pushes the rest of its row aside.
enum { WIDEST_COLUMN = 160, GAP = 2, HEADING = -1 };

typedef struct {
    FILE *out;
    const AnalysisTable *table;
    Arena arena;
    const char **blocks; // their names
    Buffer text;
} Printer;

typedef struct {
    const Indexes *rows;
    const Column *columns;
    uint32_t column_count;
} Grid;

static size_t width_of(Text text)
{
    size_t width = 0;
    for (size_t offset = 0; offset < text.length && width <= WIDEST_COLUMN; width++)
        utf8_read(text, &offset);
    return width;
}

// Column 0 names the blocks.
static Text cell_text(Printer *printer, const Grid *grid, int64_t row, uint32_t column)
{
    if (row == HEADING)
        return text_of(column == 0 ? "block" : grid->columns[column - 1].title);
    uint32_t block = grid->rows->items[row];
    if (column == 0)
        return text_of(printer->blocks[block]);
    buffer_clear(&printer->text);
    cell_write(&printer->text, &grid->columns[column - 1], block);
    return buffer_text(&printer->text);
}

static size_t column_width(Printer *printer, const Grid *grid, uint32_t column)
{
    size_t widest = 0;
    for (int64_t row = HEADING; row < grid->rows->count; row++) {
        size_t width = width_of(cell_text(printer, grid, row, column));
        if (width > widest && width <= WIDEST_COLUMN)
            widest = width;
    }
    return widest;
}

static void write_grid(Printer *printer, Grid grid)
{
    size_t *widths = ARENA_ARRAY(&printer->arena, size_t, grid.column_count);
    for (uint32_t column = 0; column < grid.column_count; column++)
        widths[column] = column_width(printer, &grid, column);
    for (int64_t row = HEADING; row < grid.rows->count; row++) {
        for (uint32_t column = 0; column <= grid.column_count; column++) {
            Text text = cell_text(printer, &grid, row, column);
            fwrite(text.bytes, 1, text.length, printer->out);
            if (column == grid.column_count)
                break;
            size_t width = width_of(text);
            size_t padding = width < widths[column] ? widths[column] - width : 0;
            fprintf(printer->out, "%*s", (int)padding + GAP, "");
        }
        putc('\n', printer->out);
    }
}

static void write_blocks(Printer *printer, const char *before, const Indexes *blocks,
                         const char *after)
{
    buffer_clear(&printer->text);
    set_write(&printer->text, printer->blocks, blocks);
    fprintf(printer->out, "%s%s%s", before, buffer_string(&printer->text), after);
}

static void write_fact_grid(Printer *printer, const char *first_title, const Indexes *first,
                            const char *second_title, const Indexes *second)
{
    const AnalysisTable *table = printer->table;
    Column columns[] = {fact_column(table, first_title, first),
                        fact_column(table, second_title, second)};
    write_grid(printer, (Grid){&table->flow->graph.order, columns, COUNT_OF(columns)});
}

static void write_rounds(Printer *printer)
{
    const Dataflow *flow = printer->table->flow;
    FILE *out = printer->out;
    bool is_forward = flow->problem->direction == FORWARD;
    bool starts_full = flow->problem->meet == ON_EVERY_PATH;
    if (flow->problem->method)
        fprintf(out, "%s\n", flow->problem->method);
    else
        fprintf(out, "%s, by %s; each set starts %s.\n", is_forward ? "Forwards" : "Backwards",
                starts_full ? "intersection" : "union", starts_full ? "full" : "empty");
    fprintf(out,
            "Each round takes the blocks in %s:", is_forward ? "reverse postorder" : "postorder");
    for (uint32_t i = 0; i < flow->graph.order.count; i++)
        fprintf(out, "%s %s", i > 0 ? "," : "", printer->blocks[flow->graph.order.items[i]]);
    fputs(".\n", out);
    if (flow->gen) {
        putc('\n', out);
        write_fact_grid(printer, "gen", flow->gen, "kill", flow->kill);
    }
    for (uint32_t i = 0; i < flow->rounds.count; i++) {
        bool is_last = i + 1 == flow->rounds.count || i + 1 == flow->widening_rounds;
        fprintf(out, "\nRound %" PRIu32 "%s%s\n", i + 1,
                !flow->widening_rounds      ? ""
                : i < flow->widening_rounds ? ", widening"
                                            : ", narrowing",
                is_last ? " (no change)" : "");
        write_fact_grid(printer, "in", flow->rounds.items[i].in, "out", flow->rounds.items[i].out);
    }
}

static void write_definitions(Printer *printer)
{
    const Dataflow *flow = printer->table->flow;
    size_t widest = 0;
    for (uint32_t i = 0; i < flow->facts.count; i++) {
        size_t width = width_of(text_of(flow->facts.items[i].name));
        if (flow->facts.items[i].definition && width > widest)
            widest = width;
    }
    if (widest > 0)
        fputs("\nDefinitions\n", printer->out);
    for (uint32_t i = 0; i < flow->facts.count; i++) {
        const Fact *fact = &flow->facts.items[i];
        if (!fact->definition)
            continue;
        buffer_clear(&printer->text);
        operation_write(&printer->text, flow->cfg, flow->function, fact->definition);
        bool is_certain = effects_place(flow->effects, fact->definition->result) == fact->places[0];
        fprintf(printer->out, "%s%*s%s%s\n", fact->name,
                (int)(widest - width_of(text_of(fact->name))) + GAP, "",
                buffer_string(&printer->text), is_certain ? "" : "  (may store it)");
    }
}

static void write_loops(Printer *printer)
{
    const Loops *loops = printer->table->loops;
    if (loops->headers.count > 0 || loops->irreducible.count > 0)
        putc('\n', printer->out);
    for (uint32_t i = 0; i < loops->headers.count; i++) {
        const Loop *loop = loops->by_header[loops->headers.items[i]];
        fprintf(printer->out, "Loop %s", printer->blocks[loop->header]);
        if (loop->parent != NO_INDEX)
            fprintf(printer->out, ", inside %s", printer->blocks[loop->parent]);
        write_blocks(printer, ": ", &loops->bodies[loop->header], "");
        write_blocks(printer, ", back edges from ", &loop->latches, "\n");
    }
    for (uint32_t i = 0; i < loops->irreducible.count; i++) {
        write_blocks(printer, "Irreducible region: ", &loops->irreducible.items[i].blocks, "");
        write_blocks(printer, ", entered at ", &loops->irreducible.items[i].entries, "\n");
    }
}

static Printer begin(FILE *out, const AnalysisTable *table)
{
    Printer printer = {.out = out, .table = table};
    printer.blocks = block_names(&printer.arena, table->function);
    fprintf(out, "%s of %s\n", table->analysis->title, table->function->name);
    return printer;
}

static void end(Printer *printer)
{
    if (printer->table->unreachable.count > 0)
        write_blocks(printer, "\nUnreachable: ", &printer->table->unreachable, "\n");
    buffer_free(&printer->text);
    arena_free(&printer->arena);
}

void analysis_write_text(FILE *out, const AnalysisTable *table)
{
    Printer printer = begin(out, table);
    bool has_rounds = table->flow && table->flow->rounds.count > 0;
    if (has_rounds)
        write_rounds(&printer);
    // The last round is the result, unless more was made of it.
    if (has_rounds && table->analysis->tabulate)
        putc('\n', out);
    if (!has_rounds || table->analysis->tabulate)
        write_grid(&printer, (Grid){&table->rows, table->columns.items, table->columns.count});
    if (table->flow)
        write_definitions(&printer);
    if (table->loops)
        write_loops(&printer);
    end(&printer);
}

// Past some depth the indentation stops and a number gives it, or a chain would be quadratic.
void analysis_write_tree(FILE *out, const AnalysisTable *table)
{
    enum { DEEPEST_INDENT = 40 };
    const DominatorTree *tree = table->tree;
    Printer printer = begin(out, table);
    uint32_t *child_depths = ARENA_ARRAY(&printer.arena, uint32_t, tree->graph.start + 1);
    if (tree->direction != FORWARD) {
        fputs("exit\n", out);
        child_depths[tree->graph.start] = 1;
    }
    for (uint32_t i = 0; i < tree->preorder.count; i++) {
        uint32_t block = tree->preorder.items[i], depth = child_depths[tree->parents[block]];
        child_depths[block] = depth + 1;
        fprintf(out, "%*s%s", 2 * (depth < DEEPEST_INDENT ? (int)depth : DEEPEST_INDENT), "",
                printer.blocks[block]);
        if (depth > DEEPEST_INDENT)
            fprintf(out, " (depth %" PRIu32 ")", depth);
        putc('\n', out);
    }
    end(&printer);
}
