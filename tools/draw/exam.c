// A view for an exam paper: it must not give away what a student is asked to find.
#include "tools/draw/view.h"

// The layout still needs the marks, so they are hidden rather than removed.
void view_hide_hints(View *view)
{
    view->hidden_marks = MARK_BACK | MARK_RETREATING | MARK_UNREACHABLE;
    for (uint32_t i = 0; i < view->nodes.count; i++)
        view->nodes.items[i].group = NULL;
}

// All blanks are alike, and their lines' numbers are gone, so only their count tells of the code.
void view_blank_code(View *view)
{
    for (uint32_t n = 0; n < view->nodes.count; n++) {
        ViewNode *node = &view->nodes.items[n];
        uint32_t blanks = 0;
        for (uint32_t i = 0; i < node->lines.count; i++) {
            if (!node->lines.items[i].is_remark)
                node->lines.items[blanks++] = (ViewLine){.text = VIEW_BLANK, .marks = MARK_BLANK};
        }
        node->lines.count = blanks;
    }
}

void view_mark_edges(View *view, unsigned mark)
{
    for (uint32_t n = 0; n < view->nodes.count; n++) {
        const ViewNode *node = &view->nodes.items[n];
        for (uint32_t i = 0; i < node->edges.count; i++)
            node->edges.items[i].marks |= mark;
    }
}
