// Sweeping walks over every cell, live or not, and makes the free lists anew.
#include <stdlib.h>
#include <string.h>

#include "vm/heap/cells.h"
#include "vm/heap/collector.h"

// Gives the number of objects that stay. Unless that is 0, the other cells join their free list.
ALWAYS_INLINE uint32_t sweep_page(Page *page, Heap *heap, FreeCell **list, bool frees_unmarked)
{
    FreeCell *first = *list;
    uint32_t live = 0;
    uint64_t freed = 0;
    for (uint32_t i = page->cell_count; i-- > 0;) {
        FreeCell *cell = page_cell(page, i);
        if (frees_unmarked ? cell->header.colour : cell->header.tag != TAG_UNUSED) {
            if (frees_unmarked)
                cell->header.colour = 0;
            live++;
            continue;
        }
        freed += cell->header.tag != TAG_UNUSED;
        cell->header.tag = TAG_UNUSED;
        cell->next = first;
        first = cell;
    }
    heap->used -= freed * page->cell_size;
    heap->work += frees_unmarked ? live + freed : 0;
    if (live)
        *list = first;
    return live;
}

// Gives the number of objects that stay.
ALWAYS_INLINE uint64_t sweep_pages(Cells *cells, Heap *heap, bool frees_unmarked)
{
    FreeCell **lists = cells_lists(cells, heap);
    memset(lists, 0, sizeof cells->own_lists);
    uint64_t total = 0;
    heap_count_pass(heap);
    for (Page **link = &cells->pages, *page; (page = *link);) {
        uint32_t live =
            sweep_page(page, heap, &lists[page->cell_size / OBJECT_ALIGNMENT], frees_unmarked);
        total += live;
        if (live) {
            link = &page->next;
            continue;
        }
        *link = page->next;
        heap->paged -= PAGE_BYTES;
        page->next = cells->spare_pages;
        cells->spare_pages = page;
    }
    return total;
}

static uint64_t sweep_large_blocks(Cells *cells, Heap *heap)
{
    uint64_t live = 0;
    for (LargeBlock *block = cells->large_blocks, *next; block; block = next) {
        Object *object = (Object *)block->object;
        next = block->next;
        heap->work++;
        if (object->colour) {
            object->colour = 0;
            live++;
        } else {
            heap->used -= block->size;
            cells->hole = block->size > cells->hole ? block->size : cells->hole;
            cells_give_back(cells, heap, object);
        }
    }
    return live;
}

// A pass of its own keeps the listener out of the loop above.
static void tell_what_is_swept(const Cells *cells, Heap *heap)
{
    CellCursor cursor = cells_cursor(cells);
    for (const Object *object; (object = cells_next(&cursor));) {
        if (!object->colour)
            heap_tell(heap, HEAP_FREE, object, object_size(object));
    }
}

void cells_sweep(Cells *cells, Heap *heap)
{
    if (heap->listener)
        tell_what_is_swept(cells, heap);
    heap->live_objects = sweep_pages(cells, heap, true) + sweep_large_blocks(cells, heap);
}

void cells_gather(Cells *cells, Heap *heap)
{
    sweep_pages(cells, heap, false);
    cells_trim(cells, 0);
}

void cells_trim(Cells *cells, uint64_t size)
{
    Page **link = &cells->spare_pages;
    for (uint64_t kept = 0; *link && kept < size; kept += PAGE_BYTES)
        link = &(*link)->next;
    for (Page *page = *link, *next; page; page = next) {
        next = page->next;
        free(page);
    }
    *link = NULL;
}
