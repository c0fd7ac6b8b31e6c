#include "tools/stepper/html/event_log.h"

#include <string.h>

// The first kinds of entry are those of HeapEventKind:
//   begin: reason, collection     phase: caption     end: work, whether the cycle goes on
//   allocate: serial, place, number, origin, size     move, promote: serial, place
//   the others: serial, number
// A place is a space, a region and an offset.
enum {
    ENTRY_TOMBSTONE = HEAP_FREE + 1, // serial: free() has ended it, but its memory stays
    ENTRY_STORAGE,                   // serial of a list or map, and of its storage
    ENTRY_SITE,                      // origin, objects, bytes
    ENTRY_DETAILS,                   // 1 where they start, 0 where they end
    ENTRY_TICK, // its distance from the last one; the entries before it lead up to it
};

// In bytes of the page: where the details end, and where the whole log does.
enum { ROOM_FOR_DETAILS = 160000, ROOM = 300000 };

// Details end when the heap has more than MOST_PIECES, and start again when it is down to
// FEW_PIECES. The gap keeps a heap near the limit from switching back and forth.
enum { MOST_PIECES = 100, FEW_PIECES = 40, MOST_ROOTS = 100 };

// Snapshots take time, so they have a budget too. Each object, field and frame costs 1. A region
// of memory costs more, because the snapshot visits its empty cells as well.
enum { MOST_COST = 1000000, COST_OF_REGION = 12 };

static void write_entry(EventLog *log, uint32_t kind, const uint64_t *numbers, uint32_t count)
{
    HtmlPage *page = log->recording->page;
    size_t size_before = page->size;
    pack_number(page, &log->packed, kind);
    pack_number(page, &log->packed, count);
    for (uint32_t i = 0; i < count; i++)
        pack_number(page, &log->packed, numbers[i]);
    log->size += page->size - size_before;
    log->has_new_entries = true;
}

#define LOG_ENTRY(log, kind, ...)                                                                  \
    write_entry(log, kind, (uint64_t[]){__VA_ARGS__}, COUNT_OF(((uint64_t[]){__VA_ARGS__})))

static uint64_t text_number(const EventLog *log, const char *text)
{
    return packed_text(log->recording->page, text_of(text));
}

static void write_allocation(EventLog *log, const Vm *vm, const Object *object, Placement place,
                             uint64_t size)
{
    LOG_ENTRY(log, HEAP_ALLOCATE, object->serial, text_number(log, place.space), place.region,
              place.offset, catalogue_number(&log->catalogue, object),
              catalogue_origin(&log->catalogue, vm, object), size);
}

static void end_details(EventLog *log)
{
    if (log->has_details)
        LOG_ENTRY(log, ENTRY_DETAILS, 0);
    log->has_details = false;
}

static void write_sites(EventLog *log)
{
    while (!log->has_details && log->changed_origins.count > 0) {
        uint32_t origin = VECTOR_POP(&log->changed_origins);
        SiteTally *tally = &log->tallies.items[origin];
        tally->has_changed = false;
        LOG_ENTRY(log, ENTRY_SITE, origin, tally->amount.objects, tally->amount.bytes);
    }
}

static Amount *site_amount(EventLog *log, const Vm *vm, const Object *object)
{
    Arena *arena = log->recording->arena;
    uint32_t origin = catalogue_origin(&log->catalogue, vm, object);
    while (log->tallies.count <= origin)
        VECTOR_PUSH(arena, &log->tallies, (SiteTally){0});
    SiteTally *tally = &log->tallies.items[origin];
    if (!tally->has_changed)
        VECTOR_PUSH(arena, &log->changed_origins, origin);
    tally->has_changed = true;
    return &tally->amount;
}

