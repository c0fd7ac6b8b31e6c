#include "tools/heap/report/common.h"

const char *counted(Arena *arena, uint64_t count, const char *noun)
{
    return arena_format(arena, "%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

const char *amount_in_words(Arena *arena, Amount amount)
{
    return arena_format(arena, "%s, %" PRIu64 " bytes", counted(arena, amount.objects, "object"),
                        amount.bytes);
}

const char *origin_in_words(Arena *arena, const Origin *origin)
{
    Position at = origin->range.start;
    return at.line ? arena_format(arena, "%s at %u:%u", origin->type, at.line, at.column)
                   : origin->type;
}

const char *piece_name(const Snapshot *snapshot, const Piece *piece)
{
    const char *type = piece_origin(snapshot, piece)->type;
    if (piece->number)
        return arena_format(snapshot->arena, "#%u %s", piece->number, type);
    if (piece->owner == NO_INDEX)
        return arena_format(snapshot->arena, "old %s", type);
    return arena_format(snapshot->arena, "storage of #%u",
                        snapshot->pieces.items[piece->owner].number);
}

const char *view_title(const HeapView *view)
{
    const Experiment *experiment = view->experiment;
    const char *collector = experiment->options.collector;
    if (experiment->was_stopped)
        return arena_format(experiment->arena, "Before step %" PRIu64 ", under %s",
                            experiment->stop_before, collector);
    return arena_format(experiment->arena, "At the end, after %s, under %s",
                        counted(experiment->arena, experiment->steps, "step"), collector);
}

const char *view_totals(const HeapView *view)
{
    const Snapshot *snapshot = &view->snapshot;
    return arena_format(snapshot->arena, "live: %s; garbage: %s",
                        amount_in_words(snapshot->arena, snapshot->amounts[FATE_LIVE]),
                        amount_in_words(snapshot->arena, snapshot->amounts[FATE_GARBAGE]));
}

bool view_is_by_site(const HeapView *view)
{
    return view->by_site || (!view->lists_all && view->snapshot.objects.count > MOST_OBJECTS);
}

bool view_skips_link(const HeapView *view, uint32_t index)
{
    enum { LINKS_AT_EACH_END = 4 };
    uint32_t count = view->why->links.count;
    return !view->lists_all && count > MOST_PARTS && index >= LINKS_AT_EACH_END &&
           index < count - LINKS_AT_EACH_END;
}

const char *figure_title(Figure figure)
{
    static const char *const titles[] = {"collections", "work",          "longest pause",
                                         "peak heap",   "fragmentation", "unfreed"};
    return titles[figure];
}

JsonWriter json_begin_report(FILE *out, const char *format)
{
    JsonWriter json = {.out = out, .broken_depth = 2};
    json_begin_object(&json, NULL);
    json_put_string(&json, "format", format);
    json_put_int(&json, "version", 1);
    return json;
}

void json_count(JsonWriter *json, const char *key, uint64_t count)
{
    json_put_int(json, key, (int64_t)count);
}

void json_amount(JsonWriter *json, const char *key, Amount amount)
{
    json_begin_object(json, key);
    json_count(json, "objects", amount.objects);
    json_count(json, "bytes", amount.bytes);
    json_end_object(json);
}

void json_origin(JsonWriter *json, const Origin *origin)
{
    json_put_string(json, "type", origin->type);
    json_put_int(json, "line", origin->range.start.line);
    json_put_int(json, "col", origin->range.start.column);
}

void json_totals(JsonWriter *json, const Experiment *experiment, const Snapshot *snapshot)
{
    RunStats stats = vm_stats(experiment->vm);
    json_put_string(json, "collector", experiment->options.collector);
    json_put_int(json, "status", experiment_status(experiment));
    json_count(json, "steps", experiment->steps);
    json_count(json, "collections", stats.collections);
    json_count(json, "allocated", experiment->catalogue.count);
    json_count(json, "freed", experiment->freed);
    if (experiment->pool_joins > 0)
        json_count(json, "pool_moves", experiment_pool_moves(experiment));
    json_count(json, "work", experiment->work);
    json_count(json, "longest_pause", experiment->longest_pause);
    json_count(json, "peak_heap", stats.peak_heap);
    json_amount(json, "live", snapshot->amounts[FATE_LIVE]);
    json_amount(json, "garbage", snapshot->amounts[FATE_GARBAGE]);
}
