// The simple version of Lengauer and Tarjan, "A fast algorithm for finding dominators in a
// flowgraph" (1979). It takes O(edges × log blocks) on every graph, where iterating is quadratic
// on some. A depth-first search numbers the nodes, and the rest works on those numbers.
#include "cfg/analysis/dominators.h"

typedef struct {
    uint32_t node;
    uint32_t parent; // in the search
    // The semidominator: the lowest number from which a path leads here through higher ones only.
    uint32_t semi;
    uint32_t dominator;
    // In the forest of the vertices that are done: one above, and the lowest `semi` on the way.
    uint32_t ancestor, best;
    uint32_t bucket, next_in_bucket; // the vertices whose semidominator this is
} Vertex;

typedef struct {
    Arena arena;
    const Digraph *graph;
    uint32_t *numbers; // of each node
    VECTOR(Vertex) vertices;
    Indexes stack;
} Search;

static void visit(Search *search, uint32_t node, uint32_t parent)
{
    uint32_t number = search->numbers[node] = search->vertices.count;
    VECTOR_PUSH(&search->arena, &search->vertices,
                (Vertex){.node = node,
                         .parent = parent,
                         .semi = number,
                         .ancestor = NO_INDEX,
                         .best = number,
                         .bucket = NO_INDEX});
    VECTOR_PUSH(&search->arena, &search->stack, node);
}

static void number_depth_first(Search *search)
{
    const Digraph *graph = search->graph;
    uint32_t *edges_taken = ARENA_ARRAY(&search->arena, uint32_t, graph->start + 1);
    search->numbers = digraph_new_map(&search->arena, graph);
    visit(search, graph->start, 0);
    while (search->stack.count > 0) {
        uint32_t node = VECTOR_LAST(&search->stack);
        if (edges_taken[node] == graph->successors[node].count) {
            search->stack.count--;
            continue;
        }
        uint32_t next = graph->successors[node].items[edges_taken[node]++];
        if (search->numbers[next] == NO_INDEX)
            visit(search, next, search->numbers[node]);
    }
}

// The vertex with the lowest semidominator from `start` up to, but without, its root in the forest.
// The path is compressed, so that the next search is short.
static uint32_t lowest_above(Search *search, uint32_t start)
{
    Vertex *vertices = search->vertices.items;
    for (uint32_t v = start;
         vertices[v].ancestor != NO_INDEX && vertices[vertices[v].ancestor].ancestor != NO_INDEX;
         v = vertices[v].ancestor)
        VECTOR_PUSH(&search->arena, &search->stack, v);
    while (search->stack.count > 0) {
        Vertex *vertex = &vertices[VECTOR_POP(&search->stack)];
        const Vertex *ancestor = &vertices[vertex->ancestor];
        if (vertices[ancestor->best].semi < vertices[vertex->best].semi)
            vertex->best = ancestor->best;
        vertex->ancestor = ancestor->ancestor;
    }
    return vertices[start].best;
}

static void find_semidominator(Search *search, uint32_t number)
{
    Vertex *vertices = search->vertices.items, *vertex = &vertices[number];
    const Indexes *predecessors = &search->graph->predecessors[vertex->node];
    for (uint32_t i = 0; i < predecessors->count; i++) {
        uint32_t lowest = lowest_above(search, search->numbers[predecessors->items[i]]);
        if (vertices[lowest].semi < vertex->semi)
            vertex->semi = vertices[lowest].semi;
    }
    vertex->next_in_bucket = vertices[vertex->semi].bucket;
    vertices[vertex->semi].bucket = number;
    vertex->ancestor = vertex->parent;
}

// A vertex's dominator is its semidominator, or else the same as that of a vertex between the two.
static void empty_bucket(Search *search, uint32_t semi)
{
    Vertex *vertices = search->vertices.items;
    for (uint32_t v = vertices[semi].bucket; v != NO_INDEX; v = vertices[v].next_in_bucket) {
        uint32_t lowest = lowest_above(search, v);
        vertices[v].dominator = vertices[lowest].semi < semi ? lowest : semi;
    }
    vertices[semi].bucket = NO_INDEX;
}

