// The map of memory, as text and as JSON.
#include "tools/heap/report/strip.h"

enum { STRIP_WIDTH = 64 };

static void write_strip(FILE *out, const Snapshot *snapshot, const Region *region)
{
    const uint8_t *slices = region_slices(snapshot, region, region->size, STRIP_WIDTH);
    fputs("  [", out);
    for (uint32_t i = 0; i < STRIP_WIDTH; i++)
        fputc("#gf."[slices[i]], out);
    fputs("]\n", out);
}

static void write_stretches(FILE *out, const Snapshot *snapshot, const Region *region)
{
    Stretches stretches = region_stretches(snapshot, region);
    for (uint32_t i = 0; i < stretches.count; i++) {
        Stretch stretch = stretches.items[i];
        fprintf(out, "  %6" PRIu64 " %6" PRIu64 "  ", stretch.offset, stretch.size);
        if (!stretch.piece)
            fputs(stretch.offset < region->extent ? "hole" : "free", out);
        else
            fputs(piece_name(snapshot, stretch.piece), out);
        if (stretch.piece && stretch.piece->fate != FATE_LIVE)
            fprintf(out, " (%s)", piece_state(snapshot, stretch.piece));
        fputc('\n', out);
    }
}

void map_write_text(FILE *out, const HeapView *view)
{
    const Snapshot *snapshot = &view->snapshot;
    bool is_summary = map_is_summarised(view);
    fprintf(out, "%s\n  %s\n  %s\n\n", view_title(view), view_totals(view), map_remark(view));
    fputs(is_summary ? "# live, g garbage, f ended by free(), . free; --all lists every object\n"
                     : "  offset  bytes\n",
          out);
    for (uint32_t i = 0; i < map_shown_regions(view); i++) {
        const Region *region = &snapshot->regions.items[i];
        fprintf(out, "%s: %s\n", region_name(snapshot->arena, region), region_detail(view, region));
        if (is_summary)
            write_strip(out, snapshot, region);
        else
            write_stretches(out, snapshot, region);
    }
}

static void write_contents(JsonWriter *json, const Snapshot *snapshot, const Region *region)
{
    json_begin_array(json, "contents");
    for (uint32_t i = region->first; i < region->end; i++) {
        const Piece *piece = &snapshot->pieces.items[i];
        json_begin_object(json, NULL);
        json_count(json, "offset", piece->place.offset);
        json_put_int(json, "bytes", piece->size);
        if (piece->number)
            json_put_int(json, "number", piece->number);
        if (piece->owner != NO_INDEX)
            json_put_int(json, "owner", snapshot->pieces.items[piece->owner].number);
        json_origin(json, piece_origin(snapshot, piece));
        json_put_string(json, "state", fate_name(piece->fate));
        json_end_object(json);
    }
    json_end_array(json);
}

void map_write_json(FILE *out, const HeapView *view)
{
    const Snapshot *snapshot = &view->snapshot;
    JsonWriter json = json_begin_report(out, "ite-heap-map");
    json_totals(&json, view->experiment, snapshot);
    json_put_int(&json, "fragmentation", snapshot_fragmentation(snapshot));
    json_put_bool(&json, "summarised", map_is_summarised(view));
    json_begin_array(&json, "regions");
    for (uint32_t i = 0; i < snapshot->regions.count; i++) {
        const Region *region = &snapshot->regions.items[i];
        json_begin_object(&json, NULL);
        json_put_string(&json, "space", region->start.space);
        json_put_int(&json, "number", region->start.region);
        json_count(&json, "bytes", region->size);
        json_count(&json, "taken", region->taken);
        if (region->cell_size)
            json_put_int(&json, "cell", region->cell_size);
        if (!map_is_summarised(view))
            write_contents(&json, snapshot, region);
        json_end_object(&json);
    }
    json_end_array(&json);
    json_end_object(&json);
}
