// The marker of the concurrent collector. It marks the heap as it was when the cycle began, the
// snapshot, while the program goes on changing that heap.
//
// One rule makes this safe: the program changes only black objects. Before it stores into any
// other, it scans that object itself. So each object is scanned once, by one of the two, and still
// has the children that it had in the snapshot. Who is first changes neither what is marked nor the
// work.
#pragma once

#include <pthread.h>

#include "vm/heap/collector.h"

// What one thread needs to scan objects.
typedef struct {
    struct Marker *marker;
    ObjectStack grey;
    uint64_t work, overhead; // in this cycle, in the sense of Heap
} Scanner;

typedef struct Marker {
    Heap *heap;
    uint32_t cycle;
    Scanner program; // only the program's thread uses it

    bool has_thread;
    pthread_t thread;
    uint64_t thread_cost; // its work and overhead, once it has ended
    pthread_mutex_t lock; // of the three below
    pthread_cond_t has_news;
    ObjectStack handed_over; // grey objects, from the program to the marker
    bool is_ending;
} Marker;

void marker_init(Marker *marker, Heap *heap);
void marker_free(Marker *marker);

// Turns every object white, and then the roots grey. Where there is to be no thread, or the system
// gives none, marking goes on only in marker_take_turn().
void marker_begin(Marker *marker, bool wants_thread);
void marker_take_turn(Marker *marker, uint64_t work);

// Waits until nothing is grey. After it, only the program's thread is left.
void marker_finish(Marker *marker);

// Turns a white object grey. `context` is the Marker, so that this can be a Visitor.
void marker_shade(void *context, Object **reference);

// Returns once the object is black.
void marker_blacken(Marker *marker, Object *object);

void marker_adopt(const Marker *marker, Object *new_object);
bool marker_is_black(const Marker *marker, const Object *object);
