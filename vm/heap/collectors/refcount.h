// What reference counting and its cycle detector share.
#pragma once

#include "vm/heap/collectors/endings.h"

typedef struct {
    Endings endings;
    ObjectStack suspects; // objects whose count has been 0 since the last step

    // The references from outside the heap that the counts include, as of the last step.
    Object **from_globals;  // by the global's index; NULL where it holds no object
    Indexes stored_globals; // since
    ObjectStack from_frames;
    Indexes frame_starts;  // in `from_frames`
    uint32_t lowest_frame; // that has run since
    ObjectStack from_queue;

    ObjectStack scratch;
    Arena arena;
} Counting;

void count_down(void *heap, Object **reference);

// The queue is a reference like any other, so the instance lives until its finalizer has run.
void count_queued_finalizers(Heap *heap, size_t first);

// Frees the garbage that counting cannot: see cycles.c.
void detect_cycles(Heap *heap);
