// Graphviz parses and draws the dot, and tells us its nodes, edges and subgraphs as JSON. What
// counts is what the picture shows: the text as it is drawn, no invisible edges, and an edge turned
// round by `dir=back`. Where the picture leaves open which nodes and edges are meant, it is unread.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): asks the C library for strcasestr()
#include <jansson.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/encoding.h"
#include "tools/compare/labels/labels.h"

enum { ROW_HEIGHT = 6 }; // in points: pieces of text that are closer may share a row

// By Graphviz's number for a node.
typedef struct {
    uint32_t index, function, degree;
    bool is_legend, is_in_frame;
    const json_t *object;
    Table tail_ports;
    Table edge_labels; // the text of each field that labels an edge rather than the node
} DotNode;

typedef struct {
    Drawing *drawing;
    const json_t *objects;
    DotNode *nodes;
    bool is_directed;
} DotGraph;

static const char *attribute(const json_t *object, const char *name)
{
    const char *value = json_string_value(json_object_get(object, name));
    return value ? value : "";
}

static DotNode *node_at(const DotGraph *graph, const json_t *number)
{
    size_t index = (size_t)json_integer_value(number);
    return &graph->nodes[index < json_array_size(graph->objects) ? index : 0];
}

// From `gcd`, `cluster_gcd`, `func gcd(a, b)` or `function gcd`.
static uint32_t function_named(const Drawing *drawing, const char *title)
{
    static const char *const prefixes[] = {"cluster_", "cluster", "cfg_", "function ", "func "};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        title += text_starts_with(text_of(title), prefixes[i]) ? strlen(prefixes[i]) : 0;
    const char *name = arena_copy(drawing->arena, title, strcspn(title, "( "));
    uint32_t function = cfg_find_function(drawing->model->cfg, name);
    return function == NO_INDEX && strcasecmp(name, "top") == 0 ? 0 : function;
}

// Plain, record and HTML-like labels all become pieces of text with a place. The cells of a table
// start at their left, and those side by side make one row. Ite indents the rest of a long row.
static Names drawn_rows(Arena *arena, const json_t *pieces, bool is_ours, Table *left_out)
{
    Names rows = {0};
    double last_x = INFINITY, last_y = 0;
    for (size_t i = 0; i < json_array_size(pieces); i++) {
        const json_t *piece = json_array_get(pieces, i), *place = json_object_get(piece, "pt");
        const char *text = attribute(piece, "text");
        Text trimmed = text_trim(text_of(text));
        if (left_out && table_get(left_out, trimmed) == 1)
            *table_at(arena, left_out, trimmed) = 0;
        else if (words_of_label(arena, text).count > 0) {
            double x = json_number_value(json_array_get(place, 0));
            double y = json_number_value(json_array_get(place, 1));
            bool is_beside =
                *attribute(piece, "align") == 'l' && x > last_x && fabs(y - last_y) < ROW_HEIGHT;
            if (rows.count > 0 && is_ours && text_starts_with(text_of(text), "  "))
                VECTOR_LAST(&rows) = arena_format(arena, "%s%s", VECTOR_LAST(&rows), text + 2);
            else if (rows.count > 0 && is_beside)
                VECTOR_LAST(&rows) = arena_format(arena, "%s %s", VECTOR_LAST(&rows), text);
            else
                VECTOR_PUSH(arena, &rows, arena_copy(arena, trimmed.bytes, trimmed.length));
            last_x = x;
            last_y = y;
        }
    }
    return rows;
}

// The whole text that is drawn for the attribute, or else the text as it was typed.
static const char *drawn_text(Arena *arena, const json_t *object, const char *pieces,
                              const char *name)
{
    Names rows = drawn_rows(arena, json_object_get(object, pieces), false, NULL);
    Buffer text = {0};
    // Below the label of an edge, Ite names the jumps on its way.
    bool is_ours = text_starts_with(text_of(attribute(object, "class")), "flow ");
    for (uint32_t i = 0; i < rows.count && !(is_ours && i > 0); i++)
        buffer_format(&text, "%s%s", i ? " " : "", rows.items[i]);
    if (!json_object_get(object, pieces))
        buffer_add_string(&text, attribute(object, name));
    return buffer_finish(&text, arena).bytes;
}

