// The recorder of the heap pane: it turns the heap's events into records.
#include "tools/stepper/html/heap/event_log.h"

#include <string.h>

// The log ends once it has added this many bytes to the page.
enum { ROOM = 300000 };

void event_log_write(EventLog *log, uint32_t kind, const uint64_t *numbers, uint32_t count)
{
    HtmlPage *page = log->recording->page;
    Buffer *packed = log->is_deferring ? &log->deferred : &log->packed;
    size_t size_before = page->size;
    pack_number(page, packed, kind);
    pack_number(page, packed, count);
    for (uint32_t i = 0; i < count; i++)
        pack_number(page, packed, numbers[i]);
    log->size += page->size - size_before;
    log->has_new_records = true;
}

uint64_t event_log_text(EventLog *log, const char *text)
{
    HtmlPage *page = log->recording->page;
    size_t size_before = page->size;
    uint64_t packed = packed_text(page, text_of(text));
    log->size += page->size - size_before;
    return packed;
}

void event_log_write_allocation(EventLog *log, const Vm *vm, const Object *object, Placement place,
                                uint64_t size)
{
    LOG_RECORD(log, HEAP_ALLOCATE, object->serial, event_log_text(log, place.space), place.region,
               place.offset, catalogue_number(&log->catalogue, object),
               catalogue_origin(&log->catalogue, vm, object), size);
}

void event_log_end_details(EventLog *log)
{
    log->is_deferring = false;
    buffer_clear(&log->deferred);
    if (log->has_details)
        LOG_RECORD(log, RECORD_DETAILS, 0);
    log->has_details = false;
}

void event_log_write_sites(EventLog *log)
{
    while (!log->has_details && log->changed_origins.count > 0) {
        uint32_t origin = VECTOR_POP(&log->changed_origins);
        SiteTally *tally = &log->tallies.items[origin];
        tally->has_changed = false;
        LOG_RECORD(log, RECORD_SITE, origin, tally->amount.objects, tally->amount.bytes);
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
        catalogue_add(&log->catalogue, event->object);
        Amount *amount = site_amount(log, vm, event->object);
        *amount = (Amount){amount->objects + 1, amount->bytes + event->number};
        if (++log->piece_count > MOST_DETAILED_PIECES)
            event_log_end_details(log);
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

static void write_event(EventLog *log, const Vm *vm, const HeapEvent *event)
{
    const Object *object = event->object;
    Placement place = event->placement;
    if (event->kind == HEAP_ALLOCATE) {
        event_log_write_allocation(log, vm, object, place, event->number);
    } else if (event->kind == HEAP_MOVE || event->kind == HEAP_PROMOTE) {
        LOG_RECORD(log, event->kind, object->serial, event_log_text(log, place.space), place.region,
                   place.offset);
    } else if (leaves_tombstone(log, event)) {
        LOG_RECORD(log, RECORD_TOMBSTONE, object->serial, 0);
        VECTOR_PUSH(log->recording->arena, &log->tombstones, *object);
    } else {
        LOG_RECORD(log, event->kind, object->serial, event->number);
    }
}

static void begin_collection(EventLog *log, const Vm *vm, const char *reason)
{
    event_log_update(log, vm);
    log->is_collecting = true;
    log->opens_pane |= strstr(reason, "gc()") != NULL;
    log->work_before = vm_heap_totals(vm).work;
    LOG_RECORD(log, HEAP_BEGIN, event_log_text(log, reason), vm_stats(vm).collections);
}

static void end_collection(EventLog *log, const Vm *vm)
{
    event_log_write_sites(log);
    log->is_collecting = false;
    LOG_RECORD(log, HEAP_END, vm_heap_totals(vm).work - log->work_before);
}

static bool is_deferred(const HeapEvent *event)
{
    return event->kind == HEAP_PHASE || event->kind == HEAP_GREY || event->kind == HEAP_REMEMBER ||
           event->kind == HEAP_FREE;
}

static void on_heap(void *state, const Vm *vm, const HeapEvent *event)
{
    EventLog *log = state;
    if (log->end_stop != NO_LIMIT)
        return;
    tally(log, vm, event);
    log->is_deferring |= log->has_details && !log->is_collecting && is_deferred(event);
    if (event->kind == HEAP_BEGIN)
        begin_collection(log, vm, event->text);
    else if (event->kind == HEAP_END)
        end_collection(log, vm);
    else if (event->kind == HEAP_PHASE && (log->has_details || log->is_collecting))
        LOG_RECORD(log, HEAP_PHASE, event_log_text(log, event->text));
    else if (log->has_details)
        write_event(log, vm, event);
}

static void on_instruction(void *state, const Vm *vm, uint64_t call)
{
    (void)vm, (void)call;
    ((EventLog *)state)->has_run_since_update = true;
}

static void on_stop(void *state, const Stop *stop)
{
    EventLog *log = state;
    if (log->end_stop != NO_LIMIT)
        return;
    if (log->has_run_since_update || log->has_new_records)
        event_log_update(log, stop->vm);
    if (log->has_new_records) {
        LOG_RECORD(log, RECORD_STOP, stop->index - log->last_stop);
        log->last_stop = stop->index;
        log->has_new_records = false;
    }
    if (log->size > ROOM || stop->kind == STOP_END)
        log->end_stop = stop->index;
}

static void *start(Recording *recording)
{
    const RunOptions *options = recording->options;
    const char *collector = options->collector ? options->collector : collector_name(0);
    EventLog *log = ARENA_NEW(recording->arena, EventLog);
    *log = (EventLog){
        .recording = recording,
        .catalogue = {.arena = recording->arena, .bytecode = recording->debuggee->bytecode},
        .collector = collector,
        .opens_pane = options->gc_stress || strcmp(collector, collector_name(0)) != 0,
        .has_details = true,
        .end_stop = NO_LIMIT};
    return log;
}

static void finish(void *state, JsonWriter *json)
{
    EventLog *log = state;
    json_put_string(json, "collector", log->collector);
    json_put_bool(json, "opensPane", log->opens_pane && log->catalogue.count > 0);
    json_put_int(json, "endStop", (int64_t)(log->end_stop == NO_LIMIT ? 0 : log->end_stop));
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
    buffer_free(&log->deferred);
}

const Recorder heap_recorder = {.name = "heap",
                                .start = start,
                                .stop = on_stop,
                                .instruction = on_instruction,
                                .heap = on_heap,
                                .finish = finish};
