// The results of an analysis as text, LaTeX and JSON, as `ite analyze` prints them.
#pragma once

#include "cfg/analysis/analysis.h"

typedef VECTOR(AnalysisTable *) AnalysisTables;

void analysis_write_text(FILE *out, const AnalysisTable *table);

// The same for \input in any LaTeX document. A blank table keeps only the names of rows and
// columns.
void analysis_write_latex(FILE *out, const AnalysisTable *table, bool is_blank);

// The dominator or post-dominator tree of a table that has one, indented.
void analysis_write_tree(FILE *out, const AnalysisTable *table);

// The format `ite-analysis`.
void analysis_write_json(FILE *out, const Analysis *analysis, const AnalysisTables *tables);
