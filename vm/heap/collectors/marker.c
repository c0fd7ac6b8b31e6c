// Colours that two threads agree on, and the thread that marks. The header gives the idea.
#include "vm/heap/collectors/marker.h"

#include <sched.h>
#include <stdlib.h>

// ---- Colours ----
//
// An object's `count` holds the number of a cycle and a colour. With any other number than the
// present one it is white, so a new cycle turns every object white at no cost. This is the only
// word that both threads write, and they do it atomically.

typedef enum { WHITE, GREY, BEING_SCANNED, BLACK, COLOURS } Colour;

static uint32_t mark_of(const Marker *marker, Colour colour)
{
    return marker->cycle * COLOURS + colour;
}

static Colour colour_in(const Marker *marker, uint32_t mark)
{
    uint32_t colour = mark - mark_of(marker, WHITE);
    return colour < COLOURS ? (Colour)colour : WHITE;
}

// False if the object is that dark already. Where both threads try at once, one of them succeeds.
static bool darken(const Marker *marker, Object *object, Colour colour)
{
    uint32_t seen = __atomic_load_n(&object->count, __ATOMIC_RELAXED);
    while (colour_in(marker, seen) < colour) {
        if (__atomic_compare_exchange_n(&object->count, &seen, mark_of(marker, colour), true,
                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED))
            return true;
    }
    return false;
}

// Whoever sees black also knows that the scan's reading is over: "acquire" pairs with "release".
bool marker_is_black(const Marker *marker, const Object *object)
{
    return __atomic_load_n(&object->count, __ATOMIC_ACQUIRE) == mark_of(marker, BLACK);
}

void marker_adopt(const Marker *marker, Object *new_object)
{
    __atomic_store_n(&new_object->count, mark_of(marker, BLACK), __ATOMIC_RELEASE);
}

// ---- Scanning ----

static void shade(void *context, Object **reference)
{
    Scanner *scanner = context;
    scanner->work++;
    if (darken(scanner->marker, *reference, GREY)) {
        object_stack_push(&scanner->grey, *reference);
        heap_tell(scanner->marker->heap, HEAP_GREY, *reference, 0);
    }
}

static void scan(Scanner *scanner, Object *object)
{
    if (!darken(scanner->marker, object, BEING_SCANNED))
        return;
    scanner->work++;
    scanner->overhead += WORK_PER_SCANNED_OBJECT + object_width(object) / VALUES_PER_WORK;
    object_read_children(object, (Visitor){shade, scanner});
    marker_adopt(scanner->marker, object);
    heap_tell(scanner->marker->heap, HEAP_BLACK, object, 0);
}

static void scan_until(Scanner *scanner, uint64_t end)
{
    while (scanner->grey.count > 0 && scanner->work < end)
        scan(scanner, object_stack_pop(&scanner->grey));
}

// ---- The second thread ----

static void move_objects(ObjectStack *to, ObjectStack *from)
{
    while (from->count > 0)
        object_stack_push(to, object_stack_pop(from));
}

// False once the cycle is ending and nothing is left.
static bool wait_for_grey(Marker *marker, Scanner *scanner)
{
    pthread_mutex_lock(&marker->lock);
    while (marker->handed_over.count == 0 && !marker->is_ending)
        pthread_cond_wait(&marker->has_news, &marker->lock);
    move_objects(&scanner->grey, &marker->handed_over);
    pthread_mutex_unlock(&marker->lock);
    return scanner->grey.count > 0;
}

// Its scanner is a local variable, since two threads that write to one cache line slow each other.
static void *run_thread(void *context)
{
    Marker *marker = context;
    Scanner scanner = {.marker = marker};
    while (wait_for_grey(marker, &scanner))
        scan_until(&scanner, UINT64_MAX);
    free(scanner.grey.items);
    marker->thread_cost = scanner.work + scanner.overhead;
    return NULL;
}

static void hand_over(Marker *marker, bool is_ending)
{
    if (!marker->has_thread || (marker->program.grey.count == 0 && !is_ending))
        return;
    pthread_mutex_lock(&marker->lock);
    move_objects(&marker->handed_over, &marker->program.grey);
    marker->is_ending = is_ending;
    pthread_mutex_unlock(&marker->lock);
    pthread_cond_signal(&marker->has_news);
}

// ---- What the program's thread calls ----

void marker_shade(void *context, Object **reference)
{
    Marker *marker = context;
    shade(&marker->program, reference);
    marker->heap->marking_work++;
    hand_over(marker, false);
}

void marker_blacken(Marker *marker, Object *object)
{
    uint64_t before = marker->program.work;
    scan(&marker->program, object);
    marker->heap->marking_work += marker->program.work - before;
    hand_over(marker, false);
    while (!marker_is_black(marker, object))
        sched_yield(); // the other thread is in the middle of it
}

// A generator that is running is changed without a barrier, so it must be black from the start.
static void shade_root(void *marker, Object **root)
{
    marker_shade(marker, root);
    if ((*root)->tag == TAG_GENERATOR && ((Generator *)*root)->state == GENERATOR_RUNNING)
        marker_blacken(marker, *root);
}

void marker_begin(Marker *marker, bool wants_thread)
{
    marker->cycle++;
    marker->is_ending = false;
    heap_visit_roots(marker->heap, (Visitor){shade_root, marker});
    marker->has_thread =
        wants_thread && pthread_create(&marker->thread, NULL, run_thread, marker) == 0;
    hand_over(marker, false);
}

static uint64_t scan_for(Marker *marker, uint64_t work)
{
    uint64_t before = marker->program.work;
    scan_until(&marker->program, before + work);
    marker->heap->marking_work += marker->program.work - before;
    return marker->program.work - before;
}

void marker_take_turn(Marker *marker, uint64_t work)
{
    marker->heap->work_aside += scan_for(marker, work);
}

// Only now is the run charged, because only the sum of the two threads' work is the same each time.
void marker_finish(Marker *marker)
{
    Scanner *program = &marker->program;
    hand_over(marker, true);
    if (marker->has_thread)
        pthread_join(marker->thread, NULL);
    marker->has_thread = false;
    scan_for(marker, INT64_MAX);
    marker->heap->overhead += program->work + program->overhead + marker->thread_cost;
    program->work = program->overhead = marker->thread_cost = 0;
}

void marker_init(Marker *marker, Heap *heap)
{
    *marker = (Marker){.heap = heap, .program.marker = marker};
    pthread_mutex_init(&marker->lock, NULL);
    pthread_cond_init(&marker->has_news, NULL);
}

void marker_free(Marker *marker)
{
    if (marker->has_thread)
        marker_finish(marker);
    pthread_mutex_destroy(&marker->lock);
    pthread_cond_destroy(&marker->has_news);
    free(marker->program.grey.items);
    free(marker->handed_over.items);
}
