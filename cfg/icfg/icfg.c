// Builds the ICFG in three sweeps: cut the blocks, copy the CFG's edges, and link each call to its
// targets.
#include "cfg/icfg/icfg.h"

#include "cfg/bitset.h"

// The parts at which control leaves a function.
typedef struct {
    Indexes returns, yields;
} Exits;

typedef struct {
    Arena *arena;
    Icfg *icfg;
    Exits *exits;  // by function
    Bitset *links; // by part: where its links lead
} Builder;

const char *link_name(Link link)
{
    static const char *const names[LINK_COUNT] = {"local", "call",    "return", "resume",
                                                  "yield", "summary", "create"};
    return names[link];
}

static const Block *source_block(const Icfg *icfg, const IcfgBlock *part)
{
    return &icfg->cfg->functions.items[part->function]->blocks.items[part->block];
}

// NULL in a block without operations.
static const Operation *last_operation(const Icfg *icfg, const IcfgBlock *part)
{
    return part->count ? source_block(icfg, part)->operations.items[part->first + part->count - 1]
                       : NULL;
}

static const OperationTargets *last_targets(const Icfg *icfg, const IcfgBlock *part)
{
    return &icfg->targets[part->function].blocks[part->block][part->first + part->count - 1];
}

static bool cuts_block(const Cfg *cfg, const Operation *operation, const OperationTargets *targets)
{
    for (uint32_t i = 0; i < targets->targets.count; i++) {
        TargetKind kind = targets->targets.items[i].kind;
        if (kind == TARGET_CALL || kind == TARGET_CREATE || kind == TARGET_RESUME)
            return true;
    }
    // A call of which nothing is known still cuts: only a built-in does not.
    switch (operation->kind) {
    case OP_CALL: return !targets->may_stay && operation->operands[0].kind != OPERAND_BUILTIN;
    case OP_CALL_METHOD: return !targets->may_stay;
    case OP_NEW:
        return members_find(&cfg->classes.items[operation->target].methods, "init") != NO_INDEX;
    case OP_CALL_SUPER:
    case OP_YIELD: return true;
    default: return false;
    }
}

static void cut_block(Builder *builder, uint32_t function, uint32_t block_index)
{
    Icfg *icfg = builder->icfg;
    IcfgBlock part = {.function = function, .block = block_index};
    const Block *block = source_block(icfg, &part);
    const OperationTargets *targets = icfg->targets[function].blocks[block_index];
    unsigned number = 0;
    for (uint32_t i = 0; i + 1 < block->operations.count; i++) {
        if (!cuts_block(icfg->cfg, block->operations.items[i], &targets[i]))
            continue;
        part.id = arena_format(builder->arena, "%s.%u", block->id, ++number);
        part.count = i + 1 - part.first;
        VECTOR_PUSH(builder->arena, &icfg->blocks, part);
        part.first = i + 1;
    }
    part.id = number ? arena_format(builder->arena, "%s.%u", block->id, number + 1) : block->id;
    part.count = block->operations.count - part.first;
    VECTOR_PUSH(builder->arena, &icfg->blocks, part);
}

static void cut_function(Builder *builder, uint32_t function)
{
    Icfg *icfg = builder->icfg;
    uint32_t count = icfg->cfg->functions.items[function]->blocks.count;
    uint32_t *first_parts = ARENA_ARRAY(builder->arena, uint32_t, count + 1);
    for (uint32_t block = 0; block < count; block++) {
        first_parts[block] = icfg->blocks.count;
        cut_block(builder, function, block);
    }
    first_parts[count] = icfg->blocks.count;
    icfg->first_parts[function] = first_parts;
}

