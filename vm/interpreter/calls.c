// The three ways into a frame: a call, resuming a generator, and the next item of a `for ... in`.
#include <inttypes.h>
#include <string.h>

#include "vm/builtins/builtins.h"
#include "vm/data/places.h"
#include "vm/data/strings.h"
#include "vm/heap/collector.h"
#include "vm/interpreter/interpreter.h"

// ---- Calls ----

static bool fail_count(Vm *vm, const char *name, uint32_t fewest, uint32_t most, uint32_t count)
{
    if (fewest == most)
        return fail(vm, "`%s` takes %" PRIu32 " argument%s, but got %" PRIu32, name, most,
                    plural(most), count);
    return fail(vm, "`%s` takes %" PRIu32 " to %" PRIu32 " arguments, but got %" PRIu32, name,
                fewest, most, count);
}

// `count` leaves out a method's `this`.
static bool check_count(Vm *vm, const Routine *routine, uint32_t count)
{
    bool is_method = routine->code->kind == CODE_METHOD;
    uint32_t declared = routine->parameter_count - is_method;
    if (count == declared)
        return true;
    fail_count(vm, routine->code->name, declared, declared, count);
    return is_method && declared == count + 1 &&
           strcmp(routine->code->slots.items[1].name, "self") == 0 &&
           hint(vm, "a method declares no `self`; it reaches its object as `this`");
}

bool box_parameters(Vm *vm, const Routine *routine, Value *parameters)
{
    for (uint32_t i = 0; routine->boxed_parameter_count > 0 && i < routine->parameter_count; i++)
        if (routine->code->slots.items[i].is_boxed &&
            !new_box(vm, value_read(&parameters[i]), &parameters[i]))
            return false;
    return true;
}

// There is room for the frame and the boxes. `payload` is the closure, or the new instance.
static bool enter(Vm *vm, const Routine *routine, Value *slots, FrameKind kind, Payload payload)
{
    if (!charge_work(vm, routine->entry_work) || !box_parameters(vm, routine, slots))
        return false;
    clear_locals(routine, slots);
    Frame *frame = push_frame(vm, routine, slots, kind);
    frame->closure = frame->owner = payload;
    reset_top(vm);
    announce(vm, kind == FRAME_FINALIZER ? TRANSFER_FINALIZE : TRANSFER_CALL, NIL_VALUE);
    return true;
}

static bool call_routine(Vm *vm, const Routine *routine, Closure *closure, Value *arguments,
                         FrameKind kind)
{
    Value generator;
    if (routine->is_generator)
        return new_generator(vm, routine, closure, arguments, &generator) &&
               deliver_result(vm, kind, generator);
    return make_frame_room(vm, routine, &arguments, boxes_room(routine)) &&
           enter(vm, routine, arguments, kind, (Payload){.closure = closure});
}

bool call_function(Vm *vm, const Routine *routine, uint32_t count)
{
    return check_count(vm, routine, count) &&
           call_routine(vm, routine, NULL, vm->top - count, FRAME_CALL);
}

bool call_builtin(Vm *vm, Builtin builtin, uint32_t count, FrameKind kind)
{
    const BuiltinSignature *signature = builtin_signature(builtin);
    if (!builtin_accepts(builtin, count))
        return fail_count(vm, signature->name, signature->fewest_arguments,
                          signature->most_arguments, count);
    Value result;
    return builtin_code(builtin)(vm, &(BuiltinCall){builtin, count, vm->top - count, &result}) &&
           deliver_result(vm, kind, result);
}

static bool is_function(Value value)
{
    return value.tag == TAG_FUNCTION || value.tag == TAG_CLOSURE || value.tag == TAG_BUILTIN;
}

static bool call_callee(Vm *vm, Value callee, uint32_t count, FrameKind kind)
{
    if (callee.tag == TAG_BUILTIN)
        return call_builtin(vm, (Builtin)callee.as.integer, count, kind);
    Closure *closure = callee.tag == TAG_CLOSURE ? callee.as.closure : NULL;
    const Routine *routine = closure ? closure->routine : callee.as.routine;
    return check_count(vm, routine, count) &&
           call_routine(vm, routine, closure, vm->top - count, kind);
}

