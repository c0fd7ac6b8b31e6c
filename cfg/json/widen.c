// A variable's scope must hold every point at which the variable is live.
//
// A point is an operation, or a block without any; points are numbered through the function.
// Scopes are numbered in preorder, so that the scopes inside one form an interval, and a stretch of
// points lies in a scope if its lowest and highest numbers do.
#include "cfg/json/widen.h"

#include "cfg/liveness.h"

typedef struct {
    uint32_t low, high;
} Interval;

#define EMPTY_INTERVAL ((Interval){UINT32_MAX, 0})

typedef struct {
    Arena arena;
    Function *function;
    Liveness quick, exact; // the first leaps, and so may find more live points than there are
    Interval *scopes;      // for each scope, the numbers of those inside it, its own first
    uint32_t *first_point; // of each block, and one past the last
    uint32_t point_count;
    Interval *tree;     // a segment tree over the points' scope numbers
    Mentions *mentions; // of each variable, in order
    Interval needed;    // the scope numbers at which the current variable is live
} Widening;

static Interval join(Interval a, Interval b)
{
    return (Interval){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}

static void number_scopes(Widening *widening)
{
    const Indexes *parents = &widening->function->scope_parents;
    uint32_t *inside = ARENA_ARRAY(&widening->arena, uint32_t, parents->count);
    for (uint32_t scope = parents->count - 1; scope > 0; scope--)
        inside[parents->items[scope]] += inside[scope] + 1;
    Interval *scopes = widening->scopes = ARENA_ARRAY(&widening->arena, Interval, parents->count);
    for (uint32_t scope = 1; scope < parents->count; scope++) {
        Interval *parent = &scopes[parents->items[scope]];
        scopes[scope] = (Interval){parent->high + 1, parent->high + 1};
        parent->high += inside[scope] + 1;
    }
}

static void number_points(Widening *widening)
{
    const Function *function = widening->function;
    widening->first_point = ARENA_ARRAY(&widening->arena, uint32_t, function->blocks.count + 1);
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        uint32_t count = function->blocks.items[i].operations.count;
        widening->point_count += count ? count : 1;
        widening->first_point[i + 1] = widening->point_count;
    }
}

static void add_mention(Widening *widening, Operand operand, Mention mention)
{
    if (operand.kind == OPERAND_VARIABLE)
        VECTOR_PUSH(&widening->arena, &widening->mentions[operand.index], mention);
}

// Where `next` goes when it is done and stores nothing; NO_INDEX for any other operation. The graph
// has not been checked yet, so a `next` may be out of place or lack its edges.
static uint32_t done_block(const Block *block, const Operation *operation)
{
    bool is_next = operation->kind == OP_NEXT && operation == block_last_operation(block);
    return is_next && block->edges.count > 0 ? VECTOR_LAST(&block->edges).to : NO_INDEX;
}

// A store into a box needs the box, and a closure that declares its result makes that box first.
static void add_mentions(Widening *widening, const Operation *operation, Mention where)
{
    Operand result = operation->result;
    // A phi reads in other blocks than its own. The outermost scope is sure to hold those.
    for (uint32_t i = 0; operation->kind == OP_PHI && i < operation->operand_count; i++) {
        if (operation->operands[i].kind == OPERAND_VARIABLE)
            widening->function->variables.items[operation->operands[i].index].scope = 0;
    }
    bool is_boxed = result.kind == OPERAND_VARIABLE &&
                    widening->function->variables.items[result.index].is_boxed;
    bool is_stored_first = is_boxed && operation->declares && operation->kind == OP_CLOSURE;
    Mention use = where, store = where;
    use.is_use = true;
    store.is_use = is_boxed && !operation->declares;
    if (!store.is_use)
        store.skipped_towards =
            done_block(&widening->function->blocks.items[where.block], operation);
    if (is_stored_first)
        add_mention(widening, result, store);
    for (uint32_t i = 0; i < operation->operand_count; i++)
        add_mention(widening, operation->operands[i], use);
    if (!is_stored_first)
        add_mention(widening, result, store);
}

static void index_points(Widening *widening)
{
    const Function *function = widening->function;
    size_t leaves = widening->point_count;
    Interval *tree = widening->tree = ARENA_ARRAY(&widening->arena, Interval, 2 * leaves);
    widening->mentions = ARENA_ARRAY(&widening->arena, Mentions, function->variables.count);
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        const Block *block = &function->blocks.items[i];
        uint32_t number = widening->scopes[block->scope].low;
        tree[leaves + widening->first_point[i]] = (Interval){number, number};
        for (uint32_t j = 0; j < block->operations.count; j++) {
            uint32_t point = widening->first_point[i] + j;
            number = widening->scopes[block->operations.items[j]->scope].low;
            tree[leaves + point] = (Interval){number, number};
            add_mentions(widening, block->operations.items[j],
                         (Mention){i, point, false, NO_INDEX});
        }
    }
    for (size_t i = leaves - 1; i > 0; i--)
        tree[i] = join(tree[2 * i], tree[2 * i + 1]);
}

