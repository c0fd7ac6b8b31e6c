// The student's own graph, drawn again: what is wrong is red, what is missing is red and broken,
// and each carries the number of its message.
#include <assert.h>

#include "tools/compare/drawing/drawing.h"

enum { MOST_CAPTIONS = 20, MOST_ROWS = 40 };

static const char *tagged(Arena *arena, const char *text, uint32_t number)
{
    return arena_format(arena, "%s%s[%u]", text ? text : "", text ? " " : "", number);
}

static void add_node(View *view, const Node *node)
{
    uint32_t index = view_add_node(view, (ViewNode){.id = node->name, .block = NO_INDEX});
    for (uint32_t i = 0; i < node->rows.count && i < MOST_ROWS; i++) {
        if (node->has_own_label || i > 0)
            view_add_line(view, index,
                          (ViewLine){.text = i + 1 < MOST_ROWS ? node->rows.items[i] : "…"});
    }
}

// A label with several branches has become several arrows, and is shown once.
static void add_edges(View *view, const Drawing *drawing, const uint32_t *numbers)
{
    for (uint32_t i = 0; i < drawing->arrows.count; i++) {
        const Arrow *arrow = &drawing->arrows.items[i];
        bool repeats = i > 0 && arrow->label && arrow->label == arrow[-1].label &&
                       arrow->to == arrow[-1].to && arrow->from == arrow[-1].from;
        if (repeats && (!numbers[i] || numbers[i] == numbers[i - 1]))
            continue;
        const char *note =
            numbers[i] ? tagged(view->arena, arrow->label, numbers[i]) : arrow->label;
        view_add_edge(
            view, arrow->from,
            (ViewEdge){.to = arrow->to, .note = note, .marks = numbers[i] ? MARK_WRONG : 0});
    }
}

static void mark_mistake(View *view, const GraphMistake *mistake, uint32_t number)
{
    bool is_marked = mistake->wrong_arrows.count || mistake->lacks_edge || mistake->missing_block;
    for (uint32_t i = 0; !is_marked && i < mistake->nodes.count; i++) {
        assert(view->nodes.items);
        ViewNode *node = &view->nodes.items[mistake->nodes.items[i]];
        node->marks |= MARK_WRONG;
        node->title = tagged(view->arena, node->title, number);
    }
    uint32_t to = mistake->missing_to;
    if (mistake->missing_block) {
        to = view_add_node(view, (ViewNode){.id = tagged(view->arena, "missing", number),
                                            .block = NO_INDEX,
                                            .marks = MARK_MISSING});
        view_add_line(view, to, (ViewLine){.text = mistake->missing_block});
    }
    if (mistake->lacks_edge)
        view_add_edge(view, mistake->missing_from,
                      (ViewEdge){.to = to,
                                 .note = tagged(view->arena, mistake->missing_label, number),
                                 .marks = MARK_MISSING});
    if (number <= MOST_CAPTIONS)
        VECTOR_PUSH(view->arena, &view->captions,
                    arena_format(view->arena, "[%u] %s", number, mistake->message));
}

View *view_of_comparison(Arena *arena, const Comparison *comparison)
{
    const Drawing *drawing = comparison->drawing;
    const GraphMistakes *mistakes = &comparison->details;
    View *view = ARENA_NEW(arena, View);
    *view = (View){.arena = arena, .kind = VIEW_CFG};
    for (uint32_t i = 0; i < drawing->nodes.count; i++)
        add_node(view, &drawing->nodes.items[i]);
    uint32_t *numbers = ARENA_ARRAY(arena, uint32_t, drawing->arrows.count);
    for (uint32_t m = 0; m < mistakes->count; m++) {
        for (uint32_t i = 0; i < mistakes->items[m].wrong_arrows.count; i++)
            numbers[mistakes->items[m].wrong_arrows.items[i]] = m + 1;
    }
    add_edges(view, drawing, numbers);
    for (uint32_t i = 0; i < mistakes->count; i++)
        mark_mistake(view, &mistakes->items[i], i + 1);
    if (mistakes->count > MOST_CAPTIONS)
        VECTOR_PUSH(arena, &view->captions,
                    arena_format(arena, "and %u more", mistakes->count - MOST_CAPTIONS));
    for (uint32_t i = 0; mistakes->count == 0 && i < comparison->messages.count; i++)
        VECTOR_PUSH(arena, &view->captions,
                    arena_format(arena, "unread: %s", comparison->messages.items[i]));
    if (comparison->messages.count == 0)
        VECTOR_PUSH(arena, &view->captions, "no mistakes");
    return view;
}
