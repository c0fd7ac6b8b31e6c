// The map of memory as a picture. A strip is to scale and wraps like text. Whatever is longer than
// a line, such as the unused end of a page, is drawn shorter and says its size.
#include "tools/heap/report/boxes.h"
#include "tools/heap/report/canvas.h"
#include "tools/heap/report/strip.h"

#define WIDTH 720.0
#define POINTS_PER_BYTE 1.25
#define SHORTENED_WIDTH 120.0
#define CELL_HEIGHT 28.0
#define LINE_HEIGHT 42.0
#define SLICE_HEIGHT 14.0

enum { SLICE_COUNT = 180 };

static const Type title_type = {12, "#000000", ALIGN_LEFT, true};
static const Type plain_type = {10, "#000000", ALIGN_LEFT, false};
static const Type offset_type = {7, "#707070", ALIGN_LEFT, false};
static const BoxStyle free_style = {"#707070", "#a8a8a8", "#ffffff"};

typedef struct {
    Canvas canvas;
    const Snapshot *snapshot;
    double x, y;
} Pen;

static const BoxStyle *style_of(int filling)
{
    return filling == FILLING_NOTHING ? &free_style : fate_style((Fate)filling);
}

static void write_line(Pen *pen, Type type, const char *text)
{
    canvas_text(&pen->canvas, (Rectangle){0, pen->y, WIDTH, 16}, type, text);
    pen->y += 16;
}

// The second line is left out where it would not fit.
static void draw_cell(Pen *pen, Stretch stretch, const char *first, const char *second)
{
    double width = (double)stretch.size * POINTS_PER_BYTE;
    width = width > WIDTH ? SHORTENED_WIDTH : width;
    if (pen->x + width > WIDTH) {
        pen->x = 0;
        pen->y += LINE_HEIGHT;
    }
    Arena *arena = pen->snapshot->arena;
    const BoxStyle *style = style_of(stretch.piece ? (int)stretch.piece->fate : FILLING_NOTHING);
    Type large = {9, style->ink, ALIGN_CENTRE, stretch.piece && stretch.piece->number};
    Type small = {7, style->ink, ALIGN_CENTRE, false};
    if ((double)stretch.size * POINTS_PER_BYTE > WIDTH)
        second =
            arena_format(arena, "%s%s%" PRIu64 " bytes", second, *second ? ", " : "", stretch.size);
    bool has_second = *second && canvas_fits(small, second, width);

    canvas_box(&pen->canvas, (Rectangle){pen->x, pen->y, width, CELL_HEIGHT}, style->head,
               style->edge);
    canvas_text(&pen->canvas, (Rectangle){pen->x, pen->y + (has_second ? 2 : 7), width, 14},
                canvas_fits(large, first, width) ? large : small, first);
    if (has_second)
        canvas_text(&pen->canvas, (Rectangle){pen->x, pen->y + 15, width, 11}, small, second);
    canvas_text(&pen->canvas, (Rectangle){pen->x, pen->y + CELL_HEIGHT, width, 11}, offset_type,
                arena_format(arena, "%" PRIu64, stretch.offset));
    pen->x += width;
}

static void draw_piece(Pen *pen, Stretch stretch)
{
    const Snapshot *snapshot = pen->snapshot;
    const Piece *piece = stretch.piece;
    if (piece->number)
        draw_cell(pen, stretch, arena_format(snapshot->arena, "#%u", piece->number),
                  piece_origin(snapshot, piece)->type);
    else if (piece->owner == NO_INDEX)
        draw_cell(pen, stretch, "storage", "old");
    else
        draw_cell(
            pen, stretch, "storage",
            arena_format(snapshot->arena, "of #%u", snapshot->pieces.items[piece->owner].number));
}

// A short hole in a page is drawn cell by cell, as the free list has it.
static void draw_hole(Pen *pen, const Region *region, Stretch hole)
{
    bool is_short = region->cell_size && (double)hole.size * POINTS_PER_BYTE <= WIDTH;
    uint64_t size = is_short ? region->cell_size : hole.size;
    for (uint64_t offset = hole.offset; offset < hole.offset + hole.size; offset += size)
        draw_cell(pen, (Stretch){offset, size, NULL}, offset < region->extent ? "hole" : "free",
                  "");
}

static void draw_stretches(Pen *pen, const Region *region)
{
    Stretches stretches = region_stretches(pen->snapshot, region);
    pen->x = 0;
    for (uint32_t i = 0; i < stretches.count; i++) {
        if (stretches.items[i].piece)
            draw_piece(pen, stretches.items[i]);
        else
            draw_hole(pen, region, stretches.items[i]);
    }
    pen->y += stretches.count ? LINE_HEIGHT : 0;
}

static void draw_slices(Pen *pen, const Region *region)
{
    const uint8_t *slices = region_slices(pen->snapshot, region, region->size, SLICE_COUNT);
    double width = WIDTH / SLICE_COUNT;
    for (uint32_t first = 0, end = 0; first < SLICE_COUNT; first = end) {
        while (end < SLICE_COUNT && slices[end] == slices[first])
            end++;
        const BoxStyle *style = style_of(slices[first]);
        canvas_box(&pen->canvas,
                   (Rectangle){first * width, pen->y, (end - first) * width, SLICE_HEIGHT},
                   style->head, style->edge);
    }
    pen->y += SLICE_HEIGHT;
}

static void draw_legend(Pen *pen)
{
    static const char *const names[] = {"live", "garbage", "ended by free()", "free"};
    double x = 0;
    for (int filling = 0; filling < FILLING_COUNT; filling++) {
        if (filling == FATE_FREED && pen->snapshot->amounts[FATE_FREED].objects == 0)
            continue;
        const BoxStyle *style = style_of(filling);
        canvas_box(&pen->canvas, (Rectangle){x, pen->y + 3, 16, 10}, style->head, style->edge);
        canvas_text(&pen->canvas, (Rectangle){x + 20, pen->y, 90, 16}, plain_type, names[filling]);
        x += 115;
    }
    pen->y += 16;
}

void map_write_dot(FILE *out, const HeapView *view)
{
    Arena *arena = view->snapshot.arena;
    Pen pen = {.canvas = canvas_begin(out, "memory"), .snapshot = &view->snapshot};
    write_line(&pen, title_type, view_title(view));
    write_line(&pen, plain_type, view_totals(view));
    write_line(&pen, plain_type, map_remark(view));
    for (uint32_t i = 0; i < map_shown_regions(view); i++) {
        const Region *region = &view->snapshot.regions.items[i];
        pen.y += 6;
        write_line(
            &pen, plain_type,
            arena_format(arena, "%s: %s", region_name(arena, region), region_detail(view, region)));
        if (map_is_summarised(view))
            draw_slices(&pen, region);
        else
            draw_stretches(&pen, region);
    }
    pen.y += 8;
    draw_legend(&pen);
    canvas_end(&pen.canvas, WIDTH, pen.y);
}
