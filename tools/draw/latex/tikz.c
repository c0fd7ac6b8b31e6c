// Graphviz's JSON gives each cluster, node and edge as lists of drawing operations: set a colour,
// draw a polygon, place some text. Each has a counterpart in TikZ, so this file knows nothing of
// what the picture shows. Graphviz documents the operations under the format `xdot`.
#include "tools/draw/latex/tikz.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "base/dot.h"
#include "tools/draw/latex/text.h"

enum { BOLD = 1 << 0, ITALIC = 1 << 1 };

// Graphviz's points, of which TeX can count to 16,383.
enum { LARGEST_SIDE = 16000, MARGIN = 2 };

// At this scale, code is as large as in a document of 10 points.
#define USUAL_SCALE "0.8"

#define DASHES ", dash pattern=on 5bp off 3bp"
#define OPACITY_OF_DASHES "fe"

// How much TeX's fonts are enlarged, to fill the room that Graphviz measured in DejaVu.
#define CODE_FONT_SCALE (0.602 / 0.525)
#define LABEL_FONT_SCALE 1.1

typedef struct {
    FILE *out;
    double left, bottom; // of the picture
    const char *line_colour, *fill_colour, *dashes, *font;
    double line_width, font_size;
    json_int_t font_flags;
} Pen;

static const char *string_at(const json_t *object, const char *key)
{
    const char *value = json_string_value(json_object_get(object, key));
    return value ? value : "";
}

static double number_at(const json_t *array, size_t index)
{
    return json_number_value(json_array_get(array, index));
}

// A colour is #rrggbb, or #rrggbbaa.
static bool is_visible(const char *colour)
{
    size_t length = strlen(colour);
    return length == strlen("#rrggbb") ||
           (length == strlen("#rrggbbaa") && !text_ends_with(text_of(colour), "00"));
}

static void write_colour(FILE *out, const char *key, const char *colour)
{
    unsigned long rgb = strtoul(colour + 1, NULL, 16) >> (colour[7] ? 8 : 0);
    unsigned long red = rgb >> 16, green = (rgb >> 8) & 0xFF, blue = rgb & 0xFF;
    if (rgb == 0)
        fprintf(out, "%s=black", key);
    else if (red == green && green == blue)
        fprintf(out, "%s=black!%lu", key, (100 * (0xFF - red) + 0x7F) / 0xFF);
    else
        fprintf(out, "%s={rgb,255:red,%lu;green,%lu;blue,%lu}", key, red, green, blue);
}

static void write_point(const Pen *pen, const json_t *point)
{
    fprintf(pen->out, "(%.1f,%.1f)", number_at(point, 0) - pen->left,
            number_at(point, 1) - pen->bottom);
}

// False if nothing of the shape would be seen.
static bool begin_path(const Pen *pen, bool is_filled)
{
    bool draws = is_visible(pen->line_colour) && pen->line_width > 0;
    bool fills = is_filled && is_visible(pen->fill_colour);
    if (!draws && !fills)
        return false;
    fputs("\\path[", pen->out);
    if (draws) {
        bool is_dashed_border =
            strcmp(pen->line_colour + strlen("#rrggbb"), OPACITY_OF_DASHES) == 0;
        write_colour(pen->out, "draw", pen->line_colour);
        fprintf(pen->out, ", line width=%gbp%s%s", pen->line_width,
                is_dashed_border ? DASHES : pen->dashes, fills ? ", " : "");
    }
    if (fills)
        write_colour(pen->out, "fill", pen->fill_colour);
    fputs("] ", pen->out);
    return true;
}

// `joints` go before the points after the first, in turn.
static void write_points(const Pen *pen, const json_t *points, const char *const joints[3])
{
    for (size_t i = 0; i < json_array_size(points); i++) {
        fputs(i == 0 ? "" : joints[(i - 1) % 3], pen->out);
        write_point(pen, json_array_get(points, i));
        fputs(i > 0 && i % 6 == 0 ? "\n " : "", pen->out);
    }
}

