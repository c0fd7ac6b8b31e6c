// What textbooks and students call the columns of an analysis.
#pragma once

#include "tools/grader/grading/answers/fields.h"
#include "tools/grader/grading/answers/table.h"

// Besides the columns of a TableAnswer, a title may name one of these.
#define OTHER_COLUMN (NO_INDEX - 1)   // such as `gen`, which is known but is not asked for
#define UNKNOWN_COLUMN (NO_INDEX - 2) // such as `notes`
#define UNTITLED_COLUMN (NO_INDEX - 3)

// The columns that a line of titles names after that of the blocks. None for any other line.
Indexes header_read(Arena *arena, const TableTask *task, Fields line);

// Whether a remark such as "out first, then in" names columns in another order than the usual one.
bool names_columns_out_of_order(Arena *arena, const TableTask *task, const char *remark);

// Whether a remark such as "s is also in the out of B6" names a column and a block.
bool speaks_of_cell(Arena *arena, const TableTask *task, const char *remark);

// A label stands before its cell, as in `out =` or `IN[B1]:`.
typedef struct {
    uint32_t column;
    const char *block;       // or NULL
    const char *start, *end; // both NULL where there is no label
} CellLabel;

// The first label in the text. The function's variables tell `use = 1` from `use = {a}`.
CellLabel label_find(Arena *arena, const TableTask *task, const Table *variables, const char *text);
