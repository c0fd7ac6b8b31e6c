#include "tools/orders/trial.h"

#include <inttypes.h>

#include "driver/driver.h"
#include "vm/inspect.h"

// A run that a limit ends is the longest kind, and tells least. For each run of the budget, such
// runs may take so many steps together. There is more patience once some order is known to end.
enum { ENDLESS_STEPS_PER_RUN = 10000, PATIENT_STEPS_PER_RUN = 100000 };

void trial_prepare(Trial *trial, Series *series, const Order *order)
{
    const Ast *ast = series->search->ast;
    *trial = (Trial){.series = series, .order = order};
    trial->diagnostics = (Diagnostics){.arena = &trial->arena, .sources = ast->sources};
    Compilation compilation = compile_tree(&trial->arena, ast, order, STAGE_BYTECODE);
    trial->cfg = compilation.cfg;
    trial->bytecode = compilation.bytecode;
}

static bool keep_output(void *context, const Vm *vm, Text text)
{
    (void)vm;
    Trial *trial = context;
    buffer_add(&trial->output, text);
    return true;
}

static Text replay_input(void *context, const Vm *vm)
{
    Trial *trial = context;
    Series *series = trial->series;
    if (trial->input_used == series->input.length && !series->input_has_ended) {
        Text more = series->search->input.read(series->search->input.context, vm);
        buffer_add(&series->input, more);
        series->input_has_ended = more.length == 0;
    }
    Text unread = text_slice(buffer_text(&series->input), trial->input_used, series->input.length);
    trial->input_used = series->input.length;
    return unread;
}

// A few steps can take long, so work counts as the steps that would allow it.
static void count_time(Series *series, const Vm *vm, RunEnd end)
{
    uint64_t worked = vm_work_in_steps(vm);
    if (run_end_status(end) == STATUS_LIMIT)
        series->endless_steps += vm_stats(vm).steps > worked ? vm_stats(vm).steps : worked;
    else
        series->has_ended_once = true;
}

bool series_has_time(const Series *series)
{
    uint64_t steps_per_run = series->has_ended_once ? PATIENT_STEPS_PER_RUN : ENDLESS_STEPS_PER_RUN;
    return series->endless_steps / steps_per_run < series->search->budget;
}

void trial_run(Trial *trial, const Observer *observer)
{
    Host host = {.context = trial, .write = keep_output, .read = replay_input};
    Vm *vm = vm_new(trial->bytecode, trial->series->search->options, host, observer);
    trial->end = vm_run(vm, &trial->diagnostics);
    if (vm_is_out_of_memory(vm))
        out_of_memory(); // that is the machine's doing, not an outcome of the program
    count_time(trial->series, vm, trial->end);
    vm_free(vm);
}

void trial_free(Trial *trial)
{
    buffer_free(&trial->output);
    arena_free(&trial->arena);
}

const Operation *trial_operation(const Trial *trial, const FrameView *frame)
{
    const Code *code = frame->code;
    const Site *site = &code->sites.items[code->instructions.items[frame->offset].site];
    const Block *block = &trial->cfg->functions.items[frame->function]->blocks.items[site->block];
    return block->operations.count > 0 ? block->operations.items[site->operation] : NULL;
}

Text trial_outcome_key(Trial *trial)
{
    Buffer key = {0};
    buffer_format(&key, "%d", run_end_status(trial->end));
    if (trial->series->search->tells_errors_apart && trial->end != RUN_FINISHED) {
        const Diagnostic *error = trial->diagnostics.list.items[0];
        buffer_format(&key, " %" PRIu32 " %s", error->at.line, error->message);
    }
    buffer_add_character(&key, '\0');
    buffer_add(&key, buffer_text(&trial->output));
    return buffer_finish(&key, &trial->arena);
}
