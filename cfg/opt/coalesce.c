// Coalescing (Chaitin, Register Allocation and Spilling via Graph Coloring, 1982). A phi needs no
// copy if its result and its operand share one variable. They can, unless they *interfere*: one is
// live where the other is stored.
//
// Only variables that would like to share, directly or through others, are held against each other.
// We call such a set a web. That keeps the interference graph small, unless a thousand members of
// one web are live at once. Then we start again with fewer wishes.
#include <stdlib.h>

#include "cfg/analysis/indexes.h"
#include "cfg/analysis/loops.h"
#include "cfg/opt/edit.h"

// Two variables that would like to share. The wish that saves the most steps is granted first.
typedef struct {
    uint32_t a, b;
    uint32_t weight, number;
} Wish;

typedef enum { ALL_WISHES, WISHES_OF_ONE_VARIABLE, NO_WISHES } Ambition;

enum { EFFORT_FOR_ANY_FUNCTION = 1000000, EFFORT_FOR_EACH_VARIABLE = 16 };

typedef struct {
    Editor *editor;
    Arena *arena;
    Ambition ambition;
    int64_t effort_left; // in entries of `conflicts` and `live_out`
    VECTOR(Wish) wishes;
    uint32_t *webs, *shares; // two union-find forests
    Indexes *members;        // of each web
    Indexes *conflicts;      // of each root of `shares`
    bool *is_copied;         // likewise: a phi's wish for it was refused
    Indexes *live_out;       // of each block; complete for the webs that it stores to

    // While a block is walked backwards:
    bool *is_live;
    Indexes *alive; // of each web: its live members, and some that have died since
    Indexes touched;
} Coalescer;

static uint32_t root_of(uint32_t *forest, uint32_t variable)
{
    while (forest[variable] != variable)
        variable = forest[variable] = forest[forest[variable]];
    return variable;
}

// ---- Wishes -------------------------------------------------------------------------------------

static void add_wish(Coalescer *coalescer, uint32_t a, uint32_t b, uint32_t weight)
{
    VECTOR_PUSH(coalescer->arena, &coalescer->wishes,
                (Wish){a, b, weight, coalescer->wishes.count});
    uint32_t web = root_of(coalescer->webs, b);
    coalescer->webs[root_of(coalescer->webs, a)] = web;
}

static uint32_t loop_depth(const Loops *loops, uint32_t block)
{
    uint32_t header = loops->innermost[block];
    return header == NO_INDEX ? 0 : loops->by_header[header]->depth;
}

// Of two edges in the same loop, the one along which the source had no copy counts more.
static void add_wishes_of_phi(Coalescer *coalescer, const Loops *loops, uint32_t block,
                              const Operation *phi)
{
    const Editor *editor = coalescer->editor;
    for (uint32_t k = 0; k < phi->operand_count; k++) {
        if (phi->operands[k].kind != OPERAND_VARIABLE)
            continue;
        uint32_t a = phi->result.index, b = phi->operands[k].index;
        uint32_t here = loop_depth(loops, block), there = loop_depth(loops, phi->from[k]);
        bool is_same = text_equals(source_name(editor, a), source_name(editor, b));
        if (is_same || coalescer->ambition == ALL_WISHES)
            add_wish(coalescer, a, b, 1 + 2 * (here < there ? here : there) + is_same);
    }
}

// Last of all the versions of one variable come together again, which only makes the names shorter.
static void find_wishes(Coalescer *coalescer)
{
    const Editor *editor = coalescer->editor;
    const Function *function = editor->function;
    Arena *arena = coalescer->arena;
    const Loops *loops = find_loops(arena, dominator_tree(arena, function, FORWARD));
    for (uint32_t b = 0; b < function->blocks.count; b++) {
        for (uint32_t i = 0; block_has_phi_at(edit_block(editor, b), i); i++)
            add_wishes_of_phi(coalescer, loops, b, edit_block(editor, b)->operations.items[i]);
    }
    Table firsts = {0};
    for (uint32_t i = 0; coalescer->ambition == ALL_WISHES && i < function->variables.count; i++) {
        const Variable *variable = &function->variables.items[i];
        if (!variable->is_ssa || variable->kind == VARIABLE_TEMPORARY)
            continue;
        uint32_t *first = table_at(arena, &firsts, source_name(editor, i));
        if (*first == NO_INDEX)
            *first = i;
        else
            add_wish(coalescer, *first, i, 0);
    }
}

// ---- Interference -------------------------------------------------------------------------------