// A subgraph inherits the graph's label, which then says nothing about it.
static void read_subgraph(DotGraph *graph, const json_t *subgraph, const json_t *root)
{
    bool inherits = strcmp(attribute(subgraph, "label"), attribute(root, "label")) == 0;
    const char *name = attribute(subgraph, "name");
    const char *title =
        inherits ? "" : drawn_text(graph->drawing->arena, subgraph, "_ldraw_", "label");
    uint32_t function = function_named(graph->drawing, *title ? title : name);
    const json_t *members = json_object_get(subgraph, "nodes");
    for (size_t i = 0; i < json_array_size(members); i++) {
        DotNode *node = node_at(graph, json_array_get(members, i));
        node->is_legend |=
            function == NO_INDEX && (strcasestr(name, "legend") || strcasestr(title, "legend"));
        if (function != NO_INDEX && text_starts_with(text_of(name), "cluster"))
            node->function = function;
        node->is_in_frame |= function == NO_INDEX && *title;
    }
}

static const char *tail_port(Arena *arena, const json_t *edge)
{
    const char *port = attribute(edge, "tailport");
    return arena_copy(arena, port, strcspn(port, ":"));
}

// The text of the record field or table cell that the edge leaves from, as in `{<t> T | <f> F}`, if
// it may label the edge. Else "".
static const char *field_label(Arena *arena, const json_t *edge, const DotNode *tail)
{
    const char *port = tail_port(arena, edge), *label = attribute(tail->object, "label");
    const char *field = strstr(label, arena_format(arena, "<%s>", port));
    field = field ? field : strstr(label, arena_format(arena, "=\"%s\"", port));
    if (!*port || !field)
        return word_is(words_of_label(arena, port), 0, "n ne e se s sw w nw c _") ? "" : port;
    do
        field += strcspn(field, ">");
    while (*field && *++field == '<' && field[1] != '/');
    Text text = text_trim((Text){field, strcspn(field, "|{}<")});
    field = arena_copy(arena, text.bytes, text.length);
    bool is_one_of_several = tail->tail_ports.count > 1 && !strpbrk(field, "\\&=!");
    return is_one_of_several || names_a_branch(words_of_label(arena, field)) ? field : "";
}

static void read_node(Drawing *drawing, DotNode *dot)
{
    const json_t *object = dot->object;
    const char *name = attribute(object, "name");
    Words shape = words_of_label(drawing->arena, attribute(object, "shape"));
    Node node = {arena_copy(drawing->arena, name, strlen(name)),
                 dot->function,
                 .has_own_label = strcmp(attribute(object, "label"), "\\N") != 0,
                 .is_ours = text_starts_with(text_of(attribute(object, "class")), "block"),
                 .is_in_frame = dot->is_in_frame,
                 .is_hollow = strstr(attribute(object, "style"), "invis") != NULL};
    node.rows = drawn_rows(drawing->arena, json_object_get(object, "_ldraw_"), node.is_ours,
                           &dot->edge_labels);
    // The first row of Ite's own nodes is a heading.
    if (node.is_ours && node.rows.count > 0)
        node.rows = (Names){node.rows.items + 1, node.rows.count - 1, node.rows.count - 1};
    node.is_exit = word_is(shape, 0, "doublecircle Msquare");
    node.is_caption = !node.is_ours && word_is(shape, 0, "note plaintext plain none");
    if (!dot->is_legend && strcasecmp(name, "legend") != 0)
        dot->index = drawing_add_node(drawing, node);
}

static const char *edge_label(Arena *arena, const json_t *edge, const DotNode *tail)
{
    static const char *const places[][2] = {
        {"_ldraw_", "label"}, {"_tldraw_", "taillabel"}, {"_hldraw_", "headlabel"}};
    const char *labels = NULL;
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const char *label = drawn_text(arena, edge, places[i][0], places[i][1]);
        if (*label)
            labels = labels ? arena_format(arena, "%s, %s", labels, label) : label;
    }
    return labels ? labels : field_label(arena, edge, tail);
}

static bool may_be_a_note(const Drawing *drawing, const DotNode *dot, bool is_faint)
{
    const Node *node = &drawing->nodes.items[dot->index];
    bool is_marked = is_faint || strcmp(attribute(dot->object, "shape"), "note") == 0;
    return is_marked && dot->degree == 1 && node->rows.count > 0 &&
           (!is_faint || strchr(node->rows.items[0], ' ')) &&
           row_read(drawing, node, VECTOR_LAST(&node->rows)).claims.count == 0;
}

