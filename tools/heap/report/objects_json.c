// The heap at one moment, as JSON. An object that is listed has all its references.
#include "tools/heap/report/common.h"

static void write_roots(JsonWriter *json, const Snapshot *snapshot)
{
    json_begin_array(json, "roots");
    for (uint32_t i = 0; i < snapshot->roots.count; i++) {
        const Root *root = &snapshot->roots.items[i];
        json_begin_object(json, NULL);
        json_put_string(json, "holder", root->holder_name);
        if (root->holder >= 0)
            json_put_int(json, "frame", root->holder);
        json_put_string(json, "name", root->name);
        json_put_int(json, "to", snapshot_find(snapshot, root->target)->number);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_references(JsonWriter *json, const Snapshot *snapshot, const Piece *piece)
{
    Buffer label = {0};
    json_begin_array(json, "references");
    for (Parts parts = {snapshot->vm, piece->object, .label = &label}; parts_next(&parts);) {
        if (!parts.target)
            continue;
        json_begin_object(json, NULL);
        json_put_text(json, "name", buffer_text(&label));
        json_put_int(json, "to", catalogue_number(snapshot->catalogue, parts.target));
        json_put_bool(json, "weak", parts.child.is_weak);
        json_end_object(json);
    }
    json_end_array(json);
    buffer_free(&label);
}

static void write_objects(JsonWriter *json, const HeapView *view)
{
    const Snapshot *snapshot = &view->snapshot;
    const char *note = header_note(view->experiment->options.collector);
    json_begin_array(json, "objects");
    for (uint32_t i = 0; i < snapshot->objects.count; i++) {
        const Piece *piece = snapshot_object(snapshot, i);
        json_begin_object(json, NULL);
        json_put_int(json, "number", piece->number);
        json_origin(json, piece_origin(snapshot, piece));
        json_count(json, "bytes", piece->bytes);
        json_put_string(json, "state", fate_name(piece->fate));
        if (piece_mistaken_root(snapshot, piece))
            json_put_string(json, "kept_by", piece_mistaken_root(snapshot, piece)->name);
        if (note)
            json_put_int(json, note, piece->object->count);
        write_references(json, snapshot, piece);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_sites(JsonWriter *json, const Snapshot *snapshot)
{
    SiteTotals totals = totals_by_site(snapshot);
    json_begin_array(json, "sites");
    for (uint32_t i = 0; i < totals.count; i++) {
        json_begin_object(json, NULL);
        json_origin(json, &snapshot->catalogue->origins.items[totals.items[i].origin]);
        json_amount(json, "live", totals.items[i].amounts[FATE_LIVE]);
        json_amount(json, "garbage", totals.items[i].amounts[FATE_GARBAGE]);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_why(JsonWriter *json, const Path *path)
{
    json_begin_object(json, "why");
    json_put_int(json, "number", path->goal->number);
    json_put_string(json, "state", fate_name(path->goal->fate));
    json_put_string(json, "holder", path->root ? path->root->holder_name : NULL);
    json_begin_array(json, "path");
    for (uint32_t i = 0; i < path->links.count; i++) {
        json_begin_object(json, NULL);
        json_put_string(json, "name", path->links.items[i].label);
        json_put_int(json, "to", path->links.items[i].piece->number);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}

void objects_write_json(FILE *out, const HeapView *view)
{
    JsonWriter json = json_begin_report(out, "ite-heap-objects");
    json_totals(&json, view->experiment, &view->snapshot);
    json_put_bool(&json, "summarised", view_is_by_site(view));
    if (view->why)
        write_why(&json, view->why);
    if (!view_is_by_site(view)) {
        write_roots(&json, &view->snapshot);
        write_objects(&json, view);
    }
    write_sites(&json, &view->snapshot);
    json_end_object(&json);
}
