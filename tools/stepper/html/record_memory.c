// Records frames and objects. At each tick it looks at as much as a screen could show: the
// innermost frames, the top level, and the objects nearest to those. That bounds the work for a
// step, however large the heap is. While the heap is small it looks at all of it, garbage included.
// It keeps no pointer from one tick to the next, so it is right under any collector.
#include <string.h>

#include "tools/stepper/html/event_log.h"
#include "tools/stepper/html/records.h"
#include "vm/inspect.h"

enum { MOST_FRAMES = 12, MOST_OBJECTS = 100, MOST_PARTS = 50, MOST_CELLS = 1500 };

// The first records. The machine's one cell holds the innermost frame. The other roots are those
// that no frame in sight holds, each as a name and a value. The words that a conservative collector
// mistakes for roots are kept in the same way.
enum { MACHINE, TOP_LEVEL, OTHER_ROOTS, MISTAKEN_ROOTS };

// What may have changed since the last tick.
typedef enum { STALE_NOTHING, STALE_FRAME, STALE_ALL } Staleness;

typedef struct {
    Value value;
    uint32_t record;
} Sighting;

typedef struct {
    Records records;
    EventLog log;
    Arena *arena;
    HtmlPage *page;
    const Debuggee *debuggee;
    uint32_t *frame_shapes; // by function, plus 1; 0 until it is needed
    Table by_serial;
    Indexes frames; // the record of each active one

    const Vm *vm;
    uint64_t scan, holder; // count the scans, and the objects that they look into
    bool sees_whole_heap;
    Staleness staleness;
    VECTOR(Sighting) queue;
    Indexes in_sight, were_in_sight;
    uint32_t cells_seen;
} Memory;

static void add_label(Memory *memory, Shape *shape, Buffer *roles, const char *name,
                      const char *role)
{
    VECTOR_PUSH(memory->arena, &shape->labels, name);
    buffer_add_string(roles, role);
}

// The parts of a frame: the globals (at the top level), the captures, the slots, the closure, the
// operands.
static uint32_t frame_shape(Memory *memory, uint32_t function)
{
    if (memory->frame_shapes[function])
        return memory->frame_shapes[function] - 1;
    const Bytecode *bytecode = memory->debuggee->bytecode;
    const Code *code = bytecode->functions.items[function];
    Shape shape = {.kind = "frame", .title = code->name, .text = ""};
    if (code->is_generator) {
        shape.kind = "generator";
        shape.text = code->bare_name
                         ? arena_format(memory->arena, "<generator %s>", code->bare_name)
                         : "<generator>";
    }
    Buffer roles = {0};
    for (uint32_t i = 0; code->kind == CODE_TOP && i < bytecode->globals.count; i++)
        add_label(memory, &shape, &roles, bytecode->globals.items[i], "v");
    for (uint32_t i = 0; i < code->captures.count; i++)
        add_label(memory, &shape, &roles, code->captures.items[i], "c");
    for (uint32_t i = 0; i < code->slots.count; i++) {
        const Slot *slot = &code->slots.items[i];
        add_label(memory, &shape, &roles, slot->kind == SLOT_LOOP ? "(loop)" : slot->name,
                  slot->kind != SLOT_VARIABLE ? "t"
                  : slot->is_boxed            ? "b"
                                              : "v");
    }
    add_label(memory, &shape, &roles, "(closure)", "t");
    shape.roles = buffer_finish(&roles, memory->arena).bytes;
    uint32_t id = records_shape(&memory->records, shape);
    memory->frame_shapes[function] = id + 1;
    return id;
}

// What holds nothing is shown by its text alone.
static bool is_leaf(Value value)
{
    return value.tag == TAG_STRING || value.tag == TAG_RANGE || object_is_freed(value.as.object);
}

