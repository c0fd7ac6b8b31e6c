// Lines and tables for \input in any LaTeX document: they need no package.
#pragma once

#include <stdio.h>

#include "base/text.h"

// Row 0 is the heading, and column 0 names the rows.
typedef struct {
    uint32_t rows, columns;
    Text (*cell)(void *context, uint32_t row, uint32_t column); // valid until the next call
    void *context;
    bool is_blank; // all other cells are left empty, with room to write
} LatexTable;

void latex_write_table(FILE *out, const LatexTable *table);

// A paragraph in the document's own font, or for code in typewriter.
void latex_write_line(FILE *out, Text text, bool is_code);
