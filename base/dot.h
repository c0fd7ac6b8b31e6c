// Writing dot: whatever a program's text holds, it stays text in the picture.
#pragma once

#include <stdio.h>

#include "base/text.h"

// Every picture shares these, so that they look like one book. The colours are from Okabe and
// Ito's palette, which stays distinct for the colour-blind.
#define DOT_CODE_FONT "DejaVu Sans Mono"
#define DOT_LABEL_FONT "DejaVu Sans"
#define DOT_BLUE "#0072b2"
#define DOT_GREEN "#007a5a"
#define DOT_RED "#d55e00"
#define DOT_PURPLE "#aa4499"
#define DOT_ORANGE "#e69f00"
#define DOT_GREY "#8a8a8a"

// How a dashed border is written in an HTML-like label. Its #rrggbb and a quote must follow.
#define DOT_DASHED_BORDER " style=\"dashed\" color=\""

// Writes `digraph "name" {` and the house style of graph, nodes and edges.
void dot_begin(FILE *out, const char *name);
void dot_end(FILE *out);

// The same picture with each colour replaced by the grey of its brightness.
Text dot_without_colour(Arena *arena, Text dot);

// An id, in its quotes. Different texts give different ids.
void dot_id(FILE *out, Text id);

// A plain label, in its quotes, and the inside of an HTML-like one. Both show control characters
// as escapes and cut very long text short with an ellipsis.
void dot_label(FILE *out, Text text);
void dot_html(FILE *out, Text text);
