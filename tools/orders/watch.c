#include "tools/orders/watch.h"

#include "tools/orders/effects.h"

typedef struct {
    Branches branches;
    const Branch **site_branches; // NULL until the function first runs
} FunctionForks;

typedef struct {
    Trial *trial;
    ConflictFinder finder;
    FunctionForks *functions;
    VECTOR(const Branch *) path;
    size_t output_seen;
} Watch;

static const Function *function_of(const Watch *watch, const Moment *moment)
{
    return watch->trial->cfg->functions.items[moment->frame.function];
}

static const Branch *branch_of_step(Watch *watch, const FrameView *frame)
{
    Trial *trial = watch->trial;
    FunctionForks *forks = &watch->functions[frame->function];
    const Function *function = trial->cfg->functions.items[frame->function];
    if (!forks->site_branches) {
        forks->branches = find_branches(&trial->arena, trial->series->search->ast, trial->order,
                                        function, frame->function);
        forks->site_branches = ARENA_ARRAY(&trial->arena, const Branch *, frame->code->sites.count);
        for (uint32_t i = 0; i < frame->code->sites.count; i++)
            forks->site_branches[i] =
                innermost_branch(&forks->branches, frame->code->sites.items[i].range);
    }
    return forks->site_branches[frame->code->instructions.items[frame->offset].site];
}

static const Branch *current_branch(const Watch *watch)
{
    return VECTOR_LAST(&watch->finder.evaluations).branch;
}

static void finish_branch(Watch *watch, const Moment *moment)
{
    const Branch *branch = current_branch(watch);
    for (uint32_t i = 0; i < branch->late_reads.count; i++)
        note_variable_read(moment, function_of(watch, moment), branch->late_reads.items[i]);
}

// A branch that is only a variable has no step of its own, so several may pass at once.
static void advance_to_turn(Watch *watch, const Moment *moment, uint32_t turn)
{
    while (current_branch(watch)->turn < turn) {
        finish_branch(watch, moment);
        begin_branch(&watch->finder, current_branch(watch) + 1, moment->frame_index);
    }
}

static void finish_fork(Watch *watch, const Moment *moment)
{
    advance_to_turn(watch, moment, current_branch(watch)->fork->branch_count - 1);
    finish_branch(watch, moment);
    end_fork(&watch->finder);
}

// Leaves the forks of this frame that do not hold the branch, and enters those that do.
static void move_to(Watch *watch, const Moment *moment, const Branch *branch)
{
    ConflictFinder *finder = &watch->finder;
    bool is_inside = finder->evaluations.count > 0 &&
                     VECTOR_LAST(&finder->evaluations).frame == moment->frame_index;
    uint32_t depth = is_inside ? current_branch(watch)->fork->depth : 0;
    uint32_t outside = finder->evaluations.count - depth;
    for (; branch; branch = branch->fork->outer) {
        const Fork *fork = branch->fork;
        if (fork->depth <= depth &&
            finder->evaluations.items[outside + fork->depth - 1].branch->fork == fork)
            break;
        VECTOR_PUSH(finder->arena, &watch->path, branch);
    }

    for (; depth > (branch ? branch->fork->depth : 0); depth--)
        finish_fork(watch, moment);
    if (branch)
        advance_to_turn(watch, moment, branch->turn);
    while (watch->path.count > 0) {
        branch = VECTOR_POP(&watch->path);
        begin_branch(finder, &branch->fork->branches[0], moment->frame_index);
        advance_to_turn(watch, moment, branch->turn);
    }
}

static void start_step(Watch *watch, const Moment *moment)
{
    move_to(watch, moment, branch_of_step(watch, &moment->frame));
    const Operation *operation = trial_operation(watch->trial, &moment->frame);
    if (!operation || operation_takes_places(operation))
        return;
    for (uint32_t i = 0; i < operation->operand_count; i++)
        note_variable_read(moment, function_of(watch, moment), operation->operands[i]);
}

// Looking at the output afterwards catches every way to print, and skips a `write` of nothing.
static void catch_up_on_output(Watch *watch)
{
    if (watch->output_seen < watch->trial->output.length)
        note_output(&watch->finder);
    watch->output_seen = watch->trial->output.length;
}

static bool on_instruction(void *context, const Vm *vm)
{
    Watch *watch = context;
    uint32_t innermost = vm_frame_count(vm) - 1;
    Moment moment = {&watch->finder, watch->trial->bytecode, vm, vm_frame(vm, innermost),
                     innermost};
    catch_up_on_output(watch);
    if (moment.frame.code->instructions.items[moment.frame.offset].starts_step)
        start_step(watch, &moment);
    if (watch->finder.evaluations.count > 0)
        note_instruction(&moment);
    return true;
}

static void on_transfer(void *context, const Vm *vm, Transfer transfer, Value value)
{
    (void)vm, (void)value;
    Watch *watch = context;
    if (transfer == TRANSFER_FINALIZE)
        note_barrier(&watch->finder, "lets a finalizer run");
}

Conflicts run_watching_conflicts(Trial *trial)
{
    Watch watch = {
        .trial = trial,
        .finder = {.arena = &trial->arena, .sources = trial->cfg->sources},
        .functions = ARENA_ARRAY(&trial->arena, FunctionForks, trial->cfg->functions.count),
    };
    trial_run(
        trial,
        &(Observer){.context = &watch, .instruction = on_instruction, .transfer = on_transfer});
    if (trial->end != RUN_FINISHED)
        note_barrier(&watch.finder, trial->end == RUN_FAILED ? "fails" : "hits a limit");
    arena_free(&watch.finder.history_arena);
    return watch.finder.conflicts;
}
