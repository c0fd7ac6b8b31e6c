// Trying every order would take a run for each combination of permutations. But two orders that
// agree on every pair of operands that conflicted in a run give that same run. So one run stands
// for all of them, and the rest of its set falls into parts: the orders that turn the first
// conflicting pair round, those that keep it and turn the second, and so on. Each part is explored
// in the same way, since a run can show conflicts that no earlier one had. This is the idea of
// dynamic partial-order reduction (Flanagan and Godefroid, 2005).
#include "tools/orders/explore.h"

#include "tools/orders/conflicts.h"
#include "tools/orders/constraints.h"
#include "tools/orders/watch.h"

// Many parts turn out to be empty, so more may wait than the budget can run.
enum { PARTS_PER_RUN = 50 };

typedef struct {
    Arena *arena, scratch;
    const OrderSearch *search;
    Series *series;
    Exploration result;
    VECTOR(const Constraint *) parts;
    Table outcomes;  // by their key
    Table results;   // the outcome of each order that ran, by its choices
    Table conflicts; // by their key
} Explorer;

static uint32_t *result_of(Explorer *explorer, const Order *order)
{
    Buffer key = {0};
    for (uint32_t i = 0; i < order->choices.count; i++) {
        const OrderChoice *choice = &order->choices.items[i];
        buffer_add(&key, (Text){(const char *)&choice->at, sizeof choice->at});
        buffer_add(&key, (Text){(const char *)choice->operands.items,
                                choice->operands.count * sizeof(uint32_t)});
    }
    uint32_t *result = table_at(&explorer->scratch, &explorer->results, buffer_text(&key));
    buffer_free(&key);
    return result;
}

// `left_out` is a choice, or NO_INDEX.
static Order copy_order(Arena *arena, const Order *order, uint32_t left_out)
{
    Order copy = {0};
    for (uint32_t i = 0; order && i < order->choices.count; i++) {
        OrderChoice choice = order->choices.items[i];
        if (i == left_out)
            continue;
        choice.operands.capacity = choice.operands.count;
        choice.operands.items =
            arena_copy(arena, choice.operands.items, choice.operands.count * sizeof(uint32_t));
        VECTOR_PUSH(arena, &copy.choices, choice);
    }
    return copy;
}

static const Diagnostic *copy_error(Arena *arena, const Diagnostics *diagnostics)
{
    if (diagnostics->error_count == 0)
        return NULL;
    const Diagnostic *error = diagnostics->list.items[0];
    Diagnostic *copy = ARENA_NEW(arena, Diagnostic);
    *copy = (Diagnostic){.range = error->range, .at = error->at};
    copy->message = arena_format(arena, "%s", error->message);
    return copy;
}

static void record_outcome(Explorer *explorer, Trial *trial)
{
    uint32_t *index = table_at(&explorer->scratch, &explorer->outcomes, trial_outcome_key(trial));
    if (*index == NO_INDEX) {
        *index = explorer->result.outcomes.count;
        OrderOutcome outcome = {.output = buffer_finish(&trial->output, explorer->arena),
                                .end = trial->end,
                                .error = copy_error(explorer->arena, &trial->diagnostics),
                                .order = copy_order(explorer->arena, trial->order, NO_INDEX)};
        VECTOR_PUSH(explorer->arena, &explorer->result.outcomes, outcome);
    }
    *result_of(explorer, trial->order) = *index;
}

static void record_conflict(Explorer *explorer, Conflict conflict)
{
    uint64_t key[3];
    uint32_t *index =
        table_at(&explorer->scratch, &explorer->conflicts, conflict_key(&conflict, key));
    if (*index != NO_INDEX)
        return;
    *index = explorer->result.conflicts.count;
    conflict.resource = arena_format(explorer->arena, "%s", conflict.resource);
    conflict.cause = arena_format(explorer->arena, "%s", conflict.cause);
    VECTOR_PUSH(explorer->arena, &explorer->result.conflicts, conflict);
}

bool order_search_varies(const OrderSearch *search, const AstNode *operation)
{
    for (uint32_t i = 0; search->held && i < search->held->choices.count; i++) {
        if (position_compare(search->held->choices.items[i].at, operation->at) == 0)
            return false;
    }
    const AstNode *whole = search->within ? search->within : VECTOR_LAST(&search->ast->files);
    return range_contains(whole->range, operation->range);
}

static const Constraint *constrain(Explorer *explorer, const Constraint *part,
                                   const AstNode *operation, uint32_t before, uint32_t after)
{
    Constraint *constraint = ARENA_NEW(&explorer->scratch, Constraint);
    *constraint = (Constraint){operation, before, after, part};
    return constraint;
}

