// A node is a table: a heading, then a row for each line, with its number in the margin. Marks
// change colours and borders but never sizes, so that marking a graph moves nothing in it.
#include "base/dot.h"
#include "tools/draw/write.h"

enum { CODE_COLUMNS = 64, LINES_OF_CODE = 6, NOTE_COLUMNS = 36, LINES_OF_A_NOTE = 24 };

#define ROOM_TO_WRITE "height=\"27\" valign=\"bottom\""
#define FAINT "#6b6b6b"
#define NOTE_STYLE "bgcolor=\"#fbf7e8\" align=\"left\" balign=\"left\""

typedef struct {
    unsigned mark;
    const char *class_name, *border, *heading, *body, *text;
    bool is_dashed;
} NodeStyle;

// The first that applies wins.
static const NodeStyle node_styles[] = {
    {MARK_WRONG, " wrong", DOT_RED, "#f3b896", "#fdeee5", "black", false},
    {MARK_MISSING, " missing", DOT_RED, "white", "white", DOT_RED, true},
    {MARK_CHOSEN, " chosen", "black", "#f5c451", "#fef5dc", "black", false},
    {MARK_UNREACHABLE, " unreachable", DOT_GREY, "#f4f4f4", "#f4f4f4", DOT_GREY, true},
    {MARK_NEVER_RAN, " never-ran", DOT_RED, "#f9dccb", "#fdf3ed", "black", true},
    {MARK_NEW, " new", DOT_GREEN, "#9fd9c5", "#eaf7f2", "black", false},
    {MARK_ENTRY, " entry", "black", "#c6ddf0", "white", "black", false},
    {0, "", "black", "#e8e8e8", "white", "black", false},
};

static const NodeStyle *node_style(const View *view, unsigned marks)
{
    marks &= ~view->hidden_marks;
    const NodeStyle *style = node_styles;
    while (style->mark && !(style->mark & marks))
        style++;
    return style;
}

static bool has_line_notes(const ViewNode *node)
{
    for (uint32_t i = 0; i < node->lines.count; i++) {
        if (node->lines.items[i].note)
            return true;
    }
    return false;
}

static void write_heading_part(FILE *out, const char *attributes, const char *text)
{
    if (!text || !*text)
        return;
    fprintf(out, "<font %s>&#160;&#160;", attributes);
    dot_write_wrapped(out, text, CODE_COLUMNS, 1);
    fputs("</font>", out);
}

// A joined node goes on with the block above it, so its heading does not stand out.
static void write_heading(FILE *out, const View *view, const ViewNode *node, int columns)
{
    const NodeStyle *style = node_style(view, node->marks);
    fprintf(out, "<tr><td colspan=\"%d\" align=\"left\" cellpadding=\"%d\" bgcolor=\"%s\"><b>",
            columns, view->is_brief || node->lines.count == 0 ? 5 : 3,
            node->marks & MARK_JOINED ? style->body : style->heading);
    dot_write_wrapped(out, node->id, CODE_COLUMNS, 1);
    fputs("</b>", out);
    write_heading_part(out, "point-size=\"11\"", node->title);
    Buffer tags = {0};
    node_write_tags(&tags, view, node, true);
    write_heading_part(out, "point-size=\"9\" color=\"#4a4a4a\"", buffer_string(&tags));
    buffer_free(&tags);
    // The frame of a group has no label, since edges would strike through it.
    if (node->group && (node == view->nodes.items || node[-1].group != node->group))
        write_heading_part(out, "point-size=\"9\" color=\"" DOT_BLUE "\"",
                           arena_format(view->arena, "in maximal %s", node->group));
    fputs("</td></tr>", out);
}

static const char *line_colour(const ViewNode *node, const ViewLine *line, const char *usual)
{
    if (line->marks & MARK_HIDDEN)
        return "transparent";
    if (line->marks & (MARK_WRONG | MARK_MISSING))
        return DOT_RED;
    if ((line->marks & MARK_NEVER_RAN) && node->count > 0)
        return DOT_RED;
    return usual;
}

// Graphviz gives a cell's id to the SVG only if the cell is an anchor. A target and a tooltip make
// it one that leads nowhere.
static void write_operation_attributes(FILE *out, const View *view, const ViewNode *node,
                                       uint32_t index)
{
    uint32_t function = view->clusters.items[node->cluster].function;
    if (function != NO_INDEX && node->block != NO_INDEX && index < node->length)
        fprintf(out, " id=\"f%u-b%u-o%u\" target=\"_self\" tooltip=\"operation %u\"", function,
                node->block, node->first + index, node->first + index);
}

