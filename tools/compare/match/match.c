// Shares the drawing's nodes out among the functions. Those that are drawn without a mistake take
// their nodes first, and each of the others then takes the free nodes that suit it best.
#include <stdlib.h>
#include <string.h>

#include "tools/compare/match/match.h"

enum {
    FIRST_WIDTH = 8,
    WIDEST = 4096,
    MOST_STATES = 2000000, // over all the steps of a search without mistakes
    TOLERANT_STATES = 12000,
    WIDEST_TOLERANT = 24,
    MOST_JUDGED = 300000, // steps, over all the placements of one search
    FEW_PARTS = 6,
};

typedef enum { FOUND, IMPOSSIBLE, OUT_OF_BUDGET } SearchEnd;

// One function of a CFG, or the whole of an ICFG.
typedef struct {
    Part part;
    uint32_t blocks;
    bool is_omissible, is_placed;
    SearchEnd outcome; // of the exact search among the nodes that were free
} Task;

typedef struct {
    Arena *arena;
    const Drawing *drawing;
    const Guide *guide;
    StepPlacement placement;
    VECTOR(Task) tasks;
} Matching;

typedef struct {
    uint32_t weight, excuses, strays;
} Rank;

static const Rank worst = {NO_INDEX, NO_INDEX, NO_INDEX};

static bool is_better(Rank a, Rank b)
{
    if (a.weight != b.weight)
        return a.weight < b.weight;
    return a.strays != b.strays ? a.strays < b.strays : a.excuses < b.excuses;
}

static void place(Matching *matching, Part part, const StepPlacement *from)
{
    size_t size = (part.end - part.first) * sizeof(uint32_t);
    if (from) {
        memcpy(matching->placement.owners + part.first, from->owners, size);
        memcpy(matching->placement.afters + part.first, from->afters, size);
    } else {
        memset(matching->placement.owners + part.first, 0xFF, size);
    }
}

static Rank rank_placement(const Matching *matching, Part part, bool is_final)
{
    Arena scratch = {0};
    Judgement judgement = judge(&scratch, matching->drawing, matching->placement, part, is_final);
    Rank rank = {judgement.weight, judgement.excuses, judgement.strays};
    arena_free(&scratch);
    return rank;
}

static const bool *taken_by_others(Arena *arena, const Matching *matching, Part part)
{
    bool *is_taken = ARENA_ARRAY(arena, bool, matching->drawing->nodes.count);
    for (uint32_t i = 0; i < matching->drawing->model->steps.count; i++) {
        if ((i < part.first || i >= part.end) && matching->placement.owners[i] != NO_INDEX)
            is_taken[matching->placement.owners[i]] = true;
    }
    return is_taken;
}

// Searches for placements of one part, and adopts the one that the judge ranks highest, provided
// that it beats `best`. Gives the rank of what is then in place.
static Rank improve(Matching *matching, Search search, Rank best, bool is_final, bool *was_narrow)
{
    Arena scratch = {0};
    Part part = search.part;
    size_t size = (part.end - part.first) * sizeof(uint32_t);
    StepPlacement kept = {arena_copy(&scratch, matching->placement.owners + part.first, size),
                          arena_copy(&scratch, matching->placement.afters + part.first, size)};
    search.is_taken = taken_by_others(&scratch, matching, part);
    Placements found = search_placements(&scratch, matching->guide, search, was_narrow);
    uint32_t most = FIRST_WIDTH + MOST_JUDGED / (matching->drawing->model->steps.count + 1);
    *was_narrow |= found.count > most;
    for (uint32_t i = 0; i < found.count && i < most && (best.weight || best.strays); i++) {
        place(matching, part, &found.items[i]);
        Rank rank = rank_placement(matching, part, is_final);
        if (is_better(rank, best)) {
            best = rank;
            kept = found.items[i];
        }
    }
    place(matching, part, &kept);
    arena_free(&scratch);
    return best;
}

// Tries every placement that shows no fault. Most drawings leave only a few open at a time, so it
// starts narrow, and widens whenever it had to drop one.
static SearchEnd match_exactly(Matching *matching, Part part, bool is_final)
{
    static const Rank faultless = {0, NO_INDEX, NO_INDEX};
    bool was_narrow = true;
    for (uint32_t width = FIRST_WIDTH; was_narrow; width *= FIRST_WIDTH) {
        if (width > FIRST_WIDTH &&
            (width > WIDEST || (uint64_t)width * (part.end - part.first) > MOST_STATES))
            return OUT_OF_BUDGET;
        Search search = {.part = part, .width = width};
        if (improve(matching, search, faultless, is_final, &was_narrow).strays != NO_INDEX)
            return FOUND;
    }
    return IMPOSSIBLE;
}

static Rank match_tolerantly(Matching *matching, Part part, Rank best, bool is_final)
{
    uint32_t width = TOLERANT_STATES / (part.end - part.first + 1);
    width = width < FIRST_WIDTH ? FIRST_WIDTH : width;
    Search search = {part, NULL, width < WIDEST_TOLERANT ? width : WIDEST_TOLERANT, true};
    bool was_narrow;
    return improve(matching, search, best, is_final, &was_narrow);
}

// Whether a node of the part says that it belongs there.
static bool is_named_by_a_node(const Matching *matching, Part part)
{
    const Drawing *drawing = matching->drawing;
    for (uint32_t i = part.first; i < part.end; i++) {
        uint32_t owner = matching->placement.owners[i];
        if (owner == NO_INDEX)
            continue;
        const ModelStep *step = &drawing->model->steps.items[i];
        for (uint32_t m = 0; m < step->mentions.count; m++) {
            if (drawing_find_claim(drawing, owner, step->mentions.items[m].key) != NO_INDEX)
                return true;
        }
        if (drawing->nodes.items[owner].function != NO_INDEX)
            return true;
    }
    return false;
}

