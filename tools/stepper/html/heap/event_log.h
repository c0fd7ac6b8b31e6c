// The heap pane's data is an event log: a list of records, which web/stepper/heap/replay.js replays
// from the start. A record is its kind, how many numbers follow, and those numbers. It names an
// object by its serial number, which stays the same when the object moves.
//
// The log has two levels of detail. While the heap is small enough to draw, it has every event, and
// at each stop the references that have changed. When the heap grows large, or the details have
// used up their share of the page, it has only the totals of each allocation site.
#pragma once

#include "tools/heap/snapshot.h"
#include "tools/stepper/html/recording.h"

// The first kinds are those of HeapEventKind:
//   begin: reason, collection     phase: caption     end: work
//   allocate: serial, place, number, origin, size     move, promote: serial, place
//   the others: serial, number
// A place is a space, a region and an offset.
enum {
    RECORD_TOMBSTONE = HEAP_FREE + 1, // serial: free() has ended it, but its memory stays
    RECORD_OBJECT,  // serial, fate, distance, storage, content, rest; label, text, target of parts
    RECORD_ROOTS,   // holder, its name, name and target of each
    RECORD_SITE,    // origin, objects, bytes
    RECORD_DETAILS, // 1 where they start, 0 where they end
    RECORD_STOP,    // its distance from the last one; the records before it lead up to it
};

// Details end when the heap has more than MOST_DETAILED_PIECES, and start again when it is down to
// FEW_PIECES. The gap keeps a heap near the limit from switching back and forth.
enum { MOST_DETAILED_PIECES = 100, FEW_PIECES = 40 };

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
    // Reference counting frees an object in the middle of the store that drops it, when the heap
    // cannot be read. Such records wait here, so that the page shows the store before its effect.
    Buffer deferred;
    bool is_deferring, is_collecting, has_details, has_run_since_update, has_new_records;
    size_t size;   // what the log has added to the page
    uint64_t cost; // of all snapshots so far; see MOST_COST
    uint64_t last_stop, end_stop, work_before;

    uint64_t piece_count;
    VECTOR(SiteTally) tallies; // by origin
    Indexes changed_origins;

    Table hashes;              // of what was last written about each object, and about the roots
    VECTOR(Object) tombstones; // objects that free() has ended, and whose memory is still held
} EventLog;

void event_log_write(EventLog *log, uint32_t kind, const uint64_t *numbers, uint32_t count);

#define LOG_RECORD(log, kind, ...)                                                                 \
    event_log_write(log, kind, (uint64_t[]){__VA_ARGS__}, COUNT_OF(((uint64_t[]){__VA_ARGS__})))

// Adds a text to the page, and gives the number that stands for it in a record.
uint64_t event_log_text(EventLog *log, const char *text);
void event_log_write_allocation(EventLog *log, const Vm *vm, const Object *object, Placement place,
                                uint64_t size);

// Brings the log up to date, at a moment when the heap can be read.
void event_log_update(EventLog *log, const Vm *vm);

// Without details, writes the totals of the allocation sites that have changed.
void event_log_write_sites(EventLog *log);
void event_log_end_details(EventLog *log);
