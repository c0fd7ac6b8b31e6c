// The results of an analysis as a view, ready to be drawn.
#pragma once

#include "tools/draw/analysis/report.h"
#include "tools/draw/view.h"

// The CFG with each block's results beside it. `tables` are those of one function, or of all.
View *view_of_analysis(Arena *arena, const Cfg *cfg, const AnalysisTables *tables, bool is_blank);

// The dominator or post-dominator trees of tables that have one.
View *view_of_trees(Arena *arena, const Cfg *cfg, const AnalysisTables *tables);