static void find_parents(const Digraph *graph, uint32_t *parents)
{
    Search search = {.graph = graph};
    number_depth_first(&search);
    Vertex *vertices = search.vertices.items;
    for (uint32_t v = search.vertices.count - 1; v > 0; v--) {
        find_semidominator(&search, v);
        empty_bucket(&search, vertices[v].parent);
    }
    for (uint32_t v = 1; v < search.vertices.count; v++) {
        if (vertices[v].dominator != vertices[v].semi)
            vertices[v].dominator = vertices[vertices[v].dominator].dominator;
        parents[vertices[v].node] = vertices[vertices[v].dominator].node;
    }
    arena_free(&search.arena);
}

static void number_in_preorder(Arena *arena, DominatorTree *tree)
{
    Indexes pending = {0};
    VECTOR_PUSH(arena, &pending, tree->graph.start);
    while (pending.count > 0) {
        uint32_t node = VECTOR_POP(&pending);
        if (node != tree->graph.start)
            VECTOR_PUSH(arena, &tree->preorder, node);
        tree->places[node] = tree->preorder.count;
        for (uint32_t i = tree->children[node].count; i-- > 0;)
            VECTOR_PUSH(arena, &pending, tree->children[node].items[i]);
    }
    for (uint32_t i = tree->preorder.count; i-- > 0;) {
        uint32_t block = tree->preorder.items[i];
        tree->descendant_counts[tree->parents[block]] += tree->descendant_counts[block] + 1;
    }
}

DominatorTree *dominator_tree_of_graph(Arena *arena, Digraph graph)
{
    uint32_t count = graph.start;
    DominatorTree *tree = ARENA_NEW(arena, DominatorTree);
    tree->graph = graph;
    tree->parents = digraph_new_map(arena, &tree->graph);
    tree->children = ARENA_ARRAY(arena, Indexes, count + 1);
    tree->places = ARENA_ARRAY(arena, uint32_t, count + 1);
    tree->descendant_counts = ARENA_ARRAY(arena, uint32_t, count + 1);
    find_parents(&tree->graph, tree->parents);
    for (uint32_t block = 0; block < count; block++) {
        if (tree->parents[block] != NO_INDEX)
            VECTOR_PUSH(arena, &tree->children[tree->parents[block]], block);
    }
    number_in_preorder(arena, tree);
    return tree;
}

DominatorTree *dominator_tree(Arena *arena, const Function *function, Direction direction)
{
    DominatorTree *tree = dominator_tree_of_graph(arena, digraph_of(arena, function, direction));
    tree->direction = direction;
    return tree;
}

bool dominates(const DominatorTree *tree, uint32_t a, uint32_t b)
{
    return tree->places[a] <= tree->places[b] &&
           tree->places[b] <= tree->places[a] + tree->descendant_counts[a];
}

// From Cooper, Harvey and Kennedy, "A simple, fast dominance algorithm" (2001): a block is in the
// frontier of all from its predecessors up to, but without, its immediate dominator.
Indexes *dominance_frontiers(Arena *arena, const DominatorTree *tree)
{
    Indexes *frontiers = ARENA_ARRAY(arena, Indexes, tree->graph.start);
    for (uint32_t block = 0; block < tree->graph.start; block++) {
        const Indexes *predecessors = &tree->graph.predecessors[block];
        for (uint32_t i = 0; i < predecessors->count; i++) {
            uint32_t runner = predecessors->items[i];
            for (; runner != tree->parents[block]; runner = tree->parents[runner]) {
                if (frontiers[runner].count > 0 && VECTOR_LAST(&frontiers[runner]) == block)
                    break; // another predecessor has been this way
                VECTOR_PUSH(arena, &frontiers[runner], block);
            }
        }
    }
    return frontiers;
}
