#include <inttypes.h>
#include <stdlib.h>

#include "vm/heap/collectors/collectors.h"
#include "vm/heap/collectors/manual.h"
#include "vm/inspect.h"

static int by_site(const void *first, const void *second)
{
    const Object *a = *(Object *const *)first, *b = *(Object *const *)second;
    if (a->site != b->site)
        return a->site < b->site ? -1 : 1;
    return (a->serial > b->serial) - (a->serial < b->serial);
}

static uint64_t size_with_storage(const Object *object)
{
    const Object *storage = object->tag == TAG_LIST  ? (const Object *)((const List *)object)->items
                            : object->tag == TAG_MAP ? (const Object *)((const Map *)object)->table
                                                     : NULL;
    return object_size(object) + (storage ? object_size(storage) : 0);
}

void report_leaks(const Cells *cells, const Heap *heap, Diagnostics *diagnostics)
{
    ObjectStack leaks = {0};
    CellCursor cursor = cells_cursor(cells);
    for (Object *object; (object = cells_next(&cursor));) {
        if (awaits_free(object) && !object->colour)
            object_stack_push(&leaks, object);
    }
    if (leaks.count > 0)
        qsort(leaks.items, leaks.count, sizeof(Object *), by_site);

    for (size_t first = 0, end = 0; first < leaks.count; first = end) {
        Object *object = leaks.items[first];
        uint64_t size = 0;
        for (; end < leaks.count && leaks.items[end]->site == object->site; end++)
            size += size_with_storage(leaks.items[end]);
        report_warning(diagnostics, vm_site(heap->vm, object->site, NULL)->range,
                       "leak: %zu %s object%s made here %s never freed (%" PRIu64 " bytes)",
                       end - first, value_type_name(object_value(object->tag, object)),
                       end - first == 1 ? "" : "s", end - first == 1 ? "was" : "were", size);
    }
    free(leaks.items);
}
