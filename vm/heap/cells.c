#include "vm/heap/cells.h"

#include <stdlib.h>
#include <string.h>

static FreeCell *cell_at(Page *page, uint32_t index)
{
    return (FreeCell *)((char *)page->cells + (size_t)index * page->cell_size);
}

// Links the cells in the order of their addresses, so that neighbours in time are so in memory.
static bool add_page(Cells *cells, Heap *heap, uint32_t cell_size)
{
    Page *page = cells->spare_pages;
    if (page)
        cells->spare_pages = page->next;
    else if (!(page = malloc(PAGE_BYTES)))
        return false;
    *page = (Page){cells->pages, cell_size, (PAGE_BYTES - sizeof(Page)) / cell_size};
    cells->pages = page;

    FreeCell *first = NULL;
    for (uint32_t i = page->cell_count; i-- > 0;) {
        FreeCell *cell = cell_at(page, i);
        *cell = (FreeCell){.header.tag = TAG_UNUSED, .next = first};
        first = cell;
    }
    heap->free_cells[cell_size / OBJECT_ALIGNMENT] = first;
    return true;
}

static Object *allocate_small(Cells *cells, Heap *heap, uint64_t size)
{
    FreeCell **list = &heap->free_cells[size / OBJECT_ALIGNMENT];
    if (!*list && !add_page(cells, heap, (uint32_t)size))
        return NULL;
    FreeCell *cell = *list;
    *list = cell->next;
    return &cell->header;
}

static void link_block(LargeBlock *block)
{
    *block->link = block;
    if (block->next)
        block->next->link = &block->next;
}

static Object *allocate_large(Cells *cells, uint64_t size)
{
    LargeBlock *block = malloc(sizeof(LargeBlock) + size);
    if (!block)
        return NULL;
    *block = (LargeBlock){cells->large_blocks, &cells->large_blocks, size};
    link_block(block);
    return (Object *)block->object;
}

Object *cells_allocate(Cells *cells, Heap *heap, Tag tag, uint64_t size)
{
    Object *object =
        size <= LARGEST_CELL ? allocate_small(cells, heap, size) : allocate_large(cells, size);
    if (object)
        heap_write_header(heap, object, tag, size);
    return object;
}

Object *cells_resize(Heap *heap, Object *storage, uint64_t size)
{
    if (object_size(storage) <= LARGEST_CELL)
        return NULL;
    LargeBlock *block = realloc((LargeBlock *)storage - 1, sizeof(LargeBlock) + size);
    if (!block)
        return NULL;
    heap->used += size - block->size;
    block->size = size;
    link_block(block);
    return (Object *)block->object;
}

// Gives the number of live objects. Unless that is 0, the other cells join their free list.
static uint32_t sweep_page(Page *page, Heap *heap)
{
    FreeCell **list = &heap->free_cells[page->cell_size / OBJECT_ALIGNMENT], *first = *list;
    uint32_t live = 0;
    uint64_t freed = 0;
    for (uint32_t i = page->cell_count; i-- > 0;) {
        FreeCell *cell = cell_at(page, i);
        if (cell->header.colour) {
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
    if (live)
        *list = first;
    return live;
}

static void sweep_pages(Cells *cells, Heap *heap)
{
    memset(heap->free_cells, 0, sizeof heap->free_cells);
    for (Page **link = &cells->pages, *page; (page = *link);) {
        uint32_t live = sweep_page(page, heap);
        heap->live_objects += live;
        if (live) {
            link = &page->next;
            continue;
        }
        *link = page->next;
        page->next = cells->spare_pages;
        cells->spare_pages = page;
    }
}

static void sweep_large_blocks(Cells *cells, Heap *heap)
{
    for (LargeBlock **link = &cells->large_blocks, *block; (block = *link);) {
        Object *object = (Object *)block->object;
        if (object->colour) {
            object->colour = 0;
            heap->live_objects++;
            block->link = link;
            link = &block->next;
            continue;
        }
        *link = block->next;
        heap->used -= block->size;
        free(block);
    }
}

void cells_sweep(Cells *cells, Heap *heap)
{
    heap->live_objects = 0;
    sweep_pages(cells, heap);
    sweep_large_blocks(cells, heap);
}

static void free_pages(Page *page)
{
    for (Page *next; page; page = next) {
        next = page->next;
        free(page);
    }
}

void cells_trim(Cells *cells, uint64_t size)
{
    Page **link = &cells->spare_pages;
    for (uint64_t kept = 0; *link && kept < size; kept += PAGE_BYTES)
        link = &(*link)->next;
    free_pages(*link);
    *link = NULL;
}

void cells_free(Cells *cells)
{
    free_pages(cells->pages);
    free_pages(cells->spare_pages);
    for (LargeBlock *block = cells->large_blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
}
