// The recorder of the heap pane: it turns the heap's events into records.
#include "tools/heap/record/reel.h"

#include <string.h>

// In bytes of the page. Past this the pane has nothing more to show.
enum { ROOM = 300000 };

void reel_write(Reel *reel, uint32_t kind, const uint64_t *numbers, uint32_t count)
{
    Page *page = reel->recording->page;
    Buffer *packed = reel->is_deferring ? &reel->deferred : &reel->packed;
    size_t size_before = page->size;
    pack_number(page, packed, kind);
    pack_number(page, packed, count);
    for (uint32_t i = 0; i < count; i++)
        pack_number(page, packed, numbers[i]);
    reel->size += page->size - size_before;
    reel->has_news = true;
}

uint64_t reel_text(Reel *reel, const char *text)
{
    Page *page = reel->recording->page;
    size_t size_before = page->size;
    uint64_t packed = packed_text(page, text_of(text));
    reel->size += page->size - size_before;
    return packed;
}

void reel_write_arrival(Reel *reel, const Vm *vm, const Object *object, Placement place,
                        uint64_t size)
{
    REEL_WRITE(reel, HEAP_ALLOCATE, object->serial, reel_text(reel, place.space), place.region,
               place.offset, catalogue_number(&reel->catalogue, object),
               catalogue_origin(&reel->catalogue, vm, object), size);
}

void reel_end_details(Reel *reel)
{
    reel->is_deferring = false;
    buffer_clear(&reel->deferred);
    if (reel->has_details)
        REEL_WRITE(reel, RECORD_DETAILS, 0);
    reel->has_details = false;
}

void reel_write_sites(Reel *reel)
{
    while (!reel->has_details && reel->changed_origins.count > 0) {
        uint32_t origin = VECTOR_POP(&reel->changed_origins);
        SiteTally *tally = &reel->tallies.items[origin];
        tally->has_changed = false;
        REEL_WRITE(reel, RECORD_SITE, origin, tally->amount.objects, tally->amount.bytes);
    }
}

static Amount *site_amount(Reel *reel, const Vm *vm, const Object *object)
{
    Arena *arena = reel->recording->arena;
    uint32_t origin = catalogue_origin(&reel->catalogue, vm, object);
    while (reel->tallies.count <= origin)
        VECTOR_PUSH(arena, &reel->tallies, (SiteTally){0});
    SiteTally *tally = &reel->tallies.items[origin];
    if (!tally->has_changed)
        VECTOR_PUSH(arena, &reel->changed_origins, origin);
    tally->has_changed = true;
    return &tally->amount;
}

static void tally(Reel *reel, const Vm *vm, const HeapEvent *event)
{
    if (event->kind == HEAP_ALLOCATE) {
        catalogue_add(&reel->catalogue, event->object);
        Amount *amount = site_amount(reel, vm, event->object);
        *amount = (Amount){amount->objects + 1, amount->bytes + event->number};
        if (++reel->piece_count > MOST_DETAILED_PIECES)
            reel_end_details(reel);
    } else if (event->kind == HEAP_FREE) {
        Amount *amount = site_amount(reel, vm, event->object);
        *amount = (Amount){amount->objects - 1, amount->bytes - event->number};
        reel->piece_count--;
    } else if (event->kind == HEAP_RESIZE) {
        site_amount(reel, vm, event->object)->bytes += event->number - object_size(event->object);
    }
}

static bool leaves_husk(const Reel *reel, const HeapEvent *event)
{
    Tag tag = event->object->tag;
    return event->kind == HEAP_FREE && strcmp(reel->collector, "manual") == 0 &&
           (tag == TAG_LIST || tag == TAG_MAP || tag == TAG_INSTANCE);
}

static void write_deed(Reel *reel, const Vm *vm, const HeapEvent *event)
{
    const Object *object = event->object;
    Placement place = event->placement;
    if (event->kind == HEAP_ALLOCATE) {
        reel_write_arrival(reel, vm, object, place, event->number);
    } else if (event->kind == HEAP_MOVE || event->kind == HEAP_PROMOTE) {
        REEL_WRITE(reel, event->kind, object->serial, reel_text(reel, place.space), place.region,
                   place.offset);
    } else if (leaves_husk(reel, event)) {
        REEL_WRITE(reel, RECORD_HUSK, object->serial, 0);
        VECTOR_PUSH(reel->recording->arena, &reel->husks, *object);
    } else {
        REEL_WRITE(reel, event->kind, object->serial, event->number);
    }
}

