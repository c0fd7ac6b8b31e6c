// The heap pane's data is a reel of records, which web/stepper/heap/replay.js plays from the
// start. A record is its kind, how many numbers follow, and those numbers. It names objects by
// serial.
//
// While the heap is small, the reel has every event, and at each stop the references that have
// changed. While it is large, or once the room for details is used up, it has totals by site.
#pragma once

#include "tools/heap/snapshot.h"
#include "tools/stepper/html/recording.h"

// The first kinds are those of HeapEventKind:
//   begin: reason, collection     phase: caption     end: work
//   allocate: serial, place, number, origin, size     move, promote: serial, place
//   the others: serial, number
// A place is a space, a region and an offset.
enum {
    RECORD_HUSK = HEAP_FREE + 1, // serial: free() has ended it, but its memory stays
    RECORD_OBJECT,  // serial, fate, distance, storage, content, rest; label, text, target of parts
    RECORD_ROOTS,   // holder, its name, name and target of each
    RECORD_SITE,    // origin, objects, bytes
    RECORD_DETAILS, // 1 where they start, 0 where they end
    RECORD_STOP,    // its distance from the last one; the records before it lead up to it
};

// The fewer pieces there are than the most, the longer details last when they start again.
enum { MOST_DETAILED_PIECES = 100, FEW_PIECES = 40 };

typedef struct {
    Amount amount;
    bool has_changed;
} SiteTally;

typedef struct {
    Recording *recording;
    Catalogue catalogue;
    const char *collector;
    bool is_subject; // the run is about the heap, so the pane opens with the page

    Buffer packed;
    // A collector that acts outside a collection does so before the references that caused it can
    // be read. Its records wait here, and follow those of the references.
    Buffer deferred;
    bool is_deferring, is_collecting, has_details, has_run_since_look, has_news;
    size_t size;     // what the reel has added to the page
    uint64_t effort; // spent on looking at the heap
    uint64_t last_stop, end_stop, work_before;

    uint64_t piece_count;
    VECTOR(SiteTally) tallies; // by origin
    Indexes changed_origins;

    Table hashes; // of what was last written about each object, and about the roots
    VECTOR(Object) husks;
} Reel;

void reel_write(Reel *reel, uint32_t kind, const uint64_t *numbers, uint32_t count);

#define REEL_WRITE(reel, kind, ...)                                                                \
    reel_write(reel, kind, (uint64_t[]){__VA_ARGS__}, COUNT_OF(((uint64_t[]){__VA_ARGS__})))

uint64_t reel_text(Reel *reel, const char *text);
void reel_write_arrival(Reel *reel, const Vm *vm, const Object *object, Placement place,
                        uint64_t size);

// Brings the reel up to date, at a moment when the heap can be read.
void reel_look(Reel *reel, const Vm *vm);
void reel_write_sites(Reel *reel);
void reel_end_details(Reel *reel);