static uint32_t object_shape(Memory *memory, Value value)
{
    FrameView frame;
    if (vm_paused_frame(memory->vm, value, &frame))
        return frame_shape(memory, frame.function);
    Shape shape = {.kind = is_object(value) ? object_kind_name(value.as.object) : "global",
                   .title = "",
                   .text = ""};
    if (value.tag == TAG_LIST || value.tag == TAG_MAP || (is_object(value) && is_leaf(value)))
        return records_shape(&memory->records, shape);
    Buffer text = {0};
    Child child;
    for (uint32_t cursor = 0; value_next_child(memory->vm, value, &cursor, &child, &text);)
        VECTOR_PUSH(memory->arena, &shape.labels, buffer_finish(&text, memory->arena).bytes);
    value_describe(&text, memory->vm, value, LONGEST_PAGE_VALUE);
    shape.text = buffer_finish(&text, memory->arena).bytes;
    return records_shape(&memory->records, shape);
}

// A ref to a global is not in the heap, but it has a record too, since it is drawn as an arrow.
static bool has_record(Value value)
{
    return value_heap_object(value) || value.tag == TAG_GLOBAL_REF;
}

// NO_INDEX for an object that has not been seen.
static uint32_t *record_by_serial(Memory *memory, Value value)
{
    int64_t serial = is_object(value) ? value_serial(value) : -value.as.integer;
    return table_at(memory->arena, &memory->by_serial,
                    (Text){(const char *)&serial, sizeof serial});
}

static uint32_t number_of(const Memory *memory, Value value)
{
    return is_object(value) ? catalogue_number(&memory->log.catalogue, value.as.object) : 0;
}

static uint32_t record_of(Memory *memory, Value value)
{
    uint32_t *record = record_by_serial(memory, value);
    if (*record == NO_INDEX)
        *record =
            records_add(&memory->records, object_shape(memory, value), number_of(memory, value));
    if (!is_object(value))
        records_set(&memory->records, *record, CELL_LINK,
                    packed_value(PACKED_INT, (uint64_t)value.as.integer));
    else if (is_leaf(value))
        records_set(&memory->records, *record, CELL_LINK,
                    packed_description(memory->page, memory->vm, value));
    return *record;
}

// False if this scan has seen it before.
static bool bring_into_sight(Memory *memory, uint32_t record)
{
    if (memory->records.list.items[record].last_scan == memory->scan)
        return false;
    memory->records.list.items[record].last_scan = memory->scan;
    VECTOR_PUSH(memory->arena, &memory->in_sight, record);
    return true;
}

static Value fingerprint(Value value)
{
    int64_t serial = value_serial(value);
    if (serial || value.tag == TAG_NIL || value.tag == TAG_DONE)
        value.as.integer = serial && object_is_freed(value.as.object) ? -serial : serial;
    return value;
}

static void see_value(Memory *memory, uint32_t record, uint32_t index, Value value)
{
    RecordCell *cell = records_cell(&memory->records, record, index);
    Value seen = fingerprint(value);
    uint64_t packed = cell->packed;
    if (packed == PACKED_NOTHING || cell->seen.tag != seen.tag ||
        cell->seen.as.integer != seen.as.integer) {
        cell->seen = seen;
        packed = has_record(value) ? packed_value(PACKED_RECORD, record_of(memory, value))
                                   : packed_description(memory->page, memory->vm, value);
        records_set(&memory->records, record, index, packed);
    }
    memory->cells_seen++;
    if (is_object(value) && !is_leaf(value) && memory->queue.count < MOST_CELLS)
        VECTOR_PUSH(memory->arena, &memory->queue, (Sighting){value, packed_payload(packed)});
}

static void see_slot(Memory *memory, uint32_t record, uint32_t index, Value value, bool is_shown)
{
    if (is_shown)
        see_value(memory, record, index, value);
    else
        records_set(&memory->records, record, index, PACKED_NOTHING);
}

