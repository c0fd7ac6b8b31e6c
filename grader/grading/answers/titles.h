// What textbooks and students call the columns of an analysis.
#pragma once

#include "grader/grading/answers/analysis_rows.h"

// A column such as `gen`, which may stand in a table but is not asked for.
#define OTHER_COLUMN (NO_INDEX - 1)

typedef struct {
    uint32_t column; // of the form; OTHER_COLUMN; NO_INDEX where there is no title
    size_t length;
    bool could_be_variable; // `out`, but not `in` or `live-out`
} Title;

// The title that starts the text, in any letter case.
Title title_at(const AnalysisForm *form, const char *text);

bool is_word_byte(char byte);