static void begin_collection(Reel *reel, const Vm *vm, const char *reason)
{
    reel_look(reel, vm);
    reel->is_collecting = true;
    reel->is_subject |= strstr(reason, "gc()") != NULL;
    reel->work_before = vm_heap_totals(vm).work;
    REEL_WRITE(reel, HEAP_BEGIN, reel_text(reel, reason), vm_stats(vm).collections);
}

static void end_collection(Reel *reel, const Vm *vm)
{
    reel_write_sites(reel);
    reel->is_collecting = false;
    REEL_WRITE(reel, HEAP_END, vm_heap_totals(vm).work - reel->work_before);
}

static bool is_deferred(const HeapEvent *event)
{
    return event->kind == HEAP_PHASE || event->kind == HEAP_GREY || event->kind == HEAP_REMEMBER ||
           event->kind == HEAP_FREE;
}

static void on_heap(void *state, const Vm *vm, const HeapEvent *event)
{
    Reel *reel = state;
    if (reel->end_stop != NO_LIMIT)
        return;
    tally(reel, vm, event);
    reel->is_deferring |= reel->has_details && !reel->is_collecting && is_deferred(event);
    if (event->kind == HEAP_BEGIN)
        begin_collection(reel, vm, event->text);
    else if (event->kind == HEAP_END)
        end_collection(reel, vm);
    else if (event->kind == HEAP_PHASE && (reel->has_details || reel->is_collecting))
        REEL_WRITE(reel, HEAP_PHASE, reel_text(reel, event->text));
    else if (reel->has_details)
        write_deed(reel, vm, event);
}

static void on_instruction(void *state, const Vm *vm, uint64_t call)
{
    (void)vm, (void)call;
    ((Reel *)state)->has_run_since_look = true;
}

static void on_stop(void *state, const Stop *stop)
{
    Reel *reel = state;
    if (reel->end_stop != NO_LIMIT)
        return;
    if (reel->has_run_since_look || reel->has_news)
        reel_look(reel, stop->vm);
    if (reel->has_news) {
        REEL_WRITE(reel, RECORD_STOP, stop->index - reel->last_stop);
        reel->last_stop = stop->index;
        reel->has_news = false;
    }
    if (reel->size > ROOM || stop->kind == STOP_END)
        reel->end_stop = stop->index;
}

static void *start(Recording *recording)
{
    const RunOptions *options = recording->options;
    const char *collector = options->collector ? options->collector : collector_name(0);
    Reel *reel = ARENA_NEW(recording->arena, Reel);
    *reel =
        (Reel){.recording = recording,
               .catalogue = {.arena = recording->arena, .bytecode = recording->subject->bytecode},
               .collector = collector,
               .is_subject = options->gc_stress || strcmp(collector, collector_name(0)) != 0,
               .has_details = true,
               .end_stop = NO_LIMIT};
    return reel;
}

static void finish(void *state, JsonWriter *json)
{
    Reel *reel = state;
    json_put_string(json, "collector", reel->collector);
    json_put_bool(json, "isSubject", reel->is_subject && reel->catalogue.count > 0);
    json_put_int(json, "endStop", (int64_t)(reel->end_stop == NO_LIMIT ? 0 : reel->end_stop));
    json_begin_array(json, "origins");
    for (uint32_t i = 0; i < reel->catalogue.origins.count; i++) {
        const Origin *origin = &reel->catalogue.origins.items[i];
        json_begin_object(json, NULL);
        json_put_string(json, "type", origin->type);
        json_put_int(json, "line", origin->range.start.line);
        json_put_string(json, "quote", origin->quote);
        json_end_object(json);
    }
    json_end_array(json);
    json_packed(json, "packed", &reel->packed);
    buffer_free(&reel->deferred);
}

const Recorder heap_recorder = {.name = "heap",
                                .start = start,
                                .stop = on_stop,
                                .instruction = on_instruction,
                                .heap = on_heap,
                                .finish = finish};
