// The rule of SSA form: a variable is stored once, and that store dominates its uses. A phi uses an
// operand at the end of the block that it comes from.
#include "cfg/opt/edit.h"

typedef struct {
    Arena *arena;
    const Function *function;
    const DominatorTree *tree;
    uint32_t *blocks; // of each variable: where the walk met its store, counted from 1
    bool *is_stored;  // anywhere
    const char *fault;
} Verifier;

static bool is_watched(const Verifier *verifier, Operand operand)
{
    return !verifier->fault && operand.kind == OPERAND_VARIABLE &&
           verifier->function->variables.items[operand.index].is_ssa;
}

static void complain(Verifier *verifier, uint32_t block, uint32_t variable, const char *problem)
{
    const Function *function = verifier->function;
    verifier->fault = arena_format(verifier->arena, "function `%s`, block %s: `%s` %s",
                                   function->name, function->blocks.items[block].id,
                                   function->variables.items[variable].name, problem);
}

// A variable that is never stored is a parameter or nil, and so one value everywhere.
static void verify_use(Verifier *verifier, uint32_t block, Operand operand)
{
    if (!is_watched(verifier, operand) || !verifier->is_stored[operand.index])
        return;
    uint32_t store = verifier->blocks[operand.index];
    if (store == 0 || !dominates(verifier->tree, store - 1, block))
        complain(verifier, block, operand.index, "is read where its store does not dominate");
}

static void note_stores(Verifier *verifier, uint32_t index)
{
    const Block *block = &verifier->function->blocks.items[index];
    for (uint32_t i = 0; i < block->operations.count; i++) {
        Operand result = block->operations.items[i]->result;
        if (!is_watched(verifier, result))
            continue;
        if (result.index < verifier->function->parameter_count)
            complain(verifier, index, result.index, "is a parameter, and is stored to as well");
        else if (verifier->is_stored[result.index])
            complain(verifier, index, result.index, "is stored to a second time");
        verifier->is_stored[result.index] = true;
    }
}

static void verify_uses(Verifier *verifier, uint32_t index)
{
    const Block *blocks = verifier->function->blocks.items, *block = &blocks[index];
    for (uint32_t i = 0; i < block->operations.count; i++) {
        const Operation *operation = block->operations.items[i];
        for (uint32_t k = 0; operation->kind != OP_PHI && k < operation->operand_count; k++)
            verify_use(verifier, index, operation->operands[k]);
        if (operation->result.kind == OPERAND_VARIABLE)
            verifier->blocks[operation->result.index] = index + 1;
    }
    for (uint32_t e = 0; e < block->edges.count; e++) {
        const Block *target = &blocks[block->edges.items[e].to];
        for (uint32_t i = 0; block_has_phi_at(target, i); i++)
            verify_use(verifier, index, *phi_operand(target->operations.items[i], index));
    }
}

const char *ssa_invariant_fault(Arena *arena, const Cfg *cfg)
{
    Verifier verifier = {.arena = arena};
    Arena scratch = {0};
    for (uint32_t f = 0; !verifier.fault && f < cfg->functions.count; f++) {
        const Function *function = verifier.function = cfg->functions.items[f];
        verifier.tree = dominator_tree(&scratch, function, FORWARD);
        verifier.blocks = ARENA_ARRAY(&scratch, uint32_t, function->variables.count);
        verifier.is_stored = ARENA_ARRAY(&scratch, bool, function->variables.count);
        const Indexes *order = &verifier.tree->preorder;
        for (uint32_t i = 0; i < order->count; i++)
            note_stores(&verifier, order->items[i]);
        for (uint32_t i = 0; i < order->count; i++)
            verify_uses(&verifier, order->items[i]);
    }
    arena_free(&scratch);
    return verifier.fault;
}

const char *ssa_fault(Arena *arena, const Cfg *cfg)
{
    Arena scratch = {0};
    Cfg *copy = cfg_copy(&scratch, cfg);
    Editor *editors = edit_open(&scratch, &scratch, copy, NULL);
    for (uint32_t f = 0; f < copy->functions.count; f++) {
        choose_ssa_variables(&editors[f]);
        for (uint32_t i = 0; i < editors[f].facts.count; i++)
            editors[f].function->variables.items[i].is_ssa =
                editors[f].facts.items[i].needs_versions;
    }
    const char *fault = ssa_invariant_fault(arena, copy);
    arena_free(&scratch);
    return fault;
}