bool call_value(Vm *vm, uint32_t count)
{
    Value callee = *(vm->top - count - 1);
    if (is_function(callee))
        return call_callee(vm, callee, count, FRAME_CALL);
    fail(vm, "only a function can be called, but this is %s", named(vm, callee));
    if (callee.tag == TAG_LIST || callee.tag == TAG_MAP || callee.tag == TAG_STRING)
        return hint(vm, "indexing is written with square brackets, as in `x[i]`");
    return callee.tag == TAG_GENERATOR && hint(vm, "`g.next()` runs a generator");
}

bool call_routine_on(Vm *vm, const Routine *method, Value *receiver, uint32_t count, FrameKind kind)
{
    return check_count(vm, method, count) && call_routine(vm, method, NULL, receiver, kind);
}

static bool call_member(Vm *vm, Value *receiver, uint32_t name, uint32_t count, FrameKind kind)
{
    const Instance *instance = receiver->as.instance;
    const Selector *selector = layout_find(instance->layout, name);
    if (!selector)
        return fail_method(vm, *receiver, name);
    if (selector->method)
        return call_routine_on(vm, selector->method, receiver, count, kind);
    Value callee = instance->fields[selector->field];
    if (is_function(callee))
        return call_callee(vm, callee, count, kind);
    return fail(vm, "the field `%s` of class %s holds %s, which cannot be called",
                member_name(vm, name), instance->layout->class->name, named(vm, callee));
}

bool call_method(Vm *vm, Value *receiver, uint32_t name, uint32_t count, FrameKind kind)
{
    Value object = *receiver, item;
    if (object.tag == TAG_INSTANCE)
        return call_member(vm, receiver, name, count, kind);
    bool has_next = object.tag == TAG_GENERATOR || object.tag == TAG_ITERATOR;
    if (!(has_next && name == vm->program.next_name) &&
        !(object.tag == TAG_WEAK && name == vm->program.get_name))
        return fail_method(vm, object, name);
    if (count != 0)
        return fail_count(vm, member_name(vm, name), 0, 0, count);
    if (object.tag == TAG_GENERATOR)
        return resume_generator(vm, object.as.generator, receiver, kind);
    if (object.tag == TAG_WEAK)
        return deliver_result(vm, kind, heap_read_weak(&vm->heap, object.as.weak));
    return iterator_next(vm, object.as.iterator, &item) && deliver_result(vm, kind, item);
}

// The search goes through all ancestors, so its answer is kept.
const Routine *find_super_method(Vm *vm, const Routine *routine, const Layout *actual,
                                 uint32_t name)
{
    uint32_t key[] = {actual->index, routine->code->class_index, name};
    uint32_t *function =
        table_at(&vm->arena, &vm->program.super_methods, (Text){(const char *)key, sizeof key});
    if (*function == NO_INDEX) {
        const Member *method =
            class_find_super_method(&vm->program.bytecode->classes, actual->index,
                                    routine->code->class_index, member_name(vm, name));
        if (!method)
            return NULL;
        *function = method->function;
    }
    return &vm->program.routines[*function];
}

bool call_super(Vm *vm, uint32_t name, uint32_t count)
{
    Value *receiver = vm->top - count - 1;
    if (receiver->tag != TAG_INSTANCE)
        return fail(vm, "`super` needs an instance as `this`, but got %s", named(vm, *receiver));
    const Routine *running = vm->frame->routine;
    const Layout *actual = receiver->as.instance->layout;
    const Routine *method = find_super_method(vm, running, actual, name);
    if (method)
        return call_routine_on(vm, method, receiver, count, FRAME_CALL);
    return fail(vm, "no class after %s in the order of class %s has a method `%s`",
                vm->program.layouts[running->code->class_index].class->name, actual->class->name,
                member_name(vm, name));
}

