// Memory for objects that stay where they are. A small object takes a cell in a page whose cells
// all have its size, and the free cells of each size are linked into a free list. A large object
// gets a block of its own from malloc().
#pragma once

#include "vm/heap/heap.h"

enum { PAGE_BYTES = 16 * 1024 };

typedef struct Page {
    WORD struct Page *next;
    WORD uint32_t number;
    uint16_t cell_size, cell_count;
    uint64_t cells[];
} Page;

typedef struct LargeBlock {
    struct LargeBlock *next, **link; // `link` is the pointer that leads here
    uint32_t size, number;
    uint64_t object[];
} LargeBlock;

// Zeroed, it is empty.
typedef struct {
    Page *pages;
    Page *spare_pages; // empty, and ready for any size
    LargeBlock *large_blocks;
    uint32_t pages_made, blocks_made;
    uint32_t hole; // the size of the largest block that sweeping has freed; 0 once it is reused
    // Whether the heap may take cells by itself, from its own lists, without asking the collector.
    bool shares_lists;
    bool knows_placements; // even without a listener
    FreeCell *own_lists[SIZE_CLASSES];
} Cells;

// As Collector's `allocate`, `resize` and `walk`.
Object *cells_allocate(Cells *cells, Heap *heap, Tag tag, uint64_t size);
Object *cells_resize(Cells *cells, Heap *heap, Object *storage, uint64_t size);
void cells_walk(const Cells *cells, const HeapWalker *walker);

// Bare memory, for an object that is moving in; NULL if the machine has none.
Object *cells_take(Cells *cells, Heap *heap, uint64_t size);

// Only while the heap has a listener, or with `knows_placements`.
Placement cells_placement(const Object *object, uint64_t size);

// Puts one object's memory on its free list. cells_release() also subtracts it from `used`.
void cells_give_back(Cells *cells, Heap *heap, Object *object);
void cells_release(Cells *cells, Heap *heap, Object *object);

// Goes through the objects. Each may be released once it has been given; new ones may be missed.
typedef struct {
    Page *page;
    uint32_t index;
    LargeBlock *block;
} CellCursor;

CellCursor cells_cursor(const Cells *cells);
Object *cells_next(CellCursor *cursor);

void cells_free(Cells *cells);

// ---- Sweeping ----

// Frees every object whose colour is 0, sets that of the others to 0, and rebuilds the free lists.
void cells_sweep(Cells *cells, Heap *heap);

// Frees nothing, but finds the pages that single releases have emptied.
void cells_gather(Cells *cells, Heap *heap);

// Gives spare pages back to the system, but for `size` bytes of them.
void cells_trim(Cells *cells, uint64_t size);

// The heap allocates from shared lists without telling anyone. A listener must hear of every
// allocation, so the lists are not shared while there is one.
ALWAYS_INLINE FreeCell **cells_lists(Cells *cells, Heap *heap)
{
    return cells->shares_lists && !heap->listener ? heap->free_cells : cells->own_lists;
}

ALWAYS_INLINE FreeCell *page_cell(Page *page, uint32_t index)
{
    return (FreeCell *)((char *)page->cells + (size_t)index * page->cell_size);
}