static void see_frame(Memory *memory, uint32_t record, const FrameView *frame, uint32_t line)
{
    const Code *code = frame->code;
    uint32_t index = FIRST_PART;
    records_set(&memory->records, record, CELL_PRESENCE, packed_value(PACKED_INT, line));
    for (uint32_t i = 0; code->kind == CODE_TOP && i < memory->debuggee->bytecode->globals.count;
         i++)
        see_value(memory, record, index++, vm_global(memory->vm, i));
    for (uint32_t i = 0; i < code->captures.count; i++)
        see_value(memory, record, index++,
                  (Value){frame->closure.as.closure->captures[i], TAG_BOX});
    for (uint32_t i = 0; i < code->slots.count; i++) {
        // A temporary is nil once it is used up, and a loop matters for what it keeps alive.
        SlotKind kind = code->slots.items[i].kind;
        Value value = frame->slots[i];
        bool is_shown =
            frame_slot_in_scope(frame, i) &&
            (kind == SLOT_LOOP ? has_record(value) : kind == SLOT_VARIABLE || value.tag != TAG_NIL);
        see_slot(memory, record, index++, value, is_shown);
    }
    see_slot(memory, record, index++, frame->closure, frame->closure.tag != TAG_NIL);
    for (uint32_t i = 0; i < frame->stack_depth; i++)
        see_value(memory, record, index++, frame->stack[i]);
    records_clear_from(&memory->records, record, index);
}

static uint32_t line_of(const Memory *memory, const FrameView *frame)
{
    return debuggee_plan(memory->debuggee, frame->function, frame->offset)->site->range.start.line;
}

static void see_generator(Memory *memory, uint32_t record, Value generator)
{
    static const char *const states[] = {[GENERATOR_NEW] = "not started",
                                         [GENERATOR_PAUSED] = "paused",
                                         [GENERATOR_RUNNING] = "running",
                                         [GENERATOR_FINISHED] = "finished"};
    FrameView frame;
    if (vm_paused_frame(memory->vm, generator, &frame)) {
        see_frame(memory, record, &frame, line_of(memory, &frame));
    } else {
        records_set(&memory->records, record, CELL_PRESENCE, packed_value(PACKED_INT, 0));
        records_clear_from(&memory->records, record, FIRST_PART);
    }
    records_set(&memory->records, record, CELL_LINK,
                packed_text(memory->page, text_of(states[generator.as.generator->state])));
}

// Whether the value is an object that has not been met before in the one that is being looked into.
static bool is_news(Memory *memory, Value value)
{
    if (!value_heap_object(value))
        return false;
    uint32_t record = record_of(memory, value);
    uint64_t *last_holder = &memory->records.list.items[record].last_holder;
    bool is_new = *last_holder != memory->holder;
    *last_holder = memory->holder;
    return is_new;
}

// A map's parts are its keys and values in turn. Where the whole heap is seen, the page tells
// garbage by the arrows, so past MOST_PARTS it still gets one part for each further object.
static void see_parts(Memory *memory, uint32_t record, Value value)
{
    uint32_t index = FIRST_PART, count = 0, cursor = 0;
    Child child;
    memory->holder++;
    for (; (count < MOST_PARTS || memory->sees_whole_heap) &&
           value_next_child(memory->vm, value, &cursor, &child, NULL);
         count++) {
        bool has_new_key = memory->sees_whole_heap && is_news(memory, child.key);
        bool has_new_value = memory->sees_whole_heap && is_news(memory, child.value);
        if (count >= MOST_PARTS && !has_new_key && !has_new_value)
            continue;
        if (value.tag == TAG_MAP)
            see_value(memory, record, index++, child.key);
        see_value(memory, record, index++, child.value);
        if (value.tag != TAG_MAP && has_new_key) // a ref keeps the key of its entry alive
            see_value(memory, record, index++, child.key);
    }
    records_clear_from(&memory->records, record, index);
    memory->log.cost += memory->sees_whole_heap ? count : 0;
    if (value.tag == TAG_LIST || value.tag == TAG_MAP)
        count = value.tag == TAG_LIST ? value.as.list->length : value.as.map->count;
    records_set(&memory->records, record, CELL_PRESENCE, packed_value(PACKED_INT, count));
}

static void see_object(Memory *memory, uint32_t record, Value value)
{
    if (!bring_into_sight(memory, record))
        return;
    if (value.tag == TAG_GENERATOR)
        see_generator(memory, record, value);
    else
        see_parts(memory, record, value);
}

