// Looks at the heap, and writes what differs from the last look.
#include "tools/heap/record/reel.h"

// Effort counts pieces and parts, and a region as many, since all its cells are looked at.
enum { ROOM_FOR_DETAILS = 160000, MOST_EFFORT = 600000, EFFORT_OF_REGION = 12 };
enum { MOST_ROWS = 8, ROWS_OF_A_LONG_LIST = 3, MOST_REFERENCES = 100 };

typedef VECTOR(uint64_t) Numbers;

static void append(Arena *arena, Numbers *numbers, const uint64_t *more, size_t count)
{
    for (size_t i = 0; i < count; i++)
        VECTOR_PUSH(arena, numbers, more[i]);
}

static void write_if_changed(Reel *reel, uint32_t kind, uint32_t serial, Numbers numbers)
{
    Text bytes = {numbers.count ? (const char *)numbers.items : "",
                  numbers.count * sizeof(uint64_t)};
    uint32_t hash = (uint32_t)(text_hash(bytes) >> 33);
    uint32_t *last = table_at(reel->recording->arena, &reel->hashes,
                              (Text){(const char *)&serial, sizeof serial});
    if (*last != hash)
        reel_write(reel, kind, numbers.items, numbers.count);
    *last = hash;
}

static uint32_t count_parts(const Snapshot *snapshot, const Piece *piece)
{
    uint32_t count = 0;
    for (Parts parts = {.vm = snapshot->vm, .whole = piece->object}; parts_next(&parts);)
        count++;
    return count;
}

// Past `rows` only references are written, and without a label.
static void add_parts(Reel *reel, const Snapshot *snapshot, const Piece *piece, uint32_t rows,
                      Numbers *numbers)
{
    Buffer label = {0};
    Parts parts = {snapshot->vm, piece->object, .label = &label};
    for (uint32_t index = 0, written = 0; written < MOST_REFERENCES && parts_next(&parts);
         index++) {
        uint64_t part[3] = {[2] = parts.target ? parts.target->serial : 0};
        if (index < rows)
            part[0] = reel_text(reel, label.length ? buffer_string(&label) : " ");
        if (index < rows && !parts.target)
            part[1] = reel_text(reel, value_in_words(snapshot, parts.child.value));
        if (index < rows || parts.target) {
            append(snapshot->arena, numbers, part, COUNT_OF(part));
            written++;
        }
        parts.label = index + 1 < rows ? &label : NULL;
    }
    buffer_free(&label);
}

static void look_at_object(Reel *reel, const Snapshot *snapshot, const Piece *piece)
{
    const Object *object = piece->object;
    // Records of their own tell what becomes of these, and a condemned object cannot be read.
    if (piece->fate == FATE_FREED || (object->tag == TAG_WEAK && reel->deferred.length > 0) ||
        vm_object_is_condemned(snapshot->vm, object))
        return;
    uint32_t count = count_parts(snapshot, piece);
    uint32_t rows = count > MOST_ROWS ? ROWS_OF_A_LONG_LIST : count;
    const char *content = piece_content(snapshot, piece);
    uint64_t head[] = {object->serial,
                       piece->fate,
                       piece->distance,
                       storage_of(object) ? storage_of(object)->serial : 0,
                       reel_text(reel, content ? content : ""),
                       count - rows};
    Numbers numbers = {0};
    append(snapshot->arena, &numbers, head, COUNT_OF(head));
    add_parts(reel, snapshot, piece, rows, &numbers);
    write_if_changed(reel, RECORD_OBJECT, object->serial, numbers);
    reel->effort += 1 + count;
}

static void look_at_roots(Reel *reel, const Snapshot *snapshot)
{
    Numbers numbers = {0};
    for (uint32_t i = 0; i < snapshot->roots.count; i++) {
        const Root *root = &snapshot->roots.items[i];
        uint64_t fields[] = {(uint64_t)(root->holder - HELD_FOR_FINALIZER),
                             reel_text(reel, root->holder_name), reel_text(reel, root->name),
                             root->target->serial};
        append(snapshot->arena, &numbers, fields, COUNT_OF(fields));
    }
    write_if_changed(reel, RECORD_ROOTS, 0, numbers);
}

// No event tells when a husk's memory is taken back.
static void look_for_husks(Reel *reel, const Snapshot *snapshot)
{
    for (uint32_t i = reel->husks.count; i-- > 0;) {
        if (snapshot_find(snapshot, &reel->husks.items[i]))
            continue;
        REEL_WRITE(reel, HEAP_FREE, reel->husks.items[i].serial, 0);
        reel->husks.items[i] = VECTOR_LAST(&reel->husks);
        reel->husks.count--;
    }
}

static void start_details(Reel *reel, const Snapshot *snapshot)
{
    const char *note = header_note(reel->collector);
    reel->has_details = true;
    reel->hashes = (Table){0};
    reel->husks.count = 0;
    REEL_WRITE(reel, RECORD_DETAILS, 1);
    for (uint32_t i = 0; i < snapshot->pieces.count; i++) {
        const Piece *piece = &snapshot->pieces.items[i];
        reel_write_arrival(reel, snapshot->vm, piece->object, piece->place, piece->size);
        if (note)
            REEL_WRITE(reel, *note == 'c' ? HEAP_COUNT : HEAP_JOIN_POOL, piece->object->serial,
                       piece->object->count);
        if (piece->fate == FATE_FREED) {
            REEL_WRITE(reel, RECORD_HUSK, piece->object->serial, 0);
            VECTOR_PUSH(reel->recording->arena, &reel->husks, *piece->object);
        }
    }
}

static void look_at_details(Reel *reel, const Vm *vm)
{
    Arena arena = {0};
    Snapshot snapshot = snapshot_take(&arena, vm, &reel->catalogue);
    reel->effort += (uint64_t)snapshot.regions.count * EFFORT_OF_REGION + snapshot.pieces.count +
                    vm_frame_count(vm);
    if (snapshot.roots.count > MOST_REFERENCES || snapshot.pieces.count > MOST_DETAILED_PIECES) {
        reel_end_details(reel);
    } else {
        if (!reel->has_details)
            start_details(reel, &snapshot);
        look_for_husks(reel, &snapshot);
        look_at_roots(reel, &snapshot);
        for (uint32_t i = 0; i < snapshot.objects.count; i++)
            look_at_object(reel, &snapshot, snapshot_object(&snapshot, i));
    }
    arena_free(&arena);
}

void reel_look(Reel *reel, const Vm *vm)
{
    reel->is_deferring = reel->has_run_since_look = false;
    if (reel->size > ROOM_FOR_DETAILS || reel->effort > MOST_EFFORT)
        reel_end_details(reel);
    else if (reel->catalogue.count > 0 && (reel->has_details || reel->piece_count <= FEW_PIECES))
        look_at_details(reel, vm);
    buffer_add(&reel->packed, buffer_text(&reel->deferred));
    buffer_clear(&reel->deferred);
    reel_write_sites(reel);
}