// A function of one block fits any unconnected node, which another function may need. So without
// `trusts_loose_nodes` it takes only a node whose label or cluster names it.
static void place_right_functions(Matching *matching, bool trusts_loose_nodes)
{
    for (uint32_t i = 0; i < matching->tasks.count; i++) {
        Task *task = &matching->tasks.items[i];
        if (task->is_placed)
            continue;
        task->outcome = match_exactly(matching, task->part, matching->tasks.count == 1);
        if (task->outcome != FOUND)
            continue;
        task->is_placed =
            !task->is_omissible || trusts_loose_nodes || is_named_by_a_node(matching, task->part);
        if (!task->is_placed)
            place(matching, task->part, NULL);
    }
}

// Chooses which of the functions with mistakes to place next: the one that the free nodes match
// with the fewest. Trying each is too slow for more than a few.
static Task *likeliest_task(Matching *matching)
{
    Task *waiting[FEW_PARTS + 1];
    uint32_t count = 0;
    for (uint32_t i = 0; i < matching->tasks.count && count <= FEW_PARTS; i++) {
        if (!matching->tasks.items[i].is_placed && !matching->tasks.items[i].is_omissible)
            waiting[count++] = &matching->tasks.items[i];
    }
    Task *likeliest = count ? waiting[0] : NULL;
    uint32_t least = NO_INDEX;
    for (uint32_t i = 0; count > 1 && count <= FEW_PARTS && i < count; i++) {
        uint32_t weight = match_tolerantly(matching, waiting[i]->part, worst, false).weight;
        place(matching, waiting[i]->part, NULL);
        if (weight < least) {
            least = weight;
            likeliest = waiting[i];
        }
    }
    return likeliest;
}

// A node that is left over may be a block that lacks its edges, or dead code with a mistake. Saying
// so helps more than calling it an extra node.
static void explain_strays(Matching *matching)
{
    for (uint32_t i = 0; i < matching->tasks.count && i < 4 * FEW_PARTS; i++) {
        Part part = matching->tasks.items[i].part;
        Rank rank = rank_placement(matching, part, true);
        if (rank.strays > 0)
            match_tolerantly(matching, part, rank, true);
    }
}

static int compare_tasks(const void *first, const void *second)
{
    const Task *a = first, *b = second;
    if (a->blocks != b->blocks)
        return a->blocks > b->blocks ? -1 : 1;
    return a->part.first < b->part.first ? -1 : 1;
}

// Large functions choose first, because a small one with an entry and an exit node could take the
// nodes of a larger one.
static void list_tasks(Matching *matching, Part whole)
{
    const Model *model = matching->drawing->model;
    if (model->options.icfg)
        VECTOR_PUSH(matching->arena, &matching->tasks, (Task){.part = whole});
    for (uint32_t i = 0; !model->options.icfg && i < model->functions.count; i++) {
        const ModelFunction *function = &model->functions.items[i];
        if (!function->is_excluded)
            VECTOR_PUSH(matching->arena, &matching->tasks,
                        (Task){{function->entry, function->end},
                               function->block_count,
                               .is_omissible = function->is_omissible});
    }
    if (matching->tasks.count > 1)
        qsort(matching->tasks.items, matching->tasks.count, sizeof(Task), compare_tasks);
}

// Whether the drawing is wrong however its nodes are shared out: it has invented code, or some
// function fits nowhere although all the nodes are free.
static bool is_surely_wrong(const Matching *matching, Part whole)
{
    Matching empty = *matching;
    empty.placement = (StepPlacement){ARENA_ARRAY(matching->arena, uint32_t, whole.end),
                                      ARENA_ARRAY(matching->arena, uint32_t, whole.end)};
    for (uint32_t i = 0; i < whole.end; i++) {
        uint32_t owner = matching->placement.owners[i];
        if (owner != NO_INDEX && matching->drawing->nodes.items[owner].invented)
            return true;
    }
    for (uint32_t i = 0; matching->tasks.count > 1 && i < matching->tasks.count; i++) {
        const Task *task = &matching->tasks.items[i];
        place(&empty, whole, NULL);
        if (!task->is_omissible && task->outcome != FOUND &&
            match_exactly(&empty, task->part, false) == IMPOSSIBLE)
            return true;
    }
    return false;
}

Judgement match_drawing(Arena *arena, const Drawing *drawing)
{
    Part whole = {0, drawing->model->steps.count};
    Matching matching = {arena, drawing, guide_build(arena, drawing),
                         .placement = {ARENA_ARRAY(arena, uint32_t, whole.end),
                                       ARENA_ARRAY(arena, uint32_t, whole.end)}};
    place(&matching, whole, NULL);
    list_tasks(&matching, whole);
    place_right_functions(&matching, false);
    for (Task *task; (task = likeliest_task(&matching)); task->is_placed = true)
        match_tolerantly(&matching, task->part, worst, false);
    place_right_functions(&matching, true);
    explain_strays(&matching);
    bool is_open =
        rank_placement(&matching, whole, true).weight > 0 && !is_surely_wrong(&matching, whole);
    // One function may have taken nodes that another needs, so search for all of them together.
    SearchEnd outcome = matching.tasks.count == 1 ? matching.tasks.items[0].outcome
                        : is_open                 ? match_exactly(&matching, whole, true)
                                                  : IMPOSSIBLE;
    Judgement judgement = judge(arena, drawing, matching.placement, whole, true);
    judgement.is_undecided = is_open && outcome == OUT_OF_BUDGET;
    return judgement;
}
