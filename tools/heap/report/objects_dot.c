// The object graph. Roots stand at the left, and an arrow runs from each reference to its object.
#include <string.h>

#include "base/dot.h"
#include "tools/heap/report/boxes.h"

typedef struct {
    const char *from; // a box
    uint32_t port;
    const Piece *to;
    const BoxStyle *style;
    bool is_weak, is_loop;
} Arrow;

typedef struct {
    FILE *out;
    const HeapView *view;
    const Snapshot *snapshot;
    VECTOR(Arrow) arrows;
} Drawing;

static bool is_on_path(const Drawing *drawing, const Piece *piece)
{
    const Path *path = drawing->view->why;
    return path && piece->distance > 0 && piece->distance <= path->links.count &&
           path->links.items[piece->distance - 1].piece == piece;
}

static const char *id_of(const Drawing *drawing, const Piece *piece)
{
    return arena_format(drawing->snapshot->arena, "object%u", piece->number);
}

static void add_reference(Drawing *drawing, const char *label, Arrow arrow)
{
    box_row(drawing->out, label, NULL, arrow.port);
    VECTOR_PUSH(drawing->snapshot->arena, &drawing->arrows, arrow);
}

// The roots from `first` to `end` have one holder.
static void draw_holder(Drawing *drawing, uint32_t first, uint32_t end)
{
    const Root *roots = drawing->snapshot->roots.items;
    const Path *path = drawing->view->why;
    const char *id = arena_format(drawing->snapshot->arena, "root%u", first);
    const BoxStyle *usual = roots[first].holder == HELD_BY_MISTAKE ? &mistake_style : &root_style;
    box_begin(drawing->out, id, usual, roots[first].holder_name,
              roots[first].holder >= 0 ? "frame" : NULL);
    for (uint32_t i = first; i < end; i++) {
        const BoxStyle *style = path && path->root == &roots[i] ? &path_style : usual;
        add_reference(
            drawing, roots[i].name,
            (Arrow){id, i, snapshot_find(drawing->snapshot, roots[i].target), .style = style});
    }
    box_end(drawing->out);
    fprintf(drawing->out, "  {rank=source; \"%s\"}\n", id);
}

static void draw_roots(Drawing *drawing)
{
    const Roots *roots = &drawing->snapshot->roots;
    for (uint32_t first = 0, end = 0; first < roots->count; first = end) {
        while (end < roots->count && roots->items[end].holder == roots->items[first].holder)
            end++;
        draw_holder(drawing, first, end);
    }
}

static bool is_paused(const Drawing *drawing, const Piece *piece)
{
    FrameView frame;
    return vm_paused_frame(drawing->snapshot->vm, value_of(piece->object), &frame);
}

// A paused generator is a frame, and looks like one.
static void begin_object(Drawing *drawing, const Piece *piece)
{
    const Snapshot *snapshot = drawing->snapshot;
    const Path *path = drawing->view->why;
    const char *collector = drawing->view->experiment->options.collector;
    const char *note = header_note(collector);
    Buffer detail = {0};
    buffer_format(&detail, "line %u, %" PRIu64 " bytes",
                  piece_origin(snapshot, piece)->range.start.line, piece->bytes);
    if (note)
        buffer_format(&detail, ", %s %u", note, piece->object->count);
    if (strcmp(collector, "generational") == 0)
        buffer_format(&detail, strcmp(piece->place.space, "nursery") == 0 ? ", young" : ", old");
    if (piece->fate != FATE_LIVE || is_paused(drawing, piece))
        buffer_format(&detail, ", %s",
                      piece->fate != FATE_LIVE ? piece_state(snapshot, piece) : "paused");

    const BoxStyle *style = fate_style(piece->fate);
    if (is_on_path(drawing, piece) || (path && path->goal == piece))
        style = &path_style;
    else if (piece->fate == FATE_LIVE && is_paused(drawing, piece))
        style = &root_style;
    box_begin(drawing->out, id_of(drawing, piece), style, piece_name(snapshot, piece),
              buffer_string(&detail));
    buffer_free(&detail);
    if (piece_content(snapshot, piece))
        box_remark(drawing->out, piece_content(snapshot, piece));
}

static Arrow arrow_between(const Drawing *drawing, const Piece *from, const Piece *to)
{
    bool is_link =
        is_on_path(drawing, from) && is_on_path(drawing, to) && to->distance == from->distance + 1;

    return (Arrow){.from = id_of(drawing, from),
                   .to = to,
                   .is_loop = from == to,
                   .style = is_link                  ? &path_style
                            : to->fate == FATE_FREED ? fate_style(FATE_FREED)
                                                     : fate_style(from->fate)};
}