static void write_margin(FILE *out, const ViewNode *node, const ViewLine *line)
{
    fputs("\n      <tr><td align=\"right\" valign=\"top\">", out);
    if (line->at.line)
        fprintf(out, "<font color=\"%s\">&#160;%u&#160;</font>", line_colour(node, line, DOT_GREY),
                line->at.line);
    fputs("</td>", out);
}

static void write_note_cell(FILE *out, const char *const *notes, uint32_t count, const char *place)
{
    fprintf(out, "<td " NOTE_STYLE " %s>", place);
    for (uint32_t i = 0; i < count; i++) {
        if (text_ends_with(text_of(notes[i]), VIEW_BLANK))
            fputs(" <br/>", out); // room to write
        fputs("<font point-size=\"10\">", out);
        uint32_t lines = dot_write_wrapped(out, notes[i], NOTE_COLUMNS, LINES_OF_A_NOTE);
        fputs(lines > 1 ? "</font>" : "<br/></font>", out);
    }
    fputs("</td>", out);
}

static void write_lines(FILE *out, const View *view, const ViewNode *node)
{
    bool with_notes = has_line_notes(node);
    const char *text_colour = node_style(view, node->marks)->text;
    for (uint32_t i = 0, operation = 0; i < node->lines.count; i++) {
        const ViewLine *line = &node->lines.items[i];
        write_margin(out, node, line);
        fputs("<td align=\"left\"", out);
        fputs(line->marks & MARK_BLANK ? " " ROOM_TO_WRITE : "", out);
        operation += line->absorbed;
        if (!line->is_remark)
            write_operation_attributes(out, view, node, operation++);
        if (line->marks & MARK_CHOSEN)
            fprintf(out, " bgcolor=\"%s\"", node_style(view, MARK_CHOSEN)->heading);
        fprintf(out, "><font color=\"%s\">%s",
                line_colour(node, line, line->is_remark ? FAINT : text_colour),
                line->is_remark ? "<i>" : "");
        bool is_long = dot_write_wrapped(out, line->text, CODE_COLUMNS, LINES_OF_CODE) > 1;
        fprintf(out, "%s%s</font></td>", is_long ? "" : " ", line->is_remark ? "</i>" : "");
        if (with_notes)
            write_note_cell(out, &line->note, line->note != NULL, "valign=\"top\"");
        fputs("</tr>", out);
    }
}

static void begin_table(FILE *out, const NodeStyle *style, int padding)
{
    fprintf(out, "<table border=\"%d\" cellborder=\"0\" cellspacing=\"0\" cellpadding=\"%d\"",
            style != NULL, padding);
    if (style)
        fprintf(out, "%s%s\" bgcolor=\"%s\"", style->is_dashed ? DOT_DASHED_BORDER : " color=\"",
                style->border, style->body);
    fputs(">\n      ", out);
}

static void write_code_table(FILE *out, const View *view, const ViewNode *node, bool is_outermost)
{
    begin_table(out, is_outermost ? node_style(view, node->marks) : NULL, 2);
    write_heading(out, view, node, view->is_brief ? 1 : 2 + has_line_notes(node));
    if (!view->is_brief)
        write_lines(out, view, node);
    fputs("</table>", out);
}

// The notes are a column to the right: some level with the top, the others with the bottom.
static void write_annotated_table(FILE *out, const View *view, const ViewNode *node)
{
    const Names *top = &node->notes[NOTE_TOP], *bottom = &node->notes[NOTE_BOTTOM];
    begin_table(out, node_style(view, node->marks), 0);
    fputs("<tr><td rowspan=\"2\" valign=\"top\">", out);
    write_code_table(out, view, node, false);
    fputs("</td>\n      ", out);
    write_note_cell(out, top->items, top->count, "cellpadding=\"4\" valign=\"top\"");
    fputs("</tr>\n      <tr>", out);
    write_note_cell(out, bottom->items, bottom->count, "cellpadding=\"4\" valign=\"bottom\"");
    fputs("</tr></table>", out);
}

void dot_write_name(FILE *out, const View *view, uint32_t node)
{
    dot_id(out, text_of(view_node_name(view, node)));
}

void dot_write_node(FILE *out, const View *view, uint32_t index)
{
    const ViewNode *node = &view->nodes.items[index];
    const NodeStyle *style = node_style(view, node->marks);
    fputs("    ", out);
    dot_write_name(out, view, index);
    fprintf(out, " [id=\"%s\", class=\"block%s\", fontcolor=\"%s\", %slabel=<", node->svg_id,
            style->class_name, style->text, node->marks & MARK_HIDDEN ? "style=invis, " : "");
    if (node->notes[NOTE_TOP].count + node->notes[NOTE_BOTTOM].count > 0)
        write_annotated_table(out, view, node);
    else
        write_code_table(out, view, node, true);
    fputs(">];\n", out);
}
