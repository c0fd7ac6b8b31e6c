#include "tools/draw/latex/table.h"

#include "tools/draw/latex/text.h"

// In characters, for a page of 10 points with the usual margins.
enum { LINE_WIDTH = 64, COLUMN_GAP = 3 };

// A tabular cannot break across pages, so a long table comes in parts.
enum { LINES_OF_A_PART = 36 };

static size_t column_width(const LatexTable *table, uint32_t column)
{
    size_t widest = 1;
    for (uint32_t row = 0; row < table->rows; row++) {
        size_t width = table->cell(table->context, row, column).length;
        widest = width > widest ? width : widest;
    }
    return widest;
}

// Whether the columns after the first share the line evenly, and wrap their cells. Blank ones
// always do, since their widths would hint at the answers.
static bool fills_the_line(const LatexTable *table)
{
    size_t width = 0;
    for (uint32_t column = 0; column < table->columns; column++)
        width += column_width(table, column) + COLUMN_GAP;
    return table->is_blank || width > LINE_WIDTH;
}

static void write_row(FILE *out, const LatexTable *table, uint32_t row, bool fills)
{
    fputs(table->is_blank && row > 0 ? "\\rule[-1.3ex]{0pt}{4.4ex}" : "", out);
    for (uint32_t column = 0; column < table->columns; column++) {
        fputs(column == 0 ? "" : fills ? " & \\raggedright" : " & ", out);
        fputs(row == 0 ? "\\textbf{" : "\\texttt{", out);
        if (!table->is_blank || row == 0 || column == 0)
            latex_write_text(out, table->cell(table->context, row, column));
        fputs("}", out);
    }
    fputs(" \\tabularnewline\\hline\n", out);
}

static void begin_part(FILE *out, const LatexTable *table, bool fills)
{
    fputs("\\par\\nopagebreak\\smallskip\\noindent\\begin{tabular}{|l|", out);
    for (uint32_t column = 1; column < table->columns; column++) {
        if (fills)
            fprintf(out, "p{\\dimexpr(\\linewidth-%.1fem-%u\\tabcolsep)/%u\\relax}|",
                    0.7 * (double)column_width(table, 0), 2 * table->columns, table->columns - 1);
        else
            fputs("l|", out);
    }
    fputs("}\\hline\n", out);
    write_row(out, table, 0, fills);
}

static void end_part(FILE *out)
{
    fputs("\\end{tabular}\\par\\medskip\n", out);
}

// About how many lines the row takes.
static size_t row_height(const LatexTable *table, uint32_t row)
{
    size_t longest = 0;
    for (uint32_t column = 1; column < table->columns; column++) {
        size_t length = table->cell(table->context, row, column).length;
        longest = length > longest ? length : longest;
    }
    return table->is_blank ? 2 : 1 + longest * table->columns / LINE_WIDTH;
}

void latex_write_table(FILE *out, const LatexTable *table)
{
    bool fills = fills_the_line(table);
    begin_part(out, table, fills);
    size_t lines = 0;
    for (uint32_t row = 1; row < table->rows; row++) {
        size_t height = fills ? row_height(table, row) : 1;
        if (lines > 0 && lines + height > LINES_OF_A_PART) {
            end_part(out);
            fputs("\\pagebreak[0]\n", out);
            begin_part(out, table, fills);
            lines = 0;
        }
        lines += height;
        write_row(out, table, row, fills);
    }
    end_part(out);
}

void latex_write_line(FILE *out, Text text, bool is_code)
{
    fputs(is_code ? "\\par\\noindent\\texttt{" : "\\par\\noindent{", out);
    latex_write_text(out, text);
    fputs("}\\par\n", out);
}
