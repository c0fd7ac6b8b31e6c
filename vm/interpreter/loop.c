// What the instructions of instructions.inc are written with, and the two loops made from it.
#include "vm/interpreter/loop.h"

#include "vm/data/lists.h"
#include "vm/data/operators.h"
#include "vm/data/places.h"
#include "vm/fused/fused.h"
#include "vm/heap/collector.h"
#include "vm/interpreter/calls.h"
#include "vm/interpreter/collecting.h"
#include "vm/interpreter/generators.h"
#include "vm/interpreter/iteration.h"

// 0 is the top of the operand stack.
ALWAYS_INLINE Value peek(const Vm *vm, uint32_t depth)
{
    return value_read(vm->top - 1 - depth);
}

ALWAYS_INLINE void push(Vm *vm, Value value)
{
    value_write(vm->top++, value);
}

ALWAYS_INLINE Value pop(Vm *vm)
{
    return value_read(--vm->top);
}

ALWAYS_INLINE Box *capture(const Vm *vm, uint32_t index)
{
    return vm->frame->closure.closure->captures[index].box;
}

// Generated code always has a box there. The verifier cannot know that of other code.
static bool check_box(Vm *vm, uint32_t slot)
{
    return vm->frame->slots[slot].tag == TAG_BOX ||
           fail(vm, "the slot `%s` holds no box: `new_box` must make one first",
                vm->frame->routine->code->slots.items[slot].name);
}

// The comparisons and arithmetic replace their two operands by the result.
static bool arithmetic(Vm *vm, Operator op)
{
    return apply_arithmetic(vm, op, peek(vm, 1), peek(vm, 0), vm->top - 2);
}

static bool comparison(Vm *vm, Operator op)
{
    return apply_comparison(vm, op, peek(vm, 1), peek(vm, 0), vm->top - 2);
}

static bool unary(Vm *vm, Operator op)
{
    return apply_unary(vm, op, peek(vm, 0), vm->top - 1);
}

static bool jump(Vm *vm, uint32_t target)
{
    vm->frame->offset = target;
    return true;
}

static bool jump_if(Vm *vm, bool wanted, uint32_t target)
{
    if (peek(vm, 0).tag != TAG_BOOL)
        return fail_condition(vm, peek(vm, 0));
    return jump(vm, pop(vm).as.integer == wanted ? target : vm->frame->offset + 1);
}

static bool jump_to_case(Vm *vm, const JumpTable *table)
{
    Value value = peek(vm, 0);
    bool is_hashed = value.tag == TAG_STRING && value.as.string->size <= table->longest_string;
    return (!is_hashed || charge_for_hashing(vm, value)) &&
           jump(vm, jump_table_target(table, pop(vm)));
}

static bool tell_collector(Vm *vm, const Instruction *instruction)
{
    const Collector *collector = vm->heap.collector;
    vm->heap.site = vm->frame->routine->first_site + vm->frame->offset;
    raise_floor_if_served(vm);
    return !collector->before_instruction ||
           (collector->before_instruction(&vm->heap, instruction) && charge_for_collecting(vm));
}

static bool tell_observer(Vm *vm)
{
    const Observer *observer = vm->observer;
    return !observer || !observer->instruction || observer->instruction(observer->context, vm) ||
           stop(vm, RUN_STOPPED);
}

// The next instruction, with its step counted; NULL once the run has ended. A finalizer that is due
// comes before the step.
ALWAYS_INLINE const Instruction *fetch(Vm *vm, bool is_observed)
{
    if (!is_observed && vm->is_fused) {
        run_fused(vm);
        if (vm->heap.is_exhausted && !stop(vm, RUN_HEAP_LIMIT))
            return NULL;
    }
    for (;;) {
        const Instruction *instruction = frame_instruction(vm->frame);
        if (is_observed && !tell_collector(vm, instruction))
            return NULL;
        if (instruction->starts_step && UNLIKELY(finalizer_is_due(vm))) {
            if (start_finalizer(vm) || make_room_to_retry(vm))
                continue;
            return NULL;
        }
        if (instruction->starts_step && UNLIKELY(vm->stats.steps == vm->options.max_steps)) {
            stop(vm, RUN_STEP_LIMIT);
            return NULL;
        }
        vm->stats.steps += instruction->starts_step;
        return !is_observed || tell_observer(vm) ? instruction : NULL;
    }
}

#define LOOP_NAME run_plain
#define IS_OBSERVED false
#include "vm/interpreter/instructions.inc"
#undef LOOP_NAME
#undef IS_OBSERVED

#define LOOP_NAME run_observed
#define IS_OBSERVED true
#include "vm/interpreter/instructions.inc"
