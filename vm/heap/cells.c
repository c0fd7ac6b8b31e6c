// Handing out cells and large blocks, and sweeping up those that a collector has left unmarked.
#include <stdlib.h>
#include <string.h>

#include "vm/heap/cells.h"
#include "vm/heap/collector.h"

// For cells_placement(), pages are aligned, so that an object's address tells its page.
static Page *new_page(Cells *cells, const Heap *heap)
{
    bool is_aligned = heap->listener || cells->knows_placements;
    Page *page = is_aligned ? aligned_alloc(PAGE_BYTES, PAGE_BYTES) : malloc(PAGE_BYTES);
    if (page)
        page->number = cells->pages_made++;
    return page;
}

// Links the cells in the order of their addresses, so that neighbours in time are so in memory.
static FreeCell *add_page(Cells *cells, Heap *heap, uint16_t cell_size)
{
    Page *page = cells->spare_pages ? cells->spare_pages : new_page(cells, heap);
    if (!page)
        return NULL;
    if (page == cells->spare_pages)
        cells->spare_pages = page->next;
    *page = (Page){cells->pages, page->number, cell_size, (PAGE_BYTES - sizeof(Page)) / cell_size};
    cells->pages = page;
    heap->paged += PAGE_BYTES;

    FreeCell *first = NULL;
    for (uint32_t i = page->cell_count; i-- > 0;) {
        FreeCell *cell = page_cell(page, i);
        *cell = (FreeCell){.header.tag = TAG_UNUSED, .next = first};
        first = cell;
    }
    return first;
}

static Object *take_small(Cells *cells, Heap *heap, uint64_t size)
{
    FreeCell **list = &cells_lists(cells, heap)[size / OBJECT_ALIGNMENT];
    FreeCell *cell = *list ? *list : add_page(cells, heap, (uint16_t)size);
    if (!cell)
        return NULL;
    *list = cell->next;
    return &cell->header;
}

static void link_block(LargeBlock *block)
{
    *block->link = block;
    if (block->next)
        block->next->link = &block->next;
}

static Object *take_large(Cells *cells, uint64_t size)
{
    LargeBlock *block = malloc(sizeof(LargeBlock) + size);
    if (!block)
        return NULL;
    *block = (LargeBlock){cells->large_blocks, &cells->large_blocks, (uint32_t)size,
                          cells->blocks_made++};
    link_block(block);
    return (Object *)block->object;
}

Object *cells_take(Cells *cells, Heap *heap, uint64_t size)
{
    return size <= LARGEST_CELL ? take_small(cells, heap, size) : take_large(cells, size);
}

Placement cells_placement(const Object *object, uint64_t size)
{
    if (size > LARGEST_CELL)
        return (Placement){"large object", ((const LargeBlock *)object - 1)->number, 0};
    uint64_t offset = (uintptr_t)object % PAGE_BYTES;
    const Page *page = (const Page *)((const char *)object - offset);
    return (Placement){"page", page->number, offset - sizeof(Page)};
}

Object *cells_allocate(Cells *cells, Heap *heap, Tag tag, uint64_t size)
{
    Object *object = cells_take(cells, heap, size);
    if (!object)
        return NULL;
    heap_write_header(heap, object, tag, size);
    if (heap->listener)
        heap_tell_listener(
            heap, (HeapEvent){HEAP_ALLOCATE, object, size, NULL, cells_placement(object, size)});
    return object;
}

// realloc() prefers to grow a block where it is, even at the end of the process's memory, while a
// dead list's block lies unused. A new block goes into that hole, and can then grow there.
static LargeBlock *enlarge_block(Cells *cells, LargeBlock *old, uint64_t size)
{
    if (size > cells->hole)
        return realloc(old, sizeof(LargeBlock) + size);
    cells->hole = 0;
    LargeBlock *block = malloc(sizeof(LargeBlock) + size);
    if (block) {
        memcpy(block, old, sizeof(LargeBlock) + old->size);
        free(old);
    }
    return block;
}

Object *cells_resize(Cells *cells, Heap *heap, Object *storage, uint64_t size)
{
    if (object_size(storage) <= LARGEST_CELL)
        return NULL;
    LargeBlock *block = enlarge_block(cells, (LargeBlock *)storage - 1, size);
    if (!block)
        return NULL;
    heap->used += size - block->size;
    block->size = (uint32_t)size;
    link_block(block);
    heap_tell(heap, HEAP_RESIZE, (Object *)block->object, size);
    return (Object *)block->object;
}

void cells_give_back(Cells *cells, Heap *heap, Object *object)
{
    uint64_t size = object_size(object);
    object->tag = TAG_UNUSED;
    object->colour = 0;
    if (size <= LARGEST_CELL) {
        FreeCell **list = &cells_lists(cells, heap)[size / OBJECT_ALIGNMENT];
        ((FreeCell *)object)->next = *list;
        *list = (FreeCell *)object;
        return;
    }
    LargeBlock *block = (LargeBlock *)object - 1;
    *block->link = block->next;
    if (block->next)
        block->next->link = block->link;
    free(block);
}

void cells_release(Cells *cells, Heap *heap, Object *object)
{
    uint64_t size = object_size(object);
    heap_tell(heap, HEAP_FREE, object, size);
    heap->peak = heap_peak(heap);
    heap->used -= size;
    heap->live_objects--;
    heap->work++;
    cells_give_back(cells, heap, object);
}

CellCursor cells_cursor(const Cells *cells)
{
    return (CellCursor){.page = cells->pages, .block = cells->large_blocks};
}

Object *cells_next(CellCursor *cursor)
{
    for (; cursor->page; cursor->page = cursor->page->next, cursor->index = 0) {
        while (cursor->index < cursor->page->cell_count) {
            Object *object = &page_cell(cursor->page, cursor->index++)->header;
            if (object->tag != TAG_UNUSED)
                return object;
        }
    }
    LargeBlock *block = cursor->block;
    if (!block)
        return NULL;
    cursor->block = block->next;
    return (Object *)block->object;
}

void cells_walk(const Cells *cells, const HeapWalker *walker)
{
    for (Page *page = cells->pages; page; page = page->next) {
        Placement place = {"page", page->number, 0};
        walker->region(walker->context, place, (uint64_t)page->cell_count * page->cell_size,
                       page->cell_size);
        for (uint32_t i = 0; i < page->cell_count; i++, place.offset += page->cell_size) {
            if (page_cell(page, i)->header.tag != TAG_UNUSED)
                walker->object(walker->context, &page_cell(page, i)->header, place);
        }
    }
    for (const LargeBlock *block = cells->large_blocks; block; block = block->next) {
        Placement place = cells_placement((const Object *)block->object, block->size);
        walker->region(walker->context, place, block->size, 0);
        walker->object(walker->context, (const Object *)block->object, place);
    }
}

void cells_free(Cells *cells)
{
    cells_trim(cells, 0);
    cells->spare_pages = cells->pages;
    cells_trim(cells, 0);
    for (LargeBlock *block = cells->large_blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
}

// ---- Sweeping ----
//
// Sweeping walks over every cell, live or not, and makes the free lists anew.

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
