// The results of an analysis as text and as JSON, as `ite analyze` prints them.
#pragma once

#include "cfg/analysis/analysis.h"

typedef VECTOR(AnalysisTable *) AnalysisTables;

void analysis_write_text(FILE *out, const AnalysisTable *table);

// The dominator or post-dominator tree of a table that has one, indented.
void analysis_write_tree(FILE *out, const AnalysisTable *table);

// The format `ite-analysis`.
void analysis_write_json(FILE *out, const Analysis *analysis, const AnalysisTables *tables);