static void tally(EventLog *log, const Vm *vm, const HeapEvent *event)
{
    if (event->kind == HEAP_ALLOCATE) {
        Amount *amount = site_amount(log, vm, event->object);
        *amount = (Amount){amount->objects + 1, amount->bytes + event->number};
        if (++log->piece_count > MOST_PIECES)
            end_details(log);
    } else if (event->kind == HEAP_FREE) {
        Amount *amount = site_amount(log, vm, event->object);
        *amount = (Amount){amount->objects - 1, amount->bytes - event->number};
        log->piece_count--;
    } else if (event->kind == HEAP_RESIZE) {
        site_amount(log, vm, event->object)->bytes += event->number - object_size(event->object);
    }
}

static bool leaves_tombstone(const EventLog *log, const HeapEvent *event)
{
    Tag tag = event->object->tag;
    return event->kind == HEAP_FREE && strcmp(log->collector, "manual") == 0 &&
           (tag == TAG_LIST || tag == TAG_MAP || tag == TAG_INSTANCE);
}

static void write_tombstone(EventLog *log, const Object *object)
{
    LOG_ENTRY(log, ENTRY_TOMBSTONE, object->serial, 0);
    VECTOR_PUSH(log->recording->arena, &log->tombstones, *object);
}

static void write_event(EventLog *log, const Vm *vm, const HeapEvent *event)
{
    const Object *object = event->object;
    Placement place = event->placement;
    if (event->kind == HEAP_ALLOCATE) {
        write_allocation(log, vm, object, place, event->number);
    } else if (event->kind == HEAP_MOVE || event->kind == HEAP_PROMOTE) {
        LOG_ENTRY(log, event->kind, object->serial, text_number(log, place.space), place.region,
                  place.offset);
    } else if (leaves_tombstone(log, event)) {
        write_tombstone(log, object);
    } else {
        LOG_ENTRY(log, event->kind, object->serial, event->number);
    }
}

static void begin_collection(EventLog *log, const Vm *vm, const char *reason)
{
    log->is_collecting = true;
    log->opens_pane |= strstr(reason, "gc()") != NULL;
    log->work_before = vm_heap_totals(vm).work;
    LOG_ENTRY(log, HEAP_BEGIN, text_number(log, reason), vm_stats(vm).collections);
}

static void end_collection(EventLog *log, const Vm *vm)
{
    write_sites(log);
    log->is_collecting = false;
    LOG_ENTRY(log, HEAP_END, vm_heap_totals(vm).work - log->work_before, log->is_in_cycle);
}

void event_log_note(EventLog *log, const Vm *vm, const HeapEvent *event)
{
    if (event->kind == HEAP_ALLOCATE)
        catalogue_add(&log->catalogue, event->object);
    if (log->is_closed)
        return;
    tally(log, vm, event);
    if (event->kind == HEAP_PHASE && log->is_collecting)
        log->is_in_cycle = event->number > 0;
    if (event->kind == HEAP_BEGIN)
        begin_collection(log, vm, event->text);
    else if (event->kind == HEAP_END)
        end_collection(log, vm);
    else if (event->kind == HEAP_PHASE && (log->has_details || log->is_collecting))
        LOG_ENTRY(log, HEAP_PHASE, text_number(log, event->text));
    else if (log->has_details)
        write_event(log, vm, event);
}

static void start_details(EventLog *log, const Snapshot *snapshot)
{
    const char *note = header_note(log->collector);
    log->has_details = true;
    log->storages = (Table){0};
    log->tombstones.count = 0;
    LOG_ENTRY(log, ENTRY_DETAILS, 1);
    for (uint32_t i = 0; i < snapshot->pieces.count; i++) {
        const Piece *piece = &snapshot->pieces.items[i];
        write_allocation(log, snapshot->vm, piece->object, piece->place, piece->size);
        if (note)
            LOG_ENTRY(log, *note == 'c' ? HEAP_COUNT : HEAP_JOIN_POOL, piece->object->serial,
                      piece->object->count);
        if (piece->fate == FATE_FREED)
            write_tombstone(log, piece->object);
    }
}

