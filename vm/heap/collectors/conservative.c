// Conservative collection (Boehm and Weiser, 1988): mark-sweep for a language that does not say
// where its references are. Every word of the roots is taken for an address, and if that lies
// anywhere inside an object, the object stays. So a variable that is out of scope keeps what it
// last held, and an int keeps whatever it happens to point at. Inside objects, references are known
// exactly.
//
// Real addresses change from run to run, so these are made of the places in the map of memory.
#include <stdlib.h>
#include <string.h>

#include "vm/heap/cells.h"
#include "vm/heap/collectors/collectors.h"
#include "vm/machine.h"

// ---- Addresses ----

// Round numbers, so that a reader finds the page and the offset in an address's digits.
#define FIRST_PAGE UINT64_C(1000000000)
#define PAGE_DISTANCE UINT64_C(100000)
#define FIRST_BLOCK UINT64_C(1000000000000000)
#define BLOCK_DISTANCE UINT64_C(10000000000)

uint64_t placement_address(Placement place)
{
    return place.offset + (strcmp(place.space, "page") == 0
                               ? FIRST_PAGE + place.region * PAGE_DISTANCE
                               : FIRST_BLOCK + place.region * BLOCK_DISTANCE);
}

// A page, or a large object, which is like a page of one cell.
typedef struct {
    uint64_t address, size, cell_size;
    char *memory;
} Area;

typedef struct {
    Arena arena;
    VECTOR(Area) areas; // in order of address
    RootGuesser guesser;
} Search;

// Two that overlap count as equal.
static int by_address(const void *first, const void *second)
{
    const Area *a = first, *b = second;
    if (a->address < b->address)
        return b->address - a->address < a->size ? 0 : -1;
    return a->address - b->address < b->size ? 0 : 1;
}

static void list_areas(Search *search, const Cells *cells)
{
    for (Page *page = cells->pages; page; page = page->next)
        VECTOR_PUSH(&search->arena, &search->areas,
                    (Area){placement_address((Placement){"page", page->number, 0}),
                           (uint64_t)page->cell_count * page->cell_size, page->cell_size,
                           (char *)page->cells});
    for (LargeBlock *block = cells->large_blocks; block; block = block->next)
        VECTOR_PUSH(&search->arena, &search->areas,
                    (Area){placement_address((Placement){"large object", block->number, 0}),
                           block->size, block->size, (char *)block->object});
    if (search->areas.count > 0)
        qsort(search->areas.items, search->areas.count, sizeof(Area), by_address);
}

// Boehm's test of a word: is it in the heap, and is the cell that it points into in use?
static Object *object_at(const Search *search, uint64_t word)
{
    if (word < FIRST_PAGE || search->areas.count == 0)
        return NULL;
    const Area *area = bsearch(&(Area){.address = word, .size = 1}, search->areas.items,
                               search->areas.count, sizeof(Area), by_address);
    if (!area)
        return NULL;
    uint64_t cell = (word - area->address) / area->cell_size;
    Object *object = (Object *)(area->memory + cell * area->cell_size);
    return object->tag == TAG_UNUSED ? NULL : object;
}

// ---- Roots ----

// What a machine without tags would hold in place of the value. Nothing else here reads a tag.
static uint64_t word_of(Value value)
{
    const Object *object = value_heap_object(value);
    if (object)
        return placement_address(cells_placement(object, object_size(object)));
    return value.tag == TAG_INT || value.tag == TAG_FLOAT ? (uint64_t)value.as.integer : 0;
}

static void try_words(const Search *search, uint32_t frame, const Value *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        Object *target = object_at(search, word_of(values[i]));
        if (target)
            search->guesser.found(search->guesser.context, &(GuessedRoot){frame, i, target});
    }
}

static void guess_roots(const Heap *heap, RootGuesser guesser)
{
    const Vm *vm = heap->vm;
    Search search = {.guesser = guesser};
    list_areas(&search, heap->state);
    try_words(&search, NO_INDEX, vm->stack, vm->program.bytecode->globals.count);
    for (uint32_t i = 0; i < vm_frame_count(vm); i++) {
        const Frame *frame = &vm->frames[i];
        try_words(&search, i, frame->slots, frame->routine->slot_count + frame_depth(vm, frame));
    }
    arena_free(&search.arena);
}

static void visit_guess(void *context, const GuessedRoot *root)
{
    const Visitor *visitor = context;
    visitor->visit(visitor->context, &(Object *){root->target});
}

static void visit_roots(Heap *heap, Visitor visitor)
{
    Vm *vm = heap->vm;
    heap->overhead += (uint64_t)(frame_operands(vm->frame) - vm->stack);
    guess_roots(heap, (RootGuesser){&visitor, visit_guess});
    visit_values(&vm->persistent, 1, visitor);
    for (Frame *frame = vm->frames; frame <= vm->frame; frame++)
        frame_visit_links(frame, visitor);
}

// ---- The rest is mark-sweep, whose state starts with its Cells ----

static void start(Heap *heap)
{
    mark_sweep_collector.start(heap);
    ((Cells *)heap->state)->knows_placements = true;
}

static void end(Heap *heap)
{
    mark_sweep_collector.end(heap);
}

static Object *allocate(Heap *heap, Tag tag, uint64_t size)
{
    return cells_allocate(heap->state, heap, tag, size);
}

static Object *resize(Heap *heap, Object *storage, uint64_t size)
{
    return cells_resize(heap->state, heap, storage, size);
}

static void collect(Heap *heap, CollectReason reason)
{
    mark_sweep_collector.collect(heap, reason);
}

static void walk(const Heap *heap, const HeapWalker *walker)
{
    cells_walk(heap->state, walker);
}

const Collector conservative_collector = {
    .name = "conservative",
    .start = start,
    .end = end,
    .allocate = allocate,
    .collect = collect,
    .walk = walk,
    .may_miss_garbage = true,
    .resize = resize,
    .visit_roots = visit_roots,
    .guess_roots = guess_roots,
};