// The instance goes below the arguments, which start at `slots`, as the `this` of `init`.
static bool instantiate(Vm *vm, const Layout *layout, Value *slots, uint32_t count)
{
    const Routine *init = layout->init;
    if (!init && count > 0)
        return fail_count(vm, layout->class->name, 0, 0, count);
    if (init && !(check_count(vm, init, count) &&
                  make_frame_room(vm, init, &slots, layout->instance_size + boxes_room(init))))
        return false;
    Value instance = object_value(TAG_INSTANCE, new_instance(vm, layout));
    if (!instance.as.instance)
        return false;
    if (!init)
        return deliver_result(vm, FRAME_CALL, instance);
    memmove(slots + 1, slots, count * sizeof(Value));
    slots[0] = instance;
    return enter(vm, init, slots, FRAME_INIT, instance.as);
}

bool call_new(Vm *vm, const Layout *layout, uint32_t count)
{
    return instantiate(vm, layout, vm->top - count, count);
}

bool call_new_in_pool(Vm *vm, const Layout *layout, uint32_t count)
{
    Value pool = vm->top[-1];
    if (pool.tag != TAG_POOL) {
        fail(vm, "`in` needs a pool, but got %s", named(vm, pool));
        return hint(
            vm, "only one name follows `in`, so put the pool into a variable: `var p := pool();`");
    }
    const PoolHooks *pools = vm->heap.collector->pools;
    return (!pools || pools->choose(&vm->heap, pool.as.pool)) &&
           instantiate(vm, layout, vm->top - 1 - count, count);
}

bool make_closure(Vm *vm, const Routine *routine, const Value *boxes, Value *result)
{
    for (uint32_t i = 0; i < routine->capture_count; i++)
        if (boxes[i].tag != TAG_BOX)
            return fail(vm, "`closure` needs a box for `%s`, but got %s",
                        routine->code->captures.items[i], named(vm, boxes[i]));
    Closure *closure =
        allocate_wide(vm, TAG_CLOSURE, closure_size(routine),
                      work_beyond_a_step((uint64_t)WORK_PER_OPERAND * routine->capture_count));
    if (!closure)
        return false;
    closure->routine = routine;
    for (uint32_t i = 0; i < routine->capture_count; i++)
        closure->captures[i] = boxes[i].as;
    heap_filled(&vm->heap, &closure->header);
    value_write(result, object_value(TAG_CLOSURE, closure));
    return true;
}

// ---- Generators ----

bool new_generator(Vm *vm, const Routine *routine, Closure *closure, const Value *arguments,
                   Value *result)
{
    if (!heap_reserve(&vm->heap, generator_size(routine) + boxes_room(routine)))
        return false;
    Generator *generator =
        allocate_wide(vm, TAG_GENERATOR, generator_size(routine), routine->entry_work);
    if (!generator)
        return false;
    generator->routine = routine;
    generator->closure = closure;
    generator->offset = 0;
    generator->resume = routine->compiled.entry;
    generator->saved_count = routine->slot_count;
    generator->state = GENERATOR_NEW;
    values_copy(generator->saved, arguments, routine->parameter_count);
    clear_locals(routine, generator->saved);
    if (!box_parameters(vm, routine, generator->saved))
        return false;
    heap_filled(&vm->heap, &generator->header);
    value_write(result, object_value(TAG_GENERATOR, generator));
    return true;
}

bool resume_generator(Vm *vm, Generator *generator, Value *slots, FrameKind kind)
{
    if (generator->state == GENERATOR_FINISHED)
        return deliver_result(vm, kind, DONE_VALUE);
    if (generator->state == GENERATOR_RUNNING)
        return fail(vm, "the generator `%s` is already running, so it cannot be resumed",
                    generator->routine->code->name);
    if (!make_frame_room(vm, generator->routine, &slots, 0) ||
        !charge_work(vm, generator->routine->entry_work))
        return false;
    Frame *frame = push_frame(vm, generator->routine, slots, kind);
    frame->offset = generator->state == GENERATOR_NEW ? 0 : generator->offset + 1;
    generator_restore(vm, generator, frame);
    reset_top(vm);
    announce(vm, TRANSFER_RESUME, NIL_VALUE);
    return true;
}

bool yield_value(Vm *vm, Value value)
{
    const Frame *frame = vm->frame;
    const Tier *tier = frame->routine->compiled.tier;
    announce(vm, TRANSFER_YIELD, value);
    generator_save(vm, frame, frame->offset, (uint32_t)(vm->top - 1 - frame->slots),
                   tier ? tier->address_of(frame->routine, frame->offset + 1) : NULL);
    vm->frame--;
    return deliver_result(vm, frame->kind, value);
}

