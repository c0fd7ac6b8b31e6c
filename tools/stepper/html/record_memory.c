// Records frames and objects. After each step it looks at as much as a screen could show: the
// innermost frames, the top level, and the objects nearest to those. That bounds the work for a
// step, however large the heap is. It keeps no pointer from one step to the next, so it is right
// under any collector.
#include "tools/stepper/html/records.h"
#include "vm/inspect.h"

enum { MOST_FRAMES = 12, MOST_OBJECTS = 100, MOST_PARTS = 50, MOST_CELLS = 1500 };

// Record 0 is no frame or object. Its one cell holds the innermost frame.
enum { MACHINE, TOP_LEVEL };

typedef struct {
    Value value;
    uint32_t record;
} Sighting;

typedef struct {
    Records records;
    Arena *arena;
    HtmlPage *page;
    const Debuggee *debuggee;
    uint32_t *frame_shapes; // by function, plus 1; 0 until it is needed
    Table by_serial;
    Indexes frames; // the record of each active one

    const Vm *vm;
    uint64_t scan;
    bool is_stale;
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

// The parts of a frame: the globals (at the top level), the captures, the slots, the operands.
static uint32_t frame_shape(Memory *memory, uint32_t function)
{
    if (memory->frame_shapes[function])
        return memory->frame_shapes[function] - 1;
    const Bytecode *bytecode = memory->debuggee->bytecode;
    const Code *code = bytecode->functions.items[function];
    Shape shape = {.kind = code->is_generator ? "generator" : "frame", .title = code->name};
    Buffer roles = {0};
    for (uint32_t i = 0; code->kind == CODE_TOP && i < bytecode->globals.count; i++)
        add_label(memory, &shape, &roles, bytecode->globals.items[i], "v");
    for (uint32_t i = 0; i < code->captures.count; i++)
        add_label(memory, &shape, &roles, code->captures.items[i], "b");
    for (uint32_t i = 0; i < code->slots.count; i++) {
        const Slot *slot = &code->slots.items[i];
        add_label(memory, &shape, &roles, slot->name,
                  slot->kind != SLOT_VARIABLE ? "t"
                  : slot->is_boxed            ? "b"
                                              : "v");
    }
    shape.roles = buffer_finish(&roles, memory->arena).bytes;
    uint32_t id = records_shape(&memory->records, shape);
    memory->frame_shapes[function] = id + 1;
    return id;
}

static uint32_t object_shape(Memory *memory, Value value)
{
    FrameView frame;
    if (vm_paused_frame(memory->vm, value, &frame))
        return frame_shape(memory, frame.function);
    Shape shape = {.kind = object_kind_name(value.as.object), .title = ""};
    if (value.tag == TAG_LIST || value.tag == TAG_MAP)
        return records_shape(&memory->records, shape);
    Buffer text = {0};
    Child child;
    for (uint32_t cursor = 0; value_next_child(memory->vm, value, &cursor, &child, &text);)
        VECTOR_PUSH(memory->arena, &shape.labels, buffer_finish(&text, memory->arena).bytes);
    value_describe(&text, memory->vm, value, LONGEST_PAGE_VALUE);
    shape.title = buffer_finish(&text, memory->arena).bytes;
    return records_shape(&memory->records, shape);
}

// NO_INDEX for an object that has not been seen.
static uint32_t *record_by_serial(Memory *memory, Value object)
{
    uint32_t serial = value_serial(object);
    return table_at(memory->arena, &memory->by_serial,
                    (Text){(const char *)&serial, sizeof serial});
}

static uint32_t record_of(Memory *memory, Value value)
{
    uint32_t *record = record_by_serial(memory, value);
    if (*record == NO_INDEX)
        *record = records_add(&memory->records, object_shape(memory, value));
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

// Strings, ranges and what free() has ended hold nothing, so they are shown as values.
static bool has_record(Value value)
{
    return is_object(value) && value.tag != TAG_STRING && value.tag != TAG_RANGE &&
           !object_is_freed(value.as.object);
}

static Value fingerprint(Value value)
{
    int64_t serial = value_serial(value);
    if (serial || value.tag == TAG_NIL || value.tag == TAG_DONE)
        value.as.integer = has_record(value) ? serial : -serial;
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
    if (has_record(value) && memory->queue.count < MOST_CELLS)
        VECTOR_PUSH(memory->arena, &memory->queue, (Sighting){value, packed_payload(packed)});
}

// Temporaries, loop states and operands matter here only for the objects that they keep alive.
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
        bool matters = code->slots.items[i].kind == SLOT_VARIABLE || has_record(frame->slots[i]);
        see_slot(memory, record, index++, frame->slots[i],
                 matters && frame_slot_in_scope(frame, i));
    }
    for (uint32_t i = 0; i < frame->stack_depth; i++)
        see_slot(memory, record, index++, frame->stack[i], has_record(frame->stack[i]));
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

// A map's parts are its keys and values in turn.
static void see_object(Memory *memory, uint32_t record, Value value)
{
    uint32_t index = FIRST_PART, count = 0, cursor = 0;
    Child child;
    for (; count < MOST_PARTS && value_next_child(memory->vm, value, &cursor, &child, NULL);
         count++) {
        if (value.tag == TAG_MAP)
            see_value(memory, record, index++, child.key);
        see_value(memory, record, index++, child.value);
    }
    records_clear_from(&memory->records, record, index);
    if (count == MOST_PARTS && (value.tag == TAG_LIST || value.tag == TAG_MAP))
        count = value.tag == TAG_LIST ? value.as.list->length : value.as.map->count;
    records_set(&memory->records, record, CELL_PRESENCE, packed_value(PACKED_INT, count));
}

// The innermost frame's line is that of the stop, which the page knows.
static void see_frames(Memory *memory, const Stop *stop)
{
    const uint32_t *frames = memory->frames.items;
    records_set(&memory->records, MACHINE, CELL_PRESENCE,
                packed_value(PACKED_RECORD, frames[stop->depth]));
    for (uint32_t count = 0; count <= stop->depth && count < MOST_FRAMES; count++) {
        uint32_t depth = count == MOST_FRAMES - 1 ? 0 : stop->depth - count;
        FrameView frame = count == 0 ? stop->frame : vm_frame(memory->vm, depth);
        bring_into_sight(memory, frames[depth]);
        see_frame(memory, frames[depth], &frame, count == 0 ? 0 : line_of(memory, &frame));
        if (depth > 0)
            records_set(&memory->records, frames[depth], CELL_LINK,
                        packed_value(PACKED_RECORD, frames[depth - 1]));
    }
}

static void see_objects(Memory *memory)
{
    uint32_t most = memory->in_sight.count + MOST_OBJECTS;
    memory->cells_seen = 0;
    for (uint32_t i = 0; i < memory->queue.count && memory->in_sight.count < most &&
                         memory->cells_seen < MOST_CELLS;
         i++) {
        Sighting sighting = memory->queue.items[i];
        if (!bring_into_sight(memory, sighting.record))
            continue;
        if (sighting.value.tag == TAG_GENERATOR)
            see_generator(memory, sighting.record, sighting.value);
        else
            see_object(memory, sighting.record, sighting.value);
    }
}

static void scan(Memory *memory, const Stop *stop)
{
    Indexes before = memory->in_sight;
    memory->in_sight = memory->were_in_sight;
    memory->were_in_sight = before;
    memory->in_sight.count = memory->queue.count = 0;
    memory->vm = stop->vm;
    memory->scan++;
    see_frames(memory, stop);
    see_objects(memory);
    for (uint32_t i = 0; i < before.count; i++)
        if (memory->records.list.items[before.items[i]].last_scan != memory->scan)
            records_set(&memory->records, before.items[i], CELL_PRESENCE, PACKED_NOTHING);
}

static void *start(Recording *recording)
{
    const Debuggee *debuggee = recording->debuggee;
    Memory *memory = ARENA_NEW(recording->arena, Memory);
    *memory = (Memory){.records.recording = recording,
                       .arena = recording->arena,
                       .page = recording->page,
                       .debuggee = debuggee,
                       .is_stale = true};
    memory->frame_shapes =
        ARENA_ARRAY(memory->arena, uint32_t, debuggee->bytecode->functions.count);
    records_add(&memory->records, frame_shape(memory, 0));
    records_add(&memory->records, frame_shape(memory, 0));
    VECTOR_PUSH(memory->arena, &memory->frames, TOP_LEVEL);
    return memory;
}

// A jump shows the scope that it leaves, so the stop after it looks different too.
static void record_stop(void *context, const Stop *stop)
{
    Memory *memory = context;
    if (memory->is_stale)
        scan(memory, stop);
    memory->is_stale = stop->kind == STOP_JUMP;
    records_end_stop(&memory->records);
}

static void note_instruction(void *context, const Vm *vm, uint64_t call)
{
    (void)vm, (void)call;
    ((Memory *)context)->is_stale = true;
}

// A generator's frame is the generator's own record, running or not.
static void note_transfer(void *context, const Vm *vm, Transfer transfer, uint64_t call)
{
    (void)call;
    Memory *memory = context;
    if (transfer == TRANSFER_RETURN || transfer == TRANSFER_YIELD) {
        memory->frames.count--;
        return;
    }
    FrameView frame = vm_frame(vm, vm_frame_count(vm) - 1);
    uint32_t *known =
        transfer == TRANSFER_RESUME ? record_by_serial(memory, frame.generator) : NULL;
    uint32_t record = known ? *known : NO_INDEX;
    if (record == NO_INDEX)
        record = records_add(&memory->records, frame_shape(memory, frame.function));
    if (known)
        *known = record;
    VECTOR_PUSH(memory->arena, &memory->frames, record);
}

static void finish(void *context, JsonWriter *json)
{
    records_finish(&((Memory *)context)->records, json);
}

const Recorder memory_recorder = {.name = "memory",
                                  .start = start,
                                  .stop = record_stop,
                                  .instruction = note_instruction,
                                  .transfer = note_transfer,
                                  .finish = finish};
