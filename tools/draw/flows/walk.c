// Follows a run's steps over a view. Each step comes from the last one of its own call, and after a
// call, return, resume or yield also from the last step of all. A CFG must have an edge for the
// first kind, a call graph for the second, and an ICFG for both.
#include "tools/draw/flows/walk.h"

static uint32_t find_node(const View *view, uint32_t function, uint32_t block, uint32_t index)
{
    return view->kind == VIEW_CALLS ? view_find_function(view, function)
                                    : view_find_node(view, function, block, index);
}

// For each node, its lines without the remarks.
static ViewLine ***index_lines(const Walk *walk)
{
    const View *view = walk->view;
    ViewLine ***lines = ARENA_ARRAY(walk->scratch, ViewLine **, view->nodes.count);
    for (uint32_t n = 0; n < view->nodes.count; n++) {
        const ViewNode *node = &view->nodes.items[n];
        lines[n] = ARENA_ARRAY(walk->scratch, ViewLine *, node->length);
        for (uint32_t i = 0, position = 0; i < node->lines.count; i++) {
            if (!node->lines.items[i].is_remark)
                lines[n][position++] = &node->lines.items[i];
        }
    }
    return lines;
}

static Spot *find_spots(const Walk *walk, uint32_t function, ViewLine ***lines)
{
    const View *view = walk->view;
    const Code *code = walk->bytecode->functions.items[function];
    Spot *spots = ARENA_ARRAY(walk->scratch, Spot, code->instructions.count);
    for (uint32_t offset = 0; offset < code->instructions.count; offset++) {
        const Site *site = &code->sites.items[code->instructions.items[offset].site];
        uint32_t block = view->shows_instructions ? NO_INDEX : site->block;
        uint32_t index = view->shows_instructions ? offset : site->operation;
        Spot *spot = &spots[offset];
        spot->node = find_node(view, function, block, index);
        if (spot->node != NO_INDEX && view->nodes.items[spot->node].length > 0) {
            spot->position = index - view->nodes.items[spot->node].first;
            spot->line = lines[spot->node][spot->position];
        }
    }
    return spots;
}

static void remember_counts(View *view)
{
    for (uint32_t n = 0; n < view->nodes.count; n++) {
        ViewNode *node = &view->nodes.items[n];
        node->earlier_count = node->count;
        for (uint32_t i = 0; i < node->edges.count; i++)
            node->edges.items[i].earlier_count = node->edges.items[i].count;
    }
}

void walk_start(Walk *walk)
{
    View *view = walk->view;
    remember_counts(view);
    ViewLine ***lines = index_lines(walk);
    walk->spots = ARENA_ARRAY(walk->scratch, Spot *, walk->bytecode->functions.count);
    for (uint32_t i = 0; i < walk->bytecode->functions.count; i++)
        walk->spots[i] = find_spots(walk, i, lines);
    if (view->path.count > 0)
        walk->positions = ARENA_ARRAY(walk->scratch, Matches, view->nodes.count);
    for (uint32_t i = 0; i < view->path.count; i++)
        walk->positions[view->path.items[i]].words[i / 64] |= (uint64_t)1 << (i % 64);
}

// A transfer between two nodes. LINK_SUMMARY is a call's own next step after control was elsewhere.
typedef struct {
    uint32_t from, to;
    uint32_t link, branch, constant;
} Crossing;

static bool edge_carries(const Walk *walk, const ViewEdge *edge, Crossing crossing)
{
    bool is_own = crossing.link == LINK_LOCAL || crossing.link == LINK_SUMMARY;
    if (edge->to != crossing.to || (edge->marks & MARK_OMITTED))
        return false;
    if (!is_own || edge->link != LINK_LOCAL)
        return edge->link == (is_own ? LINK_SUMMARY : crossing.link);
    if (crossing.link == LINK_SUMMARY && crossing.branch == EDGE_NEXT)
        return false;
    return edge->kind == crossing.branch &&
           (edge->kind != EDGE_CASE ||
            constant_identical(edge->value, walk->bytecode->constants.items[crossing.constant]));
}

static uint32_t add_wrong_edge(Walk *walk, Crossing crossing)
{
    ViewEdge edge = {
        .to = crossing.to, .link = crossing.link, .kind = crossing.branch, .marks = MARK_WRONG};
    if (edge.kind == EDGE_CASE)
        edge.value = walk->bytecode->constants.items[crossing.constant];
    view_add_edge(walk->view, crossing.from, edge);
    return walk->view->nodes.items[crossing.from].edges.count - 1;
}

