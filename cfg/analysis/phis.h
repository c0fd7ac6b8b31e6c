// The two tables that come from the optimiser's view of a program.
#pragma once

#include "cfg/analysis/analysis.h"

// The analyzer's program in SSA form.
const Cfg *analyzer_ssa(Analyzer *analyzer);

void tabulate_phis(Analyzer *analyzer, AnalysisTable *table);
void tabulate_types(Analyzer *analyzer, AnalysisTable *table);
