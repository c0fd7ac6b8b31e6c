// What the collectors share that spread one cycle over many short pauses, the slices.
#pragma once

#include "vm/heap/cells.h"
#include "vm/heap/collector.h"

// A slice pays for what was allocated since the last, at a rate that lets a cycle end long before
// the heap has doubled. An object is scanned whole, so one long list makes one long slice.
enum { SLICE_BYTES = 4096, BYTES_PER_UNIT = 4, SMALLEST_SLICE = 4 };

// Frees what the collector has condemned, until `heap->work` reaches `end`. True once all is swept.
static inline bool sweep_slice(Heap *heap, Cells *cells, CellCursor *unswept, uint64_t end)
{
    heap_phase(heap, "Sweep: white objects are freed until the slice is used up.");
    while (heap->work < end) {
        Object *object = cells_next(unswept);
        if (!object)
            return true;
        if (heap->collector->is_condemned(heap, object))
            cells_release(cells, heap, object);
        else
            heap->work++;
    }
    return false;
}

// The next slice comes when `pause` more bytes are in use.
static inline void suspend_cycle(Heap *heap, uint64_t pause)
{
    heap->threshold = heap->used + pause;
    if (heap->listener)
        heap_tell_listener(heap, (HeapEvent){HEAP_PHASE, .number = 1,
                                             .text = "The slice is used up. The colours stay."});
}
