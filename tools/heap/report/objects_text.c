// The heap at one moment, as text: its roots and objects, or why one is alive, and then its sites.
#include "tools/heap/report/common.h"

static void write_roots(FILE *out, const HeapView *view)
{
    const Snapshot *snapshot = &view->snapshot;
    uint32_t count = snapshot->roots.count;
    uint32_t shown = view->lists_all || count < MOST_OBJECTS ? count : MOST_OBJECTS;
    fputs(count ? "\nRoots" : "\nRoots\n  none leads into the heap", out);
    for (uint32_t i = 0; i < shown; i++) {
        const Root *root = &snapshot->roots.items[i];
        if (i == 0 || root->holder != root[-1].holder)
            fprintf(out, "\n  %s: ", root->holder_name);
        else
            fputs(", ", out);
        fprintf(out, "%s -> #%u", root->name, snapshot_find(snapshot, root->target)->number);
    }
    if (shown < count)
        fprintf(out, "\n  and %u more", count - shown);
    fputc('\n', out);
}

static void write_parts(FILE *out, const HeapView *view, const Piece *piece)
{
    const Snapshot *snapshot = &view->snapshot;
    const char *content = piece_content(snapshot, piece);
    if (content)
        fprintf(out, ": %s", content);
    Buffer label = {0};
    uint32_t count = 0;
    for (Parts parts = {snapshot->vm, piece->object, .label = &label}; parts_next(&parts);) {
        if (++count > MOST_PARTS && !view->lists_all)
            continue;
        const char *sign = parts.child.is_weak && parts.target ? "~> "
                           : parts.target                      ? "-> "
                                                               : "= ";
        fprintf(out, "%s%s%s%s%s", count > 1 || content ? ", " : ": ", buffer_string(&label),
                label.length ? " " : "", label.length || parts.target ? sign : "",
                value_in_words(snapshot, parts.child.value));
    }
    if (count > MOST_PARTS && !view->lists_all)
        fprintf(out, ", and %u more", count - MOST_PARTS);
    buffer_free(&label);
}

static void write_object(FILE *out, const HeapView *view, const Piece *piece)
{
    const Snapshot *snapshot = &view->snapshot;
    const char *note = header_note(view->experiment->options.collector);
    fprintf(out, "  #%u %s (%" PRIu64 " bytes", piece->number,
            origin_in_words(snapshot->arena, piece_origin(snapshot, piece)), piece->bytes);
    if (note)
        fprintf(out, ", %s %u", note, piece->object->count);
    if (piece_mistaken_root(snapshot, piece))
        fprintf(out, ", kept by %s", piece_mistaken_root(snapshot, piece)->name);
    fputc(')', out);
    if (piece->fate != FATE_FREED)
        write_parts(out, view, piece);
    fputc('\n', out);
}

static void write_objects(FILE *out, const HeapView *view)
{
    static const char *const headings[] = {"Live", "Garbage, not yet freed", "Ended by free()"};
    const Snapshot *snapshot = &view->snapshot;
    for (Fate fate = 0; fate < FATE_COUNT; fate++) {
        if (snapshot->amounts[fate].objects > 0)
            fprintf(out, "\n%s\n", headings[fate]);
        for (uint32_t i = 0; i < snapshot->objects.count; i++) {
            if (snapshot_object(snapshot, i)->fate == fate)
                write_object(out, view, snapshot_object(snapshot, i));
        }
    }
}

static void write_sites(FILE *out, const Snapshot *snapshot)
{
    SiteTotals totals = totals_by_site(snapshot);
    fprintf(out, "\n%10s %8s %8s %8s  %s\n", "live bytes", "objects", "oldest", "garbage", "site");
    for (uint32_t i = 0; i < totals.count; i++) {
        const SiteTotal *total = &totals.items[i];
        const Origin *origin = &snapshot->catalogue->origins.items[total->origin];
        Amount live = total->amounts[FATE_LIVE], garbage = total->amounts[FATE_GARBAGE];
        if (live.objects + garbage.objects == 0)
            continue;
        fprintf(out, "%10" PRIu64 " %8" PRIu64 " %8s %8" PRIu64 "  %s%s%s\n", live.bytes,
                live.objects,
                live.objects ? arena_format(snapshot->arena, "#%u", total->oldest_live) : "-",
                garbage.objects, origin_in_words(snapshot->arena, origin),
                *origin->quote ? ": " : "", origin->quote);
    }
}

static void write_links(FILE *out, const HeapView *view)
{
    const Path *path = view->why;
    const Snapshot *snapshot = &view->snapshot;
    for (uint32_t i = 0, skipped = 0; i < path->links.count; i++) {
        PathLink link = path->links.items[i];
        if (view_skips_link(view, i)) {
            skipped++;
            continue;
        }
        if (i > 0 && view_skips_link(view, i - 1))
            fprintf(out, "  ... %u more; --all lists them\n", skipped);
        const char *holder =
            i == 0 ? path->root->holder_name : piece_name(snapshot, path->links.items[i - 1].piece);
        fprintf(out, "  %s: %s%s-> #%u %s\n", holder, link.label, *link.label ? " " : "",
                link.piece->number,
                origin_in_words(snapshot->arena, piece_origin(snapshot, link.piece)));
    }
}

static void write_why(FILE *out, const HeapView *view)
{
    const Path *path = view->why;
    const char *verdict =
        path->goal->fate == FATE_FREED
            ? (path->root ? "was ended by free(), but a reference to it dangles:"
                          : "was ended by free().")
            : (path->root ? "is alive. The shortest path from a root:"
                          : "is garbage: no root leads to it, but it is not freed yet.");
    if (piece_mistaken_root(&view->snapshot, path->goal))
        verdict = "is garbage, but the collector takes a word for a reference that leads to it:";
    fprintf(out, "\n%s %s\n", piece_name(&view->snapshot, path->goal), verdict);
    if (path->root)
        write_links(out, view);
}

void objects_write_text(FILE *out, const HeapView *view)
{
    fprintf(out, "%s\n  %s\n", view_title(view), view_totals(view));
    if (view->why) {
        write_why(out, view);
    } else if (!view_is_by_site(view)) {
        write_roots(out, view);
        write_objects(out, view);
        return;
    } else if (!view->by_site) {
        fputs("The heap is large, so it is summarised by site; --all lists every object.\n", out);
    }
    write_sites(out, &view->snapshot);
}
