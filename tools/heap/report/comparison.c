// A comparison as a table, with a small chart of block characters in each row, and as JSON.
#include <string.h>

#include "tools/heap/report/common.h"

enum { NAME_WIDTH = 15, SPARK_WIDTH = 60, NARROWEST_COLUMN = 9 };

static int column_width(Figure figure)
{
    int width = (int)strlen(figure_title(figure));
    return width > NARROWEST_COLUMN ? width : NARROWEST_COLUMN;
}

static void write_table(FILE *out, Arena *arena, const Comparison *comparison)
{
    fprintf(out, "%-*s", NAME_WIDTH, "collector");
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        fprintf(out, "  %*s", column_width(figure), figure_title(figure));
    for (uint32_t i = 0; i < comparison->count; i++) {
        const Scorecard *card = &comparison->items[i];
        fprintf(out, "\n%-*s", NAME_WIDTH, card->collector);
        for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
            fprintf(out, "  %*s", column_width(figure),
                    arena_format(arena, "%" PRIu64 "%s", card->figures[figure],
                                 figure == FIGURE_FRAGMENTATION ? "%" : ""));
    }
    fputs("\nWork and pauses are in units of work; peak heap and unfreed garbage in bytes.\n", out);
}

static uint64_t steps_of(const Curve *curve)
{
    return curve->count * curve->steps_per_sample;
}

// All rows share one scale of time, so a run that ends early has a short row.
static void write_spark(FILE *out, const Curve *curve, uint64_t peak, uint64_t longest)
{
    static const char *const levels[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    uint64_t full = longest < SPARK_WIDTH ? longest : SPARK_WIDTH;
    uint32_t width = (uint32_t)((full * steps_of(curve) + longest - 1) / longest);
    for (uint32_t column = 0, next = 0; column < width; column++) {
        uint64_t high = 0;
        for (; next < (column + 1) * curve->count / width; next++)
            high = curve->samples[next].high > high ? curve->samples[next].high : high;
        fputs(levels[high * COUNT_OF(levels) / (peak + 1)], out);
    }
}

void comparison_write_text(FILE *out, Arena *arena, const Comparison *comparison)
{
    write_table(out, arena, comparison);
    uint64_t peak = comparison_highest(comparison, FIGURE_PEAK_HEAP);
    fprintf(out, "\nHeap size over time, from 0 to %" PRIu64 " bytes\n", peak);
    uint64_t longest = 1;
    for (uint32_t i = 0; i < comparison->count; i++) {
        uint64_t steps = steps_of(&comparison->items[i].curve);
        longest = steps > longest ? steps : longest;
    }
    for (uint32_t i = 0; i < comparison->count; i++) {
        fprintf(out, "%-*s  ", NAME_WIDTH, comparison->items[i].collector);
        write_spark(out, &comparison->items[i].curve, peak, longest);
        fputc('\n', out);
    }
    Names remarks = comparison_remarks(arena, comparison);
    for (uint32_t i = 0; i < remarks.count; i++) {
        Buffer visible = {0};
        buffer_add_visible(&visible, text_of(remarks.items[i]));
        fprintf(out, "%s%s\n", i == 0 ? "\n" : "", buffer_string(&visible));
        buffer_free(&visible);
    }
}

static void write_curve(JsonWriter *json, const Curve *curve)
{
    json_count(json, "steps_per_sample", curve->steps_per_sample);
    json_begin_array(json, "heap_sizes");
    for (uint32_t i = 0; i < curve->count; i++) {
        json_begin_array(json, NULL);
        json_count(json, NULL, curve->samples[i].low);
        json_count(json, NULL, curve->samples[i].high);
        json_end_array(json);
    }
    json_end_array(json);
}

static void write_scorecard(JsonWriter *json, const Scorecard *card)
{
    static const char *const keys[] = {"collections", "work", "longest_pause", "peak_heap",
                                       "fragmentation"};
    json_begin_object(json, NULL);
    json_put_string(json, "collector", card->collector);
    json_put_int(json, "status", card->status);
    json_put_string(json, "error", card->error);
    json_put_bool(json, "output_differs", card->output_differs);
    json_count(json, "steps", card->steps);
    json_count(json, "allocated", card->allocated);
    json_count(json, "freed", card->freed);
    for (Figure figure = 0; figure < COUNT_OF(keys); figure++)
        json_count(json, keys[figure], card->figures[figure]);
    json_amount(json, "garbage", (Amount){card->unfreed, card->figures[FIGURE_UNFREED_BYTES]});
    write_curve(json, &card->curve);
    json_end_object(json);
}

void comparison_write_json(FILE *out, const Comparison *comparison)
{
    JsonWriter json = json_begin_report(out, "ite-heap-comparison");
    json_begin_array(&json, "collectors");
    for (uint32_t i = 0; i < comparison->count; i++)
        write_scorecard(&json, &comparison->items[i]);
    json_end_array(&json);
    json_end_object(&json);
}
