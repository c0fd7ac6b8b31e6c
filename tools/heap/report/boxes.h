// The boxes of the object graph: a coloured head over rows, from each of which an arrow may start.
#pragma once

#include "tools/heap/report/common.h"

typedef struct {
    const char *ink, *edge, *head;
} BoxStyle;

extern const BoxStyle root_style, mistake_style, path_style;
const BoxStyle *fate_style(Fate fate);

// Opens a graph under the view's title. `remark` is a further line, or NULL.
void graph_begin(FILE *out, const HeapView *view, const char *remark);

// `detail` stands under the title in small type, unless it is NULL.
void box_begin(FILE *out, const char *id, const BoxStyle *style, const char *title,
               const char *detail);

// With a NULL value the row holds a dot, at the port `pPORT`.
void box_row(FILE *out, const char *label, const char *value, uint32_t port);
void box_remark(FILE *out, const char *text);
void box_end(FILE *out);

// The heap with one box for each allocation site.
void sites_write_dot(FILE *out, const HeapView *view);
