// Watches a run, and keeps a history beside each of the VM's frames and paused generators.
#include "base/table.h"
#include "cfg/analysis/analysis.h"
#include "tests/random/checks/history.h"
#include "tests/random/checks/places.h"
#include "vm/inspect.h"

typedef struct {
    Specimen *specimen;
    Claims *claims; // of each function
    VECTOR(History *) frames, generators;
    Table generator_indexes; // by serial number
    Table pointers;
} Watcher;

static Claims claims_of(Analyzer *analyzer, uint32_t index)
{
    const Function *function = analyzer->cfg->functions.items[index];
    Claims claims = {
        .function = function,
        .dominators = dominator_tree(analyzer->arena, function, FORWARD),
        .postdominators = dominator_tree(analyzer->arena, function, BACKWARD_WITH_ENDLESS_LOOPS),
        .constants = analyze(analyzer, analysis_find("constants"), index, false)->flow,
        .reaching = analyze(analyzer, analysis_find("reaching"), index, false)->flow,
        .available = analyze(analyzer, analysis_find("available"), index, false)->flow,
        .busy = analyze(analyzer, analysis_find("busy"), index, false)->flow,
        .intervals = analyze(analyzer, analysis_find("intervals"), index, false)->flow,
    };
    claims.frontiers = dominance_frontiers(analyzer->arena, claims.dominators);
    claims.loops = find_loops(analyzer->arena, claims.dominators);
    return claims;
}

static History *new_history(Watcher *watcher, uint32_t function)
{
    Arena *arena = watcher->specimen->arena;
    const Claims *claims = &watcher->claims[function];
    History *history = ARENA_NEW(arena, History);
    history->claims = claims;
    history->entered_at = ARENA_ARRAY(arena, uint64_t, claims->function->blocks.count);
    history->definitions = ARENA_ARRAY(arena, Definition, claims->reaching->effects->names.count);
    history->computations = ARENA_ARRAY(arena, Computation, claims->available->facts.count);
    history->promises = ARENA_ARRAY(arena, Computation, claims->busy->facts.count);
    return history;
}

static History *generator_history(Watcher *watcher, const FrameView *frame)
{
    Arena *arena = watcher->specimen->arena;
    uint32_t serial = value_serial(frame->generator);
    uint32_t *index =
        table_at(arena, &watcher->generator_indexes, (Text){(const char *)&serial, sizeof serial});
    if (*index == NO_INDEX) {
        *index = watcher->generators.count;
        VECTOR_PUSH(arena, &watcher->generators, new_history(watcher, frame->function));
    }
    return watcher->generators.items[*index];
}

static void on_transfer(void *context, const Vm *vm, Transfer transfer, Value value)
{
    (void)value;
    Watcher *watcher = context;
    FrameView frame = vm_frame(vm, vm_frame_count(vm) - 1);
    if (transfer == TRANSFER_RETURN)
        check_path_at_return(watcher->specimen, VECTOR_LAST(&watcher->frames));
    if (transfer == TRANSFER_RETURN || transfer == TRANSFER_YIELD)
        watcher->frames.count--;
    else
        VECTOR_PUSH(watcher->specimen->arena, &watcher->frames,
                    transfer == TRANSFER_RESUME ? generator_history(watcher, &frame)
                                                : new_history(watcher, frame.function));
}

static bool on_instruction(void *context, const Vm *vm)
{
    Watcher *watcher = context;
    FrameView frame;
    const Site *site = starting_step(vm, &frame);
    if (site && site->operation == 0)
        check_path_into(watcher->specimen, VECTOR_LAST(&watcher->frames), site->block);
    if (site)
        check_facts_at(watcher->specimen, VECTOR_LAST(&watcher->frames), site, vm, &frame);
    return true;
}

void check_analyses(Specimen *specimen)
{
    uint32_t count = specimen->cfg->functions.count;
    Analyzer analyzer = {.arena = specimen->arena, .cfg = specimen->cfg};
    Watcher watcher = {specimen, .claims = ARENA_ARRAY(specimen->arena, Claims, count)};
    for (uint32_t i = 0; i < count; i++) {
        watcher.claims[i] = claims_of(&analyzer, i);
        watcher.claims[i].pointers = &watcher.pointers;
        add_pointer_claims(&analyzer, i, &watcher.pointers);
        specimen->finding.is_irreducible |= watcher.claims[i].loops->irreducible.count > 0;
    }
    VECTOR_PUSH(specimen->arena, &watcher.frames, new_history(&watcher, 0));
    specimen_run(specimen, specimen->bytecode, &specimen->options,
                 &(Observer){&watcher, on_instruction, on_transfer});
}
