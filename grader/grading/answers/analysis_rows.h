// An analysis as rows: one for each reachable block. They come from Ite's own table, from a
// student's text, or from the JSON that a pass wrote.
#pragma once

#include "base/table.h"
#include "cfg/analysis/analysis.h"
#include "grader/grading/answers/rows.h"

// What is asked for.
typedef struct {
    const Cfg *cfg;
    uint32_t function; // NO_INDEX for all
    VECTOR(Column) columns;
} AnalysisForm;

// Fills in the form's columns, and gives the right rows.
Rows analysis_rows(Arena *arena, const Analysis *analysis, AnalysisForm *form);

// Both leave out rows about unreachable blocks, and about functions that are not asked for. The
// second gives NULL, or what is wrong with the JSON.
Rows analysis_rows_read_text(Arena *arena, const AnalysisForm *form, Text text);
const char *analysis_rows_read_json(Arena *arena, const AnalysisForm *form, Text json, Rows *rows);

// A line on how to type a row, for a student whose rows may have been misread.
void analysis_print_row_form(FILE *out, const AnalysisForm *form);

// For the two readers: builds rows cell by cell.
typedef struct {
    Arena *arena;
    const AnalysisForm *form;
    Rows rows;
    Table ignored; // the keys of rows that are left out
    Buffer cells;
} RowBuilder;

RowBuilder row_builder(Arena *arena, const AnalysisForm *form);

// Order, repetition and spacing of the items do not matter.
void row_add_cell(RowBuilder *builder, const Column *column, Names items);
void row_end(RowBuilder *builder, const char *function, const char *block);
