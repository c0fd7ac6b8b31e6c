// The log as text. What the program prints stands between the entries, behind a bar.
#include <string.h>

#include "tools/heap/report/common.h"

enum { LINE_WIDTH = 100, ACTION_INDENT = 14 };

typedef struct {
    FILE *out;
    const Catalogue *catalogue;
    Buffer line; // of output, so far
} TextLog;

static void end_output_line(TextLog *log)
{
    Buffer visible = {0};
    buffer_add_visible(&visible, buffer_text(&log->line));
    fprintf(log->out, "|%s%s\n", visible.length ? " " : "", buffer_string(&visible));
    buffer_free(&visible);
    buffer_clear(&log->line);
}

static bool write_output(void *context, Text text)
{
    TextLog *log = context;
    for (size_t i = 0; i < text.length; i++) {
        if (text.bytes[i] == '\n')
            end_output_line(log);
        else
            buffer_add(&log->line, text_slice(text, i, i + 1));
    }
    return !ferror(log->out);
}

static void write_wrapped(FILE *out, const char *label, Names items)
{
    size_t column = (size_t)fprintf(out, "  %-*s", ACTION_INDENT - 2, label);
    for (uint32_t i = 0; i < items.count; i++) {
        if (i > 0 && column + strlen(items.items[i]) + 3 > LINE_WIDTH) {
            fprintf(out, ",\n%*s", ACTION_INDENT, "");
            column = ACTION_INDENT;
        } else if (i > 0) {
            column += (size_t)fprintf(out, ", ");
        }
        column += (size_t)fprintf(out, "%s", items.items[i]);
    }
    fputc('\n', out);
}

static Names list_mentions(Arena *arena, const Origin *origins, const CollectorAction *action)
{
    Names items = {0};
    for (uint32_t i = 0; i < action->mentions.count; i++) {
        Mention mention = action->mentions.items[i];
        VECTOR_PUSH(arena, &items,
                    mention.root ? arena_format(arena, "%s -> #%u", mention.root, mention.number)
                                 : arena_format(arena, "#%u %s", mention.number,
                                                origin_in_words(arena, &origins[mention.origin])));
    }
    return items;
}

static Names list_by_site(Arena *arena, const Origin *origins, const CollectorAction *action)
{
    Names items = {0};
    const char *lead =
        arena_format(arena, "%" PRIu64 " objects, by site: ", action->amount.objects);
    for (uint32_t i = 0; i < action->by_origin.count; i++) {
        OriginCount row = action->by_origin.items[i];
        VECTOR_PUSH(arena, &items,
                    arena_format(arena, "%s%" PRIu64 " %s", i == 0 ? lead : "", row.count,
                                 origin_in_words(arena, &origins[row.origin])));
    }
    return items;
}

// Neighbours that are kept by one word share a line.
static void write_mistakes(FILE *out, Arena *arena, const Origin *origins, CollectorAction action)
{
    const char *label = action_name(ACTION_MISTAKE);
    bool is_summary = action.amount.objects > action.mentions.count;
    if (is_summary)
        write_wrapped(out, label, list_by_site(arena, origins, &action));
    for (uint32_t first = 0, end = 0; first < action.mentions.count; first = end) {
        const char *word = action.mentions.items[first].root;
        Names items = {0};
        for (; end < action.mentions.count && action.mentions.items[end].root == word; end++) {
            Mention kept = action.mentions.items[end];
            const char *lead = end == first ? arena_format(arena, "%s keeps ", word) : "";
            VECTOR_PUSH(arena, &items,
                        arena_format(arena, "%s#%u %s", lead, kept.number,
                                     origin_in_words(arena, &origins[kept.origin])));
        }
        if (is_summary && end == action.mentions.count)
            VECTOR_PUSH(arena, &items, "...");
        write_wrapped(out, first == 0 && !is_summary ? label : "", items);
    }
}

static void write_heading(FILE *out, const JournalEntry *entry)
{
    fprintf(out, "step %" PRIu64, entry->step);
    if (entry->line)
        fprintf(out, ", line %u", entry->line);
    if (!entry->collection)
        fprintf(out, ": %s\n", entry->cause);
    else if (strcmp(entry->kind, "full") == 0)
        fprintf(out, ": collection %" PRIu64 ": %s\n", entry->collection, entry->cause);
    else
        fprintf(out, ": collection %" PRIu64 " (%s): %s\n", entry->collection, entry->kind,
                entry->cause);
}

static void write_entry(void *context, const JournalEntry *entry)
{
    TextLog *log = context;
    Arena arena = {0};
    const Origin *origins = log->catalogue->origins.items;
    if (log->line.length > 0)
        end_output_line(log);
    write_heading(log->out, entry);
    for (ActionKind kind = 0; kind < ACTION_COUNT; kind++) {
        const CollectorAction *action = &entry->actions[kind];
        if (kind == ACTION_MISTAKE)
            write_mistakes(log->out, &arena, origins, *action);
        else if (action->amount.objects > action->mentions.count)
            write_wrapped(log->out, action_name(kind), list_by_site(&arena, origins, action));
        else if (action->amount.objects > 0)
            write_wrapped(log->out, action_name(kind), list_mentions(&arena, origins, action));
    }
    if (entry->collection)
        fprintf(log->out, "  %-*s%" PRIu64 " -> %" PRIu64 " bytes, for %s of work\n",
                ACTION_INDENT - 2, "heap", entry->used_before, entry->used_after,
                counted(&arena, entry->work, "unit"));
    arena_free(&arena);
}

static void write_summary(FILE *out, Experiment *experiment)
{
    Arena *arena = experiment->arena;
    HeapView view = {experiment, .snapshot = experiment_snapshot(experiment)};
    RunStats stats = vm_stats(experiment->vm);
    fprintf(out, "%s\n", view_title(&view));
    fprintf(out, "  %s allocated, %" PRIu64 " freed; peak heap %" PRIu64 " bytes\n",
            counted(arena, experiment->catalogue.count, "object"), experiment->freed,
            stats.peak_heap);
    fprintf(out, "  %s; %s of work, %" PRIu64 " in the longest pause\n",
            counted(arena, stats.collections, "collection"),
            counted(arena, experiment->work, "unit"), experiment->longest_pause);
    if (experiment->pool_joins > 0)
        fprintf(out, "  %s between pools\n",
                counted(arena, experiment_pool_moves(experiment), "move"));
    fprintf(out, "  %s\n", view_totals(&view));
}

void log_write_text(FILE *out, Experiment *experiment, bool lists_all, Diagnostics *diagnostics)
{
    TextLog log = {.out = out, .catalogue = &experiment->catalogue};
    Journal journal = {.most_entries = lists_all ? NO_LIMIT : MOST_ENTRIES,
                       .most_mentions = lists_all ? NO_LIMIT : MOST_MENTIONS,
                       .context = &log,
                       .write = write_entry};
    experiment->journal = &journal;
    experiment->context = &log;
    experiment->print = write_output;
    experiment_run(experiment, diagnostics);
    experiment->journal = experiment->context = NULL;

    if (log.line.length > 0)
        end_output_line(&log);
    buffer_free(&log.line);
    if (journal.omitted > 0)
        fprintf(out, "The log shows the first %d of %" PRIu64 " entries; --all lists them all.\n",
                MOST_ENTRIES, journal.written + journal.omitted);
    write_summary(out, experiment);
}
