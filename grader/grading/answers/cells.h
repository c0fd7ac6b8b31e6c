// The cells of one line of a table that a student typed.
#pragma once

#include "grader/grading/answers/analysis_rows.h"

typedef struct {
    uint32_t column;
    Names items;
} Cell;

typedef struct {
    const char *block; // that the line is about, as `B3`; NULL where it names none
    VECTOR(Cell) cells;
} TypedLine;

// The columns that a line of nothing but titles names, in its order. None for any other line.
Indexes header_read(Arena *arena, const AnalysisForm *form, Text line);

// `header` gives the columns of cells without a title. A line that starts with neither a block nor
// a title has no cells.
TypedLine typed_line_read(Arena *arena, const AnalysisForm *form, Indexes header, Text line);
