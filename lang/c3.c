// C3 linearisation (Barrett and others, "A Monotonic Superclass Linearization for Dylan", 1996):
// a class comes before its bases, bases keep their written order, and each base's own order holds.
// The order of a class merges several lists: the order of each base, and the bases themselves.
// Again and again the merge takes the first head that stands in no list's tail.
#include "lang/c3.h"

#include <stdlib.h>

#include "base/text.h"

typedef struct {
    const uint32_t *head, *end;
} List;

typedef struct {
    List *lists;
    uint32_t list_count;
    uint32_t *tails; // for each class, the number of tails that it stands in
} Merge;

static void add_list(Merge *merge, Indexes classes)
{
    if (classes.count == 0)
        return;
    merge->lists[merge->list_count++] = (List){classes.items, classes.items + classes.count};
    for (uint32_t i = 1; i < classes.count; i++)
        merge->tails[classes.items[i]]++;
}

// The first list that is not used up and, if asked, whose head may come next; or NULL.
static const List *first_list(const Merge *merge, bool with_free_head)
{
    for (uint32_t i = 0; i < merge->list_count; i++) {
        const List *list = &merge->lists[i];
        if (list->head < list->end && (!with_free_head || merge->tails[*list->head] == 0))
            return list;
    }
    return NULL;
}

static void drop_head(Merge *merge, uint32_t class_index)
{
    for (uint32_t i = 0; i < merge->list_count; i++) {
        List *list = &merge->lists[i];
        if (list->head < list->end && *list->head == class_index && ++list->head < list->end)
            merge->tails[*list->head]--;
    }
}

// The list that keeps a class from coming next.
static uint32_t blocking_list(const Merge *merge, uint32_t class_index)
{
    for (uint32_t i = 0; i < merge->list_count; i++) {
        const List *list = &merge->lists[i];
        for (const uint32_t *next = list->end - 1; next > list->head; next--) {
            if (*next == class_index)
                return i;
        }
    }
    return 0;
}

// Every head is blocked by another, so following the blockers ends in a cycle: the conflict.
static void report_conflict(const Merge *merge, const Classes *classes, const Class *class,
                            Indexes bases, Diagnostics *diagnostics)
{
    uint32_t first = *first_list(merge, false)->head;
    for (uint32_t i = 0; i < merge->list_count; i++)
        first = *merge->lists[blocking_list(merge, first)].head;

    Buffer demands = {0};
    uint32_t later = first;
    do {
        uint32_t list = blocking_list(merge, later), earlier = *merge->lists[list].head;
        bool is_base = list < bases.count;
        buffer_format(&demands, "%s%s `%s` puts `%s` before `%s`", demands.length ? ", but " : "",
                      is_base ? "the order of" : "the list of bases of",
                      is_base ? classes->items[bases.items[list]].name : class->name,
                      classes->items[earlier].name, classes->items[later].name);
        later = earlier;
    } while (later != first);

    Diagnostic *error = report_error(diagnostics, class->range, "class `%s` has no C3 order: %s",
                                     class->name, buffer_string(&demands));
    add_hint(diagnostics, error,
             "list a class before those it inherits from, and bases in the same order everywhere");
    buffer_free(&demands);
}

bool c3_linearise(Arena *arena, Classes *classes, uint32_t index, uint32_t *scratch,
                  Diagnostics *diagnostics)
{
    Class *class = &classes->items[index];
    Indexes bases = {0};
    for (uint32_t i = 0; i < class->bases.count; i++) {
        if (!classes->items[class->bases.items[i]].is_interface)
            VECTOR_PUSH(arena, &bases, class->bases.items[i]);
    }
    Merge merge = {.lists = memory_allocate(bases.count + 1, sizeof(List))};
    merge.tails = scratch;
    for (uint32_t i = 0; i < bases.count; i++)
        add_list(&merge, classes->items[bases.items[i]].order);
    add_list(&merge, bases);

    VECTOR_PUSH(arena, &class->order, index);
    for (const List *list = first_list(&merge, true); list; list = first_list(&merge, true)) {
        VECTOR_PUSH(arena, &class->order, *list->head);
        drop_head(&merge, *list->head);
    }

    bool merged = first_list(&merge, false) == NULL;
    if (!merged)
        report_conflict(&merge, classes, class, bases, diagnostics);
    for (const List *list = first_list(&merge, false); list; list = first_list(&merge, false))
        drop_head(&merge, *list->head);
    free(merge.lists);
    return merged;
}