// ---- Enumerating ----

uint64_t sequence_length(Value sequence)
{
    return sequence.tag == TAG_LIST     ? sequence.as.list->length
           : sequence.tag == TAG_STRING ? sequence.as.string->length
                                        : sequence.as.range->length;
}

static bool sequence_item(Vm *vm, Value sequence, uint64_t index, Value *item)
{
    if (sequence.tag == TAG_STRING)
        return string_character(vm, sequence.as.string, (uint32_t)index, item);
    value_write(item, sequence.tag == TAG_LIST ? value_read(&sequence.as.list->items->values[index])
                                               : range_item(sequence.as.range, index));
    return true;
}

bool iterator_next(Vm *vm, Iterator *iterator, Value *item)
{
    Value source = iterator->source;
    if (source.tag == TAG_NIL || iterator->position >= sequence_length(source)) {
        heap_store(&vm->heap, &iterator->header, &iterator->source, NIL_VALUE);
        value_write(item, DONE_VALUE);
        return true;
    }
    if (!sequence_item(vm, source, iterator->position, item))
        return false;
    iterator->position++;
    return true;
}

static bool fail_source(Vm *vm, Value source)
{
    fail(vm, "`for ... in` cannot enumerate %s", named(vm, source));
    switch (source.tag) {
    case TAG_INT: return hint(vm, "to count, write `for i in range(n)`");
    case TAG_MAP: return hint(vm, "write `for key in keys(map)`");
    case TAG_INSTANCE:
        return hint(vm, "its class needs a method `next()`, or an `iter()` that "
                        "gives something to enumerate");
    case TAG_FUNCTION:
    case TAG_CLOSURE: return hint(vm, "to get a generator, call the function: add `(...)`");
    default:
        return hint(vm, "it takes a list, a string, a range, an iterator, a generator or an "
                        "instance");
    }
}

bool start_loop(Vm *vm, Value source)
{
    bool has_next = source.tag == TAG_ITERATOR || source.tag == TAG_GENERATOR ||
                    (source.tag == TAG_INSTANCE &&
                     layout_find(source.as.instance->layout, vm->program.next_name));
    if (!has_next && !is_sequence(source))
        return fail_source(vm, source);
    Value *loop = &vm->frame->slots[frame_instruction(vm->frame)->a];
    loop[0] = source;
    loop[1] = int_value(0);
    vm->frame->offset++;
    reset_top(vm);
    return true;
}

bool iterate(Vm *vm, Value source)
{
    if (source.tag == TAG_INSTANCE && source.as.instance->layout->iter)
        return call_routine_on(vm, source.as.instance->layout->iter, vm->top - 1, 0, FRAME_ITER);
    return start_loop(vm, source);
}

// Here an element that happens to be `done` is an item like any other.
static bool next_of_sequence(Vm *vm, Value *loop)
{
    uint64_t index = (uint64_t)loop[1].as.integer;
    if (index >= sequence_length(loop[0]))
        return deliver_result(vm, FRAME_NEXT, DONE_VALUE);
    if (!sequence_item(vm, loop[0], index, vm->top))
        return false;
    loop[1].as.integer = (int64_t)(index + 1);
    vm->top++;
    vm->frame->offset++;
    return true;
}

bool next_item(Vm *vm, Value *loop)
{
    Value source = loop[0], item;
    if (is_sequence(source))
        return next_of_sequence(vm, loop);
    switch (source.tag) {
    case TAG_GENERATOR: return resume_generator(vm, source.as.generator, vm->top, FRAME_NEXT);
    case TAG_ITERATOR:
        return iterator_next(vm, source.as.iterator, &item) && deliver_result(vm, FRAME_NEXT, item);
    case TAG_INSTANCE:
        *vm->top = source;
        return call_method(vm, vm->top, vm->program.next_name, 0, FRAME_NEXT);
    default: return fail(vm, "`next` found no loop in progress: `iterate` must start one first");
    }
}
