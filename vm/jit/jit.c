// When to compile, and when to run what. The interpreter calls run() before each instruction, and
// that is in one of four moods:
//
//   counting    The superinstructions run up to the next call or jump backwards, which gains heat.
//   compiling   From a hot place on, each instruction is translated just before the interpreter
//               runs it, until the code joins a version that exists, or returns.
//   running     Machine code runs until it takes an exit. An exit that gets hot is compiled too.
//   resting     The superinstructions run alone: at the start, and after too many costly exits.
#include "vm/jit/jit.h"

#include <stdlib.h>

#include "vm/fused/fused.h"
#include "vm/interpreter/interpreter.h"
#include "vm/jit/compiler.h"
#include "vm/jit/report.h"

enum {
    SHORT_RUN = 100000, // steps, which take about as long as the compiler takes to start
    HOT_ENTRY = 100,
    HOT_EXIT = 8,
    LONG_SLICE = 100000, // of steps between two looks, once nothing more can be compiled
    EXIT_COST = 50,      // the steps that machine code must take to make up for being left
    MOST_DEBT = 200 * EXIT_COST,
    REST = 500000, // steps
};

// ---- Compiling ----

static bool start_compiling(Jit *jit, const Context *context)
{
    if (jit->is_refused || code_is_full(jit) || !code_make_writable(jit))
        return false;
    resume_context(jit, context);
    jit->is_compiling = true;
    jit->vm->stats.compiled++;
    return true;
}

static void stop_compiling(Jit *jit)
{
    jit->is_compiling = false;
    jit->ahead = 0;
    code_make_executable(jit);
}

// A finalizer is the one thing that can come between two instructions.
static void compile_instruction(Jit *jit)
{
    const Vm *vm = jit->vm;
    bool is_interrupted = finalizer_is_due(vm) || code_is_full(jit);
    if (jit->ahead > 0 && !is_interrupted) {
        jit->ahead--;
    } else if (is_interrupted || vm->frame->routine != jit->context.activation->routine ||
               vm->frame->offset != jit->context.offset) {
        exit_if(jit, ALWAYS, EXIT_BRANCH);
        stop_compiling(jit);
    } else if (!translate(jit)) {
        stop_compiling(jit);
    }
}

static bool compile_entry(Jit *jit, Point *point)
{
    const Frame *frame = jit->vm->frame;
    Context context = {.activation = &profile_of(jit, frame->routine)->activation,
                       .offset = frame->offset};
    if (!start_compiling(jit, &context))
        return false;
    point->entry = jit->code.here;
    mark(jit, (Mark){.kind = MARK_ENTRY});
    compile_instruction(jit);
    return true;
}

static void compile_exit(Jit *jit, Exit *exit)
{
    Assembler *a = &jit->code;
    if (!start_compiling(jit, &exit->context))
        return;
    exit->is_compiled = true;
    if (exit->is_unconditional && exit->jump == a->here) {
        retract_jump(a);
        exit->jump = 0;
    } else {
        redirect_jump(a, exit->jump, a->here);
    }
    mark(jit, (Mark){.kind = MARK_EXIT, .exit = exit});
    if (jit->is_watched && exit->check) {
        emit_move(a, in(SCRATCH), address_of(exit));
        emit_add(a, MEMBER_AT(SCRATCH, Exit, count), 1);
    }
    compile_instruction(jit);
}

// ---- Running ----

// An exit that never gets code of its own costs more than the interpreter would have spent there.
// Leaving a frame is not blamed, or the frames that one rest has made would cause the next.
static void weigh_run(Jit *jit, uint64_t steps, const Exit *exit)
{
    Opcode opcode = frame_instruction(jit->vm->frame)->opcode;
    bool is_blamed = (exit->kind == EXIT_INTERPRETER || code_is_full(jit)) && opcode != BC_RETURN &&
                     opcode != BC_YIELD;
    uint64_t debt = jit->debt + (is_blamed ? EXIT_COST : 0);
    jit->debt = debt > steps ? debt - steps : 0;
    if (jit->debt > MOST_DEBT && jit->vm->options.jit != JIT_ALWAYS) {
        jit->debt = 0;
        jit->rest_end = jit->vm->stats.steps + REST;
    }
}