// A line without a tip, or one that ties on a note, may be no edge of the graph. Lines to a point
// often have no tip, since they go on from there.
static bool may_be_a_tie(const DotGraph *graph, const json_t *edge, const DotNode *tail,
                         const DotNode *head)
{
    const Drawing *drawing = graph->drawing;
    const char *dir = attribute(edge, "dir"), *style = attribute(edge, "style");
    bool has_no_tip =
        strcmp(dir, "none") == 0 || (!*dir && strcmp(attribute(edge, "arrowhead"), "none") == 0);
    bool is_faint =
        (strstr(style, "dotted") || strstr(style, "dashed")) && !*attribute(edge, "label");
    return (graph->is_directed && has_no_tip && drawing->nodes.items[head->index].rows.count > 0) ||
           may_be_a_note(drawing, tail, is_faint) || may_be_a_note(drawing, head, is_faint);
}

static void read_edge(const DotGraph *graph, const json_t *edge)
{
    Drawing *drawing = graph->drawing;
    const DotNode *tail = node_at(graph, json_object_get(edge, "tail"));
    const DotNode *head = node_at(graph, json_object_get(edge, "head"));
    if (tail->index == NO_INDEX || head->index == NO_INDEX ||
        strstr(attribute(edge, "style"), "invis"))
        return;
    if (may_be_a_tie(graph, edge, tail, head))
        drawing->confusion = arena_format(
            drawing->arena,
            "cannot tell whether the line between `%s` and `%s` is an "
            "edge or ties on a note; draw an edge as `a -> b`, and leave "
            "a note unconnected, as in `n [shape=note, label=\"...\"]`",
            drawing->nodes.items[tail->index].name, drawing->nodes.items[head->index].name);
    const char *label = edge_label(drawing->arena, edge, tail), *dir = attribute(edge, "dir");
    uint64_t look = hash_pair(text_hash(text_of(attribute(edge, "color"))),
                              text_hash(text_of(attribute(edge, "style"))));
    bool tail_has_tip =
        strcmp(dir, "both") == 0 && strcmp(attribute(edge, "arrowtail"), "none") != 0;
    bool is_back = strcmp(dir, "back") == 0 ||
                   (tail_has_tip && strcmp(attribute(edge, "arrowhead"), "none") == 0);
    if (!is_back)
        add_labelled_arrow(drawing, (Arrow){tail->index, head->index, label, .look = look});
    if (is_back || tail_has_tip)
        add_labelled_arrow(drawing,
                           (Arrow){head->index, tail->index, is_back ? label : NULL, .look = look});
}

// The subgraphs come first among the objects.
static void read_graph(Drawing *drawing, const json_t *root, uint32_t function)
{
    Arena *arena = drawing->arena;
    const json_t *objects = json_object_get(root, "objects");
    const json_t *edges = json_object_get(root, "edges");
    size_t count = json_array_size(objects);
    size_t subgraphs = (size_t)json_integer_value(json_object_get(root, "_subgraph_cnt"));
    DotGraph graph = {drawing, objects, ARENA_ARRAY(arena, DotNode, count + 1),
                      json_is_true(json_object_get(root, "directed"))};
    for (size_t i = 0; i <= count; i++)
        graph.nodes[i] = (DotNode){
            .index = NO_INDEX, .function = function, .object = json_array_get(objects, i)};
    for (size_t i = 0; i < json_array_size(edges); i++) {
        const json_t *edge = json_array_get(edges, i);
        DotNode *tail = node_at(&graph, json_object_get(edge, "tail"));
        tail->degree++;
        node_at(&graph, json_object_get(edge, "head"))->degree++;
        if (*tail_port(arena, edge))
            *table_at(arena, &tail->tail_ports, text_of(tail_port(arena, edge))) = 1;
    }
    for (size_t i = 0; i < json_array_size(edges); i++) {
        const json_t *edge = json_array_get(edges, i);
        DotNode *tail = node_at(&graph, json_object_get(edge, "tail"));
        Words field = words_of_label(arena, field_label(arena, edge, tail));
        if (field.count == 1)
            *table_at(arena, &tail->edge_labels, field.items[0].text) = 1;
    }
    for (size_t i = 0; i < count; i++) {
        if (i < subgraphs)
            read_subgraph(&graph, json_array_get(objects, i), root);
        else
            read_node(drawing, &graph.nodes[i]);
    }
    for (size_t i = 0; i < json_array_size(edges); i++)
        read_edge(&graph, json_array_get(edges, i));
}

