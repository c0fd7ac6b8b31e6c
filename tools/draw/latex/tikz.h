// Any picture as TikZ, from the layout that Graphviz gives it with -Tjson.
#pragma once

#include <stdio.h>

#include "base/text.h"

// The dot to hand to Graphviz for that layout.
Text tikz_prepare_dot(Arena *arena, Text dot);

// Gives NULL, or why it has written nothing.
const char *tikz_write(FILE *out, Text layout);
