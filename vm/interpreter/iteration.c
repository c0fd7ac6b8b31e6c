#include "vm/interpreter/iteration.h"

#include "vm/data/strings.h"
#include "vm/interpreter/calls.h"
#include "vm/interpreter/generators.h"

static uint64_t sequence_length(Value sequence)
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
    settle_top(vm);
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