// A capital letter names the filled form of a shape. L is a line, and has none.
static void draw_shape(const Pen *pen, const json_t *operation, char shape)
{
    static const char *const straight[] = {" -- ", " -- ", " -- "};
    static const char *const curved[] = {" .. controls ", " and ", " .. "};
    if (!begin_path(pen, strchr("EPB", shape) != NULL))
        return;
    const json_t *ellipse = json_object_get(operation, "rect");
    if (ellipse) {
        write_point(pen, ellipse);
        fprintf(pen->out, " ellipse (%.1f and %.1f)", number_at(ellipse, 2), number_at(ellipse, 3));
    }
    write_points(pen, json_object_get(operation, "points"),
                 strchr("Bb", shape) ? curved : straight);
    fputs(strchr("Pp", shape) ? " -- cycle;\n" : ";\n", pen->out);
}

static void draw_text(const Pen *pen, const json_t *operation)
{
    Text text = text_of(string_at(operation, "text"));
    if (text_trim(text).length == 0 || !is_visible(pen->line_colour))
        return;
    bool is_code = strstr(pen->font, "Mono") != NULL;
    bool is_bold = (pen->font_flags & BOLD) || strstr(pen->font, "Bold");
    double scale = pen->font_size / 10 * (is_code ? CODE_FONT_SCALE : LABEL_FONT_SCALE);
    char align = string_at(operation, "align")[0];
    fprintf(pen->out, "\\node[anchor=base%s, scale=%.2f, ",
            align == 'l'   ? " west"
            : align == 'r' ? " east"
                           : "",
            scale);
    write_colour(pen->out, "text", pen->line_colour);
    fputs("] at ", pen->out);
    write_point(pen, json_object_get(operation, "pt"));
    // Computer Modern has no bold typewriter, and no bold slanted sans serif.
    bool is_slanted = pen->font_flags & ITALIC, has_bold = !is_code && !is_slanted;
    fprintf(pen->out, " {\\itetext{%s}{%s}{%s}{%.1f}{", is_code ? "cmtt" : "cmss",
            is_bold && has_bold ? "bx" : "m", is_slanted ? "sl" : "n",
            (json_number_value(json_object_get(operation, "width")) + MARGIN) / scale);
    fputs(is_bold && !has_bold ? "\\itebold{" : "{", pen->out);
    latex_write_picture_text(pen->out, text);
    fputs("}}};\n", pen->out);
}

static void set_style(Pen *pen, const char *style)
{
    if (text_starts_with(text_of(style), "setlinewidth("))
        pen->line_width = strtod(strchr(style, '(') + 1, NULL);
    else if (strcmp(style, "dashed") == 0)
        pen->dashes = DASHES;
    else if (strcmp(style, "dotted") == 0)
        pen->dashes = ", dash pattern=on 1.3bp off 3bp";
    else if (strcmp(style, "solid") == 0)
        pen->dashes = "";
}

// Each list starts with a fresh pen.
static void draw_operations(Pen pen, const json_t *operations)
{
    for (size_t i = 0; i < json_array_size(operations); i++) {
        const json_t *operation = json_array_get(operations, i);
        char kind = string_at(operation, "op")[0];
        switch (kind) {
        case 'c': pen.line_colour = string_at(operation, "color"); break;
        case 'C': pen.fill_colour = string_at(operation, "color"); break;
        case 'S': set_style(&pen, string_at(operation, "style")); break;
        case 't':
            pen.font_flags = json_integer_value(json_object_get(operation, "fontchar"));
            break;
        case 'F':
            pen.font = string_at(operation, "face");
            pen.font_size = json_number_value(json_object_get(operation, "size"));
            break;
        case 'T': draw_text(&pen, operation); break;
        default: draw_shape(&pen, operation, kind);
        }
    }
}

