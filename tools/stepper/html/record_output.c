// Records what the program prints: for each piece, how many ticks have passed since the piece
// before, and its text.
#include "tools/stepper/html/recording.h"

typedef struct {
    Recording *recording;
    Buffer packed;
    uint64_t last_tick;
} OutputState;

static void *start(Recording *recording)
{
    OutputState *state = ARENA_NEW(recording->arena, OutputState);
    state->recording = recording;
    return state;
}

static void record_output(void *context, Text text)
{
    OutputState *state = context;
    HtmlPage *page = state->recording->page;
    pack_number(page, &state->packed, state->recording->tick - state->last_tick);
    pack_number(page, &state->packed, packed_text(page, text));
    state->last_tick = state->recording->tick;
}

static void finish(void *context, JsonWriter *json)
{
    json_packed(json, "packed", &((OutputState *)context)->packed);
}

const Recorder output_recorder = {
    .name = "output", .start = start, .output = record_output, .finish = finish};