// For each web, the stores to its members, in the order of the blocks.
static Mentions *find_stores(Coalescer *coalescer)
{
    const Function *function = coalescer->editor->function;
    Mentions *stores = ARENA_ARRAY(coalescer->arena, Mentions, function->variables.count);
    for (uint32_t b = 0; b < function->blocks.count; b++) {
        const Block *block = edit_block(coalescer->editor, b);
        for (uint32_t i = 0; i < block->operations.count; i++) {
            Operand result = block->operations.items[i]->result;
            if (result.kind == OPERAND_VARIABLE)
                VECTOR_PUSH(coalescer->arena, &stores[root_of(coalescer->webs, result.index)],
                            (Mention){b, .skipped_towards = NO_INDEX});
        }
    }
    return stores;
}

static void find_live_out(Coalescer *coalescer)
{
    const Function *function = coalescer->editor->function;
    const Mentions *mentions = edit_mentions(coalescer->editor), *stores = find_stores(coalescer);
    Liveness liveness = liveness_new(coalescer->arena, function, LIVENESS_AT_MENTIONS);
    uint32_t *stored_web = ARENA_ARRAY(coalescer->arena, uint32_t, function->blocks.count);
    for (uint32_t web = 0; web < function->variables.count; web++) {
        const Indexes *members = &coalescer->members[web];
        if (members->count < 2)
            continue;
        liveness.also_at = &stores[web];
        for (uint32_t i = 0; i < stores[web].count; i++)
            stored_web[stores[web].items[i].block] = web + 1;
        for (uint32_t m = 0; m < members->count && coalescer->effort_left > 0; m++) {
            liveness_follow(&liveness, &mentions[members->items[m]]);
            for (uint32_t i = 0; i < liveness.live_out.count; i++) {
                uint32_t block = liveness.live_out.items[i];
                if (block > 0 && stored_web[block] != web + 1)
                    continue;
                VECTOR_PUSH(coalescer->arena, &coalescer->live_out[block], members->items[m]);
                coalescer->effort_left--;
            }
        }
    }
}

static void make_live(Coalescer *coalescer, Operand operand)
{
    if (operand.kind != OPERAND_VARIABLE || coalescer->is_live[operand.index])
        return;
    coalescer->is_live[operand.index] = true;
    VECTOR_PUSH(coalescer->arena, &coalescer->alive[root_of(coalescer->webs, operand.index)],
                operand.index);
    VECTOR_PUSH(coalescer->arena, &coalescer->touched, operand.index);
}

static void note_store(Coalescer *coalescer, uint32_t variable)
{
    coalescer->is_live[variable] = false;
    Indexes *alive = &coalescer->alive[root_of(coalescer->webs, variable)];
    uint32_t kept = 0;
    for (uint32_t i = 0; i < alive->count && coalescer->effort_left-- > 0; i++) {
        uint32_t other = alive->items[i];
        if (!coalescer->is_live[other])
            continue;
        alive->items[kept++] = other;
        VECTOR_PUSH(coalescer->arena, &coalescer->conflicts[variable], other);
        VECTOR_PUSH(coalescer->arena, &coalescer->conflicts[other], variable);
    }
    alive->count = kept;
}

static void make_live_at_end(Coalescer *coalescer, uint32_t index)
{
    const Block *block = edit_block(coalescer->editor, index);
    for (uint32_t i = 0; i < coalescer->live_out[index].count; i++)
        make_live(coalescer, as_operand(coalescer->live_out[index].items[i]));
    for (uint32_t e = 0; e < block->edges.count; e++) {
        const Block *target = edit_block(coalescer->editor, block->edges.items[e].to);
        for (uint32_t i = 0; block_has_phi_at(target, i); i++)
            make_live(coalescer, *phi_operand(target->operations.items[i], index));
    }
}

// The phis of a block store at the same moment, read or not, and so does a call to the parameters.
static void find_conflicts(Coalescer *coalescer, uint32_t index)
{
    const Block *block = edit_block(coalescer->editor, index);
    uint32_t phi_count = block_phi_count(block);
    make_live_at_end(coalescer, index);
    for (uint32_t i = block->operations.count; i-- > phi_count;) {
        const Operation *operation = block->operations.items[i];
        if (operation->result.kind == OPERAND_VARIABLE)
            note_store(coalescer, operation->result.index);
        for (uint32_t k = 0; k < operation->operand_count; k++)
            make_live(coalescer, operation->operands[k]);
    }
    uint32_t count = index == 0 ? coalescer->editor->function->parameter_count : phi_count;
    for (uint32_t i = 0; i < count; i++)
        make_live(coalescer, index == 0 ? as_operand(i) : block->operations.items[i]->result);
    for (uint32_t i = 0; i < count; i++)
        note_store(coalescer, index == 0 ? i : block->operations.items[i]->result.index);
    while (coalescer->touched.count > 0) {
        uint32_t variable = VECTOR_POP(&coalescer->touched);
        coalescer->is_live[variable] = false;
        coalescer->alive[root_of(coalescer->webs, variable)].count = 0;
    }
}

