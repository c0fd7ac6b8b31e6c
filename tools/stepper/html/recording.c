// Follows one run, and hands each event to every recorder.
#include "tools/stepper/html/recording.h"

#include "tools/stepper/html/page.h"

typedef struct {
    Recording recording;
    VECTOR(void *) states; // of each recorder
    size_t room;
    uint64_t cut_after;
} Relay;

uint32_t recording_edge_id(Recording *recording, const Edge *edge)
{
    if (!edge)
        return 0;
    uintptr_t address = (uintptr_t)edge;
    uint32_t *id = table_at(recording->arena, &recording->edge_ids,
                            (Text){(const char *)&address, sizeof address});
    if (*id == NO_INDEX)
        *id = (uint32_t)recording->edge_ids.count;
    return *id;
}

static bool relay_stop(void *context, const Stop *stop)
{
    Relay *relay = context;
    Stop given = *stop;
    bool is_full = stop->step > MOST_PAGE_STEPS || relay->recording.page->size > relay->room;
    if (is_full && stop->kind != STOP_END && stop->step > 1) {
        given.kind = STOP_END;
        given.end = RUN_STOPPED;
        relay->cut_after = stop->step - 1;
    }
    relay->recording.has_run[stop->frame.function] = true;
    for (uint32_t i = 0; i < relay->states.count; i++)
        if (page_recorders[i]->stop)
            page_recorders[i]->stop(relay->states.items[i], &given);
    return !relay->cut_after;
}

static bool relay_instruction(void *context, const Vm *vm, uint64_t call)
{
    (void)call;
    Relay *relay = context;
    for (uint32_t i = 0; i < relay->states.count; i++)
        if (page_recorders[i]->instruction)
            page_recorders[i]->instruction(relay->states.items[i], vm);
    return true;
}

static void relay_transfer(void *context, const Vm *vm, Transfer transfer, uint64_t call)
{
    (void)call;
    Relay *relay = context;
    for (uint32_t i = 0; i < relay->states.count; i++)
        if (page_recorders[i]->transfer)
            page_recorders[i]->transfer(relay->states.items[i], vm, transfer);
}

static void relay_heap(void *context, const Vm *vm, const HeapEvent *event)
{
    Relay *relay = context;
    for (uint32_t i = 0; i < relay->states.count; i++)
        if (page_recorders[i]->heap)
            page_recorders[i]->heap(relay->states.items[i], vm, event);
}

// One `print` can be larger than the whole page may be. What fits is kept, and the run ends there.
static bool relay_output(void *context, Text text)
{
    enum { MOST_BYTES_IN_JSON = 6 }; // for one byte of text
    enum { ALWAYS_FITS = 1000 };     // so that an ordinary line is never cut
    Relay *relay = context;
    size_t size = relay->recording.page->size, kept = 0;
    size_t fitting = size < relay->room ? (relay->room - size) / MOST_BYTES_IN_JSON : 0;
    while (kept < text.length && kept <= fitting + ALWAYS_FITS)
        utf8_read(text, &kept);
    if (kept < text.length)
        relay->room = 0;
    for (uint32_t i = 0; i < relay->states.count; i++)
        if (page_recorders[i]->output)
            page_recorders[i]->output(relay->states.items[i], text_slice(text, 0, kept));
    return true;
}

uint64_t record_run(HtmlPage *page, JsonWriter *json, Following following, size_t room)
{
    Arena arena = {0};
    const Bytecode *bytecode = following.debuggee->bytecode;
    Relay relay = {.recording = {page, &arena, following.debuggee, following.options,
                                 .has_run = ARENA_ARRAY(&arena, bool, bytecode->functions.count)},
                   .room = room};
    for (const Recorder *const *recorder = page_recorders; *recorder; recorder++) {
        void *state = (*recorder)->start ? (*recorder)->start(&relay.recording) : &relay.recording;
        VECTOR_PUSH(&arena, &relay.states, state);
    }

    following.longest_value = LONGEST_PAGE_VALUE;
    following.listener = (Listener){.context = &relay,
                                    .stop = relay_stop,
                                    .output = relay_output,
                                    .instruction = relay_instruction,
                                    .transfer = relay_transfer,
                                    .heap = relay_heap};
    Diagnostics diagnostics = {.arena = &arena, .sources = bytecode->sources};
    follow_run(&following, &diagnostics);

    for (uint32_t i = 0; i < relay.states.count; i++) {
        json_begin_object(json, page_recorders[i]->name);
        page_recorders[i]->finish(relay.states.items[i], json);
        json_end_object(json);
    }
    arena_free(&arena);
    return relay.cut_after;
}