static void run_machine_code(Jit *jit, CodeAddress entry)
{
    Vm *vm = jit->vm;
    uint64_t start = vm->stats.steps;
    uint64_t left = vm->options.max_steps - vm->stats.steps - jit->longest_run;
    uint64_t budget = left < INT64_MAX / 2 ? left : INT64_MAX / 2, registers[REGISTER_COUNT];
    registers[SLOTS_REGISTER] = (uintptr_t)vm->frame->slots;
    registers[FRAME_REGISTER] = (uintptr_t)vm->frame;
    registers[VM_REGISTER] = (uintptr_t)vm;
    registers[BUDGET_REGISTER] = budget;
    Gateway gateway = (Gateway)(void *)(jit->code.code + jit->enter);
    Exit *exit = jit->exits.items[gateway(registers, jit->code.code + entry)];

    vm->stats.steps += budget - registers[BUDGET_REGISTER];
    rebuild_state(vm, &exit->context, registers);
    vm->has_ended = false; // whatever failed will do so again, at its proper place
    exit->count++;
    weigh_run(jit, vm->stats.steps - start, exit);
    if (exit->kind != EXIT_INTERPRETER &&
        (exit->count >= HOT_EXIT || vm->options.jit == JIT_ALWAYS))
        compile_exit(jit, exit);
}

// False where the superinstructions should go on.
static bool visit(Jit *jit)
{
    const Vm *vm = jit->vm;
    Point *point = &profile_of(jit, vm->frame->routine)->points[vm->frame->offset];
    if (!point->entry)
        return (++point->heat >= HOT_ENTRY || vm->options.jit == JIT_ALWAYS) &&
               compile_entry(jit, point);
    if (jit->is_refused || vm->options.max_steps - vm->stats.steps < jit->longest_run)
        return false;
    run_machine_code(jit, point->entry);
    return true;
}

static Jit *jit_of(Vm *vm)
{
    if (!vm->tier_state) {
        Jit *jit = vm->tier_state = memory_allocate(1, sizeof(Jit));
        jit->vm = vm;
        jit->profiles = ARENA_ARRAY(&jit->arena, Profile, vm->program.bytecode->functions.count);
    }
    return vm->tier_state;
}

// It is not inlined, so that run() saves no registers during a rest.
__attribute__((noinline)) static void work(Vm *vm)
{
    Jit *jit = jit_of(vm);
    if (jit->is_compiling) {
        compile_instruction(jit);
        return;
    }
    bool goes_on = !finalizer_is_due(vm);
    while (goes_on && !visit(jit))
        goes_on = run_fused_slice(vm, jit->is_refused || code_is_full(jit) ? LONG_SLICE : 0);
}

static void run(Vm *vm)
{
    const Jit *jit = vm->tier_state;
    uint64_t rest_end = jit ? jit->rest_end : vm->options.jit == JIT_LATER ? SHORT_RUN : 0;
    if (vm->stats.steps < rest_end)
        run_fused_slice(vm, rest_end - vm->stats.steps);
    else
        work(vm);
}

bool jit_watch(Vm *vm)
{
    if (vm->tier != &jit_tier)
        return false;
    Jit *jit = jit_of(vm);
    jit->is_watched = true;
    jit->code.arena = &jit->arena;
    return true;
}

static void end(Vm *vm)
{
    Jit *jit = vm->tier_state;
    if (!jit)
        return;
    code_free(jit);
    arena_free(&jit->arena);
    free(jit);
}

// The routines belong to the superinstructions, so those answer for their addresses and slots.
const Tier jit_tier = {.run = run, .end = end};
