// What each variable, field and element may point to, as a table.
#pragma once

#include "cfg/analysis/analysis.h"

// Adds the one column, `pointers`, whose facts are named `p -> Node@3` or `Node@3.next -> Node@5`.
void tabulate_points_to(Analyzer *analyzer, AnalysisTable *table);
