// If a variable is dead, its value does not matter. So a run in which every dead variable is
// overwritten at the start of each block must go exactly as before.
#include "cfg/analysis/analysis.h"
#include "tests/random/checks/places.h"
#include "tests/random/checks/specimen.h"

static bool spoil_dead_variables(void *context, const Vm *vm)
{
    FrameView frame;
    const Site *site = starting_step(vm, &frame);
    if (!site || site->operation != 0)
        return true;
    const Dataflow *flow = ((const Dataflow **)context)[frame.function];
    const Indexes *live = &flow->result.in[site->block];
    for (uint32_t place = 0, next = 0; place < flow->effects->names.count; place++) {
        Value *value = place_in_frame(flow->effects, place, vm, &frame);
        if (next < live->count && live->items[next] == place)
            next++;
        else if (value)
            *value = float_value(-0.125);
    }
    return true;
}

void check_liveness(Specimen *specimen)
{
    // Overwriting lets an object go early, which these programs could notice.
    if (specimen->shows_lifetimes)
        return;
    Analyzer analyzer = {.arena = specimen->arena, .cfg = specimen->cfg};
    const Dataflow **flows =
        ARENA_ARRAY(specimen->arena, const Dataflow *, specimen->cfg->functions.count);
    for (uint32_t i = 0; i < specimen->cfg->functions.count; i++)
        flows[i] = analyze(&analyzer, analysis_find("live"), i, false)->flow;
    Observer observer = {.context = flows, .instruction = spoil_dead_variables};
    expect_same_run(specimen, &specimen->reference,
                    specimen_run(specimen, specimen->bytecode, &specimen->options, &observer),
                    "a run with dead variables overwritten");
}
