// Strips and charts need no layout, but they go through Graphviz like every other picture, as a
// graph whose nodes have fixed places. Lengths are in points, from the top left corner.
#pragma once

#include <stdio.h>

#include "base/text.h"

typedef struct {
    double x, y, width, height;
} Rectangle;

typedef struct {
    double x, y;
} CanvasPoint;

typedef struct {
    double size;
    const char *colour;
    enum { ALIGN_LEFT, ALIGN_CENTRE, ALIGN_RIGHT } align;
    bool is_bold;
} Type;

typedef struct {
    FILE *out;
    uint32_t node_count;
    Buffer areas; // in Graphviz's xdot language
} Canvas;

Canvas canvas_begin(FILE *out, const char *name);
void canvas_end(Canvas *canvas, double width, double height);

// Later things lie over earlier ones, but areas under everything else. Colours are `#rrggbb`.
void canvas_box(Canvas *canvas, Rectangle box, const char *fill, const char *edge);
void canvas_text(Canvas *canvas, Rectangle box, Type type, const char *text);
void canvas_area(Canvas *canvas, const CanvasPoint *corners, uint32_t count, const char *fill);

// Whether the text is likely to fit into the width.
bool canvas_fits(Type type, const char *text, double width);
