#include "tools/heap/comparison.h"

#include "tools/common/recorded_input.h"

static bool keep_output(void *output, Text text)
{
    buffer_add(output, text);
    return true;
}

static Scorecard scorecard_of(Experiment *experiment)
{
    Snapshot end = experiment_snapshot(experiment);
    RunStats stats = vm_stats(experiment->vm);
    return (Scorecard){.collector = experiment->options.collector,
                       .figures = {[FIGURE_COLLECTIONS] = stats.collections,
                                   [FIGURE_WORK] = experiment->work,
                                   [FIGURE_LONGEST_PAUSE] = experiment->longest_pause,
                                   [FIGURE_PEAK_HEAP] = stats.peak_heap,
                                   [FIGURE_FRAGMENTATION] = snapshot_fragmentation(&end),
                                   [FIGURE_UNFREED_BYTES] = end.amounts[FATE_GARBAGE].bytes},
                       .steps = experiment->steps,
                       .allocated = experiment->catalogue.count,
                       .freed = experiment->freed,
                       .unfreed = end.amounts[FATE_GARBAGE].objects,
                       .curve = experiment->curve,
                       .status = experiment_status(experiment)};
}

// Only the scorecard outlives the run, so memory is needed for one heap at a time.
static Scorecard try_collector(const Experiment *setup, const char *name, Host input,
                               Buffer *output)
{
    Arena arena = {0};
    Experiment experiment = *setup;
    experiment.arena = &arena;
    experiment.options.collector = name;
    experiment.input = input;
    experiment.context = output;
    experiment.print = keep_output;
    Diagnostics diagnostics = {.arena = &arena, .sources = setup->bytecode->sources};
    experiment_run(&experiment, &diagnostics);

    Scorecard card = scorecard_of(&experiment);
    if (diagnostics.error_count > 0)
        card.error = arena_format(setup->arena, "%s", diagnostics.list.items[0]->message);
    experiment_free(&experiment);
    arena_free(&arena);
    return card;
}

Comparison compare_collectors(const Experiment *setup)
{
    Comparison comparison = {0};
    RecordedInput input = {.source = setup->input};
    Buffer first = {0}, later = {0};
    for (size_t i = 0; collector_name(i); i++) {
        buffer_clear(&later);
        Scorecard card = try_collector(setup, collector_name(i), recorded_input_rewind(&input),
                                       i ? &later : &first);
        card.output_differs = i && !text_equals(buffer_text(&first), buffer_text(&later));
        VECTOR_PUSH(setup->arena, &comparison, card);
    }
    buffer_free(&first);
    buffer_free(&later);
    recorded_input_free(&input);
    return comparison;
}

uint64_t comparison_highest(const Comparison *comparison, Figure figure)
{
    uint64_t highest = 0;
    for (uint32_t i = 0; i < comparison->count; i++) {
        if (comparison->items[i].figures[figure] > highest)
            highest = comparison->items[i].figures[figure];
    }
    return highest;
}

Names comparison_remarks(Arena *arena, const Comparison *comparison)
{
    Names remarks = {0};
    for (uint32_t i = 0; i < comparison->count; i++) {
        const Scorecard *card = &comparison->items[i];
        if (card->error)
            VECTOR_PUSH(arena, &remarks,
                        arena_format(arena, "Under %s the run ends early: %s", card->collector,
                                     card->error));
        else if (card->output_differs)
            VECTOR_PUSH(arena, &remarks,
                        arena_format(arena, "Under %s the output differs from that under %s.",
                                     card->collector, comparison->items[0].collector));
    }
    return remarks;
}
