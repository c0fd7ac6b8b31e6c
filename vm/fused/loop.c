// The fused loop. Every kind of Op gets a copy of the dispatch, so the processor predicts each
// one's successor separately ("threaded code", Bell, 1973).
#include "vm/fused/arithmetic.h"
#include "vm/fused/branches.h"
#include "vm/fused/builtins.h"
#include "vm/fused/calls.h"
#include "vm/fused/fused.h"
#include "vm/fused/loops.h"
#include "vm/fused/places.h"
#include "vm/interpreter/interpreter.h"

// The loop returns after this many steps, and is then called again. A WebAssembly engine optimises
// a function once it is hot, but only a new call gets the better code.
enum { STEPS_AT_A_TIME = 1 << 20 };

// clang-format off
#ifdef ITE_SWITCH_DISPATCH
#define HANDLER_OF(kind) FUSED_##kind
#define HANDLE(kind) case FUSED_##kind:
#define DISPATCH continue
#define LOOP for (;;) switch (op->handler)
#else
#define HANDLER_OF(kind) (&&label_##kind)
#define HANDLE(kind) label_##kind:
// NOLINTNEXTLINE(bugprone-macro-parentheses): a statement
#define DISPATCH goto *op->handler
#define LOOP DISPATCH;
#endif

// So that pairs can be written with the names of kinds.
// NOLINTBEGIN(bugprone-macro-parentheses): it takes `Op *run` for a product
#define X(kind, name, effect)                                                                      \
    ALWAYS_INLINE Op *run_##kind(Cpu *cpu, Op *op, Link link)                                      \
    {                                                                                              \
        cpu->link = link;                                                                          \
        return op_##name(cpu, op);                                                                 \
    }
SUPERINSTRUCTIONS(X) QUICKENED(X)
#undef X
// NOLINTEND(bugprone-macro-parentheses)

// Runs from `op`, and gives the Op that is not done. Labels are known only inside their function,
// so with a NULL `op` it hands out the handlers instead.
// NOLINTNEXTLINE(readability-function-size): threaded code must be one function
static Op *execute(Vm *vm, Op *op, int64_t *budget, const Handler **table)
{
    static const Handler handlers[] = {
#define X(kind, name, effect) HANDLER_OF(kind),
        SUPERINSTRUCTIONS(X) QUICKENED(X)
#undef X
#define X(first, second, link) HANDLER_OF(first##_AND_##second##_##link),
        PAIRS(X)
#undef X
        HANDLER_OF(EXIT)};
    if (!op) {
        *table = handlers;
        return NULL;
    }
    Op exit = {.handler = HANDLER_OF(EXIT)};
    Cpu cpu = {vm, vm->frame, vm->frame->slots, *budget, &exit, LINK_NONE, NIL_VALUE};

    LOOP {
#define X(kind, name, effect)                                                                      \
    HANDLE(kind)                                                                                   \
        op = run_##kind(&cpu, op, LINK_NONE);                                                      \
        DISPATCH;
    SUPERINSTRUCTIONS(X) QUICKENED(X)
#undef X

#define X(first, second, link)                                                                     \
    HANDLE(first##_AND_##second##_##link) {                                                        \
        const Op *following = op + 1;                                                              \
        cpu.last_result = NIL_VALUE; /* or it would keep two registers busy everywhere */          \
        op = run_##first(&cpu, op, LINK_NONE);                                                     \
        if (LIKELY(op == following))                                                               \
            op = run_##second(&cpu, op, LINK_##link);                                              \
        DISPATCH;                                                                                  \
    }
    PAIRS(X)
#undef X

    HANDLE(EXIT)
        vm->frame = cpu.frame;
        *budget = cpu.budget;
        return exit.target;
    }
}
// clang-format on

Handler handler_of(OpKind kind)
{
    const Handler *handlers = NULL;
    execute(NULL, NULL, NULL, &handlers);
    return handlers[kind];
}

// If a superinstruction starts where the innermost frame stands, runs from there until one leaves
// its work to the plain loop. A function is fused when it first gets here.
bool run_fused_slice(Vm *vm, uint64_t steps)
{
    if (!fused_routine(vm->frame->routine))
        load_fused(vm, &vm->program.routines[vm->frame->routine->index]);
    Op *op = fused_op_at(vm->frame->routine, vm->frame->offset);
    uint64_t left = vm->options.max_steps - vm->stats.steps;
    if (!op || finalizer_is_due(vm) || left < vm->longest_run)
        return false;

    // At every Op, the steps so far are `allowed - budget + op->steps_before`.
    left -= vm->longest_run;
    int64_t budget = (int64_t)(left < steps ? left : steps);
    int64_t allowed = (int64_t)vm->stats.steps + budget - op->steps_before;
    op = execute(vm, op, &budget, NULL);
    vm->stats.steps = (uint64_t)(allowed - budget + op->steps_before);

    const FusedRoutine *fused = fused_routine(vm->frame->routine);
    vm->frame->offset = fused->code.list.items[op - fused->ops].start;
    reset_top(vm);
    vm->has_ended = false; // whatever failed will do so again, at its proper place
    return budget < 0;
}

static void run_fused(Vm *vm)
{
    run_fused_slice(vm, STEPS_AT_A_TIME);
}

static TierAddress address_of(const Routine *routine, uint32_t offset)
{
    return fused_op_at(routine, offset);
}

static bool slot_is_stale(const Routine *routine, uint32_t offset, uint32_t slot)
{
    return fused_slot_is_stale(&fused_routine(routine)->code, slot, offset);
}

const Tier fused_tier = {
    .run = run_fused, .address_of = address_of, .slot_is_stale = slot_is_stale};
