// The stacks of values and frames, which grow and shrink, and what happens between instructions.
#include <stdlib.h>
#include <string.h>

#include "vm/heap/collector.h"
#include "vm/interpreter/interpreter.h"

enum { FEWEST_VALUES = 32, FEWEST_FRAMES = 4 };

_Static_assert(sizeof(Frame) == 48, "a frame has the size of docs/vm.md on every machine");

typedef struct {
    size_t values, frames;
} Capacities;

static Capacities capacities(const Vm *vm)
{
    return (Capacities){(size_t)(vm->stack_end - vm->stack), vm->frame_capacity};
}

static uint64_t stacks_size(Capacities capacity)
{
    return capacity.values * sizeof(Value) + capacity.frames * sizeof(Frame);
}

static size_t doubled_until(size_t capacity, size_t needed)
{
    while (capacity < needed)
        capacity *= 2;
    return capacity;
}

static void update_deepest_frame(Vm *vm)
{
    size_t last = vm->frame_capacity - 1;
    vm->deepest_frame = vm->frames + (vm->stats.peak_depth < last ? vm->stats.peak_depth : last);
}

static bool resize_values(Vm *vm, size_t capacity)
{
    size_t old_capacity = capacities(vm).values;
    if (capacity == old_capacity)
        return true;
    Value *stack = malloc(capacity * sizeof(Value));
    if (!stack)
        return false;
    memcpy(stack, vm->stack, (capacity < old_capacity ? capacity : old_capacity) * sizeof(Value));
    for (Frame *frame = vm->frames; frame <= vm->frame; frame++)
        frame->slots = stack + (frame->slots - vm->stack);
    vm->top = stack + (vm->top - vm->stack);
    free(vm->stack);
    vm->stack = stack;
    vm->stack_end = stack + capacity;
    return true;
}

static bool resize_frames(Vm *vm, size_t capacity)
{
    if (capacity == vm->frame_capacity)
        return true;
    ptrdiff_t depth = vm->frame - vm->frames;
    Frame *frames = realloc(vm->frames, capacity * sizeof(Frame));
    if (!frames)
        return false;
    vm->frames = frames;
    vm->frame = frames + depth;
    vm->frame_capacity = capacity;
    update_deepest_frame(vm);
    return true;
}

static bool resize_stacks(Vm *vm, Capacities capacity)
{
    uint64_t old_size = stacks_size(capacities(vm));
    bool is_resized = resize_values(vm, capacity.values) && resize_frames(vm, capacity.frames);
    heap_count_stacks(&vm->heap, old_size, stacks_size(capacities(vm)));
    return is_resized;
}

void frames_start(Vm *vm)
{
    const Routine *top_level = &vm->program.routines[0];
    size_t global_count = vm->program.bytecode->globals.count;
    size_t capacity = doubled_until(FEWEST_VALUES, global_count + top_level->frame_size);
    vm->stack = memory_allocate(capacity, sizeof(Value));
    vm->stack_end = vm->stack + capacity;
    vm->frame_capacity = FEWEST_FRAMES;
    vm->deepest_frame = vm->frame = vm->frames = memory_allocate(FEWEST_FRAMES, sizeof(Frame));
    *vm->frame =
        (Frame){.routine = top_level, .slots = vm->stack + global_count, .kind = FRAME_TOP};
    reset_top(vm);
    heap_count_stacks(&vm->heap, 0, stacks_size(capacities(vm)));
}

bool make_frame_room(Vm *vm, const Routine *routine, Value **slots, uint64_t extra)
{
    size_t depth = (size_t)(vm->frame - vm->frames) + 1, base = (size_t)(*slots - vm->stack);
    if (depth > vm->options.max_depth)
        return stop(vm, RUN_DEPTH_LIMIT);
    Capacities old = capacities(vm);
    Capacities needed = {doubled_until(old.values, base + routine->frame_size),
                         doubled_until(old.frames, depth + 1)};
    uint64_t growth = stacks_size(needed) - stacks_size(old);
    if (growth + extra > 0 && !heap_reserve(&vm->heap, growth + extra))
        return false;
    if (growth > 0 && !resize_stacks(vm, needed)) {
        vm->heap.is_exhausted = true;
        return false;
    }
    *slots = vm->stack + base;
    return true;
}

static size_t halved_while_empty(size_t capacity, size_t used, size_t fewest)
{
    while (capacity > fewest && used < capacity / 4)
        capacity /= 2;
    return capacity;
}

void shrink_stacks(Vm *vm)
{
    // An outer frame may reach further than the ones inside it. Once a quarter of the values are
    // in use nothing shrinks, so a deep recursion needs no look at all its frames.
    Capacities old = capacities(vm);
    const Value *end = vm->stack, *quarter = vm->stack + old.values / 4;
    for (uint32_t i = vm_frame_count(vm); i-- > 0 && end < quarter; vm->heap.overhead++) {
        const Frame *frame = &vm->frames[i];
        if (frame->slots + frame->routine->frame_size > end)
            end = frame->slots + frame->routine->frame_size;
    }
    Capacities enough = {halved_while_empty(old.values, (size_t)(end - vm->stack), FEWEST_VALUES),
                         halved_while_empty(old.frames, vm_frame_count(vm), FEWEST_FRAMES)};
    resize_stacks(vm, enough);
}