uint32_t icfg_find_block(const Icfg *icfg, uint32_t function, uint32_t block, uint32_t operation)
{
    uint32_t low = icfg->first_parts[function][block];
    uint32_t high = icfg->first_parts[function][block + 1];
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (icfg->blocks.items[middle].first <= operation)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static void add_edge(Builder *builder, uint32_t from, IcfgEdge edge)
{
    VECTOR_PUSH(builder->arena, &builder->icfg->blocks.items[from].edges, edge);
}

// The edges of a `for ... in` test keep their kinds, and serve as its summary too.
static void add_local_edges(Builder *builder, uint32_t index)
{
    const Icfg *icfg = builder->icfg;
    const IcfgBlock *part = &icfg->blocks.items[index];
    const Block *block = source_block(icfg, part);
    const Operation *last = last_operation(icfg, part);
    IcfgEdge edge = {.link = LINK_LOCAL, .to = index + 1};
    if (last && last->kind != OP_NEXT && cuts_block(icfg->cfg, last, last_targets(icfg, part))) {
        edge.link = LINK_SUMMARY;
        edge.may_stay = last_targets(icfg, part)->may_stay;
    }
    if (part->first + part->count < block->operations.count) {
        add_edge(builder, index, edge);
        return;
    }
    for (uint32_t i = 0; i < block->edges.count; i++) {
        edge.local = &block->edges.items[i];
        edge.to = icfg_find_block(icfg, part->function, edge.local->to, edge.local->at);
        edge.at = edge.local->at - icfg->blocks.items[edge.to].first;
        add_edge(builder, index, edge);
    }
}

static void note_exit(Builder *builder, uint32_t index)
{
    const IcfgBlock *part = &builder->icfg->blocks.items[index];
    const Operation *last = last_operation(builder->icfg, part);
    Exits *exits = &builder->exits[part->function];
    if (!last || !source_block(builder->icfg, part)->is_reachable)
        return;
    if (last->kind == OP_RETURN)
        VECTOR_PUSH(builder->arena, &exits->returns, index);
    else if (last->kind == OP_YIELD)
        VECTOR_PUSH(builder->arena, &exits->yields, index);
}

static uint32_t successor(const Builder *builder, uint32_t part, uint32_t edge)
{
    return builder->icfg->blocks.items[part].edges.items[edge].to;
}

// Calls or yields in two arms can go on at the same block, so the same link may come twice.
static void add_link(Builder *builder, uint32_t from, Link link, uint32_t to)
{
    if (bitset_add(builder->arena, &builder->links[from], to))
        add_edge(builder, from, (IcfgEdge){.link = link, .to = to});
}

// What comes back to the test of a `for ... in` decides which of its two edges is taken.
static void link_back(Builder *builder, uint32_t from, Link link, uint32_t call)
{
    const Icfg *icfg = builder->icfg;
    const IcfgBlock *part = &icfg->blocks.items[from];
    const Operation *leaving = last_operation(icfg, part);
    bool is_test = last_operation(icfg, &icfg->blocks.items[call])->kind == OP_NEXT;
    bool finishes = link == LINK_RETURN && icfg->cfg->functions.items[part->function]->is_generator;
    bool may_be_done = finishes || last_targets(icfg, part)->may_give_done;
    bool is_done = finishes || (may_be_done && leaving->operands[0].kind == OPERAND_CONSTANT);
    if (!is_test || !is_done)
        add_link(builder, from, link, successor(builder, call, 0));
    if (is_test && may_be_done)
        add_link(builder, from, link, successor(builder, call, 1));
}

static void link_target(Builder *builder, uint32_t call, Target target)
{
    const Exits *exits = &builder->exits[target.index];
    Link link = target.kind == TARGET_CALL ? LINK_CALL : LINK_RESUME;
    add_link(builder, call, link, builder->icfg->first_parts[target.index][0]);
    for (uint32_t i = 0; link == LINK_RESUME && i < exits->yields.count; i++) {
        add_link(builder, call, LINK_RESUME, successor(builder, exits->yields.items[i], 0));
        link_back(builder, exits->yields.items[i], LINK_YIELD, call);
    }
    for (uint32_t i = 0; i < exits->returns.count; i++)
        link_back(builder, exits->returns.items[i], LINK_RETURN, call);
}

static void link_calls(Builder *builder, uint32_t index)
{
    const IcfgBlock *part = &builder->icfg->blocks.items[index];
    if (part->count == 0)
        return;
    const OperationTargets *targets = last_targets(builder->icfg, part);
    for (uint32_t i = 0; i < targets->targets.count; i++) {
        Target target = targets->targets.items[i];
        if (target.kind == TARGET_CALL || target.kind == TARGET_RESUME)
            link_target(builder, index, target);
    }
}

Icfg *icfg_build(Arena *arena, const Cfg *cfg)
{
    uint32_t count = cfg->functions.count;
    Icfg *icfg = ARENA_NEW(arena, Icfg);
    icfg->cfg = cfg;
    icfg->targets = find_targets(arena, cfg);
    icfg->first_parts = ARENA_ARRAY(arena, uint32_t *, count);
    Builder builder = {.arena = arena, .icfg = icfg, .exits = ARENA_ARRAY(arena, Exits, count)};
    for (uint32_t i = 0; i < count; i++)
        cut_function(&builder, i);
    for (uint32_t i = 0; i < icfg->blocks.count; i++) {
        add_local_edges(&builder, i);
        note_exit(&builder, i);
    }
    builder.links = ARENA_ARRAY(arena, Bitset, icfg->blocks.count);
    for (uint32_t i = 0; i < icfg->blocks.count; i++)
        link_calls(&builder, i);
    return icfg;
}
