#include "tools/heap/leaks.h"

#include <stdlib.h>

static int most_bytes_first(const void *first, const void *second)
{
    const SiteTotal *a = first, *b = second;
    for (Fate fate = 0; fate < FATE_COUNT; fate++) {
        if (a->amounts[fate].bytes != b->amounts[fate].bytes)
            return a->amounts[fate].bytes > b->amounts[fate].bytes ? -1 : 1;
    }
    return (a->origin > b->origin) - (a->origin < b->origin);
}

SiteTotals totals_by_site(const Snapshot *snapshot)
{
    SiteTotals totals = {0};
    uint32_t *rows = ARENA_ARRAY(snapshot->arena, uint32_t, snapshot->catalogue->origins.count + 1);
    for (uint32_t i = 0; i < snapshot->objects.count; i++) {
        const Piece *piece = snapshot_object(snapshot, i);
        if (!rows[piece->origin]) { // which count from 1
            VECTOR_PUSH(snapshot->arena, &totals, (SiteTotal){.origin = piece->origin});
            rows[piece->origin] = totals.count;
        }
        SiteTotal *total = &totals.items[rows[piece->origin] - 1];
        total->amounts[piece->fate].objects++;
        total->amounts[piece->fate].bytes += piece->bytes;
        if (piece->fate == FATE_LIVE && !total->oldest_live)
            total->oldest_live = piece->number;
    }
    if (totals.count > 1)
        qsort(totals.items, totals.count, sizeof(SiteTotal), most_bytes_first);
    return totals;
}

static const char *label_between(const Snapshot *snapshot, const Piece *holder, const Piece *held)
{
    Buffer label = {0};
    Parts parts = {.vm = snapshot->vm, .whole = holder->object, .label = &label};
    while (parts_next(&parts) && parts.target != held->object) {
    }
    return buffer_finish(&label, snapshot->arena).bytes;
}

Path path_from_root(const Snapshot *snapshot, const Piece *goal)
{
    Path path = {.goal = goal};
    if (goal->distance == 0)
        return path;
    path.links.items = ARENA_ARRAY(snapshot->arena, PathLink, goal->distance);
    path.links.count = path.links.capacity = goal->distance;
    const Piece *piece = goal;
    while (piece->distance > 1) {
        const Piece *holder = &snapshot->pieces.items[piece->holder];
        path.links.items[piece->distance - 1] =
            (PathLink){label_between(snapshot, holder, piece), piece};
        piece = holder;
    }
    path.root = &snapshot->roots.items[piece->holder];
    path.links.items[0] = (PathLink){path.root->name, piece};
    return path;
}
