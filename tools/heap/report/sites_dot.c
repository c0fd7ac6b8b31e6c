// The object graph of a large heap. A box stands for the live objects of one site, or for its
// garbage, and an arrow for all the references between two boxes.
#include "base/dot.h"
#include "tools/heap/report/boxes.h"

#define ROOTS NO_INDEX

typedef struct {
    uint32_t from, to; // groups
    uint32_t is_weak;
} Ends;

typedef struct {
    Ends ends;
    uint64_t count;
} Bundle;

typedef struct {
    Arena *arena;
    Table ids;
    VECTOR(Bundle) list;
} Bundles;

static uint32_t group_of(uint32_t origin, Fate fate)
{
    return origin * FATE_COUNT + fate;
}

static const char *id_of(Arena *arena, uint32_t group)
{
    return group == ROOTS ? "roots" : arena_format(arena, "site%u", group);
}

static void add_reference(Bundles *bundles, uint32_t from, const Piece *to, bool is_weak)
{
    Ends ends = {from, group_of(to->origin, to->fate), is_weak};
    uint32_t *id =
        table_at(bundles->arena, &bundles->ids, (Text){(const char *)&ends, sizeof ends});
    if (*id == NO_INDEX) {
        *id = bundles->list.count;
        VECTOR_PUSH(bundles->arena, &bundles->list, (Bundle){.ends = ends});
    }
    bundles->list.items[*id].count++;
}

static Bundles bundle_references(const Snapshot *snapshot)
{
    Bundles bundles = {.arena = snapshot->arena};
    for (uint32_t i = 0; i < snapshot->roots.count; i++)
        add_reference(&bundles, ROOTS, snapshot_find(snapshot, snapshot->roots.items[i].target),
                      false);
    for (uint32_t i = 0; i < snapshot->objects.count; i++) {
        const Piece *piece = snapshot_object(snapshot, i);
        for (Parts parts = {.vm = snapshot->vm, .whole = piece->object}; parts_next(&parts);) {
            if (parts.target)
                add_reference(&bundles, group_of(piece->origin, piece->fate),
                              snapshot_find(snapshot, parts.target), parts.child.is_weak);
        }
    }
    return bundles;
}

static void draw_site(FILE *out, const Snapshot *snapshot, const SiteTotal *total)
{
    Arena *arena = snapshot->arena;
    const Origin *origin = &snapshot->catalogue->origins.items[total->origin];
    for (Fate fate = 0; fate < FATE_COUNT; fate++) {
        Amount amount = total->amounts[fate];
        if (amount.objects == 0)
            continue;
        box_begin(out, id_of(arena, group_of(total->origin, fate)), fate_style(fate),
                  arena_format(arena, "%" PRIu64 " × %s", amount.objects, origin->type),
                  arena_format(arena, "line %u, %" PRIu64 " bytes, %s", origin->range.start.line,
                               amount.bytes, fate_name(fate)));
        if (*origin->quote)
            box_remark(out, origin->quote);
        box_end(out);
    }
}

static void draw_bundle(FILE *out, Arena *arena, Bundle bundle)
{
    Ends ends = bundle.ends;
    const BoxStyle *style = ends.from == ROOTS ? &root_style : fate_style(ends.from % FATE_COUNT);
    fprintf(out, "  \"%s\" -> \"%s\" [label=\"%" PRIu64 "\", color=\"%s\", fontcolor=\"%s\"%s];\n",
            id_of(arena, ends.from), id_of(arena, ends.to), bundle.count, style->edge, style->ink,
            ends.is_weak ? ", style=dashed" : "");
}

void sites_write_dot(FILE *out, const HeapView *view)
{
    const Snapshot *snapshot = &view->snapshot;
    graph_begin(out, view,
                view->by_site ? "Summarised by site. An arrow counts references."
                              : "The heap is large, so it is summarised by site. An arrow counts "
                                "references.");
    box_begin(out, "roots", &root_style, "roots", NULL);
    box_end(out);
    SiteTotals totals = totals_by_site(snapshot);
    for (uint32_t i = 0; i < totals.count; i++)
        draw_site(out, snapshot, &totals.items[i]);
    Bundles bundles = bundle_references(snapshot);
    for (uint32_t i = 0; i < bundles.list.count; i++)
        draw_bundle(out, snapshot->arena, bundles.list.items[i]);
    dot_end(out);
}
