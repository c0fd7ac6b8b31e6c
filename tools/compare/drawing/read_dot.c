// Graphviz parses the dot, and tells us the nodes, edges and subgraphs as JSON. What counts is what
// its picture would show: invisible edges and legends do not, and `dir=back` turns an edge round.
// Where the picture leaves open which nodes and edges are meant, the drawing is unread.
#include <jansson.h>
#include <string.h>
#include <strings.h>

#include "base/encoding.h"
#include "tools/compare/drawing/dot_label.h"
#include "tools/compare/labels/labels.h"

// By Graphviz's number for a node.
typedef struct {
    uint32_t index, function;
    bool is_legend, is_in_frame;
    const char *shape;
    LabelRows rows;
    Table tail_ports;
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

static bool is_invisible(const json_t *object)
{
    return strstr(attribute(object, "style"), "invis") != NULL;
}

static DotNode *node_at(const DotGraph *graph, const json_t *number)
{
    size_t index = (size_t)json_integer_value(number);
    return &graph->nodes[index < json_array_size(graph->objects) ? index : 0];
}

// From `gcd`, `cluster_gcd`, `func gcd(a, b)` or `gcd:B2`.
static uint32_t function_named(const Drawing *drawing, const char *title)
{
    static const char *const prefixes[] = {"cluster_", "cluster", "function ", "func "};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        title += text_starts_with(text_of(title), prefixes[i]) ? strlen(prefixes[i]) : 0;
    const char *name = arena_copy(drawing->arena, title, strcspn(title, "( "));
    uint32_t function = model_find_function(drawing->model, name);
    return function == NO_INDEX && strcasecmp(name, "top") == 0 ? 0 : function;
}

static const char *first_row(const Drawing *drawing, const json_t *object, const char *name)
{
    bool is_ours = text_starts_with(text_of(attribute(object, "class")), "flow ");
    LabelRows rows = dot_label_rows(drawing->arena, attribute(object, name), "",
                                    is_ours ? LABEL_OURS : LABEL_PLAIN);
    return rows.count ? rows.items[0].text : "";
}

static bool says_legend(const char *text)
{
    while (*text && strncasecmp(text, "legend", strlen("legend")) != 0)
        text++;
    return *text != '\0';
}

// A subgraph inherits the graph's label, which then says nothing about it.
static void read_subgraph(DotGraph *graph, const json_t *subgraph, const json_t *root)
{
    bool inherits = strcmp(attribute(subgraph, "label"), attribute(root, "label")) == 0;
    const char *name = attribute(subgraph, "name");
    const char *title = inherits ? "" : first_row(graph->drawing, subgraph, "label");
    uint32_t function = function_named(graph->drawing, *title ? title : name);
    const json_t *members = json_object_get(subgraph, "nodes");
    for (size_t i = 0; i < json_array_size(members); i++) {
        DotNode *node = node_at(graph, json_array_get(members, i));
        node->is_legend |= function == NO_INDEX && (says_legend(name) || says_legend(title));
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

// A field that edges leave from, as in `{<t> T | <f> F}`, labels them rather than the node.
static bool labels_edges(Arena *arena, const DotNode *node, LabelRow row)
{
    if (!row.port)
        return false;
    Words words = words_of_label(arena, row.text);
    return names_a_branch(words) || (node->tail_ports.count > 1 && words.count == 1 &&
                                     table_get(&node->tail_ports, text_of(row.port)) != NO_INDEX);
}

static void read_rows(Arena *arena, const json_t *object, DotNode *dot, Node *node)
{
    const char *shape = attribute(object, "shape");
    LabelKind kind = strstr(shape, "record") ? LABEL_RECORD : LABEL_PLAIN;
    const char *label = node->has_own_label ? attribute(object, "label") : node->name;
    bool is_bare_point = strcmp(shape, "point") == 0 && !node->has_own_label;
    if (!is_bare_point && !is_invisible(object))
        dot->rows = dot_label_rows(arena, label, node->name, node->is_ours ? LABEL_OURS : kind);
    // The first row of Ite's own nodes is a heading.
    for (uint32_t i = node->is_ours; i < dot->rows.count; i++) {
        if (!labels_edges(arena, dot, dot->rows.items[i]))
            VECTOR_PUSH(arena, &node->rows, dot->rows.items[i].text);
    }
    LabelRows beside = dot_label_rows(arena, attribute(object, "xlabel"), node->name, LABEL_PLAIN);
    for (uint32_t i = 0; i < beside.count; i++)
        VECTOR_PUSH(arena, &node->rows, beside.items[i].text);
}

static void read_node(Drawing *drawing, const json_t *object, DotNode *dot)
{
    Node node = {.name = attribute(object, "name"), .function = dot->function};
    node.name = arena_copy(drawing->arena, node.name, strlen(node.name));
    node.is_ours = text_starts_with(text_of(attribute(object, "class")), "block");
    node.has_own_label = strcmp(attribute(object, "label"), "\\N") != 0;
    read_rows(drawing->arena, object, dot, &node);
    node.is_in_frame = dot->is_in_frame;
    node.is_hollow = is_invisible(object);
    const char *shape = dot->shape = attribute(object, "shape");
    node.is_exit = strcmp(shape, "doublecircle") == 0 || strcmp(shape, "Msquare") == 0;
    node.is_caption =
        !node.is_ours && (strcmp(shape, "note") == 0 || strcmp(shape, "plaintext") == 0);
    if (!dot->is_legend && strcasecmp(node.name, "legend") != 0)
        dot->index = drawing_add_node(drawing, node);
}

static const char *edge_label(const Drawing *drawing, const json_t *edge, const DotNode *tail)
{
    static const char *const places[] = {"label", "xlabel", "taillabel", "headlabel"};
    const char *labels = NULL;
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const char *label = first_row(drawing, edge, places[i]);
        if (*label)
            labels = labels ? arena_format(drawing->arena, "%s, %s", labels, label) : label;
    }
    if (labels)
        return labels;
    const char *port = tail_port(drawing->arena, edge);
    for (uint32_t i = 0; *port && i < tail->rows.count; i++) {
        LabelRow row = tail->rows.items[i];
        bool may_be_branch = tail->tail_ports.count > 1 && !strpbrk(row.text, "<>=!");
        if (row.port && strcmp(row.port, port) == 0 &&
            (may_be_branch || labels_edges(drawing->arena, tail, row)))
            return row.text;
    }
    // The port `n` is the north side.
    bool is_branch = names_a_branch(words_of_label(drawing->arena, port));
    return is_branch && strcmp(port, "n") != 0 ? port : NULL;
}

// A line without a tip, or one that ties on a note, may be no edge of the graph. Lines to a point
// often have no tip, since they go on from there.
static bool may_be_a_tie(const DotGraph *graph, const json_t *edge, const DotNode *tail,
                         const DotNode *head)
{
    const Node *from = &graph->drawing->nodes.items[tail->index];
    const Node *to = &graph->drawing->nodes.items[head->index];
    const char *dir = attribute(edge, "dir"), *style = attribute(edge, "style");
    bool has_no_tip =
        strcmp(dir, "none") == 0 || (strcmp(attribute(edge, "arrowhead"), "none") == 0 &&
                                     strcmp(dir, "back") != 0 && strcmp(dir, "both") != 0);
    bool is_faint = strstr(style, "dotted") || strstr(style, "dashed");
    bool has_note = strcmp(tail->shape, "note") == 0 || strcmp(head->shape, "note") == 0;
    return (graph->is_directed && has_no_tip && to->rows.count > 0) ||
           (from->is_caption != to->is_caption && (is_faint || has_note));
}

static void read_edge(const DotGraph *graph, const json_t *edge)
{
    Drawing *drawing = graph->drawing;
    const DotNode *tail = node_at(graph, json_object_get(edge, "tail"));
    const DotNode *head = node_at(graph, json_object_get(edge, "head"));
    if (tail->index == NO_INDEX || head->index == NO_INDEX || is_invisible(edge))
        return;
    if (may_be_a_tie(graph, edge, tail, head))
        drawing->confusion = arena_format(
            drawing->arena,
            "cannot tell whether the line between `%s` and `%s` is an "
            "edge or ties on a note; draw an edge as `a -> b`, and leave "
            "a note unconnected, as in `n [shape=note, label=\"...\"]`",
            drawing->nodes.items[tail->index].name, drawing->nodes.items[head->index].name);
    const char *label = edge_label(drawing, edge, tail), *dir = attribute(edge, "dir");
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
static void read_graph(Drawing *drawing, const json_t *root)
{
    Arena *arena = drawing->arena;
    const json_t *objects = json_object_get(root, "objects");
    const json_t *edges = json_object_get(root, "edges");
    size_t count = json_array_size(objects);
    size_t subgraphs = (size_t)json_integer_value(json_object_get(root, "_subgraph_cnt"));
    DotGraph graph = {drawing, objects, ARENA_ARRAY(arena, DotNode, count + 1),
                      json_is_true(json_object_get(root, "directed"))};
    for (size_t i = 0; i <= count; i++)
        graph.nodes[i] = (DotNode){.index = NO_INDEX, .function = NO_INDEX};
    for (size_t i = 0; i < json_array_size(edges); i++) {
        const json_t *edge = json_array_get(edges, i);
        DotNode *tail = node_at(&graph, json_object_get(edge, "tail"));
        if (*tail_port(arena, edge))
            *table_at(arena, &tail->tail_ports, text_of(tail_port(arena, edge))) = 1;
    }
    for (size_t i = 0; i < count; i++) {
        if (i < subgraphs)
            read_subgraph(&graph, json_array_get(objects, i), root);
        else
            read_node(drawing, json_array_get(objects, i), &graph.nodes[i]);
    }
    for (size_t i = 0; i < json_array_size(edges); i++)
        read_edge(&graph, json_array_get(edges, i));
}

// Graphviz knows neither a no-break space nor a lone CR, and copies control characters into its
// JSON. A byte that is not UTF-8 becomes U+FFFD.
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
        }
    }
    return buffer_finish(&clean, arena);
}

// Of several graphs in one file, one may be a draft.
static void read_output(Drawing *drawing, Text json)
{
    json_error_t error;
    json_t *root = json_loadb(json.bytes, json.length, JSON_DISABLE_EOF_CHECK, &error);
    if (root && (size_t)error.position < json.length)
        drawing->confusion = "cannot tell which of the file's graphs counts; hand in one `digraph "
                             "{ ... }`, with a `subgraph cluster_NAME { ... }` for each function";
    if (root)
        read_graph(drawing, root);
    else if (json.length > 0)
        drawing->problem =
            arena_format(drawing->arena, "cannot read what Graphviz made of it: %s", error.text);
    json_decref(root);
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
    GraphvizResult result = graphviz(arena, with_plain_spaces(arena, dot), "osage", "dot_json");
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