static void draw_object(Pen pen, const json_t *object)
{
    static const char *const parts[] = {"_draw_",  "_hdraw_",  "_tdraw_",
                                        "_ldraw_", "_hldraw_", "_tldraw_"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        draw_operations(pen, json_object_get(object, parts[i]));
}

static void draw_objects(Pen pen, const json_t *objects)
{
    for (size_t i = 0; i < json_array_size(objects); i++)
        draw_object(pen, json_array_get(objects, i));
}

// \itetext sets its text in a family, series and shape, and narrows it if it is wider than the room
// that Graphviz left. \itebold prints its text twice, where a font has no bold. The picture shrinks
// to fit the line and the page.
static void begin_picture(FILE *out, double width, double height)
{
    fputs("% A picture by Ite. Write \\usepackage{tikz} in your preamble, and \\input this file.\n"
          "\\begingroup\n"
          "\\def\\itetext#1#2#3#4#5{\\sbox0{\\fontsize{10}{12}\\def\\ttdefault{cmtt}%\n"
          "  \\usefont{OT1}{#1}{#2}{#3}#5}%\n"
          "  \\ifdim\\wd0>#4bp\\pgfmathsetmacro\\itefit{#4/\\wd0}%\n"
          "  \\scalebox{\\itefit}[1]{\\usebox0}\\else\\usebox0\\fi}%\n"
          "\\def\\itebold#1{\\rlap{\\kern.04em#1}#1}%\n",
          out);
    fprintf(
        out,
        "\\pgfmathsetmacro\\itescale{min(" USUAL_SCALE
        ", 0.99*\\linewidth/%.0f, 0.95*\\textheight/%.0f)}%%\n"
        "\\noindent\\scalebox{\\itescale}{%%\n"
        "\\begin{tikzpicture}[x=1bp, y=1bp, inner sep=0pt, outer sep=0pt]\n"
        "\\useasboundingbox (0,0) rectangle (%.0f,%.0f);\n\\clip (0,0) rectangle (%.0f,%.0f);\n",
        width, height, width, height, width, height);
}

static const char *write_graph(FILE *out, const json_t *graph)
{
    double box[4] = {0}; // left, bottom, right, top
    const char *next = string_at(graph, "bb");
    for (size_t i = 0; i < COUNT_OF(box) && *next; i++) {
        char *end;
        box[i] = strtod(next, &end);
        next = end + (*end == ',');
    }
    double width = box[2] - box[0] + 2 * MARGIN, height = box[3] - box[1] + 2 * MARGIN;
    if (width > LARGEST_SIDE || height > LARGEST_SIDE)
        return "the picture is over five metres long, which is too large for TeX";

    Pen pen = {.out = out,
               .left = box[0] - MARGIN,
               .bottom = box[1] - MARGIN,
               .line_colour = "#000000",
               .fill_colour = "",
               .dashes = "",
               .font = DOT_LABEL_FONT,
               .line_width = 1,
               .font_size = 10};
    begin_picture(out, width, height);
    draw_object(pen, graph);
    draw_objects(pen, json_object_get(graph, "objects")); // the clusters come before the nodes
    draw_objects(pen, json_object_get(graph, "edges"));
    fputs("\\end{tikzpicture}}%\n\\endgroup\n", out);
    return NULL;
}

// Newer versions of Graphviz garble their JSON where a border in an HTML-like label is dashed. So
// such a border goes through the layout as a solid one, with a colour that we know again.
Text tikz_prepare_dot(Arena *arena, Text dot)
{
    const size_t attributes = strlen(DOT_DASHED_BORDER), colour = strlen("#rrggbb");
    Buffer prepared = {0};
    for (size_t next = 0; next < dot.length;) {
        Text rest = text_slice(dot, next, dot.length);
        bool is_border = text_starts_with(rest, DOT_DASHED_BORDER);
        if (is_border)
            buffer_format(&prepared, " color=\"%.*s" OPACITY_OF_DASHES, (int)colour,
                          rest.bytes + attributes);
        else
            buffer_add(&prepared, text_slice(rest, 0, 1));
        next += is_border ? attributes + colour : 1;
    }
    return buffer_finish(&prepared, arena);
}

const char *tikz_write(FILE *out, Text layout)
{
    json_t *graph = json_loadb(layout.bytes, layout.length, 0, NULL);
    if (!graph)
        return "cannot read the layout that Graphviz made";
    const char *problem = write_graph(out, graph);
    json_decref(graph);
    return problem;
}
