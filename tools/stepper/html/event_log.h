// The event log holds what allocator and collector do, as a list of entries, which
// web/stepper/heap/replay.js replays from the start. What the objects hold is not here, but in the
// records (records.h). An entry is its kind, how many numbers follow, and those numbers. It names
// an object by its serial number, which stays the same when the object moves.
//
// The log has two levels of detail. While the heap is small enough to draw, it has every event.
// When the heap grows large, or the details have used up their share of the page, it has only the
// totals of each allocation site.
#pragma once

#include "tools/heap/snapshot.h"
#include "tools/stepper/html/recording.h"

typedef struct {
    Amount amount;
    bool has_changed;
} SiteTally;

typedef struct {
    Recording *recording;
    Catalogue catalogue;
    const char *collector;
    bool opens_pane; // the run is about the heap, so the pane opens with the page

    Buffer packed;
    bool is_collecting, is_in_cycle, has_details, has_new_entries, is_closed;
    size_t size;   // what the log has added to the page
    uint64_t cost; // of all snapshots so far; see MOST_COST
    uint64_t last_tick, end_tick, work_before;

    uint64_t piece_count;
    VECTOR(SiteTally) tallies; // by origin
    Indexes changed_origins;

    Table storages;            // the serial of each list's or map's storage, as last written
    VECTOR(Object) tombstones; // objects that free() has ended, and whose memory is still held
} EventLog;

EventLog event_log_start(Recording *recording);
void event_log_note(EventLog *log, const Vm *vm, const HeapEvent *event);

// For a tick at which the heap may have changed. False, with no snapshot, while there are no
// details.
bool event_log_take_snapshot(EventLog *log, Arena *arena, const Vm *vm, Snapshot *snapshot);
void event_log_end_tick(EventLog *log);

void event_log_finish(EventLog *log, JsonWriter *json);
