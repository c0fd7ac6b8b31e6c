// Graphviz sets unconnected functions side by side in one row, however long it gets. So we break
// that row into as many as fit a screen best, and tie each function by an invisible edge to one
// above it. The sizes are estimates: a wrong one costs some room, and never makes things overlap.
//
// Graphviz's own `pack` loses the frames and the labels of edges in version 2.43.
#include <stdlib.h>
#include <string.h>

#include "tools/draw/write.h"

// In points. A screen of 1,920 by 1,080 pixels has this size.
enum { SCREEN_WIDTH = 1440, SCREEN_HEIGHT = 810 };
enum { CHARACTER_WIDTH = 7, LINE_HEIGHT = 16, NODE_PADDING = 60, FRAME_PADDING = 50 };
enum { WIDEST_LINE = 64, NOTES_WIDTH = 150, LISTING_WIDTH = 400 };

typedef struct {
    uint32_t entry, lowest; // nodes
    uint32_t levels;        // of nodes, from the entry down to the lowest
    uint32_t width, height;
    uint32_t row, left; // where it stands
} Frame;

typedef VECTOR(Frame) Frames;

static uint32_t larger(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static uint32_t node_width(const View *view, const ViewNode *node)
{
    uint32_t columns = 0;
    for (uint32_t i = 0; !view->is_brief && i < node->lines.count; i++)
        columns = larger(columns, (uint32_t)strnlen(node->lines.items[i].text, WIDEST_LINE));
    bool has_notes = node->notes[NOTE_TOP].count + node->notes[NOTE_BOTTOM].count > 0;
    return columns * CHARACTER_WIDTH + NODE_PADDING + (has_notes ? NOTES_WIDTH : 0) +
           (view->has_listing ? LISTING_WIDTH : 0);
}

static bool leads_down(const View *view, const ViewNode *from, const ViewEdge *edge)
{
    const ViewNode *to = &view->nodes.items[edge->to];
    return !((from->marks | edge->marks | to->marks) & MARK_OMITTED) &&
           !(edge->marks & (MARK_BACK | MARK_UNREACHABLE));
}

// A node's level is the length of the longest way down to it.
static uint32_t *find_levels(const View *view)
{
    uint32_t *levels = ARENA_ARRAY(view->arena, uint32_t, view->nodes.count);
    uint32_t *waiting = ARENA_ARRAY(view->arena, uint32_t, view->nodes.count);
    for (uint32_t n = 0; n < view->nodes.count; n++) {
        const ViewNode *node = &view->nodes.items[n];
        for (uint32_t i = 0; i < node->edges.count; i++)
            waiting[node->edges.items[i].to] += leads_down(view, node, &node->edges.items[i]);
    }
    Indexes ready = {0};
    for (uint32_t n = 0; n < view->nodes.count; n++) {
        if (waiting[n] == 0)
            VECTOR_PUSH(view->arena, &ready, n);
    }
    while (ready.count > 0) {
        uint32_t from = VECTOR_POP(&ready);
        const ViewNode *node = &view->nodes.items[from];
        for (uint32_t i = 0; i < node->edges.count; i++) {
            uint32_t to = node->edges.items[i].to;
            if (!leads_down(view, node, &node->edges.items[i]))
                continue;
            levels[to] = larger(levels[to], levels[from] + 1);
            if (--waiting[to] == 0)
                VECTOR_PUSH(view->arena, &ready, to);
        }
    }
    return levels;
}

static uint32_t *levels_of_listings(const View *view)
{
    uint32_t *levels = ARENA_ARRAY(view->arena, uint32_t, view->nodes.count);
    for (uint32_t n = 0; n < view->nodes.count; n++)
        levels[n] = n - view->clusters.items[view->nodes.items[n].cluster].first_node;
    return levels;
}

static Frame measure(const View *view, const ViewCluster *cluster, const uint32_t *levels)
{
    Frame frame = {.entry = cluster->first_node, .lowest = cluster->first_node};
    uint32_t *widths = ARENA_ARRAY(view->arena, uint32_t, cluster->node_count);
    uint32_t *heights = ARENA_ARRAY(view->arena, uint32_t, cluster->node_count);
    for (uint32_t n = frame.entry; n < frame.entry + cluster->node_count; n++) {
        const ViewNode *node = &view->nodes.items[n];
        uint32_t lines = view->is_brief && !view->has_listing ? 0 : node->lines.count;
        widths[levels[n]] += node_width(view, node);
        heights[levels[n]] = larger(heights[levels[n]], lines * LINE_HEIGHT + NODE_PADDING);
        frame.lowest = levels[n] >= levels[frame.lowest] ? n : frame.lowest;
    }
    frame.levels = levels[frame.lowest] + 1;
    for (uint32_t level = 0; level < frame.levels; level++) {
        frame.width = larger(frame.width, widths[level] + FRAME_PADDING);
        frame.height += heights[level];
    }
    frame.height += FRAME_PADDING;
    return frame;
}

static int compare_tallest_first(const void *left, const void *right)
{
    const Frame *a = left, *b = right;
    if (a->levels != b->levels)
        return a->levels > b->levels ? -1 : 1;
    return (a->entry > b->entry) - (a->entry < b->entry);
}

// Starts a new row wherever `most_width` would be passed. Gives how many screens the result is
// wide or high, whichever is more.
static double fill_rows(Frames frames, double most_width)
{
    uint32_t row = 0, left = 0, row_height = 0, width = 0;
    double height = 0;
    for (uint32_t i = 0; i < frames.count; i++) {
        Frame *frame = &frames.items[i];
        if (left > 0 && left + frame->width > most_width) {
            height += row_height;
            row++;
            left = row_height = 0;
        }
        frame->row = row;
        frame->left = left;
        left += frame->width;
        width = larger(width, left);
        row_height = larger(row_height, frame->height);
    }
    double across = (double)width / SCREEN_WIDTH, down = (height + row_height) / SCREEN_HEIGHT;
    return across > down ? across : down;
}

// It tries ever wider rows, up to the one that holds everything.
static void choose_rows(Frames frames)
{
    double width = SCREEN_WIDTH, best_width = width, best = fill_rows(frames, width);
    while (VECTOR_LAST(&frames).row > 0) {
        width *= 1.1;
        double screens = fill_rows(frames, width);
        if (screens < best) {
            best = screens;
            best_width = width;
        }
    }
    fill_rows(frames, best_width);
}

// The ties are so long that a whole row starts below the lowest node of the row above.
static void write_ties(FILE *out, const View *view, Frames frames)
{
    uint32_t above = 0, row_start = 0, levels_above = 0, levels_here = 0;
    for (uint32_t i = 0; i < frames.count; i++) {
        const Frame *frame = &frames.items[i];
        if (frame->row > frames.items[row_start].row) {
            above = row_start;
            row_start = i;
            levels_above = levels_here;
            levels_here = 0;
        }
        levels_here = larger(levels_here, frame->levels);
        if (frame->row == 0)
            continue;
        while (above + 1 < row_start &&
               frames.items[above + 1].left <= frame->left + frame->width / 2)
            above++;
        dot_write_tie(
            out, view, frames.items[above].lowest, frame->entry,
            arena_format(view->arena, "minlen=%u", levels_above - frames.items[above].levels + 1));
    }
}

void dot_write_rows(FILE *out, const View *view)
{
    // Graphviz may shuffle a row, so frames that tell a story, and are no functions, stay in one.
    if (view->clusters.count < 2 || view->kind != VIEW_CFG ||
        view->clusters.items[0].function == NO_INDEX || view->is_excerpt ||
        !view_has_separate_clusters(view))
        return;
    const uint32_t *levels = view->has_listing ? levels_of_listings(view) : find_levels(view);
    Frames frames = {0};
    for (uint32_t i = 0; i < view->clusters.count; i++)
        VECTOR_PUSH(view->arena, &frames, measure(view, &view->clusters.items[i], levels));
    // Functions of like height share a row best.
    qsort(frames.items, frames.count, sizeof(Frame), compare_tallest_first);
    choose_rows(frames);
    write_ties(out, view, frames);
}
