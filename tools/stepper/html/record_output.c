// Records what the program prints: for each piece, how many stops have passed since the piece
// before, and its text.
#include "tools/stepper/html/recording.h"

typedef struct {
    HtmlPage *page;
    Buffer packed;
    uint64_t stops_passed;
} OutputState;

static void *start(Recording *recording)
{
    OutputState *state = ARENA_NEW(recording->arena, OutputState);
    state->page = recording->page;
    return state;
}

static void count_stop(void *context, const Stop *stop)
{
    (void)stop;
    ((OutputState *)context)->stops_passed++;
}

static void record_output(void *context, Text text)
{
    OutputState *state = context;
    pack_number(state->page, &state->packed, state->stops_passed);
    pack_number(state->page, &state->packed, packed_text(state->page, text));
    state->stops_passed = 0;
}

static void finish(void *context, JsonWriter *json)
{
    json_packed(json, "packed", &((OutputState *)context)->packed);
}

const Recorder output_recorder = {.name = "output",
                                  .start = start,
                                  .stop = count_stop,
                                  .output = record_output,
                                  .finish = finish};
