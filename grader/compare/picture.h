// A comparison as a picture.
#pragma once

#include "cfg/view/view.h"
#include "grader/compare/compare.h"

// The other graph of a comparison that is done, with its mistakes marked.
View *view_of_comparison(Arena *arena, const Comparison *comparison);
