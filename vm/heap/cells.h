// Memory for objects that stay where they are. A small object takes a cell in a page whose cells
// all have its size, and the free cells of each size are linked into one of the heap's free lists.
// A large object gets a block of its own from malloc().
#pragma once

#include "vm/heap/heap.h"

enum { PAGE_BYTES = 16 * 1024 };

typedef struct Page {
    struct Page *next;
    uint32_t cell_size, cell_count;
    uint64_t cells[];
} Page;

typedef struct LargeBlock {
    struct LargeBlock *next, **link; // `link` is the pointer that leads here
    uint64_t size;
    uint64_t object[];
} LargeBlock;

typedef struct {
    Page *pages;
    Page *spare_pages; // empty, and ready for any size
    LargeBlock *large_blocks;
} Cells;

// As Collector's `allocate` and `resize`.
Object *cells_allocate(Cells *cells, Heap *heap, Tag tag, uint64_t size);
Object *cells_resize(Heap *heap, Object *storage, uint64_t size);

// Frees every object whose colour is 0, sets that of the others to 0, and rebuilds the free lists.
void cells_sweep(Cells *cells, Heap *heap);

// Gives spare pages back to the system, but for `size` bytes of them.
void cells_trim(Cells *cells, uint64_t size);
void cells_free(Cells *cells);
