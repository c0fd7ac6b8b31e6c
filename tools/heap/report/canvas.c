#include "tools/heap/report/canvas.h"

#include <string.h>

#include "base/dot.h"

#define POINTS_PER_INCH 72.0

// Graphviz's y grows upwards, so the picture hangs from a line that is high enough for any.
#define TOP 20000.0

Canvas canvas_begin(FILE *out, const char *name)
{
    dot_begin(out, name);
    fputs("  graph [layout=nop2, outputorder=nodesfirst, notranslate=true];\n"
          "  node [fixedsize=true, margin=0, label=\"\", penwidth=0.7];\n",
          out);
    return (Canvas){.out = out};
}

static void begin_node(Canvas *canvas, Rectangle box)
{
    fprintf(canvas->out, "  n%u [pos=\"%.2f,%.2f\", width=%.4f, height=%.4f", canvas->node_count++,
            box.x + box.width / 2, TOP - box.y - box.height / 2, box.width / POINTS_PER_INCH,
            box.height / POINTS_PER_INCH);
}

void canvas_end(Canvas *canvas, double width, double height)
{
    begin_node(canvas, (Rectangle){0, 0, width, height});
    fputs(", style=invis];\n", canvas->out);
    if (canvas->areas.length > 0)
        fprintf(canvas->out, "  _background=\"%s\";\n", buffer_string(&canvas->areas));
    buffer_free(&canvas->areas);
    dot_end(canvas->out);
}

void canvas_box(Canvas *canvas, Rectangle box, const char *fill, const char *edge)
{
    begin_node(canvas, box);
    fprintf(canvas->out, ", style=filled, fillcolor=\"%s\", color=\"%s\"];\n", fill, edge);
}

// A label that ends in `\l` or `\r` keeps to that side of its node.
void canvas_text(Canvas *canvas, Rectangle box, Type type, const char *text)
{
    begin_node(canvas, box);
    fprintf(canvas->out, ", shape=none, fontname=\"%s%s\", fontsize=%.1f, fontcolor=\"%s\", label=",
            DOT_LABEL_FONT, type.is_bold ? " Bold" : "", type.size, type.colour);
    dot_label(canvas->out, text_of(text));
    if (type.align != ALIGN_CENTRE)
        fprintf(canvas->out, " + \"\\%c\"", type.align == ALIGN_LEFT ? 'l' : 'r');
    fputs("];\n", canvas->out);
}

// The line is broken after each area, since Graphviz refuses a very long one.
void canvas_area(Canvas *canvas, const CanvasPoint *corners, uint32_t count, const char *fill)
{
    buffer_format(&canvas->areas, "c 7 -%s C 7 -%s P %u", fill, fill, count);
    for (uint32_t i = 0; i < count; i++)
        buffer_format(&canvas->areas, " %.1f %.1f", corners[i].x, TOP - corners[i].y);
    buffer_add_string(&canvas->areas, " \\\n");
}

bool canvas_fits(Type type, const char *text, double width)
{
    return 0.62 * type.size * (double)strlen(text) + 2 <= width;
}
