// The results as tables, laid out as they are on paper, in plain text or in LaTeX.
#include "tools/draw/analysis/report.h"

#include <inttypes.h>

#include "cfg/analysis/loops.h"
#include "cfg/notation.h"
#include "tools/draw/latex/table.h"

// One long cell must not pad every row, so a wider one pushes the rest of its row aside.
enum { WIDEST_COLUMN = 160, GAP = 2, HEADING = -1 };

typedef struct {
    FILE *out;
    const AnalysisTable *table;
    Arena arena;
    const char **blocks; // their names
    Buffer text, line;
    bool is_latex, is_blank;
} Printer;

typedef struct {
    const Indexes *rows;
    const Column *columns;
    uint32_t column_count;
} Grid;

// Writes what `line` has gathered.
static void end_line(Printer *printer, bool is_code)
{
    if (printer->is_latex)
        latex_write_line(printer->out, buffer_text(&printer->line), is_code);
    else
        fprintf(printer->out, "%s\n", buffer_string(&printer->line));
    buffer_clear(&printer->line);
}

// In LaTeX it is no more than the end of a paragraph.
static void skip_line(Printer *printer)
{
    putc('\n', printer->out);
}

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

typedef struct {
    Printer *printer;
    const Grid *grid;
} Cells;

static Text latex_cell(void *context, uint32_t row, uint32_t column)
{
    const Cells *cells = context;
    return cell_text(cells->printer, cells->grid, HEADING + (int64_t)row, column);
}

static void write_grid(Printer *printer, Grid grid)
{
    if (printer->is_latex) {
        latex_write_table(printer->out,
                          &(LatexTable){grid.rows->count + 1, grid.column_count + 1, latex_cell,
                                        &(Cells){printer, &grid}, printer->is_blank});
        return;
    }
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

static void add_blocks(Printer *printer, const char *before, const Indexes *blocks)
{
    buffer_add_string(&printer->line, before);
    set_write(&printer->line, printer->blocks, blocks);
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
    Buffer *line = &printer->line;
    bool is_forward = flow->problem->direction == FORWARD;
    bool starts_full = flow->problem->meet == ON_EVERY_PATH;
    if (flow->problem->method)
        buffer_add_string(line, flow->problem->method);
    else
        buffer_format(line, "%s, by %s; each set starts %s.", is_forward ? "Forwards" : "Backwards",
                      starts_full ? "intersection" : "union", starts_full ? "full" : "empty");
    end_line(printer, false);
    buffer_format(
        line, "Each round takes the blocks in %s:", is_forward ? "reverse postorder" : "postorder");
    for (uint32_t i = 0; i < flow->graph.order.count; i++)
        buffer_format(line, "%s %s", i > 0 ? "," : "", printer->blocks[flow->graph.order.items[i]]);
    buffer_add_string(line, ".");
    end_line(printer, false);
    if (flow->gen) {
        skip_line(printer);
        write_fact_grid(printer, "gen", flow->gen, "kill", flow->kill);
    }
    for (uint32_t i = 0; i < flow->rounds.count; i++) {
        bool is_last = i + 1 == flow->rounds.count || i + 1 == flow->widening_rounds;
        skip_line(printer);
        buffer_format(line, "Round %" PRIu32 "%s%s", i + 1,
                      !flow->widening_rounds      ? ""
                      : i < flow->widening_rounds ? ", widening"
                                                  : ", narrowing",
                      is_last && !printer->is_blank ? " (no change)" : "");
        end_line(printer, false);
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
    if (widest > 0) {
        skip_line(printer);
        buffer_add_string(&printer->line, "Definitions");
        end_line(printer, false);
    }
    for (uint32_t i = 0; i < flow->facts.count; i++) {
        const Fact *fact = &flow->facts.items[i];
        if (!fact->definition)
            continue;
        buffer_clear(&printer->text);
        operation_write(&printer->text, flow->cfg, flow->function, fact->definition);
        bool is_certain = effects_place(flow->effects, fact->definition->result) == fact->places[0];
        buffer_format(&printer->line, "%s%*s%s%s", fact->name,
                      (int)(widest - width_of(text_of(fact->name))) + GAP, "",
                      buffer_string(&printer->text), is_certain ? "" : "  (may store it)");
        end_line(printer, true);
    }
}

static void write_loops(Printer *printer)
{
    const Loops *loops = printer->table->loops;
    if (loops->headers.count > 0 || loops->irreducible.count > 0)
        skip_line(printer);
    for (uint32_t i = 0; i < loops->headers.count; i++) {
        const Loop *loop = loops->by_header[loops->headers.items[i]];
        buffer_format(&printer->line, "Loop %s", printer->blocks[loop->header]);
        if (loop->parent != NO_INDEX)
            buffer_format(&printer->line, ", inside %s", printer->blocks[loop->parent]);
        add_blocks(printer, ": ", &loops->bodies[loop->header]);
        add_blocks(printer, ", back edges from ", &loop->latches);
        end_line(printer, false);
    }
    for (uint32_t i = 0; i < loops->irreducible.count; i++) {
        add_blocks(printer, "Irreducible region: ", &loops->irreducible.items[i].blocks);
        add_blocks(printer, ", entered at ", &loops->irreducible.items[i].entries);
        end_line(printer, false);
    }
}

static void begin(Printer *printer)
{
    const AnalysisTable *table = printer->table;
    printer->blocks = block_names(&printer->arena, table->function);
    buffer_format(&printer->line, "%s of %s", table->analysis->title, table->function->name);
    end_line(printer, false);
}

static void end(Printer *printer)
{
    if (printer->table->unreachable.count > 0 && !printer->is_blank) {
        skip_line(printer);
        add_blocks(printer, "Unreachable: ", &printer->table->unreachable);
        end_line(printer, false);
    }
    buffer_free(&printer->text);
    buffer_free(&printer->line);
    arena_free(&printer->arena);
}

static void write_report(Printer *printer)
{
    const AnalysisTable *table = printer->table;
    begin(printer);
    bool has_rounds = table->flow && table->flow->rounds.count > 0;
    if (has_rounds)
        write_rounds(printer);
    // The last round is the result, unless more was made of it.
    if (has_rounds && table->analysis->tabulate)
        skip_line(printer);
    if (!has_rounds || table->analysis->tabulate)
        write_grid(printer, (Grid){&table->rows, table->columns.items, table->columns.count});
    if (table->flow)
        write_definitions(printer);
    if (table->loops && !printer->is_blank)
        write_loops(printer);
    end(printer);
}

void analysis_write_text(FILE *out, const AnalysisTable *table)
{
    write_report(&(Printer){.out = out, .table = table});
}

void analysis_write_latex(FILE *out, const AnalysisTable *table, bool is_blank)
{
    write_report(&(Printer){.out = out, .table = table, .is_latex = true, .is_blank = is_blank});
}

// Past some depth the indentation stops and a number gives it, or a chain would be quadratic.
void analysis_write_tree(FILE *out, const AnalysisTable *table)
{
    enum { DEEPEST_INDENT = 40 };
    const DominatorTree *tree = table->tree;
    Printer printer = {.out = out, .table = table};
    begin(&printer);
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