// No event tells when a tombstone's memory is taken back, or when a list gets other storage.
static void write_silent_changes(EventLog *log, const Snapshot *snapshot)
{
    for (uint32_t i = log->tombstones.count; i-- > 0;) {
        if (snapshot_find(snapshot, &log->tombstones.items[i]))
            continue;
        LOG_ENTRY(log, HEAP_FREE, log->tombstones.items[i].serial, 0);
        log->tombstones.items[i] = VECTOR_LAST(&log->tombstones);
        log->tombstones.count--;
    }
    for (uint32_t i = 0; i < snapshot->pieces.count; i++) {
        const Piece *storage = &snapshot->pieces.items[i];
        if (storage->owner == NO_INDEX)
            continue;
        uint32_t owner = snapshot->pieces.items[storage->owner].object->serial;
        uint32_t *last = table_at(log->recording->arena, &log->storages,
                                  (Text){(const char *)&owner, sizeof owner});
        if (*last != storage->object->serial)
            LOG_ENTRY(log, ENTRY_STORAGE, owner, storage->object->serial);
        *last = storage->object->serial;
    }
}

// Details cannot start in the middle of a cycle, since the colours given so far are not in the log.
bool event_log_take_snapshot(EventLog *log, Arena *arena, const Vm *vm, Snapshot *snapshot)
{
    if (log->is_closed || log->catalogue.count == 0)
        return false;
    bool is_affordable = log->size <= ROOM_FOR_DETAILS && log->cost <= MOST_COST;
    if (is_affordable &&
        (log->has_details || (log->piece_count <= FEW_PIECES && !log->is_in_cycle))) {
        *snapshot = snapshot_take(arena, vm, &log->catalogue);
        log->cost += (uint64_t)snapshot->regions.count * COST_OF_REGION + snapshot->pieces.count +
                     vm_frame_count(vm);
        if (snapshot->roots.count <= MOST_ROOTS && snapshot->pieces.count <= MOST_PIECES) {
            if (!log->has_details)
                start_details(log, snapshot);
            write_silent_changes(log, snapshot);
            return true;
        }
    }
    end_details(log);
    return false;
}

void event_log_end_tick(EventLog *log)
{
    if (log->is_closed)
        return;
    write_sites(log);
    log->end_tick = log->recording->tick;
    if (log->has_new_entries) {
        LOG_ENTRY(log, ENTRY_TICK, log->end_tick - log->last_tick);
        log->last_tick = log->end_tick;
        log->has_new_entries = false;
    }
    log->is_closed = log->size > ROOM;
}

EventLog event_log_start(Recording *recording)
{
    const RunOptions *options = recording->options;
    const char *collector = options->collector ? options->collector : collector_name(0);
    return (EventLog){
        .recording = recording,
        .catalogue = {.arena = recording->arena, .bytecode = recording->debuggee->bytecode},
        .collector = collector,
        .opens_pane = options->gc_stress || strcmp(collector, collector_name(0)) != 0,
        .has_details = true};
}

void event_log_finish(EventLog *log, JsonWriter *json)
{
    json_begin_object(json, "heap");
    json_put_string(json, "collector", log->collector);
    json_put_bool(json, "opensPane", log->opens_pane && log->catalogue.count > 0);
    json_put_int(json, "endTick", (int64_t)log->end_tick);
    json_begin_array(json, "origins");
    for (uint32_t i = 0; i < log->catalogue.origins.count; i++) {
        const Origin *origin = &log->catalogue.origins.items[i];
        json_begin_object(json, NULL);
        json_put_string(json, "type", origin->type);
        json_put_int(json, "line", origin->range.start.line);
        json_put_string(json, "quote", origin->quote);
        json_end_object(json);
    }
    json_end_array(json);
    json_packed(json, "packed", &log->packed);
    json_end_object(json);
}
