// The VM reports allocations and what the collector does, but not the program's stores. To find
// those, we take a snapshot of the heap at each stop, and write a record for each object that
// differs from the last snapshot.
#include "tools/stepper/html/heap/event_log.h"

// The details may add this many bytes to the page.
enum { ROOM_FOR_DETAILS = 160000 };

// Snapshots take time, so they have a budget too. Each object, field and frame costs 1. A region
// of memory costs more, because the snapshot visits its empty cells as well.
enum { MOST_COST = 600000, COST_OF_REGION = 12 };

// An object with more than MOST_ROWS fields or elements shows only its first few.
enum { MOST_ROWS = 8, ROWS_OF_A_LONG_LIST = 3, MOST_REFERENCES = 100 };

typedef VECTOR(uint64_t) Numbers;

static void append(Arena *arena, Numbers *numbers, const uint64_t *more, size_t count)
{
    for (size_t i = 0; i < count; i++)
        VECTOR_PUSH(arena, numbers, more[i]);
}

static void write_if_changed(EventLog *log, uint32_t kind, uint32_t serial, Numbers numbers)
{
    Text bytes = {numbers.count ? (const char *)numbers.items : "",
                  numbers.count * sizeof(uint64_t)};
    uint32_t hash = (uint32_t)(text_hash(bytes) >> 33);
    uint32_t *last =
        table_at(log->recording->arena, &log->hashes, (Text){(const char *)&serial, sizeof serial});
    if (*last != hash)
        event_log_write(log, kind, numbers.items, numbers.count);
    *last = hash;
}

static uint32_t count_parts(const Snapshot *snapshot, const Piece *piece)
{
    uint32_t count = 0;
    for (Parts parts = {.vm = snapshot->vm, .whole = piece->object}; parts_next(&parts);)
        count++;
    return count;
}

// The first `rows` fields or elements are written in full. Of the rest the page draws only the
// arrows, so it gets only their targets.
static void add_parts(EventLog *log, const Snapshot *snapshot, const Piece *piece, uint32_t rows,
                      Numbers *numbers)
{
    Buffer label = {0};
    Parts parts = {snapshot->vm, piece->object, .label = &label};
    for (uint32_t index = 0, written = 0; written < MOST_REFERENCES && parts_next(&parts);
         index++) {
        uint64_t part[3] = {[2] = parts.target ? parts.target->serial : 0};
        if (index < rows)
            part[0] = event_log_text(log, label.length ? buffer_string(&label) : " ");
        if (index < rows && !parts.target)
            part[1] = event_log_text(log, value_in_words(snapshot, parts.child.value));
        if (index < rows || parts.target) {
            append(snapshot->arena, numbers, part, COUNT_OF(part));
            written++;
        }
        parts.label = index + 1 < rows ? &label : NULL;
    }
    buffer_free(&label);
}

static void write_object(EventLog *log, const Snapshot *snapshot, const Piece *piece)
{
    const Object *object = piece->object;
    // A freed object and a weak reference that is being cleared get records from their events. A
    // condemned object may point to memory that is already free, so it must not be read.
    if (piece->fate == FATE_FREED || (object->tag == TAG_WEAK && log->deferred.length > 0) ||
        vm_object_is_condemned(snapshot->vm, object))
        return;
    uint32_t count = count_parts(snapshot, piece);
    uint32_t rows = count > MOST_ROWS ? ROWS_OF_A_LONG_LIST : count;
    const char *content = piece_content(snapshot, piece);
    uint64_t head[] = {object->serial,
                       piece->fate,
                       piece->distance,
                       storage_of(object) ? storage_of(object)->serial : 0,
                       event_log_text(log, content ? content : ""),
                       count - rows};
    Numbers numbers = {0};
    append(snapshot->arena, &numbers, head, COUNT_OF(head));
    add_parts(log, snapshot, piece, rows, &numbers);
    write_if_changed(log, RECORD_OBJECT, object->serial, numbers);
    log->cost += 1 + count;
}

static void write_roots(EventLog *log, const Snapshot *snapshot)
{
    Numbers numbers = {0};
    for (uint32_t i = 0; i < snapshot->roots.count; i++) {
        const Root *root = &snapshot->roots.items[i];
        uint64_t fields[] = {(uint64_t)(root->holder - HELD_FOR_FINALIZER),
                             event_log_text(log, root->holder_name),
                             event_log_text(log, root->name), root->target->serial};
        append(snapshot->arena, &numbers, fields, COUNT_OF(fields));
    }
    write_if_changed(log, RECORD_ROOTS, 0, numbers);
}

// No event tells when a tombstone's memory is taken back.
static void write_reclaimed_tombstones(EventLog *log, const Snapshot *snapshot)
{
    for (uint32_t i = log->tombstones.count; i-- > 0;) {
        if (snapshot_find(snapshot, &log->tombstones.items[i]))
            continue;
        LOG_RECORD(log, HEAP_FREE, log->tombstones.items[i].serial, 0);
        log->tombstones.items[i] = VECTOR_LAST(&log->tombstones);
        log->tombstones.count--;
    }
}

static void start_details(EventLog *log, const Snapshot *snapshot)
{
    const char *note = header_note(log->collector);
    log->has_details = true;
    log->hashes = (Table){0};
    log->tombstones.count = 0;
    LOG_RECORD(log, RECORD_DETAILS, 1);
    for (uint32_t i = 0; i < snapshot->pieces.count; i++) {
        const Piece *piece = &snapshot->pieces.items[i];
        event_log_write_allocation(log, snapshot->vm, piece->object, piece->place, piece->size);
        if (note)
            LOG_RECORD(log, *note == 'c' ? HEAP_COUNT : HEAP_JOIN_POOL, piece->object->serial,
                       piece->object->count);
        if (piece->fate == FATE_FREED) {
            LOG_RECORD(log, RECORD_TOMBSTONE, piece->object->serial, 0);
            VECTOR_PUSH(log->recording->arena, &log->tombstones, *piece->object);
        }
    }
}

static void write_details(EventLog *log, const Vm *vm)
{
    Arena arena = {0};
    Snapshot snapshot = snapshot_take(&arena, vm, &log->catalogue);
    log->cost += (uint64_t)snapshot.regions.count * COST_OF_REGION + snapshot.pieces.count +
                 vm_frame_count(vm);
    if (snapshot.roots.count > MOST_REFERENCES || snapshot.pieces.count > MOST_DETAILED_PIECES) {
        event_log_end_details(log);
    } else {
        if (!log->has_details)
            start_details(log, &snapshot);
        write_reclaimed_tombstones(log, &snapshot);
        write_roots(log, &snapshot);
        for (uint32_t i = 0; i < snapshot.objects.count; i++)
            write_object(log, &snapshot, snapshot_object(&snapshot, i));
    }
    arena_free(&arena);
}

void event_log_update(EventLog *log, const Vm *vm)
{
    log->is_deferring = log->has_run_since_update = false;
    if (log->size > ROOM_FOR_DETAILS || log->cost > MOST_COST)
        event_log_end_details(log);
    else if (log->catalogue.count > 0 && (log->has_details || log->piece_count <= FEW_PIECES))
        write_details(log, vm);
    buffer_add(&log->packed, buffer_text(&log->deferred));
    buffer_clear(&log->deferred);
    event_log_write_sites(log);
}