static uint32_t find_edge(Walk *walk, Crossing crossing)
{
    const ViewNode *node = &walk->view->nodes.items[crossing.from];
    for (uint32_t i = 0; i < node->edges.count; i++) {
        if (edge_carries(walk, &node->edges.items[i], crossing))
            return i;
    }
    return add_wrong_edge(walk, crossing);
}

static bool shows_phi(const ViewNode *node, uint32_t line)
{
    const Operation *operation =
        line < node->lines.count ? node->lines.items[line].operation : NULL;
    return operation && operation->kind == OP_PHI;
}

// The phis at the start of a node are no steps.
static bool is_first_of_node(const View *view, const Spot *spot)
{
    return spot->position == 0 || shows_phi(&view->nodes.items[spot->node], spot->position - 1);
}

static bool is_last_of_node(const View *view, const Spot *spot)
{
    return spot->position + 1 >= view->nodes.items[spot->node].length;
}

// An edge leads from the end of a node to the start of one, and no other transfer can use it.
static void count_crossing(Walk *walk, const Spot *from, const Spot *to, Crossing crossing)
{
    crossing.from = from->node;
    crossing.to = to->node;
    uint32_t *index =
        table_at(walk->scratch, &walk->edges, (Text){(const char *)&crossing, sizeof crossing});
    if (*index == NO_INDEX)
        *index = find_edge(walk, crossing);
    ViewEdge *edge = &walk->view->nodes.items[from->node].edges.items[*index];
    edge->count++;
    if (!is_last_of_node(walk->view, from) || !is_first_of_node(walk->view, to))
        edge->marks |= MARK_WRONG;
}

static bool is_in_view(const Spot *spot)
{
    return spot && spot->node != NO_INDEX;
}

static void count_own_crossing(Walk *walk, const Activation *activation, const Spot *to)
{
    const View *view = walk->view;
    const Spot *from = activation->own.spot;
    bool was_away = view->kind == VIEW_ICFG && activation->arrival != LINK_LOCAL;
    if (from->node == to->node && from->position + 1 == to->position && !was_away)
        return;
    if (was_away && activation->branch == EDGE_NEXT && !view->has_summaries)
        return;
    count_crossing(walk, from, to,
                   (Crossing){.link = was_away ? LINK_SUMMARY : LINK_LOCAL,
                              .branch = activation->branch,
                              .constant = activation->constant});
}

// A path may go on from either of the steps that this one comes from.
static void match_path(Walk *walk, Activation *activation, uint32_t node)
{
    const View *view = walk->view;
    bool follows_own = view->kind != VIEW_CALLS;
    bool follows_sender = view->kind != VIEW_CFG && activation->arrival != LINK_LOCAL;
    uint64_t *words = activation->own.matches.words;
    uint64_t carry = 1;
    for (size_t i = 0; i < LONGEST_PATH / 64; i++) {
        uint64_t word = (follows_own ? words[i] : 0) |
                        (follows_sender ? activation->sender.matches.words[i] : 0);
        words[i] = (word << 1 | carry) & walk->positions[node].words[i];
        carry = word >> 63;
    }
    uint32_t last = view->path.count - 1;
    walk->run.took_path |= (words[last / 64] >> (last % 64)) & 1;
}

static void enter_node(Walk *walk, Activation *activation, uint32_t node)
{
    ViewNode *entered = &walk->view->nodes.items[node];
    entered->count++;
    for (uint32_t i = 0; shows_phi(entered, i); i++)
        entered->lines.items[i].count++;
    if (walk->run.length++ < LONGEST_SEQUENCE)
        VECTOR_PUSH(walk->view->arena, &walk->run.sequence, node);
    if (walk->positions)
        match_path(walk, activation, node);
}

static void step_in_view(Walk *walk, Activation *activation, const Spot *spot)
{
    ViewKind kind = walk->view->kind;
    Link arrival = activation->arrival;
    if (kind == VIEW_CALLS && activation->own.spot && arrival != LINK_RESUME)
        return;
    if (kind != VIEW_CALLS && activation->own.spot)
        count_own_crossing(walk, activation, spot);
    if (kind != VIEW_CFG && arrival != LINK_LOCAL && is_in_view(activation->sender.spot))
        count_crossing(walk, activation->sender.spot, spot, (Crossing){.link = arrival});
    if (is_first_of_node(walk->view, spot))
        enter_node(walk, activation, spot->node);
    if (spot->line)
        spot->line->count++;
}

void walk_step(Walk *walk, Activation *activation, const Spot *spot)
{
    if (is_in_view(spot))
        step_in_view(walk, activation, spot);
    activation->own.spot = spot;
    activation->branch = EDGE_NEXT;
    activation->constant = 0;
    activation->arrival = LINK_LOCAL;
}
