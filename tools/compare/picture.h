// A comparison as a picture.
#pragma once

#include "tools/compare/compare.h"
#include "tools/draw/view.h"

// The other graph of a comparison that is done, with its mistakes marked.
View *view_of_comparison(Arena *arena, const Comparison *comparison);
