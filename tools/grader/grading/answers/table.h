// The answer to `analyze WHAT`: for each reachable block and each column, a set of facts. All that
// is known of the analysis comes from its own table, so a new analysis needs no code here. A
// notation of its own wants a line in notation_of().
#pragma once

#include "base/table.h"
#include "cfg/analysis/analysis.h"
#include "tools/grader/grading/answers/marks.h"

// What is asked for, with the right answer.
typedef struct {
    const Cfg *cfg;
    const Analysis *analysis;
    uint32_t function;            // NO_INDEX for all
    const AnalysisTable **tables; // for each function; NULL where it is not asked for
    const AnalysisTable *first;   // of those; every table has its titles
    const Sharing *sharing;
    uint32_t column_count; // the first so many columns are asked for
} TableTask;

TableTask table_task(Arena *arena, const Cfg *cfg, const Analysis *analysis, uint32_t function);

// Both mark an answer. The second takes the JSON of `ite analyze`, and gives NULL or what is wrong
// with it.
void table_mark_text(Marks *marks, const TableTask *task, Text text);
const char *table_mark_json(Marks *marks, const TableTask *task, Text json);

// Two lines that show a form which is always read.
const char *table_row_form(Arena *arena, const TableTask *task);

// The tables with empty cells: in CSV or TSV where `path` is named so, and else in Markdown.
void table_print_sheet(FILE *out, const TableTask *task, const char *path);

// As question_blind_spot().
const char *table_blind_spot(Arena *arena, const TableTask *task);

// The rest is for the two readers.

typedef struct {
    bool is_given;
    Names facts; // as fact_key() spells them, sorted, and each once
} AnswerCell;

// The cells that were given for one function. The one column more than the task has is for whole
// sets of dominators.
typedef struct {
    Table blocks; // from a block's name to its index
    AnswerCell *cells;
} GivenTable;

typedef struct {
    const TableTask *task;
    GivenTable *tables; // for each function
    bool has_whole_sets;
} TableAnswer;

TableAnswer table_answer(Arena *arena, const TableTask *task);
AnswerCell *answer_cell(const TableAnswer *answer, uint32_t function, uint32_t block,
                        uint32_t column);
AnswerCell cell_of(Names facts);
bool cells_are_equal(AnswerCell a, AnswerCell b);

// For a tree: decides whether parents or whole sets were given, or leaves the answer unread.
void tell_sets_from_parents(Marks *marks, TableAnswer *answer);

// Counts the facts, and gives the number of cells that are missing.
uint32_t table_mark(Marks *marks, const TableAnswer *answer);
