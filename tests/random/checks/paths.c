// The analyses of the graph's shape, against the blocks that a call really passes.
#include "tests/random/checks/history.h"

static bool contains(const Indexes *indexes, uint32_t index)
{
    for (uint32_t i = 0; i < indexes->count; i++)
        if (indexes->items[i] == index)
            return true;
    return false;
}

static void fault_at(Specimen *specimen, const Claims *claims, uint32_t block, const char *what)
{
    specimen_fault(specimen, "%s of %s %s", claims->function->blocks.items[block].id,
                   claims->function->name, what);
}

static bool is_in_a_cycle(const Loops *loops, uint32_t block)
{
    for (uint32_t i = 0; i < loops->irreducible.count; i++)
        if (contains(&loops->irreducible.items[i].blocks, block))
            return true;
    return loops->innermost[block] != NO_INDEX;
}

static void check_transfer(Specimen *specimen, const Claims *claims, uint32_t from, uint32_t to)
{
    const Loops *loops = claims->loops;
    for (uint32_t header = loops->innermost[to]; header != NO_INDEX;
         header = loops->by_header[header]->parent)
        if (header != to && !contains(&loops->bodies[header], from))
            fault_at(specimen, claims, to, "is entered from outside its loop");
    const DominatorTree *tree = claims->dominators;
    for (uint32_t above = from;
         above < claims->function->blocks.count && (above == to || !dominates(tree, above, to));
         above = tree->parents[above])
        if (!contains(&claims->frontiers[above], to))
            fault_at(specimen, claims, above, "is left for a block outside its frontier");
}

void check_path_into(Specimen *specimen, History *history, uint32_t block)
{
    const Claims *claims = history->claims;
    uint32_t dominator = claims->dominators->parents[block];
    if (dominator < claims->function->blocks.count && !history->entered_at[dominator])
        fault_at(specimen, claims, block, "runs before its dominator");
    if (history->entered_at[block] && !is_in_a_cycle(claims->loops, block))
        fault_at(specimen, claims, block, "runs twice, but is in no loop");
    if (history->clock > 0)
        check_transfer(specimen, claims, history->block, block);
    history->entered_at[block] = ++history->clock;
}

void check_path_at_return(Specimen *specimen, const History *history)
{
    const Claims *claims = history->claims;
    uint32_t count = claims->function->blocks.count;
    for (uint32_t block = 0; block < count; block++) {
        uint32_t after = claims->postdominators->parents[block];
        if (after < count && history->entered_at[after] < history->entered_at[block])
            fault_at(specimen, claims, block, "is not followed by its post-dominator");
    }
}
