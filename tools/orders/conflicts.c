#include "tools/orders/conflicts.h"

#include <inttypes.h>
#include <string.h>

enum { LONGEST_QUOTE = 48, LOCATIONS_KEPT = 4096 };

// Accesses to one location that do not conflict with each other.
typedef struct {
    AccessMode mode;
    VECTOR(uint64_t) times;
} Group;

// Older groups need not be kept: an order that keeps each group after the one before keeps all.
struct AccessHistory {
    Group latest, before;
};

void begin_branch(ConflictFinder *finder, const Branch *branch, uint32_t frame)
{
    if (branch->turn == 0)
        VECTOR_PUSH(finder->arena, &finder->evaluations,
                    (ForkEvaluation){.frame = frame, .first_span = finder->spans.count});
    VECTOR_LAST(&finder->evaluations).branch = branch;
    VECTOR_LAST(&finder->evaluations).is_barrier = false;
    VECTOR_PUSH(finder->arena, &finder->spans,
                (Span){++finder->clock, finder->evaluations.count - 1, branch->operand});
}

void end_fork(ConflictFinder *finder)
{
    finder->spans.count = VECTOR_POP(&finder->evaluations).first_span;
    if (finder->evaluations.count == 0 && finder->histories.count > LOCATIONS_KEPT) {
        arena_free(&finder->history_arena);
        finder->locations = (Table){0};
        finder->histories.count = 0;
    }
}

// NULL for a time before every fork that is still being evaluated.
static const Span *span_at(const ConflictFinder *finder, uint64_t time)
{
    uint32_t low = 0, high = finder->spans.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (finder->spans.items[middle].start > time)
            high = middle;
        else
            low = middle + 1;
    }
    return low > 0 ? &finder->spans.items[low - 1] : NULL;
}

const char *quote_expression(Arena *arena, const Sources *sources, Range range)
{
    Text text = range_text(sources, range), line = text_of(""), rest = text;
    rest.length = text.length < 4 * (size_t)LONGEST_QUOTE ? text.length : 4 * (size_t)LONGEST_QUOTE;
    text_take_line(&rest, &line);
    size_t shown = 0;
    for (int i = 0; i < LONGEST_QUOTE && shown < line.length; i++)
        utf8_read(line, &shown);
    Buffer quote = {0};
    buffer_add_string(&quote, "`");
    buffer_add_visible(&quote, text_slice(line, 0, shown));
    buffer_add_string(&quote, shown < text.length ? "…`" : "`");
    return buffer_finish(&quote, arena).bytes;
}

// Among several operands, or two that read alike, only the number says which is meant.
static const char *quote_operand(const ConflictFinder *finder, const AstNode *node, uint32_t index)
{
    Arena *arena = finder->arena;
    const char *quote =
        quote_expression(arena, finder->sources, ordered_operand(node, index)->range);
    if (ordered_operand_count(node) == 2) {
        Range other = ordered_operand(node, 1 - index)->range;
        if (strcmp(quote, quote_expression(arena, finder->sources, other)) != 0)
            return quote;
    }
    return arena_format(arena, "%s (operand %" PRIu32 ")", quote, index + 1);
}

Text conflict_key(const Conflict *conflict, uint64_t storage[3])
{
    bool is_sorted = conflict->first < conflict->second;
    storage[0] = (uintptr_t)conflict->operation;
    storage[1] = is_sorted ? conflict->first : conflict->second;
    storage[2] = is_sorted ? conflict->second : conflict->first;
    return (Text){(const char *)storage, 3 * sizeof *storage};
}

// NULL if the pair is known already.
static Conflict *new_conflict(ConflictFinder *finder, const AstNode *node, uint32_t first,
                              uint32_t second)
{
    Conflict conflict = {.operation = node, .first = first, .second = second};
    uint64_t key[3];
    uint32_t *index = table_at(finder->arena, &finder->known_pairs, conflict_key(&conflict, key));
    if (*index != NO_INDEX)
        return NULL;
    *index = finder->conflicts.count;
    VECTOR_PUSH(finder->arena, &finder->conflicts, conflict);
    return &VECTOR_LAST(&finder->conflicts);
}

static void explain(const ConflictFinder *finder, Conflict *conflict, AccessMode earlier,
                    const MemoryAccess *later)
{
    Arena *arena = finder->arena;
    const char *first = quote_operand(finder, conflict->operation, conflict->first);
    const char *second = quote_operand(finder, conflict->operation, conflict->second);
    conflict->resource =
        later->name ? arena_format(arena, "%s`%s`", later->resource, later->name) : later->resource;
    if (earlier != ACCESS_READ && later->mode != ACCESS_READ)
        conflict->cause = arena_format(arena, "%s and %s both %s %s", first, second,
                                       later->verb ? later->verb : "write", conflict->resource);
    else
        conflict->cause = arena_format(arena, "%s writes %s, which %s reads",
                                       earlier == ACCESS_READ ? second : first, conflict->resource,
                                       earlier == ACCESS_READ ? first : second);
}

