// Graphviz hands over a label as it was typed. This turns its three kinds, plain, record and
// HTML-like, into the rows that a reader sees.
#pragma once

#include "base/arena.h"
#include "base/text.h"

typedef struct {
    const char *text;
    const char *port; // or NULL
} LabelRow;

typedef VECTOR(LabelRow) LabelRows;

typedef enum { LABEL_PLAIN, LABEL_RECORD, LABEL_OURS } LabelKind;

// `name` stands for `\N`. A colon joins the cells of a table's row, unless they have ports. Empty
// rows are left out.
LabelRows dot_label_rows(Arena *arena, const char *label, const char *name, LabelKind kind);
