// Graphviz writes one whole PDF file after another, one for each graph of its input. Poppler's
// `pdfunite` makes them the pages of one.
#pragma once

#include "base/graphviz.h"

GraphvizResult pdf_join(Arena *arena, Text files);