// Keeps one time for each span.
static void thin_out(const ConflictFinder *finder, Group *group)
{
    const Span *last = NULL;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < group->times.count; i++) {
        const Span *span = span_at(finder, group->times.items[i]);
        if (span != last)
            group->times.items[kept++] = group->times.items[i];
        last = span;
    }
    group->times.count = kept;
}

static void compare_with(ConflictFinder *finder, Group *group, const MemoryAccess *access)
{
    if (group->times.count > 1)
        thin_out(finder, group);
    for (uint32_t i = 0; i < group->times.count; i++) {
        const Span *span = span_at(finder, group->times.items[i]);
        const ForkEvaluation *evaluation =
            span ? &finder->evaluations.items[span->evaluation] : NULL;
        if (!span || span->operand == evaluation->branch->operand ||
            evaluation->frame < access->frame)
            continue;
        Conflict *conflict = new_conflict(finder, evaluation->branch->fork->node, span->operand,
                                          evaluation->branch->operand);
        if (conflict)
            explain(finder, conflict, group->mode, access);
    }
}

static bool has_current_branch(const ConflictFinder *finder, const Group *group)
{
    return group->times.count > 0 &&
           VECTOR_LAST(&group->times) >= VECTOR_LAST(&finder->spans).start;
}

static void add_time(ConflictFinder *finder, Group *group)
{
    if (has_current_branch(finder, group))
        return;
    if (group->times.count == group->times.capacity) {
        thin_out(finder, group);
        if (group->times.count > group->times.capacity / 2)
            group->times.items = vector_grow(&finder->history_arena, group->times.items,
                                             &group->times.capacity, sizeof(uint64_t));
    }
    VECTOR_PUSH(&finder->history_arena, &group->times, finder->clock);
}

static AccessHistory *history_of(ConflictFinder *finder, const MemoryLocation *location)
{
    Text key = {(const char *)location, sizeof *location};
    uint32_t *index = table_at(&finder->history_arena, &finder->locations, key);
    if (*index == NO_INDEX) {
        *index = finder->histories.count;
        VECTOR_PUSH(finder->arena, &finder->histories,
                    ARENA_NEW(&finder->history_arena, AccessHistory));
    }
    return finder->histories.items[*index];
}

void note_access(ConflictFinder *finder, const MemoryAccess *access)
{
    if (finder->evaluations.count == 0 || VECTOR_LAST(&finder->evaluations).frame < access->frame)
        return;
    AccessHistory *history = history_of(finder, &access->location);
    // The branch reads back its own store, which already conflicts with whatever the read would.
    if (access->mode == ACCESS_READ && history->latest.mode == ACCESS_WRITE &&
        has_current_branch(finder, &history->latest))
        return;
    if (access->mode == ACCESS_WRITE || access->mode != history->latest.mode) {
        Group reused = history->before;
        history->before = history->latest;
        history->latest = reused;
        history->latest.mode = access->mode;
        history->latest.times.count = 0;
    }
    compare_with(finder, &history->before, access);
    add_time(finder, &history->latest);
}

static void conflict_with_siblings(ConflictFinder *finder, const Branch *branch, const char *effect)
{
    const AstNode *node = branch->fork->node;
    for (uint32_t turn = 0; turn < branch->fork->branch_count; turn++) {
        uint32_t sibling = branch->fork->branches[turn].operand;
        if (turn == branch->turn || is_harmless(ordered_operand(node, sibling)))
            continue;
        Conflict *conflict = turn < branch->turn
                                 ? new_conflict(finder, node, sibling, branch->operand)
                                 : new_conflict(finder, node, branch->operand, sibling);
        if (!conflict)
            continue;
        conflict->resource = effect;
        conflict->cause = arena_format(finder->arena, "%s %s, before or after %s has run",
                                       quote_operand(finder, node, branch->operand), effect,
                                       quote_operand(finder, node, sibling));
    }
}

void note_barrier(ConflictFinder *finder, const char *effect)
{
    for (uint32_t i = finder->evaluations.count; i-- > 0;) {
        ForkEvaluation *evaluation = &finder->evaluations.items[i];
        if (evaluation->is_barrier)
            break; // and so are all around it
        evaluation->is_barrier = true;
        conflict_with_siblings(finder, evaluation->branch, effect);
    }
}