// The innermost frame's line is that of the stop, which the page knows.
static void see_frames(Memory *memory, const FrameView *innermost)
{
    const uint32_t *frames = memory->frames.items, top = memory->frames.count - 1;
    records_set(&memory->records, MACHINE, CELL_PRESENCE, packed_value(PACKED_RECORD, frames[top]));
    for (uint32_t count = 0; count <= top && count < MOST_FRAMES; count++) {
        uint32_t depth = count == MOST_FRAMES - 1 ? 0 : top - count;
        FrameView frame = count == 0 ? *innermost : vm_frame(memory->vm, depth);
        bring_into_sight(memory, frames[depth]);
        see_frame(memory, frames[depth], &frame, count == 0 ? 0 : line_of(memory, &frame));
        if (depth > 0)
            records_set(&memory->records, frames[depth], CELL_LINK,
                        packed_value(PACKED_RECORD, frames[depth - 1]));
    }
}

static void see_nearest_objects(Memory *memory)
{
    uint32_t most = memory->in_sight.count + MOST_OBJECTS;
    memory->cells_seen = 0;
    for (uint32_t i = 0; i < memory->queue.count && memory->in_sight.count < most &&
                         memory->cells_seen < MOST_CELLS;
         i++)
        see_object(memory, memory->queue.items[i].record, memory->queue.items[i].value);
    records_clear_from(&memory->records, OTHER_ROOTS, FIRST_PART);
    records_clear_from(&memory->records, MISTAKEN_ROOTS, FIRST_PART);
}

static bool is_in_a_seen_frame(const Memory *memory, const Root *root)
{
    if (root->holder <= 0)
        return root->holder == 0 || root->holder == HELD_STATICALLY;
    return memory->frames.count - (uint32_t)root->holder < MOST_FRAMES;
}

static void see_roots(Memory *memory, const Roots *roots, uint32_t record)
{
    uint32_t index = FIRST_PART;
    for (uint32_t i = 0; i < roots->count; i++) {
        const Root *root = &roots->items[i];
        bool is_mistake = root->holder == HELD_BY_MISTAKE;
        if (is_in_a_seen_frame(memory, root) || is_mistake != (record == MISTAKEN_ROOTS))
            continue;
        Text first_word = {root->holder_name, strcspn(root->holder_name, " ")};
        records_set(&memory->records, record, index++,
                    packed_text(memory->page, is_mistake ? text_of(root->name) : first_word));
        see_value(memory, record, index++, value_of(root->target));
    }
    records_clear_from(&memory->records, record, index);
}

// A condemned object may point to memory that is already free, so it keeps the parts that it had.
static void see_whole_heap(Memory *memory, const Snapshot *snapshot)
{
    see_roots(memory, &snapshot->roots, OTHER_ROOTS);
    see_roots(memory, &snapshot->roots, MISTAKEN_ROOTS);
    for (uint32_t i = 0; i < snapshot->objects.count; i++) {
        const Object *object = snapshot_object(snapshot, i)->object;
        if (!vm_object_is_condemned(memory->vm, object))
            see_object(memory, record_of(memory, value_of(object)), value_of(object));
    }
}

static void scan(Memory *memory, const FrameView *innermost)
{
    Indexes before = memory->in_sight;
    memory->in_sight = memory->were_in_sight;
    memory->were_in_sight = before;
    memory->in_sight.count = memory->queue.count = 0;
    memory->scan++;
    see_frames(memory, innermost);

    Arena arena = {0};
    Snapshot snapshot;
    memory->sees_whole_heap = event_log_take_snapshot(&memory->log, &arena, memory->vm, &snapshot);
    if (memory->sees_whole_heap)
        see_whole_heap(memory, &snapshot);
    else
        see_nearest_objects(memory);
    arena_free(&arena);
    for (uint32_t i = 0; i < before.count; i++)
        if (memory->records.list.items[before.items[i]].last_scan != memory->scan)
            records_set(&memory->records, before.items[i], CELL_PRESENCE, PACKED_NOTHING);
}

