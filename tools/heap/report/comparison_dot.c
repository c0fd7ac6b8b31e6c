// A comparison as a chart: a row for each collector, with a bar for each figure and then the size
// of its heap over time. All the curves have one scale.
#include "base/dot.h"
#include "tools/heap/report/canvas.h"
#include "tools/heap/report/common.h"

#define NAME_WIDTH 112.0
#define COLUMN_WIDTH 88.0
#define BAR_WIDTH 76.0
#define CURVE_LEFT (NAME_WIDTH + FIGURE_COUNT * COLUMN_WIDTH)
#define CURVE_WIDTH 260.0
#define WIDTH (CURVE_LEFT + CURVE_WIDTH)
#define HEAD_HEIGHT 32.0
#define ROW_HEIGHT 46.0
#define CURVE_HEIGHT 38.0

static const Type bold_type = {10, "#000000", ALIGN_LEFT, true};
static const Type plain_type = {10, "#000000", ALIGN_LEFT, false};
static const Type faint_type = {8, "#606060", ALIGN_LEFT, false};

typedef struct {
    Canvas canvas;
    Arena *arena;
    const Comparison *comparison;
    uint64_t most_steps;
} Chart;

static double share(uint64_t part, uint64_t whole)
{
    return whole ? (double)part / (double)whole : 0;
}

static void draw_heading(Chart *chart, double x, double width, const char *title, const char *unit)
{
    canvas_text(&chart->canvas, (Rectangle){x, 0, width, 16}, bold_type, title);
    canvas_text(&chart->canvas, (Rectangle){x, 15, width, 12}, faint_type, unit);
}

static void draw_headings(Chart *chart)
{
    static const char *const units[] = {"or slices", "units",      "units of work",
                                        "bytes",     "at the end", "bytes of garbage"};
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        draw_heading(chart, NAME_WIDTH + figure * COLUMN_WIDTH, COLUMN_WIDTH, figure_title(figure),
                     units[figure]);
    draw_heading(chart, CURVE_LEFT, CURVE_WIDTH, "heap size over time",
                 arena_format(chart->arena, "0 to %" PRIu64 " bytes, over %" PRIu64 " steps",
                              comparison_highest(chart->comparison, FIGURE_PEAK_HEAP),
                              chart->most_steps));
}

static void draw_bar(Chart *chart, double top, Figure figure, uint64_t value)
{
    double x = NAME_WIDTH + figure * COLUMN_WIDTH;
    bool is_percent = figure == FIGURE_FRAGMENTATION;
    uint64_t whole = is_percent ? 100 : comparison_highest(chart->comparison, figure);
    canvas_text(&chart->canvas, (Rectangle){x, top + 8, COLUMN_WIDTH, 16}, plain_type,
                arena_format(chart->arena, "%" PRIu64 "%s", value, is_percent ? "%" : ""));
    if (value > 0)
        canvas_box(&chart->canvas, (Rectangle){x, top + 26, BAR_WIDTH * share(value, whole), 9},
                   DOT_BLUE, DOT_BLUE);
}

// Where a sample spans a collection, the light area shows how far the heap rose above the dark one.
static void draw_curve(Chart *chart, double bottom, const Scorecard *card, bool is_high)
{
    const Curve *curve = &card->curve;
    uint64_t peak = comparison_highest(chart->comparison, FIGURE_PEAK_HEAP);
    CanvasPoint corners[MOST_SAMPLES + 2] = {{CURVE_LEFT, bottom}};
    for (uint32_t i = 0; i < curve->count; i++) {
        uint64_t size = is_high ? curve->samples[i].high : curve->samples[i].low;
        corners[i + 1] = (CanvasPoint){
            CURVE_LEFT + CURVE_WIDTH * share(i * curve->steps_per_sample, chart->most_steps),
            bottom - CURVE_HEIGHT * share(size, peak)};
    }
    corners[curve->count + 1] = (CanvasPoint){corners[curve->count].x, bottom};
    canvas_area(&chart->canvas, corners, curve->count + 2, is_high ? "#f5d9a0" : DOT_ORANGE);
}

static void draw_row(Chart *chart, double top, const Scorecard *card)
{
    CanvasPoint rule[] = {{0, top}, {WIDTH, top}};
    canvas_area(&chart->canvas, rule, COUNT_OF(rule), "#d8d8d8");
    canvas_text(&chart->canvas, (Rectangle){0, top, NAME_WIDTH, ROW_HEIGHT}, bold_type,
                card->collector);
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        draw_bar(chart, top, figure, card->figures[figure]);
    draw_curve(chart, top + ROW_HEIGHT - 3, card, true);
    draw_curve(chart, top + ROW_HEIGHT - 3, card, false);
}

void comparison_write_dot(FILE *out, Arena *arena, const Comparison *comparison)
{
    Chart chart = {canvas_begin(out, "collectors"), arena, comparison, 0};
    for (uint32_t i = 0; i < comparison->count; i++) {
        if (comparison->items[i].steps > chart.most_steps)
            chart.most_steps = comparison->items[i].steps;
    }
    draw_headings(&chart);
    for (uint32_t i = 0; i < comparison->count; i++)
        draw_row(&chart, HEAD_HEIGHT + i * ROW_HEIGHT, &comparison->items[i]);

    double bottom = HEAD_HEIGHT + comparison->count * ROW_HEIGHT + 4;
    Names remarks = comparison_remarks(arena, comparison);
    for (uint32_t i = 0; i < remarks.count; i++)
        canvas_text(&chart.canvas, (Rectangle){0, bottom + i * 16, WIDTH, 16}, plain_type,
                    remarks.items[i]);
    canvas_end(&chart.canvas, WIDTH, bottom + remarks.count * 16);
}
