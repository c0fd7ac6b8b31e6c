// A recording is one run, written down for the page. Each pane's data comes from a Recorder, which
// listens to the run and then writes one member of the run's JSON object. The pane's script reads
// it from there.
//
// The page's time passes in ticks. A tick is a moment at which memory is recorded: each stop, each
// instruction, and the start of each collection.
//
// To add a pane, write its recorder and its script, and list both in panes.c.
#pragma once

#include "base/graphviz.h"
#include "base/json.h"
#include "tools/stepper/model/follow.h"

// What the runs of one page share.
typedef struct {
    Arena *arena;
    Graphviz graphviz;
    Table text_ids;
    VECTOR(Text) texts;
    size_t size;    // of the data so far, in bytes
    Table pictures; // from dot to the packed text of its SVG
    bool lacks_graphs;
    Names warnings;
} HtmlPage;

typedef struct {
    HtmlPage *page;
    Arena *arena;
    const Debuggee *debuggee;
    const RunOptions *options;
    bool *has_run; // for each function
    uint64_t tick; // the next one
    Table edge_ids;
} Recording;

// Names an edge of the CFG for both the stops and the graphs. NULL has 0.
uint32_t recording_edge_id(Recording *recording, const Edge *edge);

// Any function but `finish` may be NULL. The last stop is a STOP_END, also where the run was cut
// short; its `end` is then RUN_STOPPED.
typedef struct {
    const char *name; // of its member
    void *(*start)(Recording *recording);
    void (*stop)(void *state, const Stop *stop);
    void (*instruction)(void *state, const Vm *vm);
    void (*transfer)(void *state, const Vm *vm, Transfer transfer);
    void (*output)(void *state, Text text);
    void (*heap)(void *state, const Vm *vm, const HeapEvent *event);
    // Writes the members of its object, and frees what is not in the arena. Without `start` the
    // state is the recording.
    void (*finish)(void *state, JsonWriter *json);
} Recorder;

// The lists end in NULL.
extern const Recorder *const page_recorders[];
extern const char *const page_styles[];
extern const char *const page_scripts[];

// Writes the members of the run's object. The run is cut short once the page is larger than `room`.
// Gives the number of steps in that case, and else 0.
uint64_t record_run(HtmlPage *page, JsonWriter *json, Following following, size_t room);

enum { LONGEST_PAGE_VALUE = 40 };

// Whatever grows with the run is packed into a string of numbers, which numbers.js reads. A number
// takes one character for every five bits.
void pack_number(HtmlPage *page, Buffer *packed, uint64_t number);
void pack_difference(HtmlPage *page, Buffer *packed, int64_t difference);

// A value is packed as one number, whose lowest two bits say what the rest is.
typedef enum { PACKED_NOTHING, PACKED_INT, PACKED_TEXT, PACKED_RECORD } PackedKind;

uint64_t packed_value(PackedKind kind, uint64_t payload);
uint32_t packed_payload(uint64_t packed);

// Each text is in the page once. No bytes give PACKED_NOTHING.
uint64_t packed_text(HtmlPage *page, Text text);
uint64_t packed_description(HtmlPage *page, const Vm *vm, Value value);

// Writes a packed string, and frees it.
void json_packed(JsonWriter *json, const char *key, Buffer *packed);
