#include "tools/heap/journal.h"

#include <string.h>

static const struct {
    HeapEventKind event;
    ActionKind action;
    const char *cause; // where it happens outside a collection, and without a caption
} actions_by_event[] = {
    {HEAP_ROOT, ACTION_ROOT, NULL},
    {HEAP_GREY, ACTION_MARK, "The write barrier: a black object gains a white child."},
    {HEAP_MOVE, ACTION_MOVE, NULL},
    {HEAP_JOIN_POOL, ACTION_MOVE, "An older pool can now reach these objects, so they move there."},
    {HEAP_PROMOTE, ACTION_PROMOTE, NULL},
    {HEAP_REMEMBER, ACTION_REMEMBER, "The write barrier: an old object gains a young child."},
    {HEAP_CLEAR_WEAK, ACTION_CLEAR, "The finalizers have run, and their pool is freed."},
    {HEAP_FINALIZE, ACTION_FINALIZE, "The finalizers have run, and their pool is freed."},
    {HEAP_FREE, ACTION_FREE, "The finalizers have run, and their pool is freed."},
};

const char *action_name(ActionKind kind)
{
    static const char *const names[] = {"roots",      "marked",  "mistaken",  "moved", "promoted",
                                        "remembered", "cleared", "finalized", "freed"};
    return names[kind];
}

// Past the last entry that is written, the others are only counted.
static bool is_listing(const Journal *journal)
{
    return journal->written < journal->most_entries;
}

void journal_close_entry(Journal *journal, const Vm *vm)
{
    if (!journal->is_open)
        return;
    HeapTotals totals = vm_heap_totals(vm);
    journal->entry.used_after = totals.used;
    journal->entry.work = totals.work - journal->work_before;
    if (journal->has_actions || journal->entry.collection) {
        if (is_listing(journal)) {
            journal->write(journal->context, &journal->entry);
            journal->written++;
        } else {
            journal->omitted++;
        }
    }
    arena_free(&journal->arena);
    journal->arena = (Arena){0};
    journal->root_ids = journal->origin_rows = journal->roots_seen = (Table){0};
    journal->is_open = journal->has_actions = false;
}

static void open_entry(Journal *journal, const Vm *vm, const char *cause)
{
    journal_close_entry(journal, vm);
    HeapTotals totals = vm_heap_totals(vm);
    journal->entry = (JournalEntry){.cause = cause,
                                    .step = vm_stats(vm).steps,
                                    .line = journal->line,
                                    .used_before = totals.used};
    journal->work_before = totals.work;
    journal->is_open = true;
}

static Text serial_key(const Object *object)
{
    return (Text){(const char *)&object->serial, sizeof object->serial};
}

static void add_mention(Journal *journal, ActionKind kind, Mention mention)
{
    CollectorAction *action = &journal->entry.actions[kind];
    if (++action->amount.objects <= journal->most_mentions)
        VECTOR_PUSH(&journal->arena, &action->mentions, mention);
    uint32_t key[] = {kind, mention.origin};
    uint32_t *row =
        table_at(&journal->arena, &journal->origin_rows, (Text){(const char *)key, sizeof key});
    if (*row == NO_INDEX) {
        *row = action->by_origin.count;
        VECTOR_PUSH(&journal->arena, &action->by_origin, (OriginCount){.origin = mention.origin});
    }
    action->by_origin.items[*row].count++;
}

// The collector does not know which of its roots are mistakes, so it cannot tell.
static void note_mistakes(Journal *journal, const Vm *vm)
{
    Snapshot snapshot = snapshot_take(&journal->arena, vm, journal->catalogue);
    for (uint32_t i = 0; i < snapshot.objects.count; i++) {
        const Piece *piece = snapshot_object(&snapshot, i);
        const Root *word = piece_mistaken_root(&snapshot, piece);
        if (word)
            add_mention(journal, ACTION_MISTAKE,
                        (Mention){piece->number, piece->origin, word->name});
    }
}

// The roots can be read only now, before the collector changes anything.
static void open_collection(Journal *journal, const Vm *vm, const char *reason)
{
    open_entry(journal, vm, reason);
    journal->entry.collection = vm_stats(vm).collections;
    bool has_slices = strcmp(journal->collector, "incremental") == 0 ||
                      strcmp(journal->collector, "concurrent") == 0;
    journal->entry.kind = has_slices ? "slice" : "full";
    if (!is_listing(journal))
        return;
    journal->roots = gather_roots(&journal->arena, vm, journal->catalogue->bytecode);
    for (uint32_t i = journal->roots.count; i-- > 0;) {
        Text key = serial_key(journal->roots.items[i].target);
        *table_at(&journal->arena, &journal->root_ids, key) = i;
    }
    if (journal->roots.count > 0 && VECTOR_LAST(&journal->roots).holder == HELD_BY_MISTAKE)
        note_mistakes(journal, vm);
}

static void note_phase(Journal *journal, const Vm *vm, const char *caption)
{
    if (!journal->is_open || !journal->entry.collection)
        open_entry(journal, vm, caption);
    else if (text_starts_with(text_of(caption), "Minor"))
        journal->entry.kind = "minor";
    else if (text_starts_with(text_of(caption), "Major"))
        journal->entry.kind = "major";
}

// NULL where the object has been named as a root already.
static const char *name_root(Journal *journal, const Object *object)
{
    uint32_t *seen = table_at(&journal->arena, &journal->roots_seen, serial_key(object));
    if (*seen != NO_INDEX)
        return NULL;
    *seen = 0;
    uint32_t id = table_get(&journal->root_ids, serial_key(object));
    return id == NO_INDEX ? "(remembered)" : journal->roots.items[id].name;
}

static void add_to_action(Journal *journal, const Vm *vm, ActionKind kind, const HeapEvent *event)
{
    CollectorAction *action = &journal->entry.actions[kind];
    if (event->kind == HEAP_MOVE || event->kind == HEAP_PROMOTE || event->kind == HEAP_FREE)
        action->amount.bytes += event->number;
    if (is_storage(event->object))
        return;
    journal->has_actions = true;
    if (!is_listing(journal))
        return;
    Mention mention = {catalogue_number(journal->catalogue, event->object),
                       catalogue_origin(journal->catalogue, vm, event->object),
                       kind == ACTION_ROOT ? name_root(journal, event->object) : NULL};
    if (kind != ACTION_ROOT || mention.root)
        add_mention(journal, kind, mention);
}

static void note_action(Journal *journal, const Vm *vm, const HeapEvent *event)
{
    for (size_t i = 0; i < COUNT_OF(actions_by_event); i++) {
        if (actions_by_event[i].event != event->kind)
            continue;
        if (!journal->is_open)
            open_entry(journal, vm, actions_by_event[i].cause);
        add_to_action(journal, vm, actions_by_event[i].action, event);
    }
}

void journal_note(Journal *journal, const Vm *vm, const HeapEvent *event)
{
    bool joins_first_pool =
        event->kind == HEAP_JOIN_POOL && event->object->serial == journal->newborn;
    journal->newborn = event->kind == HEAP_ALLOCATE ? event->object->serial : 0;
    if (event->kind == HEAP_BEGIN)
        open_collection(journal, vm, event->text);
    else if (event->kind == HEAP_PHASE)
        note_phase(journal, vm, event->text);
    else if (event->kind == HEAP_END)
        journal_close_entry(journal, vm);
    else if (!joins_first_pool)
        note_action(journal, vm, event);
}