// ---- Granting -----------------------------------------------------------------------------------

static int compare_wishes(const void *first, const void *second)
{
    const Wish *a = first, *b = second;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

// Sharing only for the sake of a name could close the copies of an edge into a cycle.
//
// A parameter must keep its place, and a name from the source says more than a temporary's.
static void grant(Coalescer *coalescer, Wish wish)
{
    uint32_t a = root_of(coalescer->shares, wish.a), b = root_of(coalescer->shares, wish.b);
    bool a_has_fewer = coalescer->conflicts[a].count < coalescer->conflicts[b].count;
    Indexes few = coalescer->conflicts[a_has_fewer ? a : b];
    Indexes many = coalescer->conflicts[a_has_fewer ? b : a];
    bool *is_copied = coalescer->is_copied;
    if (a == b || (wish.weight == 0 && (is_copied[a] || is_copied[b])))
        return;
    for (uint32_t i = 0; i < few.count; i++) {
        if (root_of(coalescer->shares, few.items[i]) == (a_has_fewer ? b : a)) {
            is_copied[a] |= wish.weight > 0;
            is_copied[b] |= wish.weight > 0;
            return;
        }
    }
    const Variable *variables = coalescer->editor->function->variables.items;
    bool keeps_a =
        variables[a].kind != variables[b].kind ? variables[a].kind < variables[b].kind : a < b;
    indexes_append(coalescer->arena, &many, &few);
    coalescer->shares[a] = coalescer->shares[b] = keeps_a ? a : b;
    is_copied[a] = is_copied[b] = is_copied[a] || is_copied[b];
    coalescer->conflicts[keeps_a ? a : b] = many;
}

// Gives NULL if the interference graph grows too large.
static uint32_t *try_to_coalesce(Editor *editor, Ambition ambition)
{
    Arena *arena = editor->scratch;
    uint32_t count = editor->function->variables.count;
    Coalescer coalescer = {.editor = editor,
                           .arena = arena,
                           .ambition = ambition,
                           .effort_left =
                               EFFORT_FOR_ANY_FUNCTION + (int64_t)count * EFFORT_FOR_EACH_VARIABLE,
                           .webs = ARENA_ARRAY(arena, uint32_t, count),
                           .shares = ARENA_ARRAY(arena, uint32_t, count),
                           .members = ARENA_ARRAY(arena, Indexes, count),
                           .conflicts = ARENA_ARRAY(arena, Indexes, count),
                           .is_copied = ARENA_ARRAY(arena, bool, count),
                           .live_out = ARENA_ARRAY(arena, Indexes, editor->function->blocks.count),
                           .is_live = ARENA_ARRAY(arena, bool, count),
                           .alive = ARENA_ARRAY(arena, Indexes, count)};
    for (uint32_t i = 0; i < count; i++)
        coalescer.webs[i] = coalescer.shares[i] = i;
    if (ambition != NO_WISHES)
        find_wishes(&coalescer);
    if (coalescer.wishes.count == 0)
        return coalescer.shares;
    for (uint32_t i = 0; i < count; i++)
        VECTOR_PUSH(arena, &coalescer.members[root_of(coalescer.webs, i)], i);
    find_live_out(&coalescer);
    for (uint32_t b = 0; b < editor->function->blocks.count; b++)
        find_conflicts(&coalescer, b);
    if (coalescer.effort_left <= 0)
        return NULL;
    qsort(coalescer.wishes.items, coalescer.wishes.count, sizeof(Wish), compare_wishes);
    for (uint32_t i = 0; i < coalescer.wishes.count; i++)
        grant(&coalescer, coalescer.wishes.items[i]);
    for (uint32_t i = 0; i < count; i++)
        coalescer.shares[i] = root_of(coalescer.shares, i);
    return coalescer.shares;
}

uint32_t *coalesce_variables(Editor *editor)
{
    uint32_t *shares = NULL;
    for (Ambition ambition = ALL_WISHES; !shares; ambition++)
        shares = try_to_coalesce(editor, ambition);
    return shares;
}