static uint32_t rows_allowed(const Drawing *drawing, const Piece *piece)
{
    enum { ROWS_OF_A_LONG_LIST = 4 };
    uint32_t count = 0;
    Parts parts = {.vm = drawing->snapshot->vm, .whole = piece->object};
    while (count <= MOST_PARTS && parts_next(&parts))
        count++;
    return count <= MOST_PARTS || drawing->view->lists_all ? UINT32_MAX : ROWS_OF_A_LONG_LIST;
}

// Past the rows allowed, the first reference to each object still gets an arrow, from a last row.
static void draw_parts(Drawing *drawing, const Piece *piece)
{
    const Snapshot *snapshot = drawing->snapshot;
    uint32_t most = rows_allowed(drawing, piece), count = 0;
    Buffer label = {0};
    Table drawn = {0};
    for (Parts parts = {snapshot->vm, piece->object, .label = &label}; parts_next(&parts);
         count++) {
        const Piece *target = snapshot_find(snapshot, parts.target);
        if (count < most)
            box_row(drawing->out, buffer_string(&label),
                    target ? NULL : value_in_words(snapshot, parts.child.value), count);
        if (!target)
            continue;
        Text key = {(const char *)&target->number, sizeof target->number};
        uint32_t *earlier = table_at(snapshot->arena, &drawn, key);
        if (count >= most && *earlier != NO_INDEX)
            continue;
        *earlier = count;
        Arrow arrow = arrow_between(drawing, piece, target);
        arrow.port = count < most ? count : most;
        arrow.is_weak = parts.child.is_weak;
        VECTOR_PUSH(snapshot->arena, &drawing->arrows, arrow);
    }
    if (count > most)
        box_row(drawing->out, arena_format(snapshot->arena, "%u more", count - most), "…", most);
    buffer_free(&label);
}

static void draw_arrows(const Drawing *drawing)
{
    for (uint32_t i = 0; i < drawing->arrows.count; i++) {
        const Arrow *arrow = &drawing->arrows.items[i];
        fprintf(drawing->out, "  \"%s\":p%u:e -> \"%s\":head%s [color=\"%s\"%s%s];\n", arrow->from,
                arrow->port, id_of(drawing, arrow->to), arrow->is_loop ? ":e" : "",
                arrow->style->edge, arrow->is_weak ? ", style=dashed" : "",
                arrow->style == &path_style ? ", penwidth=2.2" : "");
    }
}

static void draw_everything(Drawing *drawing)
{
    draw_roots(drawing);
    for (uint32_t i = 0; i < drawing->snapshot->objects.count; i++) {
        const Piece *piece = snapshot_object(drawing->snapshot, i);
        begin_object(drawing, piece);
        if (piece->fate != FATE_FREED)
            draw_parts(drawing, piece);
        box_end(drawing->out);
    }
}

static void draw_link(Drawing *drawing, uint32_t index, uint32_t next)
{
    const Path *path = drawing->view->why;
    const Piece *piece = path->links.items[index].piece;
    begin_object(drawing, piece);
    if (next < path->links.count) {
        const char *label = path->links.items[index + 1].label;
        if (next > index + 1)
            label =
                arena_format(drawing->snapshot->arena, "%s, then %u more", label, next - index - 1);
        add_reference(drawing, label, arrow_between(drawing, piece, path->links.items[next].piece));
        VECTOR_LAST(&drawing->arrows).style = &path_style;
    }
    box_end(drawing->out);
}

static void draw_path_alone(Drawing *drawing)
{
    const Path *path = drawing->view->why;
    if (!path->root) {
        begin_object(drawing, path->goal);
        box_end(drawing->out);
        return;
    }
    uint32_t root = (uint32_t)(path->root - drawing->snapshot->roots.items);
    draw_holder(drawing, root, root + 1);
    for (uint32_t index = 0, next = 1; index < path->links.count; index = next++) {
        while (view_skips_link(drawing->view, next))
            next++;
        draw_link(drawing, index, next);
    }
}

// A deep recursion has few objects, but too many frames to draw.
void objects_write_dot(FILE *out, const HeapView *view)
{
    bool is_summary =
        view_is_by_site(view) || (!view->lists_all && view->snapshot.roots.count > MOST_PIECES);
    if (is_summary && !view->why) {
        sites_write_dot(out, view);
        return;
    }
    Drawing drawing = {.out = out, .view = view, .snapshot = &view->snapshot};
    graph_begin(out, view, is_summary ? "Only the shortest path from a root is drawn." : NULL);
    if (is_summary)
        draw_path_alone(&drawing);
    else
        draw_everything(&drawing);
    draw_arrows(&drawing);
    dot_end(out);
}