// The variable must be in scope at the points from `from` up to, but without, `to`.
static void need(Widening *widening, size_t from, size_t to)
{
    from += widening->point_count;
    for (to += widening->point_count; from < to; from /= 2, to /= 2) {
        if (from % 2)
            widening->needed = join(widening->needed, widening->tree[from++]);
        if (to % 2)
            widening->needed = join(widening->needed, widening->tree[--to]);
    }
}

// A value that is needed at the point `to` is live since the mention before it in the block, if
// any.
static void need_since(Widening *widening, uint32_t block, const Mention *before, uint32_t to)
{
    need(widening, before ? before->point + 1 : widening->first_point[block], to);
}

// Sets `needed`, and says whether the variable is live at the entry.
static bool follow_variable(Widening *widening, Liveness *liveness, uint32_t variable)
{
    const Mentions *mentions = &widening->mentions[variable];
    liveness_follow(liveness, mentions);
    widening->needed = EMPTY_INTERVAL;
    for (uint32_t i = 0; i < mentions->count; i++) {
        const Mention *mention = &mentions->items[i];
        if (!mention->is_use || !widening->function->blocks.items[mention->block].is_reachable)
            continue;
        const Mention *before = i > 0 && mention[-1].block == mention->block ? mention - 1 : NULL;
        need(widening, mention->point, mention->point + 1);
        need_since(widening, mention->block, before, mention->point);
    }
    for (uint32_t i = 0; i < liveness->live_in.count; i++) {
        uint32_t block = liveness->live_in.items[i], gate = liveness_leap(liveness, block);
        if (gate != block)
            need_since(widening, gate, liveness_last_mention(liveness, gate, block),
                       widening->first_point[block]);
        for (uint32_t k = 0; k < liveness->predecessors[block].count; k++) {
            uint32_t from = liveness->predecessors[block].items[k];
            if (gate == block || from >= block)
                need_since(widening, from, liveness_last_mention(liveness, from, block),
                           widening->first_point[from + 1]);
        }
    }
    return liveness_is_live_in(liveness, 0);
}

static uint32_t scope_around_needed(const Widening *widening, uint32_t scope)
{
    while (widening->scopes[scope].low > widening->needed.low ||
           widening->scopes[scope].high < widening->needed.high)
        scope = widening->function->scope_parents.items[scope];
    return scope;
}

static Operation *declaration(Arena *arena, const Function *function, uint32_t variable)
{
    Range nowhere = {.file = function->range.file};
    Operand *nil = ARENA_NEW(arena, Operand);
    *nil = (Operand){OPERAND_CONSTANT, nowhere, .constant.kind = CONSTANT_NIL};
    Operation *operation = ARENA_NEW(arena, Operation);
    *operation = (Operation){.kind = OP_COPY,
                             .operand_count = 1,
                             .operands = nil,
                             .result = {OPERAND_VARIABLE, nowhere, .index = variable},
                             .declares = true,
                             .is_implicit = true,
                             .range = nowhere,
                             .store_range = nowhere};
    return operation;
}

static void put_in_front(Arena *arena, Function *function, Block entry)
{
    entry.id = "entry";
    for (unsigned number = 2; function_find_block(function, entry.id) != NO_INDEX; number++)
        entry.id = arena_format(arena, "entry#%u", number);
    VECTOR_PUSH(arena, &entry.edges, (Edge){.kind = EDGE_NEXT, .to = 1});
    VECTOR_PUSH(arena, &function->blocks, entry);
    Block *blocks = function->blocks.items;
    for (uint32_t i = function->blocks.count - 1; i > 0; i--) {
        blocks[i] = blocks[i - 1];
        for (uint32_t j = 0; j < blocks[i].edges.count; j++)
            blocks[i].edges.items[j].to++;
        for (uint32_t j = 0; block_has_phi_at(&blocks[i], j); j++) {
            for (uint32_t k = 0; k < blocks[i].operations.items[j]->operand_count; k++)
                blocks[i].operations.items[j]->from[k]++;
        }
    }
    blocks[0] = entry;
}

void function_widen_scopes(Arena *arena, Function *function)
{
    Widening widening = {.function = function};
    widening.quick = liveness_new(&widening.arena, function, LIVENESS_AT_MENTIONS);
    widening.exact = liveness_new(&widening.arena, function, LIVENESS_EVERYWHERE);
    number_scopes(&widening);
    number_points(&widening);
    index_points(&widening);

    Block entry = {.is_reachable = true};
    for (uint32_t i = 0; i < function->variables.count; i++) {
        Variable *variable = &function->variables.items[i];
        bool needs_box = variable->is_boxed && variable->kind == VARIABLE_LOCAL;
        if (variable->scope == 0 && !needs_box)
            continue;
        if (follow_variable(&widening, &widening.quick, i) && needs_box) {
            VECTOR_PUSH(arena, &entry.operations, declaration(arena, function, i));
            variable->scope = 0;
        }
        if (scope_around_needed(&widening, variable->scope) != variable->scope)
            follow_variable(&widening, &widening.exact, i);
        variable->scope = scope_around_needed(&widening, variable->scope);
    }
    if (entry.operations.count > 0)
        put_in_front(arena, function, entry);
    arena_free(&widening.arena);
}