// Graphviz knows neither a no-break space nor a lone CR, and copies control characters into its
// JSON. A byte that is not UTF-8 becomes U+FFFD. Newer releases cut a text with a backslash short,
// so each that is to be drawn passes as two DELs, which come back as its escape in JSON.
static Text with_plain_spaces(Arena *arena, Text dot)
{
    Buffer clean = {0};
    for (Text line; text_take_line(&dot, &line); buffer_add_string(&clean, "\n")) {
        for (size_t offset = 0; offset < line.length;) {
            int32_t character = utf8_read(line, &offset);
            character = character == NOT_UTF8 ? REPLACEMENT_CHARACTER : character;
            bool is_space =
                is_control_character(character) || character == 0xA0 || character == 0xFEFF;
            buffer_add_character(&clean, is_space ? ' ' : character);
            if (text_ends_with(buffer_text(&clean), "\\\\"))
                memset(clean.bytes + clean.length - 2, '\x7F', 2);
        }
    }
    return buffer_finish(&clean, arena);
}

// Of several graphs in one file, one may be a draft, unless each is named for its own function.
static void read_output(Drawing *drawing, Text json)
{
    bool *is_drawn = ARENA_ARRAY(drawing->arena, bool, drawing->model->functions.count);
    char *bytes = arena_copy(drawing->arena, json.bytes, json.length);
    for (char *next = bytes; (next = strchr(next, '\x7F'));)
        *next = '\\';
    json_error_t error;
    for (size_t at = 0; at < json.length && !drawing->problem; at += (size_t)error.position) {
        json_t *root = json_loadb(bytes + at, json.length - at, JSON_DISABLE_EOF_CHECK, &error);
        bool is_alone = (size_t)error.position == json.length;
        const char *name = attribute(root, "name");
        uint32_t function = is_alone ? NO_INDEX : function_named(drawing, name);
        function = !is_alone && function == NO_INDEX && strcmp(name, "main") == 0 ? 0 : function;
        if (function != NO_INDEX && !is_drawn[function])
            is_drawn[function] = true;
        else if (!is_alone)
            drawing->confusion =
                "cannot tell which of the file's graphs counts; hand in one, or name "
                "each for its function, as in `digraph gcd { ... }`";
        if (root)
            read_graph(drawing, root, function);
        else
            drawing->problem = arena_format(drawing->arena,
                                            "cannot read what Graphviz made of it: %s", error.text);
        json_decref(root);
    }
}

static const char *with_advice(Arena *arena, const char *problem)
{
    const char *advice = "";
    if (strstr(problem, "bad label format"))
        advice =
            "; in a record's label, write `\\` before each `<`, `>`, `{`, `}` and `|` of the code";
    else if (strstr(problem, "syntax error"))
        advice = "; the file must hold only dot, with straight quotation marks, as in "
                 "`digraph { a [label=\"x := 1\"]; a -> b [label=T]; }`";
    return arena_format(arena, "%s%s", problem, advice);
}

// A comment may be in any encoding. Graphviz drops it, so its bytes do not come back.
void drawing_read_dot(Drawing *drawing, Text dot, Graphviz graphviz)
{
    Arena *arena = drawing->arena;
    GraphvizResult result = graphviz(arena, with_plain_spaces(arena, dot), "osage", "json");
    drawing->lacks_graphviz = result.end == GRAPHVIZ_MISSING;
    if (result.end != GRAPHVIZ_DONE)
        drawing->problem = with_advice(arena, result.problem);
    const char *fault = decode_text(arena, "it", &dot);
    if (fault && (drawing->problem ? memchr(dot.bytes, '\0', dot.length) != NULL
                                   : strstr(result.output.bytes, "\uFFFD") != NULL))
        drawing->problem = fault;
    if (!drawing->problem)
        read_output(drawing, text_trim(result.output));
}
