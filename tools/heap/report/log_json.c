// The log as JSON. It is written while the program runs, so the totals come last.
#include "tools/heap/report/common.h"

typedef struct {
    JsonWriter json;
    const Catalogue *catalogue;
    Buffer output;
} JsonLog;

static bool keep_output(void *context, Text text)
{
    buffer_add(&((JsonLog *)context)->output, text);
    return true;
}

static void write_action(JsonWriter *json, const Origin *origins, ActionKind kind,
                         const CollectorAction *action)
{
    json_begin_object(json, action_name(kind));
    json_count(json, "count", action->amount.objects);
    if (kind == ACTION_MOVE || kind == ACTION_PROMOTE || kind == ACTION_FREE)
        json_count(json, "bytes", action->amount.bytes);
    json_begin_array(json, "objects");
    for (uint32_t i = 0; i < action->mentions.count; i++) {
        Mention mention = action->mentions.items[i];
        json_begin_object(json, NULL);
        json_put_int(json, "number", mention.number);
        json_origin(json, &origins[mention.origin]);
        if (mention.root)
            json_put_string(json, "name", mention.root);
        json_end_object(json);
    }
    json_end_array(json);
    json_begin_array(json, "sites");
    for (uint32_t i = 0; i < action->by_origin.count; i++) {
        json_begin_object(json, NULL);
        json_origin(json, &origins[action->by_origin.items[i].origin]);
        json_count(json, "count", action->by_origin.items[i].count);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}

static void write_entry(void *context, const JournalEntry *entry)
{
    JsonLog *log = context;
    JsonWriter *json = &log->json;
    json_begin_object(json, NULL);
    json_count(json, "step", entry->step);
    json_put_int(json, "line", entry->line);
    json_put_string(json, "cause", entry->cause);
    if (entry->collection) {
        json_count(json, "collection", entry->collection);
        json_put_string(json, "kind", entry->kind);
        json_count(json, "heap_before", entry->used_before);
        json_count(json, "heap_after", entry->used_after);
        json_count(json, "work", entry->work);
    }
    for (ActionKind kind = 0; kind < ACTION_COUNT; kind++)
        write_action(json, log->catalogue->origins.items, kind, &entry->actions[kind]);
    json_end_object(json);
}

void log_write_json(FILE *out, Experiment *experiment, bool lists_all, Diagnostics *diagnostics)
{
    JsonLog log = {.json = json_begin_report(out, "ite-heap"), .catalogue = &experiment->catalogue};
    Journal journal = {.most_entries = lists_all ? NO_LIMIT : MOST_ENTRIES,
                       .most_mentions = lists_all ? NO_LIMIT : MOST_OBJECTS,
                       .context = &log,
                       .write = write_entry};
    experiment->journal = &journal;
    experiment->context = &log;
    experiment->print = keep_output;
    json_begin_array(&log.json, "log");
    experiment_run(experiment, diagnostics);
    json_end_array(&log.json);
    experiment->journal = experiment->context = NULL;

    Snapshot end = experiment_snapshot(experiment);
    json_count(&log.json, "omitted", journal.omitted);
    json_put_text(&log.json, "output", buffer_text(&log.output));
    json_totals(&log.json, experiment, &end);
    json_end_object(&log.json);
    buffer_free(&log.output);
}
