#include "tools/heap/experiment.h"

static SizeRange widen(SizeRange a, SizeRange b)
{
    return (SizeRange){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}

static void halve(Curve *curve)
{
    curve->count /= 2;
    for (size_t i = 0; i < curve->count; i++)
        curve->samples[i] = widen(curve->samples[2 * i], curve->samples[2 * i + 1]);
    curve->steps_per_sample *= 2;
}

static void add_sample(Curve *curve, uint64_t step, uint64_t size)
{
    SizeRange sample = {size, size};
    if (step < curve->count * curve->steps_per_sample) {
        curve->samples[curve->count - 1] = widen(curve->samples[curve->count - 1], sample);
        return;
    }
    if (curve->count == MOST_SAMPLES)
        halve(curve);
    curve->samples[curve->count++] = sample;
}

static void measure(Experiment *experiment, const Vm *vm)
{
    HeapTotals totals = vm_heap_totals(vm);
    uint64_t pause = totals.work - experiment->work - (totals.work_aside - experiment->work_aside);
    if (pause > experiment->longest_pause)
        experiment->longest_pause = pause;
    experiment->work = totals.work;
    experiment->work_aside = totals.work_aside;
    add_sample(&experiment->curve, experiment->steps, totals.used);
    if (experiment->journal)
        journal_close_entry(experiment->journal, vm);
}

static bool on_instruction(void *context, const Vm *vm)
{
    Experiment *experiment = context;
    measure(experiment, vm);
    uint64_t step = vm_stats(vm).steps;
    experiment->was_stopped = step == experiment->stop_before;
    if (experiment->was_stopped)
        return false;
    experiment->steps = step;
    if (experiment->journal) {
        FrameView frame = vm_frame(vm, vm_frame_count(vm) - 1);
        uint32_t site = frame.code->instructions.items[frame.offset].site;
        experiment->journal->line = frame.code->sites.items[site].range.start.line;
    }
    return true;
}

static void on_heap_event(void *context, const Vm *vm, const HeapEvent *event)
{
    Experiment *experiment = context;
    if (event->kind == HEAP_ALLOCATE)
        catalogue_add(&experiment->catalogue, event->object);
    experiment->freed += event->kind == HEAP_FREE && !is_storage(event->object);
    experiment->pool_joins += event->kind == HEAP_JOIN_POOL && !is_storage(event->object);
    if (experiment->journal)
        journal_note(experiment->journal, vm, event);
}

static bool on_write(void *context, const Vm *vm, Text text)
{
    (void)vm;
    const Experiment *experiment = context;
    return !experiment->print || experiment->print(experiment->context, text);
}

static Text on_read(void *context, const Vm *vm)
{
    const Host *input = &((const Experiment *)context)->input;
    return input->read(input->context, vm);
}

void experiment_run(Experiment *experiment, Diagnostics *diagnostics)
{
    if (!experiment->options.collector)
        experiment->options.collector = collector_name(0);
    experiment->catalogue =
        (Catalogue){.arena = experiment->arena, .bytecode = experiment->bytecode};
    experiment->curve.steps_per_sample = 1;
    experiment->observer = (Observer){.context = experiment, .instruction = on_instruction};
    experiment->listener = (HeapListener){experiment, on_heap_event};
    if (experiment->journal) {
        experiment->journal->catalogue = &experiment->catalogue;
        experiment->journal->collector = experiment->options.collector;
    }

    Host host = {experiment, on_write, on_read};
    experiment->vm =
        vm_new(experiment->bytecode, &experiment->options, host, &experiment->observer);
    vm_listen_to_heap(experiment->vm, &experiment->listener);
    experiment->end = vm_run(experiment->vm, diagnostics);
    measure(experiment, experiment->vm);
}

Snapshot experiment_snapshot(Experiment *experiment)
{
    return snapshot_take(experiment->arena, experiment->vm, &experiment->catalogue);
}

void experiment_free(Experiment *experiment)
{
    vm_free(experiment->vm);
}

uint64_t experiment_pool_moves(const Experiment *experiment)
{
    return experiment->pool_joins - experiment->catalogue.count;
}

Status experiment_status(const Experiment *experiment)
{
    return experiment->was_stopped ? STATUS_FINE : run_end_status(experiment->end);
}