static void record_tick(Memory *memory, const Vm *vm, const FrameView *innermost, TickKind kind)
{
    memory->vm = vm;
    if (memory->staleness == STALE_FRAME && kind == TICK_INSTRUCTION)
        see_frame(memory, VECTOR_LAST(&memory->frames), innermost, 0);
    else if (memory->staleness != STALE_NOTHING)
        scan(memory, innermost);
    memory->staleness = STALE_NOTHING;
    event_log_end_tick(&memory->log);
    records_end_tick(&memory->records, kind);
}

static void *start(Recording *recording)
{
    const Debuggee *debuggee = recording->debuggee;
    Memory *memory = ARENA_NEW(recording->arena, Memory);
    *memory = (Memory){.records.recording = recording,
                       .log = event_log_start(recording),
                       .arena = recording->arena,
                       .page = recording->page,
                       .debuggee = debuggee,
                       .staleness = STALE_ALL};
    memory->frame_shapes =
        ARENA_ARRAY(memory->arena, uint32_t, debuggee->bytecode->functions.count);
    Records *records = &memory->records;
    records_add(records, frame_shape(memory, 0), 0);
    records_add(records, frame_shape(memory, 0), 0);
    records_add(records,
                records_shape(records, (Shape){"roots", .title = "other roots", .text = ""}), 0);
    records_add(records,
                records_shape(records, (Shape){"roots", .title = "by mistake", .text = ""}), 0);
    VECTOR_PUSH(memory->arena, &memory->frames, TOP_LEVEL);
    return memory;
}

// A jump shows the scope that it leaves, so the tick after it looks different too.
static void record_stop(void *context, const Stop *stop)
{
    Memory *memory = context;
    record_tick(memory, stop->vm, &stop->frame, TICK_STOP);
    if (stop->kind == STOP_JUMP)
        memory->staleness = STALE_ALL;
    if (stop->kind == STOP_END)
        memory->log.is_closed = true;
}

// Most instructions only push a value, and after those it is enough to look at one frame.
static void record_instruction(void *context, const Vm *vm)
{
    Memory *memory = context;
    FrameView frame = vm_frame(vm, vm_frame_count(vm) - 1);
    record_tick(memory, vm, &frame, TICK_INSTRUCTION);
    Opcode opcode = frame_instruction(&frame)->opcode;
    bool only_pushes = opcode <= BC_REF_GLOBAL && opcode_info(opcode)->pops == 0;
    memory->staleness = only_pushes ? STALE_FRAME : STALE_ALL;
}

static void note_heap_event(void *context, const Vm *vm, const HeapEvent *event)
{
    Memory *memory = context;
    memory->staleness = STALE_ALL;
    if (event->kind == HEAP_BEGIN && !memory->log.is_closed) {
        FrameView frame = vm_frame(vm, memory->frames.count - 1);
        record_tick(memory, vm, &frame, TICK_COLLECTION);
    }
    event_log_note(&memory->log, vm, event);
}

// A generator's frame is the generator's own record, running or not.
static void note_transfer(void *context, const Vm *vm, Transfer transfer)
{
    Memory *memory = context;
    memory->staleness = STALE_ALL;
    if (transfer == TRANSFER_RETURN || transfer == TRANSFER_YIELD) {
        memory->frames.count--;
        return;
    }
    FrameView frame = vm_frame(vm, vm_frame_count(vm) - 1);
    uint32_t *known =
        transfer == TRANSFER_RESUME ? record_by_serial(memory, frame.generator) : NULL;
    uint32_t record = known ? *known : NO_INDEX;
    if (record == NO_INDEX)
        record = records_add(&memory->records, frame_shape(memory, frame.function),
                             number_of(memory, frame.generator));
    if (known)
        *known = record;
    VECTOR_PUSH(memory->arena, &memory->frames, record);
}

static void finish(void *context, JsonWriter *json)
{
    Memory *memory = context;
    records_finish(&memory->records, json);
    event_log_finish(&memory->log, json);
}

const Recorder memory_recorder = {.name = "memory",
                                  .start = start,
                                  .stop = record_stop,
                                  .instruction = record_instruction,
                                  .transfer = note_transfer,
                                  .heap = note_heap_event,
                                  .finish = finish};