Frame *push_frame(Vm *vm, const Routine *routine, Value *slots, FrameKind kind)
{
    *++vm->frame = (Frame){.routine = routine, .slots = slots, .kind = kind};
    vm->stats.calls++;
    if (vm->frame > vm->deepest_frame) {
        uint64_t depth = (uint64_t)(vm->frame - vm->frames);
        vm->stats.peak_depth = depth > vm->stats.peak_depth ? depth : vm->stats.peak_depth;
        update_deepest_frame(vm);
    }
    return vm->frame;
}

void announce(Vm *vm, Transfer transfer, Value value)
{
    if (!vm->is_observed)
        return;
    if (vm->observer && vm->observer->transfer)
        vm->observer->transfer(vm->observer->context, vm, transfer, value);
    if (vm->heap.collector->transfer)
        vm->heap.collector->transfer(&vm->heap, transfer, value);
}

bool deliver_result(Vm *vm, FrameKind kind, Value result)
{
    Frame *frame = vm->frame;
    if (kind == FRAME_ITER)
        return start_loop(vm, result);
    if (kind == FRAME_NEXT && result.tag == TAG_DONE) {
        frame->offset = frame_instruction(frame)->b;
    } else if (kind != FRAME_FINALIZER) {
        value_write(frame_operands(frame) + frame->routine->depths_below[frame->offset], result);
        frame->offset++;
    }
    reset_top(vm);
    return true;
}

bool return_from_frame(Vm *vm, Value result)
{
    const Frame *frame = vm->frame;
    if (frame->routine->is_generator)
        result = DONE_VALUE;
    if (frame->kind == FRAME_INIT)
        result = (Value){frame->owner, TAG_INSTANCE};
    announce(vm, TRANSFER_RETURN, result);
    if (frame->kind == FRAME_TOP)
        return stop(vm, RUN_FINISHED);
    if (frame->routine->is_generator)
        frame->owner.generator->state = GENERATOR_FINISHED;
    if (frame->kind == FRAME_FINALIZER) {
        vm->finalizer_floor = frame->outer_floor;
        vm->finalizer_depth--;
    }
    vm->frame--;
    return deliver_result(vm, frame->kind, result);
}

// ---- Collections and finalizers ----
//
// The queue of finalizers is a stack with a floor, and only those above the floor may start. A
// running finalizer raises the floor out of reach, so the next one waits. Only gc() lowers it, to
// just below what its own collection found.

#define OUT_OF_REACH SIZE_MAX

void raise_floor_if_served(Vm *vm)
{
    if (vm->finalizer_depth > 0 && !finalizer_is_due(vm))
        vm->finalizer_floor = OUT_OF_REACH;
}

// So that a small program with a small step limit can call gc() as it likes.
enum { FREE_COLLECTING = 1000000 };

// The collector's work since this was last asked.
static uint64_t take_uncharged(Heap *heap)
{
    uint64_t before = heap->charged, total = heap->work + heap->overhead;
    heap->charged = total > FREE_COLLECTING ? total - FREE_COLLECTING : 0;
    return heap->charged - before;
}

bool charge_for_collecting(Vm *vm)
{
    return charge_work(vm, take_uncharged(&vm->heap));
}

bool make_room_to_retry(Vm *vm)
{
    Heap *heap = &vm->heap;
    if (vm->has_ended)
        return false;
    raise_floor_if_served(vm);
    shrink_stacks(vm);
    if (heap->is_exhausted || !heap_make_room(heap))
        return !vm->has_ended && stop(vm, RUN_HEAP_LIMIT); // the heap checker may have ended it
    // The collections of --gc-stress are not the program's doing.
    uint64_t work = take_uncharged(heap);
    return heap->is_stressed || charge_work(vm, work);
}

bool collect_on_request(Vm *vm)
{
    if (!finalizer_is_due(vm))
        vm->finalizer_floor = vm->finalizer_depth > 0 ? vm->heap.finalizing.count : 0;
    heap_collect_all(&vm->heap);
    return !vm->has_ended && charge_for_collecting(vm);
}

bool start_finalizer(Vm *vm)
{
    ObjectStack *queue = &vm->heap.finalizing;
    Value instance = object_value(TAG_INSTANCE, queue->items[queue->count - 1]);
    const Routine *finalize = instance.as.instance->layout->finalize;
    *vm->top = instance;
    if (!call_routine_on(vm, finalize, vm->top, 0, FRAME_FINALIZER))
        return false;
    queue->count--;
    if (!finalize->is_generator) {
        vm->frame->outer_floor = vm->finalizer_floor;
        vm->finalizer_floor = OUT_OF_REACH;
        vm->finalizer_depth++;
    }
    return true;
}