static void split_part(Explorer *explorer, const Constraint *part, Conflicts conflicts,
                       Arena *arena)
{
    uint64_t key[3];
    Table decided = {0};
    for (const Constraint *next = part; next; next = next->next) {
        Conflict pair = {
            .operation = next->operation, .first = next->before, .second = next->after};
        *table_at(arena, &decided, conflict_key(&pair, key)) = 0;
    }
    for (uint32_t i = 0; i < conflicts.count; i++) {
        const Conflict *pair = &conflicts.items[i];
        if (!order_search_varies(explorer->search, pair->operation) ||
            table_get(&decided, conflict_key(pair, key)) != NO_INDEX)
            continue;
        record_conflict(explorer, *pair);
        if (explorer->parts.count / PARTS_PER_RUN >= explorer->search->budget) {
            explorer->result.is_complete = false;
            continue;
        }
        VECTOR_PUSH(&explorer->scratch, &explorer->parts,
                    constrain(explorer, part, pair->operation, pair->second, pair->first));
        part = constrain(explorer, part, pair->operation, pair->first, pair->second);
    }
}

// False if the part needs a run and the budget has none left.
static bool explore_part(Explorer *explorer, const Constraint *part)
{
    Arena arena = {0};
    Order order = copy_order(&arena, explorer->search->held, NO_INDEX);
    bool is_empty = !constraints_solve(&arena, part, &order);
    bool can_run =
        explorer->result.runs < explorer->search->budget && series_has_time(explorer->series);
    if (!is_empty && can_run) {
        Trial trial;
        trial_prepare(&trial, explorer->series, &order);
        split_part(explorer, part, run_watching_conflicts(&trial), &arena);
        record_outcome(explorer, &trial);
        trial_free(&trial);
        explorer->result.runs++;
    }
    arena_free(&arena);
    return is_empty || can_run;
}

static bool brings_about(Explorer *explorer, const Order *order, uint32_t outcome)
{
    if (*result_of(explorer, order) == NO_INDEX) {
        Trial trial;
        trial_prepare(&trial, explorer->series, order);
        trial_run(&trial, NULL);
        *result_of(explorer, order) = table_get(&explorer->outcomes, trial_outcome_key(&trial));
        trial_free(&trial);
    }
    return *result_of(explorer, order) == outcome;
}

// Dropping one choice can make another needless, so each success starts the search again.
static void drop_needless_choices(Explorer *explorer, uint32_t index)
{
    Order *order = &explorer->result.outcomes.items[index].order;
    uint32_t first = explorer->search->held ? explorer->search->held->choices.count : 0;
    for (uint32_t choice = first; choice < order->choices.count;) {
        Arena arena = {0};
        Order fewer = copy_order(&arena, order, choice++);
        if (brings_about(explorer, &fewer, index)) {
            *order = copy_order(explorer->arena, &fewer, NO_INDEX);
            choice = first;
        }
        arena_free(&arena);
    }
}

static bool turns_round(const OrderChoice *choice, const Conflict *conflict)
{
    if (position_compare(choice->at, conflict->operation->at) != 0)
        return false;
    uint32_t turn = 0;
    while (choice->operands.items[turn] != conflict->first &&
           choice->operands.items[turn] != conflict->second)
        turn++;
    uint32_t earlier = choice->operands.items[turn];
    return earlier >= conflict->first && earlier >= conflict->second;
}

static void describe_outcome(Explorer *explorer, OrderOutcome *outcome)
{
    const Conflicts *conflicts = &explorer->result.conflicts;
    for (uint32_t i = 0; i < outcome->order.choices.count; i++) {
        const OrderChoice *choice = &outcome->order.choices.items[i];
        VECTOR_PUSH(explorer->arena, &outcome->order_values,
                    order_choice_text(explorer->arena, choice));
        for (uint32_t c = 0; c < conflicts->count; c++) {
            if (turns_round(choice, &conflicts->items[c]))
                VECTOR_PUSH(explorer->arena, &outcome->causes, conflicts->items[c]);
        }
    }
}

// Breadth first, so that an outcome is met with few choices, and a short budget tries each
// operation before it tries combinations.
Exploration explore_orders_on(Arena *arena, Series *series)
{
    Explorer explorer = {.arena = arena, .search = series->search, .series = series};
    explorer.result.is_complete = true;
    explorer.result.holds_some = series->search->held && series->search->held->choices.count > 0;
    VECTOR_PUSH(&explorer.scratch, &explorer.parts, NULL);
    uint32_t explored = 0;
    while (explored < explorer.parts.count &&
           explore_part(&explorer, explorer.parts.items[explored]))
        explored++;
    explorer.result.is_complete &= explored == explorer.parts.count;
    explorer.result.never_ends = !series->has_ended_once;

    for (uint32_t i = 0; i < explorer.result.outcomes.count; i++) {
        drop_needless_choices(&explorer, i);
        describe_outcome(&explorer, &explorer.result.outcomes.items[i]);
    }
    arena_free(&explorer.scratch);
    return explorer.result;
}

Exploration explore_orders(Arena *arena, const OrderSearch *search)
{
    Series series = {.search = search};
    Exploration exploration = explore_orders_on(arena, &series);
    buffer_free(&series.input);
    return exploration;
}
